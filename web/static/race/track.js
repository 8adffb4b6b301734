// A race as it goes: a lane for each backend, and a row for each puzzle.

import { element, fill, plural, sentence } from "../common.js";
import { duration, invalidRows, reportLink } from "./words.js";

/** Each look has a sign as well as a colour. Only the judge's "correct" is green. */
const LOOKS = {
  correct: ["✓", "correct"],
  unconfirmed: ["?", "unconfirmed"],
  unanswered: ["–", "no answer"],
  wrong: ["✕", "wrong or disputed"],
  unjudged: ["·", "not judged yet"],
  running: ["", "running"],
};
const RESULT_LOOKS = { correct: "correct", unconfirmed: "unconfirmed", wrong: "wrong", disputed: "wrong" };
const STANDINGS = { confirmed: "good", unconfirmed: "warn", disputed: "bad", unknown: "" };

export class Track {
  #title = element("h2", { tabindex: -1 }, "No race yet");
  #action = element("div", { class: "row" });
  #status = element("div", { class: "notice", role: "status" },
    "Choose the puzzles and the backends, and start. Every answer is judged before it counts, so a fast wrong one never wins.",
  );
  #body = element("div", { class: "stack", hidden: true });
  #lanes = new Map();
  #rows = [];

  constructor(onCancel) {
    this.onCancel = onCancel;
    this.node = element("section", { class: "card stack track", "aria-label": "The race" },
      element("header", {}, this.#title, this.#action), this.#status, this.#body,
    );
  }

  begin(title, limit) {
    const onclick = ({ target }) => {
      target.disabled = true;
      this.#say("", "Cancelling…");
      this.#title.focus();
      this.isCancelled = true;
      this.onCancel();
    };
    Object.assign(this, { limit, judged: 0, isCancelled: false });
    this.#title.textContent = title;
    this.#action.replaceChildren(element("button", { type: "button", onclick }, "Cancel"));
    this.#body.hidden = true;
    this.#lanes.clear();
    this.#rows = [];
    this.#say("", "Getting ready. On first use, a backend may compile or build its tables.");
    this.#title.focus({ preventScroll: true });
    this.#title.scrollIntoView({ block: this.node.offsetTop > innerHeight / 2 ? "start" : "nearest" });
  }

  note(event) {
    const { solver, puzzle, seconds } = event;
    if (event.event === "planned") this.#layOut(event);
    if (event.event === "started") this.#mark(solver, puzzle, "running", "running");
    if (event.event === "stopped") this.#mark(solver, puzzle, "unjudged", "not judged", { seconds });
    if (event.event === "judged") this.#judge(event);
    if (event.event !== "planned" && !this.isCancelled) {
      this.#say("", `Racing, with ${duration(this.limit)} for each attempt.`);
    }
  }

  end({ finished, finding, correctness, cautions = [], standing, ranking = [], winner, solved, tried, compared, run, error }) {
    // What was never judged is in no report, so it must not count here either.
    for (const [solver, lane] of this.#lanes) {
      lane.attempts.forEach(({ look }, puzzle) => ["running", "unjudged"].includes(look) && this.#mark(solver, puzzle, "waiting", ""));
      if (solved && !finished) lane.tally.textContent = tried[solver] ? `${solved[solver]} of ${tried[solver]} solved` : "";
    }
    for (const row of this.#rows) if (!row.isJudged) row.verdict.textContent = "not judged";
    for (const { solver, rank } of finished && ranking.some(({ rank }) => rank) ? ranking : []) {
      const lane = this.#lanes.get(solver);
      lane.rank.textContent = rank ?? "–";
      lane.rank.classList.toggle("first", solver === winner);
      lane.node.parentNode.append(lane.node);
    }
    const kept = run ? " What was finished is saved as an unfinished run." : "";
    const counted = compared ? `As in the report, the counts are of the ${plural(compared, "puzzle")} that every backend tried. ` : "";
    if (error) this.#say("bad", sentence(error) + kept);
    else if (finished) this.#say(standing === "unsound" ? "bad" : "result", finding, correctness);
    else this.#say(standing === "unsound" ? "bad" : "warn", `Cancelled.${kept || " Nothing was finished, so nothing is saved."}`, run && counted + (correctness ?? ""));
    if (finished && cautions.length) {
      const summary = element("summary", {}, `${plural(cautions.length, "caution")} about these figures`);
      this.#status.append(element("details", { class: "muted" }, summary, cautions.map((each) => element("p", {}, each))));
    }
    this.#action.replaceChildren(...(run ? [reportLink(run, { class: "button" }, "Open the report")] : []));
  }

  #say(kind, first, second) {
    if (this.#status.textContent === first) return;
    this.#status.className = `notice ${kind}`;
    this.#status.replaceChildren(element("p", {}, first), second ? element("p", { class: "muted" }, second) : "");
  }

  #layOut({ solvers, puzzles, invalid }) {
    for (const solver of solvers) this.#lanes.set(solver, laneFor(solver, puzzles.length));
    this.#rows = puzzles.map((puzzle) => rowFor(puzzle, solvers));
    this.progress = element("span", { class: "progress" }, `0 of ${plural(puzzles.length, "puzzle")} judged`);
    const headings = ["Puzzle", "Verdict", ...solvers].map((name, column) =>
      element("th", { scope: "col", class: column > 1 && "number" }, name.split(/(?<=:)/).map((part) => [part, element("wbr")])),
    );
    const key = Object.entries(LOOKS).map(([look, [sign, text]]) =>
      element("span", {}, element("i", { class: "lap", "data-look": look, "aria-hidden": "true" }, sign), text),
    );
    fill(this.#body,
      invalidRows(invalid),
      element("ol", { class: "lanes" }, [...this.#lanes.values()].map((lane) => lane.node)),
      element("p", { class: "key muted" }, key, element("span", {}, element("i", { class: "spent" }), "time spent")),
      element("h3", {}, this.progress),
      element("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": "Each puzzle" },
        element("table", {},
          element("thead", {}, element("tr", {}, headings)),
          element("tbody", {}, this.#rows.map((row) => row.node)),
        ),
      ),
    );
    this.#body.hidden = false;
  }

  #judge({ puzzle, verdict, standing, attempts }) {
    const row = this.#rows[puzzle];
    this.judged += !row.isJudged;
    row.isJudged = true;
    row.verdict.replaceChildren(element("span", { class: `badge ${STANDINGS[standing]}` }, verdict));
    this.progress.textContent = `${this.judged} of ${plural(this.#rows.length, "puzzle")} judged`;
    for (const attempt of attempts) {
      const look = RESULT_LOOKS[attempt.result] ?? "unanswered";
      const text = attempt.solved ? `${duration(attempt.seconds)} ${LOOKS[look][0]}` : attempt.result;
      this.#mark(attempt.solver, puzzle, look, text, attempt);
    }
  }

  #mark(solver, puzzle, look, text, { seconds = 0, solved = false, result = text, message = "" } = {}) {
    const lane = this.#lanes.get(solver);
    const [lap, cell] = [lane.laps[puzzle], this.#rows[puzzle].cells.get(solver)];
    lane.attempts[puzzle] = { look, seconds, solved };
    lap.dataset.look = cell.dataset.look = look;
    lap.textContent = LOOKS[look]?.[0] ?? "";
    lap.title = cell.title = [result, message].filter(Boolean).join(": ");
    cell.textContent = text;
    lane.seconds = lane.attempts.reduce((sum, each) => sum + each.seconds, 0);
    lane.tally.textContent = `${lane.attempts.filter((each) => each.solved).length} solved · ${duration(lane.seconds)}`;
    const most = Math.max(...[...this.#lanes.values()].map((each) => each.seconds));
    for (const each of this.#lanes.values()) each.bar.style.width = `${most && (100 * each.seconds) / most}%`;
  }
}

function laneFor(solver, puzzles) {
  const laps = Array.from({ length: puzzles }, () => element("i", { class: "lap", "data-look": "waiting" }));
  const [rank, tally, bar] = ["rank", "tally muted", "spent"].map((name) => element("span", { class: name }));
  const node = element("li", { class: "lane", "data-solver": solver },
    element("div", { class: "heading" }, rank, element("b", {}, solver), tally),
    element("div", { class: puzzles > 25 ? "laps many" : "laps", "aria-hidden": "true" }, laps),
    bar,
  );
  return { node, laps, rank, tally, bar, attempts: [], seconds: 0 };
}

function rowFor({ source, name, warning }, solvers) {
  const verdict = element("td", { class: "verdict" }, "…");
  const cells = new Map(solvers.map((solver) => [solver, element("td", { class: "number" })]));
  const label = element("th", { scope: "row" }, name || source, warning ? element("small", {}, `⚠ ${warning}`) : null);
  return { node: element("tr", {}, label, verdict, [...cells.values()]), verdict, cells, isJudged: false };
}
