const collator = new Intl.Collator("en", { numeric: true });
const seconds = (cell) => ("s" in cell.dataset ? Number(cell.dataset.s) : Infinity);
const order = (a, b) =>
  seconds(a) === seconds(b) ? collator.compare(a.textContent, b.textContent) : seconds(a) - seconds(b);

for (const table of document.querySelectorAll("table.sortable")) {
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) =>
    heading.addEventListener("click", () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const rows = [...table.tBodies[0].rows];
      table.tBodies[0].append(...rows.sort((a, b) => sign * order(a.cells[column], b.cells[column])));
    }),
  );
}
