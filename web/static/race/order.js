// The form: which puzzles, which task, and which backends. The server says which apply.

import { api, element, recall, sentence } from "../common.js";
import { capital, duration, plural, TASKS } from "./words.js";

const OWN = "";
const LIMITS = [0.1, 0.5, 1, 2, 5, 10, 30, 60];
const MOST_TEXT = 200_000;
const TYPING_MS = 350;

const field = (label, control) => element("label", { class: "field" }, label, control);
const option = (value, text) => element("option", { value }, text);

export function orderForm(onRace) {
  const handed = new URLSearchParams(location.search).has("puzzle") ? recall("race.puzzle", null) : null;
  const descriptions = new Map();
  const picked = new Map();
  let label = String(handed?.label ?? "");
  let asking = new AbortController();
  let [isRacing, isCurrent, typing, wantedTask] = [false, false, null, null];

  const source = element("select", { id: "source", onchange: ask }, option(OWN, handed ? "This puzzle" : "Paste your own…"));
  const text = element("textarea", { id: "text", rows: 5, spellcheck: "false", wrap: "off", oninput: typed });
  const pasted = field("Up to 100 puzzles, in any format that is text", text);
  const about = element("p", { class: "muted" });
  const task = element("select", { id: "task", onchange: () => ((wantedTask = task.value), ask()) });
  const limit = element("select", { id: "limit" }, LIMITS.map((seconds) => option(seconds, duration(seconds))));
  const backends = element("div", { class: "backends" });
  const refusals = element("details", { class: "muted refusals", hidden: true });
  const entrants = element("fieldset", { hidden: true }, element("legend", {}, "Backends"), backends, refusals);
  const fault = element("p", { class: "notice bad", role: "alert", hidden: true });
  const go = element("button", { class: "primary", disabled: true }, "Start the race");
  text.value = handed?.text ?? "";
  limit.value = 1;

  const question = () => (source.value === OWN ? { text: text.value, label } : { suite: source.value });
  const solvers = () => [...backends.querySelectorAll(":checked")].map((box) => box.value);
  const update = () => (go.disabled = isRacing || !isCurrent || !solvers().length);

  function outdate() {
    clearTimeout(typing);
    asking.abort();
    isCurrent = false;
    update();
  }

  function typed() {
    label = "";
    outdate();
    typing = setTimeout(ask, TYPING_MS);
  }

  function complain(message) {
    fault.textContent = message;
    fault.hidden = !message;
  }

  async function ask() {
    outdate();
    complain("");
    const { signal } = (asking = new AbortController());
    pasted.hidden = source.value !== OWN;
    about.textContent = descriptions.get(source.value) ?? "";
    try {
      if (source.value === OWN && !text.value.trim()) return (entrants.hidden = true);
      if (source.value === OWN && text.value.length > MOST_TEXT) {
        throw new Error("That is too long for a race. `puzzlebench compare` takes any length.");
      }
      show(await api("race/entrants", { ...question(), task: wantedTask }, { signal }));
    } catch (error) {
      if (signal.aborted) return;
      entrants.hidden = true;
      complain(error.message);
    }
  }

  function show(answer) {
    const able = answer.backends.filter((each) => !each.refusal);
    const unable = answer.backends.filter((each) => each.refusal);
    const reasons = Map.groupBy(unable, (each) => each.refusal);
    about.textContent = [plural(answer.puzzles, "puzzle"), descriptions.get(source.value) ?? label].filter(Boolean).join(" · ");
    task.replaceChildren(...answer.tasks.map((name) => option(name, TASKS[name])));
    task.value = answer.task;
    backends.replaceChildren(...able.map(checkbox));
    refusals.replaceChildren(
      element("summary", {}, `${plural(unable.length, "backend")} cannot take part`),
      ...[...reasons].map(([reason, some]) =>
        element("p", {}, element("b", {}, some.map((each) => each.name).join(", ")), `: ${reason}`),
      ),
    );
    refusals.hidden = !unable.length;
    entrants.hidden = false;
    if (!able.length) complain(sentence(`no backend takes this: ${unable[0].refusal}`));
    isCurrent = true;
    update();
  }

  function checkbox({ name, description, usual }) {
    const onchange = ({ target }) => (picked.set(name, target.checked), update());
    const box = element("input", { type: "checkbox", value: name, checked: picked.get(name) ?? usual, onchange });
    return element("label", {}, box, element("span", {}, element("b", {}, name), element("small", {}, description)));
  }

  function submit(event) {
    event.preventDefault();
    const order = { ...question(), task: task.value, solvers: solvers(), time_limit: Number(limit.value) };
    onRace(order, `${source.value || label || "Your puzzles"} · ${TASKS[task.value].toLowerCase()}`);
  }

  async function load() {
    const { suites } = await api("race/suites");
    for (const { name, description } of suites) descriptions.set(name, description);
    for (const [family, some] of Map.groupBy(suites, (each) => each.family)) {
      source.append(element("optgroup", { label: capital(family) }, some.map(({ name }) => option(name, name))));
    }
    if (!handed) source.value = suites[0].name;
    await ask();
  }

  pasted.hidden = !handed;
  load().catch((error) => complain(error.message));
  return {
    node: element("form", { class: "card stack", onsubmit: submit },
      element("h1", {}, "Race the solvers"),
      field("Puzzles", source),
      pasted,
      about,
      element("div", { class: "pair" }, field("Task", task), field("Time limit", limit)),
      entrants,
      fault,
      go,
    ),
    setRacing(racing) {
      isRacing = racing;
      update();
    },
  };
}
