// A puzzle that is not played here: its picture, and those of its solutions. It knows no family.

import { button, capital, element, fill, notice, sentence } from "../common.js";
import { svgImage } from "../export.js";
import { recallHere, rememberHere } from "../store.js";

export function solutionView() {
  let puzzle, found, chosen;
  const stage = element("div", { id: "figure", class: "figure", hidden: true });
  const card = element("section", { id: "solution", class: "card stack", "aria-label": "Its solution", hidden: true });

  function choose(number) {
    chosen = number;
    rememberHere("puzzles.picture", { text: puzzle.text, chosen });
    render();
    card.querySelector("[aria-pressed=true]").focus();
  }

  function render() {
    const solutions = found?.solutions ?? [];
    const titles = ["Puzzle", ...(solutions.length > 1 ? ["One solution", "Another"] : ["Solution"])];
    const pictures = [puzzle, ...solutions];
    // Two solutions are evidence of a fault, so they show at once. A single one would spoil the puzzle.
    const shown = pictures[chosen] ? chosen : solutions.length > 1 ? 1 : 0;
    const { svg, text } = pictures[shown];
    fill(stage, svg ? svgImage(svg, titles[shown]) : element("pre", { tabindex: 0 }, text));
    const tabs = pictures.map((_, n) => button(titles[n], () => choose(n), { "aria-pressed": String(n === shown) }));
    fill(card,
      element("h2", {}, capital(puzzle.kind)),
      solutions.length > 0 && element("div", { class: "switch tabs", role: "group", "aria-label": "What to show" }, tabs),
      element("div", { class: "stack", "aria-live": "polite" }, found ? words(found, svg) : notice("busy", "Solving…")),
    );
  }

  function words({ verdict, message, cost, measure, solutions = [] }, isDrawn) {
    if (verdict === "unique") return notice("good", "It has exactly one solution.");
    if (verdict === "optimal") return notice("good", `Its ${measure} is ${cost}, and that is proved.`);
    if (solutions.length > 1) return notice("warn differences", isDrawn && "The cells where they differ are framed. ", sentence(message));
    return notice(verdict === "none" ? "bad" : "warn", sentence(message) || "A solution was found.");
  }

  async function solve() {
    found = await puzzle.find("verify").catch(({ message }) => ({ message }));
    render();
  }

  function show(next) {
    const stored = recallHere("puzzles.picture", null);
    [puzzle, found, chosen] = [next, null, stored?.text === next.text ? Number(stored.chosen) : null];
    render();
    solve();
  }

  return { stage, card, show };
}
