// What is known of the puzzle as a whole: its verdict, rating, rules and number of solutions.

import { element, remember, sentence } from "../common.js";
import { button, fill } from "./controls.js";

const VERDICTS = {
  unique: ["good", "One solution"],
  multiple: ["warn", "Several solutions"],
  none: ["bad", "No solution"],
  unknown: ["warn", "Unknown"],
};

export function facts() {
  let puzzle, counting;
  const name = element("h1", { id: "name" });
  const verdict = element("span", { id: "verdict", role: "status" });
  const rating = element("span", { id: "rating", class: "badge" });
  const notes = element("div", { id: "notes", class: "stack", "aria-live": "polite" });
  const rules = element("ul", { id: "rules" });
  const counted = element("p", { id: "counted", role: "status" });
  const counter = button("", () => (counting ? counting.abort() : count()));
  const badge = (look, text) => Object.assign(verdict, { className: `badge ${look}`, textContent: text });
  const note = (text) => notes.append(element("p", { class: "notice warn" }, text));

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
    if (remember("race.puzzle", { text: puzzle.text, label: puzzle.name })) location.assign("/race?puzzle=1");
    else tellCount("The browser's storage is full or switched off, so the puzzle cannot be handed over.", "warn");
  }

  /** Gives the verdict. */
  async function show(next) {
    [puzzle, counting] = [next, null];
    name.textContent = name.title = puzzle.name;
    rating.hidden = true;
    notes.replaceChildren();
    if (puzzle.warning) note(`Warning: ${puzzle.warning}.`);
    const unknown = puzzle.unknown_rules;
    fill(rules, puzzle.rules.map((rule) => element("li", {}, rule)));
    tellCount("");
    badge("busy", "Checking…");
    const found = await puzzle.find("verify").catch(({ message }) => ({ verdict: "unknown", message }));
    badge(...(VERDICTS[found.verdict] ?? VERDICTS.unknown));
    if (unknown.length) note(`There is no verdict, since ${unknown[1] ? "these rules are" : "this rule is"} not known: ${unknown.join(", ")}.`);
    else if (found.verdict === "unknown") note(`There is no verdict: ${found.message.replace(/\.?$/, ".")}`);
    if (found.answer_key === "wrong") note("The answer key that came with it is wrong.");
    if (found.verdict === "unique") puzzle.find("rate").then(showRating, () => {});
    return found.verdict;
  }

  function showRating({ level, rating: figure, hardest, message }) {
    const parts = [level && sentence(level).slice(0, -1), figure?.toFixed(1), figure === null ? level && "beyond our techniques" : hardest].filter(Boolean);
    rating.textContent = parts.join(" · ") || "Not rated";
    rating.title = sentence(message) || "Its level, its rating, and the hardest technique that it needs";
    rating.hidden = false;
  }

  return {
    show,
    heading: [element("div", { class: "row heading" }, name, verdict, rating), notes],
    card: element(
      "section",
      { class: "card stack", "aria-label": "Rules" },
      element("h2", {}, "Rules"),
      rules,
      element("div", { class: "tools" }, counter, button("Race this puzzle", race)),
      counted,
    ),
  };
}
