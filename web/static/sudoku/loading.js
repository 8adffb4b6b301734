// Getting a puzzle: from a file, from text, or from the generator. And choosing among a file's rows.

import { api, element, sentence } from "../common.js";
import { button, enable } from "./controls.js";

const MOST_MB = 5;
const LEVELS = ["easy", "medium", "hard", "expert", "extreme"];

const field = (label, control) => element("label", { class: "field" }, label, control);
const choice = (options, chosen) =>
  element("select", {}, options.map(([value, label]) => element("option", { value, selected: value === chosen }, label)));

/** `open` and `complain` are as in main.js. */
export function loader(open, complain) {
  let source, page, index, reading;

  const rows = element("select", { id: "rows", "aria-label": "Puzzle of the file", onchange: () => choose(Number(rows.value)) });
  const [previous, next] = [["‹", "Previous puzzle", -1], ["›", "Next puzzle", 1]].map(([sign, label, by]) =>
    button(sign, () => choose(index + by), { "aria-label": label }),
  );
  const total = element("span", { class: "muted" });
  const position = button("Open its pencil marks", () => {
    const row = page.rows[index - page.start];
    open({ text: row.position, name: `${nameOf(row)}, pencil marks`, warning: warningOf(row) });
  });
  const pager = element("div", { class: "pager" }, previous, rows, next, total);
  const picker = element("div", { class: "picker row", hidden: true }, pager, position);
  const nameOf = (row) => row.name || (source.name ? row.source : "Your puzzle");

  // These settings outlast the text that they were made for, and they change the verdict.
  function warningOf(row) {
    const settings = [source.box !== "auto" && `Boxes: ${source.box}`, source.symbols && `Symbols: ${source.symbols}`].filter(Boolean);
    const note = settings.length && `it was read with ${settings.join(" and ")}, as set under “Paste or type”`;
    return [row.warning, note].filter(Boolean).join("; ");
  }

  async function fetchRows(from, start) {
    if (from.blob.size > MOST_MB * 2 ** 20) throw new Error(`That is over ${MOST_MB} MB; use the command line for it.`);
    reading?.abort();
    const { signal } = (reading = new AbortController());
    const query = new URLSearchParams({ name: from.name || "text", start, box: from.box, symbols: from.symbols });
    picker.parentNode.setAttribute("aria-busy", true);
    return api(`sudoku/read?${query}`, from.blob, { signal }).finally(() => picker.parentNode.removeAttribute("aria-busy"));
  }

  function list(from, answer) {
    [source, page] = [from, answer];
    const end = page.start + page.rows.length;
    const option = (value, label) => element("option", { value }, label);
    const label = (row, n) => `${page.start + n + 1}. ${row.name || row.source}${row.invalid ? " (invalid)" : ""}`;
    rows.replaceChildren(...page.rows.map((row, n) => option(page.start + n, label(row, n))));
    if (page.start) rows.prepend(option(page.start - 1, "Earlier puzzles…"));
    if (end < page.total) rows.append(option(end, "Later puzzles…"));
    total.textContent = `of ${page.total.toLocaleString("en")}`;
  }

  async function choose(wanted) {
    if (wanted < 0 || wanted >= page.total) return;
    if (!page.rows[wanted - page.start]) {
      const answer = await fetchRows(source, wanted < page.start ? Math.max(page.start - 200, 0) : wanted).catch(report);
      if (!answer) return;
      list(source, answer);
    }
    const row = page.rows[(rows.value = index = wanted) - page.start];
    enable(previous, index > 0);
    enable(next, index < page.total - 1);
    [pager.hidden, position.hidden] = [page.total < 2, !row.position];
    picker.hidden = pager.hidden && position.hidden;
    if (row.invalid) complain(`Invalid: ${row.source}: ${row.invalid}.`, true);
    else await open({ text: row.text, name: nameOf(row), warning: warningOf(row) });
  }

  async function read(blob, name = "") {
    const from = { blob, name, box: box.value, symbols: symbols.value.trim() };
    const answer = await fetchRows(from, 0);
    const [first] = answer.rows;
    if (answer.total === 1 && first.invalid) throw new Error(`Invalid: ${name && `${first.source}: `}${first.invalid}.`);
    list(from, answer);
    await choose(0);
  }

  function report(error) {
    if (error.name !== "AbortError") complain(error.message);
  }

  const readFile = (file) => file && read(file, file.name).catch(report);
  const chooser = element("input", { type: "file", hidden: true, onchange: () => readFile(chooser.files[0])?.finally(() => (chooser.value = "")) });

  const text = element("textarea", { rows: 9, spellcheck: "false", required: true, placeholder: "A line of 81 cells, a grid, pencil marks, JSON, or an f-puzzles or ISS link" });
  const boxes = ["2x2", "2x3", "3x2", "2x4", "4x2", "3x3", "2x5", "5x2", "3x4", "4x3", "4x4", "5x5"];
  const box = choice([["auto", "Usual"], ["none", "None (Latin square)"], ...boxes.map((each) => [each, each.replace("x", "×")])]);
  const symbols = element("input", { type: "text", placeholder: "as 0-F", size: 9 });
  const note = element("p", { class: "muted" }, "Boxes and Symbols apply to files too.");
  const typing = dialog("Paste or type", "Load", () => read(new Blob([text.value])), [
    field("Puzzle text", text),
    element("div", { class: "row" }, field("Boxes", box), field("Symbols", symbols)),
    note,
  ]);

  const level = choice([...LEVELS.map((each) => [each, sentence(each).slice(0, -1)]), ["", "Any"]], "medium");
  const size = choice([4, 6, 8, 9, 12, 16].map((n) => [n, `${n}×${n}`]), 9);
  const kind = choice([["", "Classic"], ["diagonal", "Diagonal"], ["jigsaw", "Jigsaw"], ["killer", "Killer"]]);
  async function generate(signal) {
    const wishes = { level: level.value, size: Number(size.value), variant: kind.value, seed: Math.floor(Math.random() * 1e6) };
    const made = await api("sudoku/generate", wishes, { signal });
    picker.hidden = true;
    await open({ text: made.text, name: `New ${[wishes.level, wishes.variant || "Sudoku"].join(" ").trim()}` });
  }
  const making = dialog("Generate a puzzle", "Generate", generate, [
    element("div", { class: "row" }, field("Level", level), field("Size", size), field("Kind", kind)),
    element("p", { class: "muted" }, "It will have exactly one solution. Small grids are never hard."),
  ]);

  function take(event, data) {
    const [file, pasted] = [data.files[0], data.getData("text")];
    if (!file && (event.target.closest?.("textarea, input[type=text]") || !pasted.trim())) return;
    event.preventDefault();
    for (const each of [typing, making]) each.close();
    if (file) readFile(file);
    else read(new Blob([pasted])).catch(report);
  }
  document.addEventListener("paste", (event) => take(event, event.clipboardData));
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "dragover") event.preventDefault();
      if (type === "drop") take(event, event.dataTransfer);
    });
  }

  return element(
    "div",
    { class: "loader row" },
    button("Open a file", () => chooser.click()),
    button("Paste or type", () => (typing.showModal(), text.select())),
    button("Generate", () => making.showModal()),
    picker,
    element("span", { class: "muted invitation" }, "or drop a file, or paste, anywhere"),
    chooser,
    typing,
    making,
  );
}

/** It stays open while `work(signal)` runs, and to show its error. To close it cancels the work. */
function dialog(title, verb, work, fields) {
  let running = null;
  const status = element("p", { role: "status", class: "notice", hidden: true });
  const tell = (text, look) => Object.assign(status, { textContent: text, className: `notice ${look}`, hidden: !text });
  async function onsubmit(event) {
    event.preventDefault();
    if (running) return;
    const { signal } = (running = new AbortController());
    tell("Working…", "busy");
    try {
      await work(signal);
      if (!signal.aborted) node.close();
    } catch (error) {
      if (!signal.aborted) tell(error.message, "bad");
    }
    if (!signal.aborted) running = null;
  }
  function onclose() {
    running?.abort();
    running = null;
    tell("");
  }
  const buttons = element("div", { class: "row end" }, button("Cancel", () => node.close()), element("button", { class: "primary" }, verb));
  const form = element("form", { class: "stack", onsubmit }, element("h2", {}, title), fields, status, buttons);
  const node = element("dialog", { "aria-label": title, onclose }, form);
  return node;
}
