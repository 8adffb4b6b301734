// One puzzle, and the server's answers about it.

import { api } from "../server.js";

// To cancel work ends its worker, and a new one is slow to start. So quick work may finish.
const GRACE_MS = 1500;

export class Puzzle {
  #leaving = new AbortController();
  #answers = new Map();
  #queue = Promise.resolve();
  isCurrent = true;

  static routesFor({ family }) {
    return family ? "puzzles" : "sudoku";
  }

  /** `drawing` is the answer of the route `draw`, and `item` is as in main.js. */
  constructor(drawing, item) {
    Object.assign(this, drawing, { item: { warning: "", ...item, text: drawing.text } });
  }

  /** At once. After `close` it never settles, so nothing stale is shown. */
  ask(route, more = {}, signal = null) {
    const signals = [this.#leaving.signal, signal].filter(Boolean);
    const question = { text: this.text, family: this.item.family, ...more };
    const asked = api(`${Puzzle.routesFor(this.item)}/${route}`, question, { signal: AbortSignal.any(signals) });
    return new Promise((resolve, reject) =>
      asked.then(
        (answer) => this.isCurrent && resolve(answer),
        (error) => this.isCurrent && reject(error),
      ),
    );
  }

  /** Each question once, and one at a time: the verdict never has to share the processor. */
  find(route, more = {}) {
    const key = JSON.stringify([route, more]);
    if (!this.#answers.has(key)) {
      const answer = this.#queue.then(() => this.ask(route, more));
      this.#answers.set(key, answer);
      this.#queue = answer.catch(() => this.#answers.delete(key));
    }
    return this.#answers.get(key);
  }

  close() {
    this.isCurrent = false;
    setTimeout(() => this.#leaving.abort(), GRACE_MS);
  }

  cellName(cell) {
    return `r${Math.floor(cell / this.columns) + 1}c${(cell % this.columns) + 1}`;
  }

  /** What the board shows before anything is added. */
  bareCells() {
    return this.givens.map((value, cell) => ({ value, look: "given", marks: this.allowed[cell] ?? [] }));
  }
}
