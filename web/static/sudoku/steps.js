// Stepping through the deduction.

import { button, element, enable, fill, notice, svgElement } from "../common.js";
import { recallHere, rememberHere } from "../store.js";
import { keyHelp } from "./controls.js";
import { partOfPattern, ring, strike, write } from "./figures.js";
import { positionAfter, sceneOf } from "./scene.js";

const KEYS = {
  ArrowRight: "next", n: "next", ArrowLeft: "back", b: "back", ArrowDown: "pass", p: "pass",
  ArrowUp: "passBack", P: "passBack", Home: "start", s: "start", End: "end", e: "end",
  v: "view", c: "view", g: "search",
};
const BUTTONS = [
  ["start", "To the start", "M5 5v14M19 5l-9 7 9 7z"],
  ["passBack", "Back a pass", "M12 6l-8 6 8 6zM21 6l-8 6 8 6z"],
  ["back", "Back a step", "M17 5L7 12l10 7z"],
  ["next", "Next step", "M7 5l10 7-10 7z"],
  ["pass", "Next pass", "M3 6l8 6-8 6zM12 6l8 6-8 6z"],
  ["end", "To the end", "M19 5v14M5 5l9 7-9 7z"],
];
const CAPTIONS = { start: "Start", passBack: "Pass", back: "Back", next: "Next", pass: "Pass", end: "End" };

const icon = (viewBox, ...children) => svgElement("svg", { viewBox, "aria-hidden": "true" }, children);

export function stepsPanel(board) {
  let puzzle, solve, hasGuessed, waiting, failure, since, done;
  let withCandidates = false;

  const actions = {
    start: () => go(0),
    back: () => go(done - 1),
    next: () => go(done + 1),
    end: () => go(solve.steps.length),
    pass: () => done < solve.steps.length && go(solve.pass_ends.find((end) => end > done), done),
    passBack() {
      const [from = 0, to = 0] = [0, 0, ...solve.pass_ends.filter((end) => end < done)].slice(-2);
      go(to, from);
    },
    view: () => setView(!withCandidates),
    search: () => solve.stop === "stuck" && !waiting && load(true, solve.steps.length + 1),
  };
  const act = (name) => solve?.start && actions[name]();
  const buttons = Object.fromEntries(
    BUTTONS.map(([name, label, d]) => {
      const face = [icon("0 0 24 24", svgElement("path", { d })), CAPTIONS[name]];
      return [name, button(face, () => act(name), { "aria-label": label, class: name === "next" && "primary" })];
    }),
  );
  const views = ["Values", "Candidates"].map((label, n) => button(label, () => setView(n === 1)));
  const slider = element("input", { type: "range", min: 0, "aria-label": "Step", oninput: () => go(Number(slider.value)) });
  const counter = element("strong", { id: "step-count" });
  const reason = element("div", { id: "reason", class: "reason", "aria-live": "polite", tabindex: 0 });
  const ending = element("div", { id: "ending", class: "stack", "aria-live": "polite" });
  const sample = (label, ...signs) => element("span", {}, icon("-18 -18 36 36", signs), label);
  const five = (look) => write([0, 0], 5, 23, look);
  const node = element(
    "div",
    { class: "stack" },
    element("div", { class: "transport", role: "group", "aria-label": "Move through the steps" }, Object.values(buttons)),
    slider,
    element("div", { class: "row spread" }, counter, element("div", { class: "switch", role: "group", "aria-label": "View" }, views)),
    reason,
    ending,
    element(
      "p",
      { class: "muted legend content" },
      sample("placed", five("changed"), ring([0, 0], 16)),
      sample("removed", five("changed"), strike([0, 0], 12)),
      sample("pattern", partOfPattern(0, [0, 0], 16), five("mark")),
    ),
    keyHelp(["← →", "step"], ["↑ ↓", "pass"], ["Home End", ""], ["V", "view"], ["G", "search"]),
  );

  function setView(candidates) {
    withCandidates = candidates;
    store();
    render();
  }

  function go(to, from = to - 1) {
    done = Math.max(0, Math.min(to, solve.steps.length));
    since = Math.max(0, Math.min(from, done - 1));
    store();
    render();
  }

  function store() {
    if (solve) rememberHere("sudoku.steps", { text: puzzle.text, hasGuessed, done, since, withCandidates });
  }

  /** Where this tab left the puzzle, if it is the one that it stepped through last. */
  function lastPlace() {
    const stored = recallHere("sudoku.steps", null);
    return stored?.text === puzzle.text ? stored : null;
  }

  function resume() {
    const stored = lastPlace();
    if (!stored) return load(false, 0);
    withCandidates = stored.withCandidates === true;
    return load(stored.hasGuessed === true, Number(stored.done) || 0, Number(stored.since) || 0);
  }

  async function load(guess, to, from) {
    [waiting, failure] = [guess ? "Searching…" : "Working out the steps…", null];
    if (ending.contains(document.activeElement)) buttons.next.focus();
    render();
    try {
      [solve, hasGuessed] = [await puzzle.find("explain", { guess }), guess];
      waiting = "";
      go(to, from);
    } catch ({ message }) {
      [waiting, failure] = ["", { message, retry: () => load(guess, to, from) }];
      render();
    }
  }

  function render() {
    if (node.closest("[hidden]")) return;
    const [all, isLast] = [solve?.steps ?? [], done === solve?.steps.length];
    const steps = all.slice(since, done);
    if (solve?.start) {
      const position = positionAfter(solve.start, all.slice(0, since));
      board.paint(sceneOf(puzzle, position, steps, withCandidates || (isLast && done > 0 && !solve.solved)));
    } else board.paint({ cells: puzzle.bareCells() });
    Object.values(buttons).forEach((each, n) => enable(each, n < 3 ? done > 0 : done < all.length));
    views.forEach((each, n) => each.setAttribute("aria-pressed", withCandidates === (n === 1)));
    Object.assign(slider, { max: all.length, value: done, disabled: !all.length });
    const span = steps.length > 1 ? `Steps ${since + 1}–${done}` : `Step ${done}`;
    counter.textContent = all.length ? `${span} of ${all.length}` : solve ? "No steps" : "";
    const opening = !done && all.length > 0 && element("p", { class: "muted" }, "Each step is the simplest deduction there is. Go on with Next.");
    fill(reason, opening, steps.map(told));
    reason.hidden = !reason.children.length;
    if (waiting) fill(ending, notice("busy", waiting));
    else if (failure) fill(ending, notice("bad", failure.message), button("Try again", failure.retry));
    else {
      const search = solve.stop === "stuck" && button("Go on by search", actions.search, { class: "primary" });
      fill(ending, isLast && [notice(solve.solved ? "good" : "warn", solve.message), search]);
    }
  }

  function told({ text, technique }) {
    const [, name = "", rest] = text.match(/^([^:]{1,40}:)?(.*)$/s);
    return element("p", { class: technique === "guess" && "guess" }, element("strong", {}, name), rest);
  }

  return {
    node,
    reset(next) {
      [puzzle, solve, waiting, failure, since, done] = [next, null, "", null, 0, 0];
      withCandidates ||= puzzle.allowed.some(Boolean);
    },
    show: () => (solve || waiting ? render() : resume()),
    isUnderWay: () => lastPlace()?.done > 0,
    key(event) {
      const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
      if (!action || event.ctrlKey || event.metaKey) return false;
      if ((event.target === slider || event.target === reason) && /^Arrow(Up|Down)/.test(event.key)) return false;
      act(action);
      return true;
    },
  };
}
