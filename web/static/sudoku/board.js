// The grid. It draws a scene, and knows no rule.
//
// A scene has `cells`, each { value, look, marks } and perhaps { ringed, struck, flag, note,
// lost, won }; and perhaps `tints` ([cell, look]), `pattern` ([cell, digit, part]), `links`,
// `pictures`, `editable`, `packsMarks`, and `focus`, a cell to bring into view.

import { element, svgElement } from "../common.js";
import { flag, link, partOfPattern, ring, strike, write } from "./figures.js";
import { picture, pictureName } from "./pictures.js";

const CELL = 100;
const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
// Tints cover the rules' shading and lines, and lie under the grid's lines and the clues.
const LOWEST_ABOVE_TINTS = 4;
const LEAST_CELL_PX = 19;
const LEAST_MARK_PX = 10;
const MARK_SIZE = 0.9;

export class Board {
  selected = 0;
  onselect = () => {};
  #svg = svgElement("svg", { id: "board", role: "grid", tabindex: 0, "aria-label": "The grid" });
  node = element("div", { class: "board" }, this.#svg);
  #tints = svgElement("g");
  #content = svgElement("g", { class: "content" });
  #cursor = svgElement("rect", { class: "cursor", width: CELL - 6, height: CELL - 6, rx: 6 });
  #puzzle;
  #cells;
  #scene;

  constructor() {
    this.#svg.addEventListener("click", ({ target }) => {
      if (target.dataset.cell && this.#scene.editable) this.select(Number(target.dataset.cell));
    });
  }

  show(puzzle) {
    this.#puzzle = puzzle;
    const { rows, columns, marks, margin, givens } = puzzle;
    const before = margin + 16 + Math.max(rows, columns) * 1.6;
    const [width, height] = [columns, rows].map((count) => count * CELL + before + margin + 2);
    this.#svg.setAttribute("viewBox", [-before, -before, width, height].join(" "));
    this.#svg.style.setProperty("--most-width", `${1.1 * width}px`);
    this.#svg.style.setProperty("--aspect", width / height);
    this.#cells = givens.map((_, cell) =>
      this.#square(cell, { id: `cell-${cell}`, role: "gridcell", "data-cell": cell }),
    );
    const drawn = (mark) => svgElement(mark.tag, mark.attributes, mark.text);
    const [edge, size] = [(before + margin) / -2 - 2, 12 + Math.max(rows, columns)];
    const count = (length, make) => Array.from({ length }, (_, n) => make(n));
    const drawing = svgElement(
      "g",
      { "aria-hidden": "true" },
      count(rows, (n) => write([edge, (n + 0.5) * CELL], n + 1, size, "index")),
      count(columns, (n) => write([(n + 0.5) * CELL, edge], n + 1, size, "index")),
      svgElement("g", { class: "rules" }, marks.filter((m) => m.layer < LOWEST_ABOVE_TINTS).map(drawn)),
      this.#tints,
      svgElement("g", { class: "rules" }, marks.filter((m) => m.layer >= LOWEST_ABOVE_TINTS).map(drawn)),
      this.#content,
      this.#cursor,
    );
    const row = (n) => svgElement("g", { role: "row" }, this.#cells.slice(n * columns, (n + 1) * columns));
    this.#svg.replaceChildren(drawing, ...count(rows, row));
    if (this.selected >= givens.length) this.selected = 0;
  }

  paint(scene) {
    this.#scene = scene;
    const { cells, tints = [], pattern = [], links = [], editable = false } = scene;
    const { columns } = this.#puzzle;
    const gap = this.#layout().pitch / 2;
    const content = document.createDocumentFragment();
    for (const [cell, digit, part] of pattern) content.append(partOfPattern(part, this.#spot(cell, digit), gap));
    for (const [from, to] of links) content.append(...link(this.#spot(...from), this.#spot(...to), !from[2] && to[2], gap));
    cells.forEach((each, cell) => {
      content.append(...this.#drawCell(cell, each));
      this.#cells[cell].setAttribute("aria-label", this.#describe(cell, each));
    });
    this.#content.replaceChildren(content);
    this.#tints.replaceChildren(...tints.map(([cell, look]) => this.#square(cell, { class: `tint ${look}` })));
    // A large grid scrolls, rather than shrink until it cannot be read.
    const marked = [...cells.keys()].filter((cell) => cells[cell].value === null && cells[cell].marks.length);
    const least = Math.max(LEAST_CELL_PX / CELL, ...marked.map((cell) => LEAST_MARK_PX / (MARK_SIZE * this.#layout(cell).pitch)));
    this.#svg.style.minWidth = columns > 9 ? `${Math.ceil(least * this.#svg.viewBox.baseVal.width)}px` : "";
    this.#svg.classList.toggle("editable", editable);
    this.#svg.setAttribute("aria-readonly", !editable);
    this.#placeCursor();
    if (scene.focus !== undefined) this.#reveal(scene.focus);
  }

  select(cell) {
    this.#cells[this.selected].removeAttribute("aria-selected");
    this.selected = cell;
    this.#placeCursor();
    this.#reveal(cell);
    this.onselect();
  }

  /** Whether it was an arrow key. */
  move(key) {
    if (!Object.hasOwn(MOVES, key)) return false;
    const [{ rows, columns }, [down, across]] = [this.#puzzle, MOVES[key]];
    const row = (Math.floor(this.selected / columns) + down + rows) % rows;
    this.select(row * columns + ((this.selected + across + columns) % columns));
    this.focus();
    return true;
  }

  focus() {
    this.#svg.focus({ preventScroll: true });
  }

  #placeCursor() {
    const [x, y] = this.#middle(this.selected);
    this.#cursor.setAttribute("transform", `translate(${x - 47} ${y - 47})`);
    this.#cells[this.selected].setAttribute("aria-selected", Boolean(this.#scene.editable));
    this.#svg.setAttribute("aria-activedescendant", `cell-${this.selected}`);
  }

  // Scrolls the pane alone, never the page.
  #reveal(cell) {
    const [pane, inner] = [this.node, this.#cells[cell]].map((node) => node.getBoundingClientRect());
    if (inner.left < pane.left || inner.right > pane.right) this.node.scrollLeft += inner.left - pane.left - pane.width / 2;
    if (inner.top < pane.top || inner.bottom > pane.bottom) this.node.scrollTop += inner.top - pane.top - pane.height / 2;
  }

  #drawCell(cell, { value, look, marks, ringed, struck, lost = [], won, flag: sign }) {
    const at = this.#middle(cell);
    const signs = sign ? [flag(at, sign, look)] : [];
    if (value !== null) {
      const backing = this.#scene.pictures && look === "given" ? [this.#square(cell, { class: "tint fixed" })] : [];
      const digit = this.#symbol(at, value, this.#puzzle.crowded ? 54 : 62, `digit ${look}`);
      return [...backing, digit, ...(ringed ? [ring(at, 41, look)] : []), ...(struck ? [strike(at, 28)] : []), ...signs];
    }
    const drawMark = (digit) => {
      const [spot, { pitch }] = [this.#spot(cell, digit), this.#layout(cell)];
      const isChanged = lost.includes(digit) || won === digit;
      const mark = this.#symbol(spot, digit, MARK_SIZE * pitch, isChanged ? "mark changed" : "mark");
      if (!isChanged) return [mark];
      return [mark, won === digit ? ring(spot, 0.56 * pitch) : strike(spot, 0.42 * pitch)];
    };
    return [...marks.flatMap(drawMark), ...signs];
  }

  #symbol(at, digit, size, look) {
    const { digits } = this.#puzzle;
    if (this.#scene.pictures) return picture(digit - digits[0], at, 1.08 * size, look);
    // Two figures are drawn narrower, not lower.
    return write(at, digit, size, look, digit > 9 && 0.95 * size);
  }

  #describe(cell, { value, look, marks, lost = [], note }) {
    const name = (digit) => (this.#scene.pictures ? pictureName(digit - this.#puzzle.digits[0]) : digit);
    const left = marks.filter((digit) => !lost.includes(digit)).map(name);
    const blank = left.length ? `candidates ${left.join(" ")}` : "empty";
    const held = value === null ? blank : `${look === "given" ? "given " : ""}${name(value)}`;
    const loss = value === null && lost.length > 0 && `loses ${lost.map(name).join(" ")}`;
    return [this.#puzzle.cellName(cell), held, loss, note].filter(Boolean).join(", ");
  }

  #square(cell, attributes) {
    const [x, y] = this.#middle(cell);
    return svgElement("rect", { x: x - CELL / 2, y: y - CELL / 2, width: CELL, height: CELL, ...attributes });
  }

  #middle(cell) {
    const { columns } = this.#puzzle;
    return [((cell % columns) + 0.5) * CELL, (Math.floor(cell / columns) + 0.5) * CELL];
  }

  /** The digits that have a place in a cell. With over nine, a player's few marks take all the room. */
  #layout(cell) {
    const [{ digits, crowded, marks }, { packsMarks, pattern, cells }] = [this.#puzzle, this.#scene];
    const isPacked = packsMarks && digits.length > 9 && cell !== undefined && !pattern?.some(([at]) => at === cell) && !cells[cell].lost?.length;
    const placed = isPacked ? cells[cell].marks.toSorted((one, other) => one - other) : digits;
    const across = Math.ceil(Math.sqrt(placed.length));
    // Every grid has two marks: its thin lines and its thick ones.
    return { placed, across, pitch: (crowded ? 63 : marks.length > 2 ? 75 : digits.length > 9 ? 94 : 86) / Math.max(across, 2.6) };
  }

  // In a crowded cell, the candidates keep clear of a cage's total.
  #spot(cell, digit) {
    const [{ crowded }, [x, y], { placed, across, pitch }] = [this.#puzzle, this.#middle(cell), this.#layout(cell)];
    const [index, down] = [placed.indexOf(digit), Math.ceil(placed.length / across)];
    const [column, row] = [(index % across) - (across - 1) / 2, Math.floor(index / across) - (down - 1) / 2];
    return [x + column * pitch * (crowded ? 1.15 : 1), y + row * pitch + (crowded ? 9 : 0)];
  }
}
