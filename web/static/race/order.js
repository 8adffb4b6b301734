// The form: which puzzles, which task, and which backends. The server says which apply.

import { button, capital, element, field, fill, option, plural, sentence } from "../common.js";
import { familyChoice } from "../families.js";
import { api } from "../server.js";
import { recall, recallHere, rememberHere } from "../store.js";
import { duration, invalidRows, TASKS } from "./words.js";

// The sources that are not suites. No suite's name has a space.
const [OWN, HANDED] = ["", "this puzzle"];
const LIMITS = [0.1, 0.5, 1, 2, 5, 10, 30, 60];
const MOST_TEXT = 200_000;
const TYPING_MS = 350;

/** The form as this tab left it, with any puzzle that the first screen has just handed over. */
function lastOrder() {
  const order = { ...recallHere("race.order", null) };
  const handed = new URLSearchParams(location.search).has("puzzle") && recall("race.puzzle", null);
  return handed ? { ...order, handed, source: HANDED } : order;
}

export function orderForm(onRace) {
  const last = lastOrder();
  const handed = typeof last.handed?.text === "string" ? last.handed : null;
  const descriptions = new Map(handed && [[HANDED, String(handed.label ?? "")]]);
  const picked = { ...last.picked };
  let asking = new AbortController();
  let [isRacing, isCurrent, typing, wantedTask] = [false, false, null, Object.hasOwn(TASKS, last.task) ? last.task : null];

  const source = element("select", { id: "source", onchange: ask }, handed && option(HANDED, "This puzzle"), option(OWN, "Paste your own…"));
  const text = element("textarea", { id: "text", rows: 5, spellcheck: "false", wrap: "off", oninput: typed });
  const family = familyChoice({ id: "family", onchange: ask });
  const pasted = element("div", { class: "stack", hidden: true },
    field("Up to 100 puzzles, of any families, in any format that is text", text),
    field("Family", family.node),
  );
  const invalid = element("div", { class: "stack", hidden: true });
  const about = element("p", { class: "muted" });
  const task = element("select", { id: "task", onchange: () => ((wantedTask = task.value), ask()) });
  const limit = element("select", { id: "limit", onchange: store }, LIMITS.map((seconds) => option(seconds, duration(seconds))));
  const backends = element("div", { class: "backends" });
  const refusals = element("details", { class: "muted refusals", hidden: true });
  const entrants = element("fieldset", { hidden: true }, element("legend", {}, "Backends"), backends, refusals);
  const fault = element("p", { class: "notice bad", role: "alert", hidden: true });
  const go = element("button", { class: "primary", disabled: true }, "Start the race");
  text.value = last.text ?? "";
  limit.value = LIMITS.includes(last.limit) ? last.limit : 1;

  const question = () => ({ [OWN]: { text: text.value, family: family.node.value }, [HANDED]: handed })[source.value] ?? { suite: source.value };
  const solvers = () => [...backends.querySelectorAll(":checked")].map((box) => box.value);
  const update = () => (go.disabled = isRacing || !isCurrent || !solvers().length);

  function store() {
    const order = { source: source.value, text: text.value, family: family.node.value, task: wantedTask, limit: Number(limit.value) };
    rememberHere("race.order", { ...order, picked, handed });
  }

  function outdate() {
    store();
    clearTimeout(typing);
    asking.abort();
    isCurrent = false;
    update();
  }

  function typed() {
    outdate();
    typing = setTimeout(ask, TYPING_MS);
  }

  function complain(message, retry) {
    fill(fault, message, retry && [" ", button("Try again", retry)]);
    fault.hidden = !message;
  }

  async function ask() {
    outdate();
    complain("");
    const { signal } = (asking = new AbortController());
    [pasted.hidden, invalid.hidden] = [source.value !== OWN, true];
    if (!pasted.hidden) family.load();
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
      complain(error.message, error.isPassing && ask);
    }
  }

  function show(answer) {
    const able = answer.backends.filter((each) => !each.refusal);
    const unable = answer.backends.filter((each) => each.refusal);
    const reasons = Map.groupBy(unable, (each) => each.refusal);
    about.textContent = [plural(answer.puzzles, "puzzle"), descriptions.get(source.value)].filter(Boolean).join(" · ");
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
    fill(invalid, invalidRows(answer.invalid)).hidden = !answer.invalid.length;
    entrants.hidden = false;
    if (!able.length) complain(sentence(`no backend takes this: ${unable[0].refusal}`));
    isCurrent = true;
    update();
  }

  function checkbox({ name, description, usual }) {
    const onchange = ({ target }) => ((picked[name] = target.checked), store(), update());
    const box = element("input", { type: "checkbox", value: name, checked: picked[name] ?? usual, onchange });
    return element("label", {}, box, element("span", {}, element("b", {}, name), element("small", {}, description)));
  }

  function submit(event) {
    event.preventDefault();
    const order = { ...question(), task: task.value, solvers: solvers(), time_limit: Number(limit.value) };
    onRace(order, `${order.suite || order.label || "Your puzzles"} · ${TASKS[task.value].toLowerCase()}`);
  }

  async function load() {
    const { suites } = await api("race/suites");
    for (const { name, description } of suites) descriptions.set(name, description);
    for (const [family, some] of Map.groupBy(suites, (each) => each.family)) {
      source.append(element("optgroup", { label: capital(family) }, some.map(({ name }) => option(name, name))));
    }
    source.value = [...source.options].some(({ value }) => value === last.source) ? last.source : suites[0].name;
    if (last.family) await family.load().then(() => (family.node.value = last.family));
    history.replaceState(null, "", location.pathname);
    await ask();
  }

  const begin = () => load().catch((error) => complain(error.message, begin));
  begin();
  return {
    node: element("form", { class: "card stack", onsubmit: submit },
      element("h1", {}, "Race the solvers"),
      field("Puzzles", source),
      pasted,
      about,
      invalid,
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
