// A Sudoku: one board, and three panels that take turns to paint it.

import { button, element } from "../common.js";
import { recallHere, rememberHere } from "../store.js";
import { Board } from "./board.js";
import { mendPanel } from "./mend.js";
import { playPanel } from "./play.js";
import { stepsPanel } from "./steps.js";

const TITLES = { steps: "Steps", play: "Play", mend: "Edit and repair" };

/** `open`, and the `how` of `show`, are as in puzzles/main.js. */
export function sudokuView(open) {
  let current;
  const board = new Board();
  const panels = { steps: stepsPanel(board), play: playPanel(board), mend: mendPanel(board, open) };
  const names = Object.keys(panels);
  const tabs = names.map((name) =>
    button(TITLES[name], (event) => chooseTab(name, event), { role: "tab", id: `tab-${name}`, "aria-controls": `panel-${name}` }),
  );
  const sheets = names.map((name) =>
    element("div", { role: "tabpanel", id: `panel-${name}`, "aria-labelledby": `tab-${name}`, hidden: true }, panels[name].node),
  );
  const tablist = element("div", { class: "switch tabs", role: "tablist", "aria-label": "What to do", onkeydown: alongTabs }, tabs);
  const card = element("section", { class: "card stack panels" }, tablist, sheets);
  board.onselect = () => panels[current].onselect?.();

  function show(puzzle, how) {
    if (!how.revision) board.selected = 0;
    board.show(puzzle);
    for (const panel of Object.values(panels)) panel.reset(puzzle, how);
    const chosen = how.panel ?? recallHere("sudoku.panel", "steps");
    turnTo(how.revision ? current : names.includes(chosen) ? chosen : "steps", Boolean(how.panel));
    const shown = current;
    // A game or a walk through the steps that was under way goes on, whatever the verdict.
    if (how.revision || how.panel || (how.isRecalled && panels[shown].isUnderWay?.())) return;
    const turnIfBroken = ({ verdict }) => ["none", "multiple"].includes(verdict) && current === shown && turnTo("mend");
    puzzle.find("verify").then(turnIfBroken, () => {});
  }

  function turnTo(name, isChosen = false) {
    current = name;
    if (isChosen) rememberHere("sudoku.panel", name);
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
    const isOn = (selector) => event.target.closest(selector);
    // Up and down are enough for a list, so left and right always reach the grid.
    const isTaken = isOn("dialog") || (isOn("select") && !/^Arrow(Left|Right)/.test(event.key)) || (event.key === " " && isOn("button, input"));
    if (!card.closest("[hidden]") && !isTaken && !event.altKey && panels[current].key(event)) event.preventDefault();
  });

  return { stage: board.node, card, show };
}
