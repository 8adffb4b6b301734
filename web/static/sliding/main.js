// The sliding puzzle: the controls around the board.

import { button, element, field, option, plural, releaseKeys } from "../common.js";
import { confirmed, guardLeaving, withdrawQuestion } from "../confirm.js";
import { forgetFile, recall, recallFile, remember, rememberFile } from "../store.js";
import { Game } from "./game.js";
import { pictureFrom } from "./picture.js";

const SIDES = [2, 3, 4, 5, 6, 7, 8].map((side) => [side, side]);
const DIFFICULTIES = [["easy", "Easy"], ["medium", "Medium"], ["hard", "Hard"]];
const LIMITS = [[0, "None"], [30, "30 seconds"], ...[1, 2, 5, 10, 20].map((n) => [60 * n, plural(n, "minute")])];
const ARROWS = { ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right" };

const ENDING = { title: "End this game?", text: "Its shuffle, moves and time will be lost.", go: "End the game" };
const LEAVING = { title: "Leave this game?", text: "Its clock stops, and it waits here until you come back.", go: "Yes, leave" };

const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

export function start(main) {
  const status = element("p", { class: "notice", role: "status" });
  const whispers = element("p", { class: "unseen", "aria-live": "polite" });
  const game = new Game({ changed, say, whisper: (text) => (whispers.textContent = text) });
  const board = game.board.node;
  const mayEnd = () => confirmed(game.isRunning && ENDING);
  guardLeaving(() => game.isRunning && LEAVING);

  function say(text, kind = "") {
    if (status.textContent !== text) status.textContent = text;
    status.className = `notice ${kind}`;
  }

  async function resize() {
    if (await mayEnd()) await game.resize(Number(rows.value), Number(columns.value));
    showSize();
  }

  /** The form shows the board that there is, also after a refusal or a failure. */
  function showSize() {
    if (game.phase === "loading") return;
    for (const select of [rows, columns]) remember(`sliding.${select.id}`, (select.value = game.board.layout[select.id]));
  }

  const rows = setting("rows", SIDES, 4, resize);
  const columns = setting("columns", SIDES, 4, resize);
  const difficulty = setting("difficulty", DIFFICULTIES, "medium", changed);
  const limit = setting("limit", LIMITS, 0, changed);

  // The button that was pressed is about to be disabled, and the keys belong to the board.
  const atBoard = (action) => () => {
    ending.close();
    board.focus({ preventScroll: true });
    board.scrollIntoView({ block: "nearest" });
    action();
  };
  const shuffle = atBoard(async () => (await mayEnd()) && game.shuffle(difficulty.value, 1000 * limit.value));
  const hint = atBoard(() => game.hint());
  const buttons = {
    shuffle: button("Shuffle", shuffle, { class: "primary", "aria-keyshortcuts": "S" }),
    hint: button("Hint", hint, { "aria-keyshortcuts": "H" }),
    solve: button("Solve", atBoard(() => game.replay())),
    stop: button("Stop", atBoard(() => game.stop()), { "aria-keyshortcuts": "Escape" }),
  };
  const [moves, time, timeLabel] = [element("dd", { id: "moves" }), element("dd", { id: "time" }), element("dt")];
  const ending = element("dialog", { class: "ending", tabindex: -1, "aria-labelledby": "ending-title" });
  let shownPhase;

  function changed() {
    const { phase, elapsedMs } = game;
    const isHelping = ["thinking", "replaying"].includes(phase);
    const limitMs = ["loading", "ready"].includes(phase) ? 1000 * limit.value : game.limitMs;
    moves.textContent = game.moves.length;
    timeLabel.textContent = limitMs ? "Time left" : "Time";
    time.textContent = clock(limitMs ? Math.ceil((limitMs - elapsedMs) / 1000) : Math.floor(elapsedMs / 1000));
    time.classList.toggle("short", limitMs > 0 && limitMs - elapsedMs <= 10_000);
    for (const each of [rows, columns, difficulty, limit]) each.disabled = phase === "shuffling";
    buttons.shuffle.disabled = ["loading", "shuffling"].includes(phase);
    buttons.hint.disabled = buttons.solve.disabled = phase !== "playing";
    buttons.solve.hidden = isHelping;
    buttons.stop.hidden = !isHelping;
    if (phase !== shownPhase && ["won", "lost"].includes(phase)) showEnding();
    shownPhase = phase;
  }

  function showEnding() {
    const { title, text } = endingOf(game);
    say(`${title}${/\w$/.test(title) ? "." : ""} ${text}`, game.phase === "won" ? "good" : "warn");
    withdrawQuestion();
    ending.dataset.phase = game.phase;
    ending.replaceChildren(
      element("div", { class: "seal", "aria-hidden": "true" }, game.phase === "won" ? "✓" : "0:00"),
      element("h2", { id: "ending-title" }, title),
      element("p", {}, text),
      element("div", { class: "row" },
        button("New shuffle", shuffle, { class: "primary" }),
        button("Same again", atBoard(() => game.retry())),
        button("Close", () => ending.close()),
      ),
    );
    ending.showModal();
    ending.focus();
  }

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("dialog, select")) return;
    const direction = ARROWS[event.key];
    if (direction && (game.phase === "playing" || event.target === board)) {
      event.preventDefault();
      if (game.phase === "playing") game.push(direction);
    } else if (!event.repeat) {
      ({ s: shuffle, h: hint, escape: () => game.stop() })[event.key.toLowerCase()]?.();
    }
  });

  main.append(
    element("div", { class: "split sliding" },
      element("div", { class: "tray" }, board),
      element("div", { class: "stack" },
        element("section", { class: "card stack" },
          element("h1", {}, "Sliding puzzle"),
          element("dl", { class: "score" },
            element("div", {}, element("dt", {}, "Moves"), moves),
            element("div", {}, timeLabel, time),
          ),
          element("div", { class: "actions" }, Object.values(buttons)),
          status,
          whispers,
        ),
        element("section", { class: "card stack", "aria-label": "Settings" },
          element("div", { class: "settings" },
            field("Rows", rows), field("Columns", columns), field("Difficulty", difficulty), field("Time limit", limit),
          ),
          pictureControls(board),
        ),
        element("p", { class: "muted" },
          "Drag or click a tile beside the gap, or use the arrow keys. S shuffles, H hints and Esc stops the solver. ",
          "Difficulty and time limit apply from the next shuffle.",
        ),
      ),
    ),
    ending,
  );
  game.open(Number(rows.value), Number(columns.value)).then(showSize);
}

function setting(name, choices, usual, onchange) {
  const select = releaseKeys(element("select", { id: name, onchange }, choices.map((pair) => option(...pair))));
  select.value = recall(`sliding.${name}`, usual);
  select.value ||= usual;
  select.addEventListener("change", () => remember(`sliding.${name}`, select.value));
  return select;
}

function endingOf({ phase, moves, elapsedMs, hints, solverMoves, hadHelp }) {
  const time = clock(Math.floor(elapsedMs / 1000));
  const given = [hints && `gave ${plural(hints, "hint")}`, solverMoves && `made ${plural(solverMoves, "move")}`].filter(Boolean);
  const help = (given.length ? ` The solver ${given.join(" and ")}.` : "") + (hadHelp ? " You had the solver’s help on an earlier try." : "");
  if (phase === "lost") return { title: "Time is up", text: `You made ${plural(moves.length - solverMoves, "move")} in ${time}.${help}` };
  const effort = `${plural(moves.length, "move")} in ${time}`;
  if (given.length) return { title: "Solved, with the solver’s help", text: `${effort}.${help}` };
  return { title: "You solved it!", text: help ? `${effort}.${help}` : `${effort}, with no help.` };
}

function pictureControls(board) {
  let address = null;
  const fault = element("p", { class: "notice bad", role: "alert", hidden: true });
  const input = element("input", { type: "file", accept: "image/*", hidden: true, onchange: load });
  const choose = button("Use a picture…", () => input.click());
  const numbers = element("input", {
    type: "checkbox",
    checked: true,
    onchange: () => board.classList.toggle("unnumbered", !numbers.checked),
  });
  const extras = element("span", { class: "row", hidden: true },
    button("Remove", () => (show(null), forgetFile("sliding.picture"), choose.focus())),
    element("label", {}, numbers, " Numbers"),
  );

  function show(picture) {
    if (address) URL.revokeObjectURL(address);
    address = picture && URL.createObjectURL(picture);
    board.style.setProperty("--picture", address && `url("${address}")`);
    board.classList.toggle("pictured", address !== null);
    choose.textContent = address ? "Change…" : "Use a picture…";
    extras.hidden = !address;
    fault.hidden = true;
  }

  async function load() {
    const [file] = input.files;
    input.value = "";
    try {
      if (!file) return;
      const picture = await pictureFrom(file);
      show(picture);
      await rememberFile("sliding.picture", picture);
    } catch (error) {
      fault.textContent = error.message;
      fault.hidden = false;
    }
  }

  recallFile("sliding.picture").then((picture) => picture && !address && show(picture));
  return [
    element("div", { class: "row" }, choose, extras, input),
    fault,
    element("p", { class: "muted" }, "A picture is cut into tiles here, and never uploaded."),
  ];
}
