// Getting a puzzle: from a file, from text, from the generator, or from those of late.

import { button, capital, element, field, fill, option } from "../common.js";
import { familyChoice } from "../families.js";
import { api } from "../server.js";
import { recallHere, rememberHere } from "../store.js";
import { openFile } from "./file.js";
import { recentDialog } from "./recent.js";

const BOXES = ["2x2", "2x3", "3x2", "2x4", "4x2", "3x3", "2x5", "5x2", "3x4", "4x3", "4x4", "5x5"];
const LEVELS = ["easy", "medium", "hard", "expert", "extreme"];
const KINDS = ["classic", "diagonal", "jigsaw", "killer"];
// By size and kind, the hardest level that the generator reaches within seconds.
const HARDEST = {
  4: { classic: "easy", diagonal: "medium", jigsaw: "hard", killer: "easy" },
  6: { classic: "hard", jigsaw: "expert", killer: "hard" },
};

const choice = (options, value) => Object.assign(element("select", {}, options.map((pair) => option(...pair))), { value });

/** `screen` has main.js's `open`, `complain` and `clear`. */
export function loader(screen) {
  const file = openFile(screen);
  let chosenSettings = {};
  const chooser = element("input", { type: "file", hidden: true, onchange: readChosen, oncancel: () => (chosenSettings = {}) });
  const choose = (settings) => ((chosenSettings = settings), chooser.click());
  const [typing, making, recent] = [textDialog(file.read, choose), generatorDialog(screen.open), recentDialog(screen, file.resume)];

  async function readChosen() {
    const [[blob], settings] = [chooser.files, chosenSettings];
    chosenSettings = {};
    if (blob) await file.take({ blob, name: blob.name, settings });
    chooser.value = "";
  }

  function take(event, data) {
    const [blob, pasted] = [data.files[0], data.getData("text")];
    if (!blob && (event.target.closest?.("textarea, input[type=text]") || !pasted.trim())) return;
    event.preventDefault();
    for (const each of [typing, making, recent]) each.node.close();
    file.take({ blob: blob ?? new Blob([pasted]), name: blob?.name ?? "", settings: {} });
  }
  document.addEventListener("paste", (event) => take(event, event.clipboardData));
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "dragover") event.preventDefault();
      if (type === "drop") take(event, event.dataTransfer);
    });
  }

  const node = element("div", { class: "loader row" },
    button("Open a file", () => choose({})),
    button("Paste or type", typing.show),
    button("Generate", making.show),
    button("Recent", recent.show),
    file.node,
    element("span", { class: "muted invitation" }, "or drop a file, or paste, anywhere"),
    chooser, typing.node, making.node, recent.node,
  );
  return { node, file };
}

/** Its settings apply only to what is loaded from it, and Cancel puts them back. */
function textDialog(read, chooseFile) {
  const placeholder = "A Sudoku or another puzzle: a line, a grid, a link, a game ID or JSON";
  const text = element("textarea", { rows: 9, spellcheck: "false", required: true, placeholder, oninput: () => rememberHere("puzzles.draft", text.value) });
  text.value = recallHere("puzzles.draft", "");
  const family = familyChoice();
  const controls = {
    family: family.node,
    box: choice([["auto", "Usual"], ["none", "None (Latin square)"], ...BOXES.map((each) => [each, each.replace("x", "×")])], "auto"),
    symbols: element("input", { type: "text", placeholder: "as 0-F", size: 6 }),
  };
  const settings = () => Object.fromEntries(Object.entries(controls).map(([name, control]) => [name, control.value.trim()]));
  let used = settings();

  async function load() {
    await read({ blob: new Blob([text.value]), name: "", settings: settings() });
    used = settings();
  }

  const node = dialog("Paste or type", "Load", load, [
    field("Puzzle text", text),
    element("div", { class: "row" }, field("Family", controls.family), field("Boxes", controls.box), field("Symbols", controls.symbols)),
    button("Open a file with these settings…", () => (chooseFile(settings()), node.close()), { class: "quiet link" }),
  ]);

  function show() {
    for (const [name, control] of Object.entries(controls)) control.value = used[name];
    family.load();
    node.showModal();
    text.select();
  }

  return { node, show };
}

function generatorDialog(open) {
  const level = choice([["medium", ""]], "medium");
  const size = choice([4, 6, 8, 9, 12, 16].map((n) => [n, `${n}×${n}`]), 9);
  const kind = choice(KINDS.map((each) => [each, capital(each)]), "classic");

  function offerLevels() {
    const [wanted, hardest] = [level.value, HARDEST[size.value]?.[kind.value] ?? LEVELS.at(-1)];
    const offered = LEVELS.slice(0, LEVELS.indexOf(hardest) + 1);
    fill(level, offered.map((each) => option(each, capital(each))), option("", "Any"));
    level.value = wanted && !offered.includes(wanted) ? hardest : wanted;
  }
  size.onchange = kind.onchange = offerLevels;
  offerLevels();

  async function generate(signal) {
    const variant = kind.value === "classic" ? "" : kind.value;
    const wishes = { level: level.value, size: Number(size.value), variant, seed: Math.floor(Math.random() * 1e6) };
    const { text } = await api("sudoku/generate", wishes, { signal });
    await open({ text, name: `New ${[wishes.level, variant || "Sudoku"].join(" ").trim()}` });
  }

  const node = dialog("Generate a Sudoku", "Generate", generate, [
    element("div", { class: "row" }, field("Size", size), field("Kind", kind), field("Level", level)),
    element("p", { class: "muted" }, "It will have exactly one solution. Small grids have fewer levels."),
  ]);
  return { node, show: () => node.showModal() };
}

/** It stays open while `work(signal)` runs, and to show its error. To close it cancels the work. */
function dialog(title, verb, work, fields) {
  let running = null;
  const status = element("p", { role: "status", class: "notice", hidden: true });
  const tell = (text, look) => Object.assign(status, { textContent: text, className: `notice ${look}`, hidden: !text });
  async function onsubmit(event) {
    event.preventDefault();
    if (running) return;
    const { signal } = (running = new AbortController());
    tell("Working…", "busy");
    try {
      await work(signal);
      if (!signal.aborted) node.close();
    } catch (error) {
      if (!signal.aborted) tell(error.message, "bad");
    }
    if (!signal.aborted) running = null;
  }
  function onclose() {
    running?.abort();
    running = null;
    tell("");
  }
  const buttons = element("div", { class: "row end" }, button("Cancel", () => node.close()), element("button", { class: "primary" }, verb));
  const form = element("form", { class: "stack", onsubmit }, element("h2", {}, title), fields, status, buttons);
  const node = element("dialog", { "aria-label": title, onclose }, form);
  return node;
}
