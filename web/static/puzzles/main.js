// The first screen: one puzzle of any family. A Sudoku is worked on; any other is shown with its solution.
//
// What is stored of a puzzle is an item: { text, name, warning }, and perhaps its `family` (unless
// it is a Sudoku), its setter's `ruleText`, and the `file` and `row` that it came from.

import { element } from "../common.js";
import { api } from "../server.js";
import { forget, recall, recallHere, rememberHere } from "../store.js";
import { sudokuView } from "../sudoku/view.js";
import { facts } from "./facts.js";
import { loader } from "./loading.js";
import { Puzzle } from "./puzzle.js";
import { noteOpened } from "./recent.js";
import { solutionView } from "./solution.js";
import { troubleNotice } from "./trouble.js";

// From `puzzlebench generate --level hard --symmetry rotational --seed 3`.
const FIRST = {
  text: ".7..621...125...3.....4..9.89.2.........8.........9.41.5..2.....6...547...971..2.",
  name: "A first puzzle",
};

export async function start(main) {
  let puzzle;
  let asked = 0;
  const [about, trouble, sudoku, other] = [facts(reopen), troubleNotice(), sudokuView(open), solutionView()];
  const loading = loader({ open, complain, clear });
  const split = element("div", { class: "split", hidden: true },
    element("section", { class: "card stack stage", "aria-label": "The puzzle" }, about.heading, sudoku.stage, other.stage),
    element("div", { class: "stack" }, sudoku.card, other.card, about.card),
  );
  main.append(element("div", { class: "stack puzzles" }, loading.node, trouble.node, split));

  /** The verdict that stays on show must not be taken for that of a text that was refused. */
  function complain(message, help) {
    trouble.show(help && !split.hidden ? `${message} The puzzle below is the one from before.` : message, help);
  }

  function reopen() {
    return open(puzzle.item, { isRecalled: true });
  }

  /** For an invalid row the last puzzle goes, so that its verdict is not taken for that row's. */
  function clear(place) {
    [split.hidden, asked] = [true, asked + 1];
    rememberHere("puzzles.open", place);
  }

  /**
   * `how` may have `givens`, to replace those of the text; a `revision`, "change" or "undo", which
   * comes from editing; the `original` of a changed row; and the `panel` to show. Gives any Error.
   */
  async function open(item, how = {}) {
    const turn = ++asked;
    split.setAttribute("aria-busy", !how.revision);
    const question = { text: item.text, family: item.family, givens: how.givens };
    const drawing = await api(`${Puzzle.routesFor(item)}/draw`, question).catch((error) => ({ error }));
    if (turn !== asked) return;
    split.removeAttribute("aria-busy");
    if (how.isStale?.()) return;
    trouble.show(drawing.error?.message, { retry: drawing.error?.isPassing && (() => open(item, how)) });
    if (drawing.error) return drawing.error;
    const before = puzzle;
    before?.close();
    puzzle = new Puzzle(drawing, item);
    rememberHere("puzzles.open", puzzle.item);
    if (!item.file && puzzle.text !== FIRST.text) noteOpened(puzzle, how.revision && before);
    loading.file.follow(puzzle.item, how.revision);
    const view = item.family ? other : sudoku;
    for (const each of [sudoku, other]) each.stage.hidden = each.card.hidden = each !== view;
    split.hidden = false;
    about.show(puzzle);
    view.show(puzzle, how);
  }

  const stored = lastOpened();
  if (isItem(stored)) {
    const failure = await open(stored, { isRecalled: true });
    if (failure && !failure.isPassing) await open(FIRST);
  } else {
    const hasRow = stored?.file && (await loading.file.resume(stored.file, stored.row));
    if (!hasRow && !asked) await open(FIRST);
  }
}

function lastOpened() {
  // Earlier versions had one puzzle for all tabs.
  const shared = recall("sudoku.puzzle");
  if (shared !== undefined && rememberHere("puzzles.open", shared)) forget("sudoku.puzzle");
  return shared ?? recallHere("puzzles.open", null);
}

const isItem = (stored) => ["text", "name", "warning"].every((key) => typeof stored?.[key] === "string");
