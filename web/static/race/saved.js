// The runs in the results folder, whether a race or `puzzlebench compare` made them.

import { button, element, plural } from "../common.js";
import { api } from "../server.js";
import { reportLink } from "./words.js";

export function savedRuns() {
  const list = element("ul", { class: "runs" });
  const note = element("p", { class: "muted" });
  let asking = new AbortController();

  async function refresh() {
    asking.abort();
    const { signal } = (asking = new AbortController());
    try {
      const { runs, total } = await api("race/runs", undefined, { signal });
      list.replaceChildren(...runs.map(item));
      note.textContent = total
        ? `These are the newest ${runs.length} of ${total}.`
        : "None yet. Races are saved here, beside the runs of puzzlebench compare.";
      note.hidden = total > 0 && total === runs.length;
    } catch (error) {
      if (!signal.aborted) Object.assign(note, { textContent: error.message, hidden: false });
    }
    list.hidden = !list.children.length;
  }

  refresh();
  const header = element("header", {},
    element("h2", {}, "Saved runs"),
    button("Refresh", refresh),
  );
  return { node: element("section", { class: "card stack", "aria-label": "Saved runs" }, header, list, note), refresh };
}

function item({ id, name, error, started, task, solvers, suites, puzzles, finished, faults = [], unread }) {
  const badge = (kind, text) => element("span", { class: `badge ${kind}` }, text);
  const date = new Date(started);
  const facts = error ? [error] : [
    suites && suites.slice(0, 4).join(", ") + (suites.length > 4 ? "…" : ""),
    puzzles !== undefined && plural(puzzles, "puzzle"),
    task,
    plural(solvers.length, "solver"),
    !isNaN(date) && date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
  ];
  return element("li", {},
    element("div", { class: "row" },
      error ? element("b", {}, name) : reportLink(id, {}, name),
      error ? badge("bad", "cannot be opened") : null,
      finished === false && badge("warn", "unfinished"),
      unread && badge("warn", "not read yet: see its report"),
      faults.map((fault) => badge("bad", fault)),
    ),
    element("p", { class: "muted" }, facts.filter(Boolean).join(" · ")),
  );
}
