// The board as the server describes it. It knows no rules.

import { element } from "../common.js";

const COLUMNS = [..."abcdefgh"];
const ROWS = [..."12345678"];
const DISCS = { X: "black", O: "white" };
const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0], Home: [0, -7], End: [0, 7] };
const RIPPLE_MS = 60;

export class Board {
  #squares;
  #cursor = 0;

  constructor(onPlay) {
    this.#squares = ROWS.flatMap((row) => COLUMNS.map((column) =>
      element("div", { role: "gridcell", class: "square", "data-square": column + row, tabindex: -1, onclick: () => onPlay(column + row) },
        element("span", { class: "disc" }),
        element("span", { class: "mark" }))));
    const rows = ROWS.map((_, row) => element("div", { role: "row" }, this.#squares.slice(8 * row, 8 * row + 8)));
    this.grid = element("div", {
      role: "grid",
      class: "squares",
      "aria-label": "Board",
      "aria-describedby": "keys",
      onkeydown: (event) => this.#press(event),
      onfocusin: (event) => this.#point(this.#squares.indexOf(event.target)),
    }, rows);
    const labels = (kind, names) => element("div", { class: kind, "aria-hidden": "true" }, names.map((name) => element("span", {}, name)));
    this.node = element("div", { class: "board" }, labels("columns", COLUMNS), labels("rows", ROWS), this.grid);
    this.#point(19);
  }

  /** `legal` are the squares to mark, and `isNew` says whether the last move is to be animated. */
  show(state, legal, isNew) {
    const last = state.moves.findLast((move) => move !== "pass");
    const origin = this.#squares.findIndex((square) => square.dataset.square === last);
    const scores = state.scores?.moves ?? {};
    const best = state.scores?.message ? null : Math.max(...Object.values(scores));
    this.grid.dataset.turn = state.to_move ?? "";
    this.grid.classList.toggle("mine", state.you !== null);
    this.#squares.forEach((square, index) => {
      const name = square.dataset.square;
      const [disc, mark] = square.children;
      const colour = DISCS[state.board[index]];
      const score = name in scores ? signed(scores[name]) : "";
      if (isNew) {
        const distance = Math.max(Math.abs((index >> 3) - (origin >> 3)), Math.abs((index & 7) - (origin & 7)));
        if (name === last) animate(disc, [{ transform: "scale(1.35)", opacity: 0 }, {}], 0);
        else if (state.flipped.includes(name)) animate(disc, turning(square.dataset.disc, colour), distance * RIPPLE_MS);
      }
      square.dataset.disc = colour ?? "";
      square.classList.toggle("legal", legal.includes(name));
      square.classList.toggle("last", name === last);
      square.classList.toggle("best", scores[name] === best);
      mark.textContent = score;
      const facts = [name, colour ?? "empty", legal.includes(name) && "legal move", score && `score ${score}`, name === last && "last move"];
      square.setAttribute("aria-label", facts.filter(Boolean).join(", "));
    });
  }

  focus() {
    this.#squares[this.#cursor].focus({ preventScroll: true });
  }

  #point(index) {
    this.#squares[this.#cursor].tabIndex = -1;
    this.#squares[(this.#cursor = index)].tabIndex = 0;
  }

  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const [row, column] = [this.#cursor >> 3, this.#cursor & 7];
    const within = (place) => Math.min(Math.max(place, 0), 7);
    let target = this.#cursor;
    if (key in STEPS) target = 8 * within(row + STEPS[key][0]) + within(column + STEPS[key][1]);
    else if (COLUMNS.includes(key)) target = 8 * row + COLUMNS.indexOf(key);
    else if (ROWS.includes(key)) target = 8 * ROWS.indexOf(key) + column;
    else if (key === "n") target = this.#nextLegal();
    else if (key === "Enter" || key === " ") this.#squares[target].click();
    else return;
    event.preventDefault();
    this.#squares[target].focus();
  }

  #nextLegal() {
    const order = this.#squares.map((_, step) => (this.#cursor + 1 + step) % 64);
    return order.find((index) => this.#squares[index].classList.contains("legal")) ?? this.#cursor;
  }
}

export const isCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

function animate(disc, frames, delay) {
  if (!isCalm()) disc.animate(frames, { duration: delay ? 380 : 180, delay, fill: "backwards", easing: "ease-in-out" });
}

function turning(from, to) {
  const face = (colour, transform, offset) => ({ background: `var(--${colour}-disc)`, transform, offset });
  const edge = "scale(0.04, 1.12)";
  return [face(from, "none", 0), face(from, edge, 0.5), face(to, edge, 0.5), face(to, "none", 1)];
}

function signed(score) {
  return score > 0 ? `+${score}` : score < 0 ? `−${-score}` : "0";
}
