// One game after another: the shuffle, the player's moves, the clock and the solver's help.

import { plural, sentence } from "../common.js";
import { api } from "../server.js";
import { recallHere, rememberHere } from "../store.js";
import { Board } from "./board.js";

const FRAME_MS = 40;
const TICK_MS = 250;
const RUNNING = ["playing", "thinking", "replaying", "checking"];
const STORED = ["start", "moves", "elapsedMs", "limitMs", "hints", "solverMoves", "hadHelp"];
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Its `phase` is loading, ready, shuffling, playing, thinking, replaying, checking, won or lost. */
export class Game {
  board = new Board((tile) => this.play(tile));
  phase = "loading";
  moves = [];
  elapsedMs = 0;
  limitMs = 0;
  #task = new AbortController();
  /** When the clock was last read; null while it stands. */
  #readAt = null;
  #plan = null;

  /** `view` has `changed()`, `say(text, kind)` and `whisper(text)`. */
  constructor(view) {
    this.view = view;
    setInterval(() => this.#isInTime(), TICK_MS);
    addEventListener("pagehide", () => {
      this.#isInTime();
      this.#store();
      this.#readAt = null;
    });
    addEventListener("pageshow", (event) => event.persisted && this.#enter(this.phase));
  }

  get isRunning() {
    return RUNNING.includes(this.phase);
  }

  /** Takes up the game that a reload or a link broke off, or else lays out a board of this size. */
  async open(rows, columns) {
    const stored = recallHere("sliding.game", null);
    await this.resize(stored?.rows ?? rows, stored?.columns ?? columns, stored);
  }

  /** The game that was there goes only once the new board has come. */
  async resize(rows, columns, stored = null) {
    const fallback = this.isRunning ? "playing" : this.board.layout ? "ready" : "loading";
    if (fallback !== "playing") this.#clear();
    this.view.say(`Loading a board of ${rows}×${columns}…`);
    await this.#during("loading", fallback, async (signal) => {
      this.board.reset(await api("sliding/board", { rows, columns }, { signal }));
      this.#clear();
      if (stored && this.#restore(stored)) return;
      this.#enter("ready");
      this.view.say("This is the goal. Shuffle to begin.");
    });
  }

  #restore(stored) {
    const { board } = this;
    const isBoard = Array.isArray(stored.start) && String(stored.start.toSorted()) === String(board.tiles.toSorted());
    if (!isBoard || !Array.isArray(stored.moves)) return false;
    board.tiles = [...stored.start];
    if (!stored.moves.every((tile) => board.slide(tile))) return board.reset(), false;
    for (const key of STORED) this[key] = stored[key];
    board.draw();
    this.#begin();
    if (board.looksSolved) this.#confirm();
    return true;
  }

  #store() {
    if (this.phase === "loading") return;
    const { rows, columns } = this.board.layout;
    rememberHere("sliding.game", this.isRunning ? { rows, columns, ...Object.fromEntries(STORED.map((key) => [key, this[key]])) } : null);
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

  /** The same shuffle once more. The counts start anew, but not what the solver has given away. */
  retry() {
    const hadHelp = this.hadHelp || this.hints + this.solverMoves > 0;
    this.#clear();
    this.hadHelp = hadHelp;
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
    this.#store();
    this.view.changed();
    if (this.board.looksSolved) this.#confirm();
  }

  #confirm() {
    return this.#during("checking", "playing", async (signal) => {
      this.view.say("Checking…");
      const { solved, fault } = await this.#ask("check", { tiles: this.start, moves: this.moves }, signal);
      if (!solved) throw new Error(sentence(`the checker does not accept this: ${fault}`));
      this.#end("won");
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
    this.#enter("playing");
    this.view.say("Put the tiles back in order.");
  }

  /** Asked before each move too, since a hidden tab's timers run late. */
  #isInTime() {
    if (this.#readAt === null) return true;
    this.#readClock();
    const isLate = this.limitMs > 0 && this.elapsedMs === this.limitMs;
    if (isLate) this.#end("lost");
    else this.view.changed();
    return !isLate;
  }

  #readClock() {
    const now = performance.now();
    if (this.#readAt !== null) this.elapsedMs = Math.min(this.elapsedMs + now - this.#readAt, this.limitMs || Infinity);
    this.#readAt = now;
  }

  #end(phase) {
    this.#task.abort();
    this.board.draw();
    this.#enter(phase);
  }

  #clear() {
    [this.#plan, this.#readAt] = [null, null];
    Object.assign(this, { moves: [], elapsedMs: 0, hints: 0, solverMoves: 0, hadHelp: false });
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
      this.view.say(error.message + (phase === "checking" ? " Press Solve to check again." : ""), "bad");
    }
  }

  #enter(phase) {
    this.phase = this.board.node.dataset.phase = phase;
    this.board.locked = phase !== "playing";
    // The clock runs only while tiles can move, so no wait for the server costs the player time.
    this.#readClock();
    if (!["playing", "replaying"].includes(phase) || this.board.looksSolved) this.#readAt = null;
    this.#store();
    this.view.changed();
  }
}
