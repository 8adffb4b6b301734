// The tiles on screen, and dragging them. Which cells are neighbours is the server's to say.

import { element } from "../common.js";

const CLICK_PX = 6;
const DROP_SHARE = 0.35;

export class Board {
  #nodes = new Map();
  #drag = null;
  #locked = true;

  /** `onMove(tile)` is told of each tile that the player clicks, or drops on the gap. */
  constructor(onMove) {
    this.onMove = onMove;
    this.node = element("div", {
      class: "board",
      tabindex: 0,
      role: "application",
      "aria-label": "The board. An arrow key slides a tile that way, into the gap.",
      onpointerdown: (event) => this.#grab(event),
      onpointermove: (event) => this.#pull(event),
      onpointerup: (event) => this.#drop(event),
      onpointercancel: () => this.#letGo(),
    });
  }

  /** Lays out the goal. */
  reset(layout = this.layout) {
    this.#letGo();
    this.layout = layout;
    this.tiles = [...layout.goal];
    this.node.style.setProperty("--rows", layout.rows);
    this.node.style.setProperty("--columns", layout.columns);
    this.#nodes.clear();
    layout.goal.forEach((tile, home) => {
      const face = element("div", { class: "face" }, tile > 0 && element("span", {}, tile));
      const node = element("div", { class: tile ? "tile" : "gap", role: "img", "data-tile": tile }, face);
      const [row, column] = this.#place(home);
      node.style.setProperty("--home-row", row);
      node.style.setProperty("--home-column", column);
      this.#nodes.set(tile, node);
    });
    this.draw();
    this.node.replaceChildren(...this.#nodes.values());
  }

  set locked(locked) {
    this.#locked = locked;
    this.node.setAttribute("aria-disabled", locked);
    if (locked) this.#letGo();
  }

  get gap() {
    return this.tiles.indexOf(0);
  }

  get looksSolved() {
    return this.tiles.every((tile, cell) => tile === this.layout.goal[cell]);
  }

  get movable() {
    return this.layout.neighbours[this.gap].map((cell) => this.tiles[cell]);
  }

  /** Where a movable tile would go: "up", "down", "left" or "right". */
  direction(tile) {
    const [down, right] = this.#way(tile);
    return down ? (down > 0 ? "down" : "up") : right > 0 ? "right" : "left";
  }

  /** Whether the move took. `draw` shows it. */
  slide(tile) {
    if (!this.movable.includes(tile)) return false;
    this.#letGo();
    const [gap, cell] = [this.gap, this.tiles.indexOf(tile)];
    [this.tiles[gap], this.tiles[cell]] = [tile, 0];
    return true;
  }

  draw(hint = null) {
    const movable = this.movable;
    this.tiles.forEach((tile, cell) => {
      const node = this.#nodes.get(tile);
      const [row, column] = this.#place(cell);
      node.style.setProperty("--row", row);
      node.style.setProperty("--column", column);
      node.dataset.cell = cell;
      node.ariaLabel = `${tile ? `Tile ${tile}` : "The gap"}, row ${row + 1}, column ${column + 1}`;
      node.classList.toggle("movable", movable.includes(tile));
      node.classList.toggle("home", this.layout.goal[cell] === tile);
      if (tile === hint) node.dataset.hint = this.direction(tile);
      else delete node.dataset.hint;
    });
  }

  #place(cell) {
    return [Math.floor(cell / this.layout.columns), cell % this.layout.columns];
  }

  #way(tile) {
    const from = this.#place(this.tiles.indexOf(tile));
    return this.#place(this.gap).map((to, axis) => to - from[axis]);
  }

  #grab(event) {
    const node = event.target.closest(".tile");
    if (this.#locked || this.#drag || event.button !== 0 || !node) return;
    const tile = Number(node.dataset.tile);
    if (!this.movable.includes(tile)) return this.onMove(tile);
    this.#drag = { node, tile, pointer: event.pointerId, x: event.clientX, y: event.clientY };
    node.setPointerCapture(event.pointerId);
    node.classList.add("held");
  }

  /** The tile follows the pointer, but only along its way to the gap. */
  #pull(event) {
    const drag = this.#drag;
    if (drag?.pointer !== event.pointerId) return;
    const [x, y] = [event.clientX - drag.x, event.clientY - drag.y];
    const [down, right] = this.#way(drag.tile);
    drag.hasMoved ||= Math.hypot(x, y) > CLICK_PX;
    drag.share = Math.min(Math.max((x * right + y * down) / drag.node.offsetWidth, 0), 1);
    drag.node.style.setProperty("--pull-down", drag.share * down);
    drag.node.style.setProperty("--pull-right", drag.share * right);
  }

  #drop(event) {
    const drag = this.#drag;
    if (drag?.pointer !== event.pointerId) return;
    this.#pull(event);
    this.#letGo();
    if (!drag.hasMoved || drag.share > DROP_SHARE) this.onMove(drag.tile);
  }

  #letGo() {
    const node = this.#drag?.node;
    this.#drag = null;
    node?.classList.remove("held");
    node?.style.removeProperty("--pull-down");
    node?.style.removeProperty("--pull-right");
  }
}
