// What is known of the puzzle as a whole: its verdict, rating, rules and number of solutions.
// And the ways to take it elsewhere.

import { button, capital, element, fill, notice, sentence } from "../common.js";
import { copyButton, print, save, svgImage } from "../export.js";
import { api } from "../server.js";
import { remember } from "../store.js";

const VERDICTS = {
  unique: ["good", "One solution"],
  multiple: ["warn", "Several solutions"],
  none: ["bad", "No solution"],
  optimal: ["good", "Best solution"],
  solved: ["good", "Has a solution"],
  unknown: ["warn", "Unknown"],
};

/** `reopen()` asks everything about the puzzle again. */
export function facts(reopen) {
  let puzzle, counting;
  const name = element("h1", { id: "name" });
  const verdict = element("span", { id: "verdict", role: "status" });
  const rating = element("span", { id: "rating", class: "badge" });
  const notes = element("div", { id: "notes", class: "stack", "aria-live": "polite" });
  const rules = element("ul", { id: "rules" });
  const ruled = element("div", { class: "stack" }, element("h2", {}, "Rules"), rules);
  const ruleText = element("blockquote", { id: "rule-text", tabindex: 0 });
  const setter = element("div", { class: "stack" }, element("h3", {}, "In the setter’s words, which are not checked"), ruleText);
  const counted = element("p", { id: "counted", role: "status" });
  const counter = button("", () => (counting ? counting.abort() : count()));
  const printer = button("Print", () => printSheet().catch(({ message }) => tellCount(message, "bad")));
  const badge = (look, text) => Object.assign(verdict, { className: `badge ${look}`, textContent: text });
  const note = (...children) => notes.append(notice("warn", children));

  function tellCount(text, look = "") {
    Object.assign(counted, { textContent: text, className: text && `notice ${look}` });
    counter.textContent = counting ? "Cancel the count" : "Count solutions";
  }

  async function count() {
    counting = new AbortController();
    tellCount("Counting, for up to 20 s…", "busy");
    const failed = (error) => ({ message: error.name === "AbortError" ? "The count was cancelled." : error.message });
    const { message } = await puzzle.ask("count", {}, counting.signal).catch(failed);
    counting = null;
    tellCount(sentence(message));
  }

  function race() {
    const { text, family, name: label } = puzzle.item;
    if (remember("race.puzzle", { text, family, label })) location.assign("/race?puzzle=1");
  }

  function saveText() {
    const text = portable(puzzle.item);
    const stem = puzzle.item.name.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "").slice(0, 60);
    save(`${stem || "puzzle"}.${text.startsWith("{") ? "json" : "txt"}`, `${text.trimEnd()}\n`);
  }

  async function printSheet() {
    const { text, family, name: title, warning, ruleText: words } = puzzle.item;
    const { svg } = await api("puzzles/sheet", { text, family, name: title });
    await print(svgImage(svg, title), words || (warning && `Warning: ${warning}.`));
  }

  async function show(next) {
    [puzzle, counting] = [next, null];
    const { item } = puzzle;
    name.textContent = name.title = item.name;
    [ruleText.textContent, setter.hidden] = [item.ruleText, !item.ruleText];
    rating.hidden = true;
    notes.replaceChildren();
    if (item.warning) note(`Warning: ${item.warning}.`);
    const unknown = puzzle.unknown_rules;
    fill(rules, puzzle.rules.map((rule) => element("li", {}, rule)));
    [ruled.hidden, printer.hidden] = [!puzzle.rules.length, puzzle.svg === null];
    tellCount("");
    badge("busy", "Checking…");
    const found = await puzzle.find("verify").catch(({ message, isPassing }) => ({ verdict: "unknown", message, isPassing }));
    badge(...(VERDICTS[found.verdict] ?? VERDICTS.unknown));
    if (unknown.length) note(`There is no verdict, since ${unknown[1] ? "these rules are" : "this rule is"} not known: ${unknown.join(", ")}.`);
    else if (found.verdict === "unknown") note(`There is no verdict: ${found.message.replace(/\.?$/, ".")} `, found.isPassing && button("Try again", reopen));
    if (found.answer_key === "wrong") note("The answer key that came with it is wrong.");
    if (found.verdict === "unique" && !item.family) puzzle.find("rate").then(showRating, showRating);
  }

  function showRating({ level, rating: figure, hardest, message }) {
    const parts = [level && capital(level), figure?.toFixed(1), figure === null ? level && "beyond our techniques" : hardest].filter(Boolean);
    rating.textContent = parts.join(" · ") || "Not rated";
    rating.title = sentence(message) || "Its level, its rating, and the hardest technique that it needs";
    rating.hidden = false;
  }

  return {
    show,
    heading: [element("div", { class: "row heading" }, name, verdict, rating), notes],
    card: element("section", { class: "card stack", "aria-label": "About the puzzle" },
      ruled,
      setter,
      element("div", { class: "tools" }, counter, button("Race this puzzle", race)),
      element("div", { class: "tools" },
        copyButton("Copy", () => portable(puzzle.item)),
        button("Save", saveText),
        printer),
      counted,
    ),
  };
}

/** The text to hand out. A warning goes with it, or a verdict elsewhere would claim too much. */
function portable({ text, family, name, warning }) {
  if (!warning) return text;
  const record = text.startsWith("{") ? JSON.parse(text) : { format: "puzzlebench", family, puzzle: text };
  return JSON.stringify({ ...record, name, warning });
}
