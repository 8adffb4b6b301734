// One game after another: the shuffle, the player's moves, the clock and the solver's help.

import { api, sentence } from "../common.js";
import { Board } from "./board.js";

const FRAME_MS = 40;
const TICK_MS = 250;
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const plural = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** Its `phase` is loading, ready, shuffling, playing, thinking, replaying, checking, won or lost. */
export class Game {
  board = new Board((tile) => this.play(tile));
  phase = "loading";
  moves = [];
  elapsedMs = 0;
  limitMs = 0;
  #task = new AbortController();
  #ticker = null;
  #plan = null;

  /** `view` has `changed()`, `say(text, kind)` and `whisper(text)`. */
  constructor(view) {
    this.view = view;
  }

  async resize(rows, columns) {
    this.#clear();
    await this.#during("loading", this.board.layout ? "ready" : "loading", async (signal) => {
      this.board.reset(await api("sliding/board", { rows, columns }, { signal }));
      this.#enter("ready");
      this.view.say("This is the goal. Shuffle to begin.");
    });
  }

  async shuffle(difficulty, limitMs) {
    if (["loading", "shuffling"].includes(this.phase)) return;
    this.#clear();
    this.limitMs = limitMs;
    this.board.reset();
    this.view.say("Shuffling…");
    await this.#during("shuffling", "ready", async (signal) => {
      const { moves, tiles } = await this.#ask("shuffle", { difficulty }, signal);
      const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
      await this.#animate(moves, isStill ? 0 : Math.min(150, 3000 / moves.length), signal);
      this.start = tiles;
      this.#begin();
    });
  }

  /** The same shuffle once more. What the solver has given away stays on the record. */
  retry() {
    const { hints, solverMoves } = this;
    this.#clear();
    Object.assign(this, { hints, solverMoves });
    this.board.tiles = [...this.start];
    this.board.draw();
    this.#begin();
  }

  play(tile) {
    if (this.phase !== "playing" || !this.#isInTime()) return;
    if (!this.board.movable.includes(tile)) return this.view.say(`Tile ${tile} is not beside the gap.`);
    this.view.say("Put the tiles back in order.");
    this.view.whisper(`Tile ${tile} ${this.board.direction(tile)}. Move ${this.moves.length + 1}.`);
    this.#move(tile);
  }

  push(direction) {
    const tile = this.board.movable.find((each) => this.board.direction(each) === direction);
    if (tile) this.play(tile);
  }

  hint() {
    return this.#withPlan(({ moves: [tile] }) => {
      this.hints += 1;
      this.#enter("playing");
      this.board.draw(tile);
      this.view.say(`Slide tile ${tile} ${this.board.direction(tile)}. ${this.#worth()}`);
    });
  }

  replay() {
    return this.#withPlan(async ({ moves }, signal) => {
      const stepMs = Math.min(280, Math.max(FRAME_MS, 20_000 / moves.length));
      this.#enter("replaying");
      this.view.say(this.#worth());
      this.#pace(stepMs);
      for (const tile of [...moves]) {
        await pause(stepMs);
        if (signal.aborted || !this.#isInTime()) return;
        this.solverMoves += 1;
        this.#move(tile);
      }
    });
  }

  stop() {
    if (!["thinking", "replaying"].includes(this.phase)) return;
    this.#task.abort();
    this.#enter("playing");
    this.view.say("Stopped. Your move.");
  }

  #worth() {
    const { moves, shortest, solver } = this.#plan;
    const length = plural(moves.length, "move");
    return shortest
      ? `From here it takes ${length}, which ${solver} proved shortest.`
      : `From here ${solver} takes ${length}: a solution, but not proved shortest.`;
  }

  async #withPlan(use) {
    if (this.phase !== "playing") return;
    if (this.board.looksSolved) return this.#confirm(); // the last check did not get through
    await this.#during("thinking", "playing", async (signal) => {
      if (!this.#plan?.moves.length) {
        this.view.say("The solver is thinking…");
        this.#plan = await this.#ask("solve", { tiles: this.board.tiles }, signal);
      }
      await use(this.#plan, signal);
    });
  }

  #move(tile) {
    this.board.slide(tile);
    this.board.draw();
    this.moves.push(tile);
    // Hints keep to one plan: fresh ones that are not shortest could lead in a circle.
    if (this.#plan?.moves.shift() !== tile) this.#plan = null;
    this.view.changed();
    if (this.board.looksSolved) this.#confirm();
  }

  #confirm() {
    return this.#during("checking", "playing", async (signal) => {
      const { solved, fault } = await this.#ask("check", { tiles: this.start, moves: this.moves }, signal);
      if (!solved) throw new Error(sentence(`the checker does not accept this: ${fault}`));
      this.#end("won", `Solved in ${plural(this.moves.length, "move")}.`, "good");
    });
  }

  async #animate(moves, stepMs, signal) {
    const together = stepMs ? Math.ceil(FRAME_MS / stepMs) : moves.length;
    this.#pace(stepMs * together);
    for (let made = 0; made < moves.length; made += together) {
      for (const tile of moves.slice(made, made + together)) this.board.slide(tile);
      this.board.draw();
      if (stepMs) await pause(stepMs * together);
      signal.throwIfAborted();
    }
  }

  #pace(ms) {
    this.board.node.style.setProperty("--pace", `${ms}ms`);
  }

  #begin() {
    this.startedAt = performance.now();
    this.#ticker = setInterval(() => this.phase !== "checking" && this.#isInTime(), TICK_MS);
    this.#enter("playing");
    this.view.say("Put the tiles back in order.");
  }

  /** Asked before each move too, since a hidden tab's timers run late. */
  #isInTime() {
    this.elapsedMs = Math.min(performance.now() - this.startedAt, this.limitMs || Infinity);
    const isLate = this.limitMs > 0 && this.elapsedMs === this.limitMs;
    if (isLate) this.#end("lost", "Time is up.", "warn");
    else this.view.changed();
    return !isLate;
  }

  #end(phase, text, kind) {
    clearInterval(this.#ticker);
    this.#task.abort();
    this.board.draw();
    this.#enter(phase);
    this.view.say(text, kind);
  }

  #clear() {
    clearInterval(this.#ticker);
    this.#plan = null;
    Object.assign(this, { moves: [], elapsedMs: 0, hints: 0, solverMoves: 0 });
  }

  #ask(route, values, signal) {
    const { rows, columns } = this.board.layout;
    return api(`sliding/${route}`, { rows, columns, ...values }, { signal });
  }

  /** Work that replaces any before it. If it fails, the phase becomes `fallback`. */
  async #during(phase, fallback, work) {
    this.#task.abort();
    const { signal } = (this.#task = new AbortController());
    this.#enter(phase);
    try {
      await work(signal);
    } catch (error) {
      if (signal.aborted) return;
      this.#enter(fallback);
      this.view.say(error.message, "bad");
    }
  }

  #enter(phase) {
    this.phase = this.board.node.dataset.phase = phase;
    this.board.locked = phase !== "playing";
    this.view.changed();
  }
}
