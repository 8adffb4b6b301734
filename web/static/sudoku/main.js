// The Sudoku page: one puzzle, one board, and three panels that take turns to paint it.

import { api, element, recall, remember } from "../common.js";
import { Board } from "./board.js";
import { button } from "./controls.js";
import { facts } from "./facts.js";
import { loader } from "./loading.js";
import { mendPanel } from "./mend.js";
import { playPanel } from "./play.js";
import { Puzzle } from "./puzzle.js";
import { stepsPanel } from "./steps.js";

// From `puzzlebench generate --level hard --symmetry rotational --seed 3`.
const FIRST = {
  text: ".7..621...125...3.....4..9.89.2.........8.........9.41.5..2.....6...547...971..2.",
  name: "A first puzzle",
};
const TITLES = { steps: "Steps", play: "Play", mend: "Edit and repair" };

export async function start(main) {
  let puzzle, current;
  let asked = 0;
  const [board, about] = [new Board(), facts()];
  const panels = { steps: stepsPanel(board), play: playPanel(board), mend: mendPanel(board, open) };
  const names = Object.keys(panels);
  const tabs = names.map((name) =>
    button(TITLES[name], (event) => chooseTab(name, event), { role: "tab", id: `tab-${name}`, "aria-controls": `panel-${name}` }),
  );
  const sheets = names.map((name) =>
    element("div", { role: "tabpanel", id: `panel-${name}`, "aria-labelledby": `tab-${name}`, hidden: true }, panels[name].node),
  );
  const trouble = element("p", { id: "trouble", class: "notice bad", role: "alert", hidden: true });
  const tablist = element("div", { class: "switch tabs", role: "tablist", "aria-label": "What to do", onkeydown: alongTabs }, tabs);
  const split = element(
    "div",
    { class: "split", hidden: true },
    element("section", { class: "card stack stage", "aria-label": "The puzzle" }, about.heading, board.node),
    element("div", { class: "stack" }, element("section", { class: "card stack" }, tablist, sheets), about.card),
  );
  main.append(element("div", { class: "stack sudoku" }, loader(open, complain), trouble, split));
  board.onselect = () => panels[current].onselect?.();

  /** For an invalid row the last puzzle goes, so that its verdict is not taken for that row's. */
  function complain(message = "", isRow = false) {
    if (isRow) [split.hidden, asked] = [true, asked + 1];
    Object.assign(trouble, { textContent: message, hidden: !message });
  }

  /** `givens` replace those of `text`. A `revision`, "change" or "undo", comes from editing. */
  async function open({ text, givens, revision, isStale, isRecalled = false, ...details }) {
    const turn = ++asked;
    split.setAttribute("aria-busy", !revision);
    const drawing = await api("sudoku/draw", { text, givens }).catch(({ message }) => ({ error: message }));
    if (turn !== asked) return;
    split.removeAttribute("aria-busy");
    if (isStale?.()) return;
    complain(drawing.error);
    if (drawing.error) return;
    puzzle?.close();
    puzzle = new Puzzle(drawing, details);
    remember("sudoku.puzzle", { text: puzzle.text, name: puzzle.name, warning: puzzle.warning });
    split.hidden = false;
    if (!revision) board.selected = 0;
    board.show(puzzle);
    for (const panel of Object.values(panels)) panel.reset(puzzle, revision);
    const verdict = about.show(puzzle);
    const chosen = recall("sudoku.panel", "steps");
    turnTo(revision ? current : names.includes(chosen) ? chosen : "steps");
    const shown = current;
    const isBroken = (found) => found === "none" || found === "multiple";
    // A game that was under way goes on, whatever the verdict.
    const stays = revision || (isRecalled && shown === "play");
    verdict.then((found) => isBroken(found) && !stays && current === shown && turnTo("mend"));
  }

  function turnTo(name, isChosen = false) {
    current = name;
    if (isChosen) remember("sudoku.panel", name);
    names.forEach((each, n) => {
      tabs[n].setAttribute("aria-selected", each === name);
      tabs[n].tabIndex = each === name ? 0 : -1;
      sheets[n].hidden = each !== name;
    });
    panels[name].show();
  }

  function chooseTab(name, event) {
    turnTo(name, true);
    // After a click, the arrow keys are for the grid and not for the tabs.
    if (event.detail) board.focus();
  }

  function alongTabs(event) {
    const by = { ArrowLeft: names.length - 1, ArrowRight: 1 }[event.key];
    if (!by) return;
    event.stopPropagation();
    const next = (names.indexOf(current) + by) % names.length;
    turnTo(names[next], true);
    tabs[next].focus();
  }

  document.addEventListener("keydown", (event) => {
    const isTaken = event.target.closest("dialog, select") || (event.key === " " && event.target.closest("button, input"));
    if (!split.hidden && !isTaken && !event.altKey && panels[current].key(event)) event.preventDefault();
  });

  const stored = recall("sudoku.puzzle", null);
  if (["text", "name", "warning"].every((key) => typeof stored?.[key] === "string" && stored[key].length < 500_000)) {
    await open({ text: stored.text, name: stored.name, warning: stored.warning, isRecalled: true });
  }
  if (!puzzle && asked <= 1) await open(FIRST);
}
