// The list of what was worked on lately: games, files, and puzzles that came from no file.

import { button, element, fill, plural } from "../common.js";
import { Shelf } from "../store.js";
import { games } from "../sudoku/game.js";
import { files } from "./file.js";

const puzzles = new Shelf("puzzles.recent", 100);

/** While a puzzle is typed in, each stage takes the place of the one `before`. */
export function noteOpened(puzzle, before) {
  const isStage = before?.item.typed && before.givens.every((digit, cell) => digit === null || digit === puzzle.givens[cell]);
  if (isStage) puzzles.drop(before.text);
  puzzles.keep(puzzle.text, { item: { ...puzzle.item, text: undefined } });
}

export function recentDialog(screen, resumeFile) {
  const lists = element("div", { class: "stack recent" });
  const node = element("dialog", { "aria-label": "Recent" },
    element("div", { class: "stack" }, element("div", { class: "row spread" }, element("h2", {}, "Recent"), button("Close", () => node.close())), lists),
  );

  function line({ time }, name, details, open) {
    const when = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const face = [element("b", {}, String(name)), element("small", {}, [when, details].flat().filter(Boolean).join(" · ").slice(0, 120))];
    return button(face, () => (node.close(), open()));
  }

  const itemOf = ({ id, item }) => ({ name: "A puzzle", ...item, text: id });
  const puzzleLine = (kept, detail, how) => line(kept, itemOf(kept).name, [detail, kept.id], () => screen.open(itemOf(kept), how));
  const gameLine = (kept) => puzzleLine(kept, `${plural(kept.state?.entries?.length ?? 0, "cell")} filled`, { panel: "play" });

  function fileLine(kept) {
    const changed = Object.keys(kept.changes ?? {}).length;
    const detail = plural(Number(kept.total), "puzzle") + (changed ? `, ${changed} changed` : "");
    const resume = async () => (await resumeFile(kept.id, kept.row)) === false && screen.complain("The browser no longer has that file.");
    return line(kept, kept.name || "Pasted text", detail, resume);
  }

  function show() {
    const groups = [
      ["Games", games.list().map(gameLine)],
      ["Files", files.list().map(fileLine)],
      ["Puzzles", puzzles.list().filter(({ id }) => !games.get(id)).map((kept) => puzzleLine(kept))],
    ].filter(([, lines]) => lines.length);
    fill(lists,
      groups.map(([title, lines]) => element("section", { "aria-label": title }, element("h3", {}, title), lines)),
      !groups.length && element("p", { class: "muted" }, "Nothing yet. Games, files and puzzles are kept here, in this browser."),
    );
    node.showModal();
  }

  return { node, show };
}
