// Playing. The server judges every entry.

import { button, element, enable, fill, notice, sentence } from "../common.js";
import { recall, recallHere, remember, rememberHere } from "../store.js";
import { digitReader, fillPad, keyHelp } from "./controls.js";
import { Game, games } from "./game.js";
import { hasPictures } from "./pictures.js";
import { sceneOf } from "./scene.js";

// By an entry's status: its look, the sign in its corner, and the mood of its message.
const LOOKS = {
  right: ["entered", null, "good"],
  possible: ["entered", null, "good"],
  apart: ["doubtful", "!", "warn"],
  unknown: ["unchecked", "?", "warn"],
  breaks: ["wrong", "×", "bad"],
  "dead-end": ["wrong", "×", "bad"],
};

export function playPanel(board) {
  let puzzle, game, report, hint, isChecking;
  let [isPencil, wantsPictures] = [recallHere("sudoku.pencil", false) === true, recall("sudoku.pictures", false) === true];
  let beforeLastKey;
  const readDigit = digitReader();
  const showsPictures = () => wantsPictures && hasPictures(puzzle);

  const actions = {
    pencil() {
      rememberHere("sudoku.pencil", (isPencil = !isPencil));
      render();
    },
    undo: () => change(() => game.undo()),
    redo: () => change(() => game.redo()),
    hint: askForHint,
  };
  const pad = element("div", { class: "pad", role: "group", "aria-label": "Digits" });
  const tools = ["Pencil", "Undo", "Redo", "Hint"].map((label) => button(label, actions[label.toLowerCase()]));
  const [pencil, undo, redo] = tools;
  const said = element("div", { id: "said", class: "stack", "aria-live": "polite" });
  const pictures = element("input", { type: "checkbox", onchange: switchPictures });
  const node = element(
    "div",
    { class: "stack" },
    pad,
    element("div", { class: "tools" }, tools),
    said,
    element(
      "div",
      { class: "row spread" },
      element("label", { class: "row" }, pictures, "Pictures for digits"),
      button("Start again", () => change(() => game.restart()), { class: "quiet" }),
    ),
    keyHelp(["← ↑ ↓ →", "move"], ["Del", "erase"], ["M", "pencil"], ["Shift", "one mark"], ["U", "undo"], ["R", "redo"], ["H", "hint"], ["Esc", "close it"]),
  );

  const catchUp = () => game && change(() => game.reload());
  games.watch((text) => text === puzzle?.text && catchUp());
  addEventListener("pageshow", (event) => event.persisted && catchUp());

  function switchPictures() {
    remember("sudoku.pictures", (wantsPictures = pictures.checked));
    show();
  }

  function put(digit, asMark = isPencil) {
    const cell = board.selected;
    if (puzzle.givens[cell] !== null) return;
    change(() => (asMark && digit !== null ? game.toggleMark(cell, digit) : game.enter(cell, digit)));
  }

  function change(how = () => {}) {
    how();
    hint = null;
    render();
    check();
  }

  const isChecked = () => report?.of === JSON.stringify(game.state.entries);

  // One question at a time; the entries made meanwhile go into the next.
  async function check() {
    if (isChecking) return;
    isChecking = true;
    if (report?.failure) report = null;
    while (!isChecked()) {
      const { entries } = game.state;
      const unknown = ({ message }) => ({ failure: message, entries: entries.map(([cell]) => ({ cell, status: "unknown", message, cells: [] })) });
      const answer = entries.length ? await puzzle.ask("check", { entries }).catch(unknown) : { entries: [] };
      report = { ...answer, of: JSON.stringify(entries), digits: new Map(entries) };
    }
    isChecking = false;
    render();
    if (report.solved || report.fault) reveal();
  }

  async function askForHint() {
    if (hint?.isAwaited) return;
    if (hint?.step || hint?.place) return followHint();
    const isFull = game.state.entries.length === puzzle.givens.filter((given) => given === null).length;
    const asked = (hint = { isAwaited: true, message: "Looking for a hint…" });
    render();
    check();
    const answer = await puzzle.ask("hint", game.state).catch(({ message }) => ({ message }));
    if (hint !== asked) return;
    // Whether a full grid is solved is for the check to say.
    hint = isFull && answer.mistake === undefined ? null : answer;
    const cell = answer.mistake ?? answer.place?.[0] ?? answer.step?.placed[0]?.[0];
    if (cell !== undefined && !node.closest("[hidden]")) board.select(cell);
    render();
    reveal();
  }

  function reveal() {
    said.scrollIntoView({ block: "nearest" });
  }

  function closeHint() {
    if (said.contains(document.activeElement)) board.focus();
    change();
  }

  function followHint() {
    if (said.contains(document.activeElement)) board.focus();
    change(() => (hint.step ? game.follow(hint.step, hint.start.candidates) : game.enter(...hint.place)));
  }

  function rulings() {
    const entries = new Map(game.state.entries);
    const stands = ({ cell }) => entries.get(cell) === report.digits.get(cell);
    return (report?.entries ?? []).filter(stands);
  }

  function scene() {
    const cells = puzzle.givens.map((value) => ({ value, look: "given", marks: [] }));
    for (const [cell, digit] of game.state.marks) cells[cell].marks.push(digit);
    for (const [cell, value] of game.state.entries) Object.assign(cells[cell], { value, look: "entered" });
    const chosen = cells[board.selected].value;
    const tints = [...cells.keys()].filter((cell) => chosen !== null && cells[cell].value === chosen).map((cell) => [cell, "house"]);
    const clashing = new Set();
    for (const { cell, status, message, cells: others } of rulings()) {
      const [look, flag] = LOOKS[status];
      Object.assign(cells[cell], { look, flag, note: message });
      for (const other of others) clashing.add(other);
    }
    if (isChecked() && report.solved) return { cells, tints: [...cells.keys()].map((cell) => [cell, "won"]) };
    return { cells, tints: [...tints.filter(([cell]) => !clashing.has(cell)), ...[...clashing].map((cell) => [cell, "alarm"])] };
  }

  /** The step, drawn over the player's own marks. */
  function hintScene() {
    const [shown, own] = [sceneOf(puzzle, hint.start, [hint.step], false), scene().cells];
    const cells = shown.cells.map((each, cell) => (each.value === null && !each.marks.length ? { ...each, marks: own[cell].marks } : each));
    return { ...shown, cells };
  }

  function words() {
    if (isChecked() && report.solved) return notice("good solved", "Solved! Every rule holds.");
    if (hint) {
      const text = hint.mistake === undefined ? notice(hint.isAwaited ? "busy" : "", hint.message) : notice("bad", `First, a mistake: ${hint.message}.`);
      const follow = (hint.step || hint.place) && button("Take this step", followHint, { class: "primary" });
      return [text, element("div", { class: "tools" }, follow, button("Close", closeHint, { "aria-label": "Close the hint" }))];
    }
    if (isChecked() && report.failure) {
      return [notice("warn", `The entries could not be checked. ${report.failure}`), element("div", { class: "tools" }, button("Try again", closeHint))];
    }
    const ruling = rulings().find(({ cell }) => cell === board.selected);
    const fault = isChecked() && report.fault && notice("bad", `The grid is full, but ${report.fault}.`);
    // Not `sentence`, which would give a cell's name a capital.
    if (ruling) return [notice(LOOKS[ruling.status][2], ruling.message.replace(/\.?$/, ".")), fault];
    if (game.entry(board.selected) !== null) return notice("busy", "Checking…");
    return fault || notice("muted", sentence(`choose a cell, then a ${showsPictures() ? "picture" : "digit"}${isPencil ? " to pencil in" : ""}`));
  }

  function render() {
    if (node.closest("[hidden]")) return;
    board.paint({ ...(hint?.step ? hintScene() : scene()), editable: true, pictures: showsPictures(), packsMarks: true });
    pencil.setAttribute("aria-pressed", isPencil);
    pad.classList.toggle("pencil", isPencil);
    enable(undo, game.canUndo);
    enable(redo, game.canRedo);
    // A button that is replaced by its like would lose the focus, and a click that is under way.
    const next = element("div", {}, words());
    if (next.innerHTML !== said.innerHTML) fill(said, [...next.children]);
  }

  function show() {
    Object.assign(pictures, { checked: showsPictures(), disabled: !hasPictures(puzzle) });
    fillPad(pad, puzzle, put, showsPictures());
    render();
    check();
  }

  function key(event) {
    const letter = event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey) {
      const action = letter === "y" ? "redo" : letter === "z" && (event.shiftKey ? "redo" : "undo");
      if (action) actions[action]();
      return Boolean(action);
    }
    if (board.move(event.key)) return true;
    if (event.key === "Escape") return closeHint(), true;
    const action = { m: "pencil", u: "undo", r: "redo", h: "hint" }[letter];
    if (action) return actions[action](), true;
    const typed = readDigit(event, puzzle, board.selected);
    if (!typed) return false;
    if (typed.amends && game.state !== beforeLastKey) game.undo();
    beforeLastKey = game.state;
    put(typed.digit, isPencil || typed.shifted);
    return true;
  }

  return {
    node,
    reset(next) {
      [puzzle, game, report, hint, isChecking] = [next, new Game(next), null, null, false];
    },
    show,
    key,
    onselect: render,
    isUnderWay: () => true,
  };
}
