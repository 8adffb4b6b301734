// A player's entries and pencil marks, with undo. Entries keep the order in which they were made.

import { forget, recall, Shelf } from "../store.js";

const MOST_STORED = 200;

/** By a puzzle's text: the `state` of its game, and the rest of its `item`. */
export const games = new Shelf("sudoku.games", 500);
const histories = new Shelf("sudoku.histories", 10, { isSpare: true });

/** Earlier versions had one game for all puzzles. */
function shelveOldGame() {
  const [{ text, state, past, future } = {}, puzzle] = [recall("sudoku.game") ?? undefined, recall("sudoku.puzzle")];
  if (typeof text !== "string" || !Array.isArray(state?.entries) || !Array.isArray(state.marks)) return;
  const item = puzzle?.text === text ? { name: puzzle.name, warning: puzzle.warning } : {};
  if (!games.keep(text, { item, state })) return;
  forget("sudoku.game");
  histories.keep(text, { past, future });
}
shelveOldGame();

export class Game {
  #puzzle;
  #past = [];
  #future = [];
  /** Lists of [cell, digit]. A state is never changed, only replaced. */
  state;

  constructor(puzzle) {
    this.#puzzle = puzzle;
    this.state = this.#opening();
    this.reload();
  }

  /** Takes up the stored game, which another tab may have moved on. */
  reload() {
    const [stored, history] = [games, histories].map((shelf) => shelf.get(this.#puzzle.text));
    if (!this.#fits(stored?.state)) return;
    const fitting = (states) => (Array.isArray(states) && states.every((each) => this.#fits(each)) ? states : []);
    [this.state, this.#past, this.#future] = [stored.state, fitting(history?.past), fitting(history?.future)];
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  entry(cell) {
    return this.state.entries.find(([at]) => at === cell)?.[1] ?? null;
  }

  /** Null erases the entry or, if there is none, the marks. */
  enter(cell, digit) {
    const elsewhere = (pairs) => pairs.filter(([at]) => at !== cell);
    const { entries, marks } = this.state;
    if (digit !== null) this.#change({ entries: [...elsewhere(entries), [cell, digit]] });
    else this.#change(this.entry(cell) === null ? { marks: elsewhere(marks) } : { entries: elsewhere(entries) });
  }

  toggleMark(cell, digit) {
    if (this.entry(cell) !== null) return;
    const others = this.state.marks.filter((mark) => mark[0] !== cell || mark[1] !== digit);
    this.#change({ marks: others.length < this.state.marks.length ? others : [...others, [cell, digit]] });
  }

  /** A cell that loses a candidate is marked with all that it has left. */
  follow(step, candidates) {
    const struck = new Set(step.struck.map(String));
    const cells = new Set(step.eliminated.map(([cell]) => cell));
    const left = [...cells].flatMap((cell) => candidates[cell].map((digit) => [cell, digit]));
    const marks = [...this.state.marks.filter(([cell]) => !cells.has(cell)), ...left];
    this.#change({ entries: [...this.state.entries, ...step.placed], marks: marks.filter((mark) => !struck.has(String(mark))) });
  }

  restart() {
    this.#change(this.#opening());
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.state);
    this.state = from.pop();
    this.#store();
  }

  #change(changes) {
    const next = { ...this.state, ...changes };
    if (JSON.stringify(next) === JSON.stringify(this.state)) return;
    this.#future = [next];
    this.redo();
  }

  #store() {
    const { text, ...item } = this.#puzzle.item;
    // The game goes last, since other tabs read both when they hear of it.
    histories.keep(text, { past: this.#past.slice(-MOST_STORED), future: this.#future.slice(-MOST_STORED) });
    games.keep(text, { item, state: this.state });
  }

  #opening() {
    const { allowed, givens } = this.#puzzle;
    const marks = allowed.flatMap((digits, cell) => (givens[cell] === null && digits ? digits : []).map((digit) => [cell, digit]));
    return { entries: [], marks };
  }

  #fits(state) {
    const { givens, digits } = this.#puzzle;
    const isPair = (pair) =>
      Array.isArray(pair) && pair.length === 2 && Number.isInteger(pair[0]) && givens[pair[0]] === null && digits.includes(pair[1]);
    return [state?.entries, state?.marks].every((pairs) => Array.isArray(pairs) && pairs.every(isPair));
  }
}
