// Typing givens into the grid; and, for a broken puzzle, why it is broken and its repair.

import { button, element, enable, fill, sentence } from "../common.js";
import { Shelf } from "../store.js";
import { digitReader, fillPad, keyHelp } from "./controls.js";

const PAUSE_MS = 400;
const REPAIR_SECONDS = 10;

/** By a puzzle's text: `givens` that were typed into it, until the server has made a puzzle of them. */
const drafts = new Shelf("sudoku.drafts", 20);

/** `open` is as in puzzles/main.js. */
export function mendPanel(board, open) {
  let puzzle, givens, found, pause;
  let earlier = [];
  const readDigit = digitReader();

  const pad = element("div", { class: "pad", role: "group", "aria-label": "Givens" });
  const findings = element("div", { id: "findings", class: "stack", "aria-live": "polite" });
  const undo = button("Undo", takeBack);
  const node = element(
    "div",
    { class: "stack" },
    findings,
    element("h3", {}, "Change the givens"),
    pad,
    element("div", { class: "tools" }, undo, button("Clear the grid", () => edit(givens.map(() => null), 0))),
    keyHelp(["← ↑ ↓ →", "move"], ["Space", "blank"], ["U", "undo"]),
  );

  const isEdited = () => givens !== puzzle.givens;

  function replaceBy({ text = puzzle.text, typed = false, ...how }) {
    const name = `${puzzle.item.name.replace(/ \(changed\)$/, "")} (changed)`;
    open({ ...puzzle.item, text, name, typed }, { revision: "change", ...how });
  }

  function takeBack() {
    clearTimeout(pause);
    drafts.drop(puzzle.text);
    if (!isEdited() && earlier.length) open(earlier.at(-1), { revision: "undo" });
    givens = puzzle.givens;
    render();
  }

  // The digit shows at once; the server hears of it when the typing pauses.
  function edit(next, delay = PAUSE_MS, typed = true) {
    drafts.keep(puzzle.text, { givens: next });
    send(next, delay, typed);
    render();
  }

  function send(next, delay, typed) {
    givens = next;
    clearTimeout(pause);
    const pairs = givens.flatMap((digit, cell) => (digit === null ? [] : [[cell, digit]]));
    pause = setTimeout(() => replaceBy({ givens: pairs, typed, isStale: () => givens !== next }), delay);
  }

  function put(digit) {
    if (givens[board.selected] !== digit) edit(givens.with(board.selected, digit));
  }

  async function investigate() {
    const mine = (found = {});
    const ask = async (route) => {
      mine.awaited = route;
      render();
      // The proof that a repair is the smallest may take all its time, so nothing queues behind it.
      const answer = route === "repair" ? puzzle.ask(route, { seconds: REPAIR_SECONDS }) : puzzle.find(route);
      mine[route] = await answer.catch(({ message }) => ({ message, hasFailed: true }));
      mine.awaited = null;
      render();
    };
    mine.seekRepair = () => ask("repair");
    await ask("verify");
    const { verdict } = mine.verify;
    if (verdict !== "none" && verdict !== "multiple") return;
    await ask("why");
    // A grid that is being typed in has many solutions, and its repair would be slow and unwanted.
    if (verdict === "none" || !puzzle.item.typed) await ask("repair");
  }

  function scene() {
    const cells = puzzle.bareCells().map((each, cell) => ({ ...each, value: givens[cell] }));
    const tints = new Map();
    const { why: { conflict = [], varying = [] } = {}, repair: { add = [], remove = [] } = {} } = isEdited() ? {} : found;
    for (const { kind, cells: within } of conflict) {
      for (const cell of within) if (kind !== "rule" || !tints.has(cell)) tints.set(cell, kind === "rule" ? "involved" : "alarm");
      if (kind === "given") Object.assign(cells[within[0]], { look: "wrong", ringed: true, note: "in the conflict" });
    }
    for (const [cell, marks] of varying) {
      tints.set(cell, "involved");
      Object.assign(cells[cell], { marks, note: "differs between solutions" });
    }
    for (const { kind, cells: [cell], digit } of remove) {
      const change = kind === "given" ? { look: "wrong", struck: true, flag: "−" } : { marks: [...cells[cell].marks, digit], won: digit };
      Object.assign(cells[cell], change, { note: `the repair ${kind === "given" ? "removes" : "restores"} ${digit}` });
    }
    for (const { cells: [cell], digit } of add) {
      Object.assign(cells[cell], { value: digit, look: "added", ringed: true, struck: false, flag: "+", note: "the repair adds it" });
    }
    return { cells, tints: [...tints], editable: true };
  }

  function words() {
    const again = [found.verify, found.why, found.repair].some((each) => each?.hasFailed) && !found.awaited;
    return [report(), again && button("Try again", investigate)];
  }

  function report() {
    const { verify, why, repair, awaited, seekRepair } = found;
    if (isEdited() || !verify) return [element("p", { class: "notice busy" }, "Checking…")];
    if (verify.verdict === "unique") return [element("p", { class: "notice good" }, "It has exactly one solution: nothing to repair.")];
    if (!why && !awaited) return [element("p", { class: "notice warn" }, "With no verdict, there is no repair.")];
    const section = (title, id, ...rest) => element("section", { id, class: "finding" }, element("h3", {}, title), rest);
    const line = (text, look) => element("p", { class: look }, text);
    if (!why) return [section("Why", "why", line("Looking for the cause…", "busy"))];
    const key = why.conflict?.length ? "The clues in conflict are ringed, and their rules shaded." : "The shaded cells show the digits that they have in some solution.";
    const apply = (act) => () => (board.focus(), act());
    const typo = ({ label, cell, meant }) => button(label, apply(() => edit(givens.with(cell, meant), 0, false)));
    const mending = repair
      ? [
          line(sentence(repair.message.replace(/^(no solution|several solutions)(: |, and )/, ""))),
          element("div", { class: "row" },
            repair.correction && button("Correct the clue", apply(() => replaceBy({ text: repair.correction.text })), { class: "primary" }),
            repair.text && button("Apply the repair", apply(() => replaceBy({ text: repair.text })), { class: repair.correction ? "" : "primary" })),
          repair.typos?.length > 0 && line("Typing errors, likeliest first. Any one of these changes mends it:", "muted"),
          repair.typos?.length > 0 && element("div", { class: "row" }, repair.typos.slice(0, 8).map(typo)),
        ]
      : [awaited ? line("Looking for the smallest repair…", "busy") : button("Find a repair", apply(seekRepair))];
    return [section("Why", "why", line(sentence(why.message)), why.verdict === verify.verdict && line(key, "muted")), section("Repair", "repair", mending)];
  }

  function render() {
    if (node.closest("[hidden]")) return;
    board.paint(scene());
    enable(undo, isEdited() || earlier.length > 0);
    fill(findings, words());
  }

  function key(event) {
    if (event.key.toLowerCase() === (event.ctrlKey || event.metaKey ? "z" : "u")) return takeBack(), true;
    if (event.ctrlKey || event.metaKey) return false;
    if (board.move(event.key)) return true;
    const typed = readDigit(event, puzzle, board.selected);
    if (!typed) return false;
    put(typed.digit);
    // On to the next cell, so that a puzzle can be typed straight through.
    const isWhole = typed.digit === null ? event.key.length === 1 : puzzle.digits.at(-1) <= 9 || typed.amends || 10 * typed.digit > puzzle.digits.at(-1);
    if (isWhole) board.select((board.selected + 1) % givens.length);
    return true;
  }

  return {
    node,
    reset(next, { revision, original }) {
      clearTimeout(pause);
      if (revision) drafts.drop(puzzle.text);
      if (revision === "change") earlier.push(puzzle.item);
      else earlier = revision === "undo" ? earlier.slice(0, -1) : original ? [original] : [];
      [puzzle, givens, found] = [next, next.givens, null];
      const draft = drafts.get(puzzle.text)?.givens;
      if (Array.isArray(draft) && draft.length === givens.length) send(draft, 0, true);
    },
    show() {
      if (pad.dataset.digits !== String(puzzle.digits)) fillPad(pad, puzzle, put);
      pad.dataset.digits = puzzle.digits;
      if (found) render();
      else investigate();
    },
    key,
  };
}
