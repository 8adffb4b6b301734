// A room. The server judges everything; this shows its states and sends it our wishes.

import { button, element, fill, sentence } from "../common.js";
import { confirmed, guardLeaving, withdrawQuestion } from "../confirm.js";
import { recall, remember } from "../store.js";
import { Board, isCalm } from "./board.js";
import { Line } from "./line.js";
import { invitation, moveList, playerCard } from "./panel.js";
import { nameField, say } from "./parts.js";
import { keepSeat, keptSeats, keyOfTab, noteRoom } from "./seats.js";
import { aboutScores, absences, consultations, headline, lastEvent, other } from "./words.js";

// The computer's reply is held back until the last flips have been seen.
const PACE_MS = 750;
const PRIMARY = { class: "primary" };
const RESIGNING = { title: "Resign this game?", text: "It counts as a loss in the ranking.", go: "Yes, resign" };
const LEAVING = {
  title: "Leave this game?",
  text: "It is not finished, so it is not ranked. Your seat is kept until the room has stood idle for two hours.",
  go: "Yes, leave",
};

export function showRoom(main, room) {
  let key = keyOfTab(room);
  let state = null;
  let isOnline = false;
  let movedAt = 0;
  let inbox = Promise.resolve();

  const send = (type, values = {}) => {
    say(problem, "");
    line.send({ type, ...values });
  };

  const board = new Board(play);
  const players = element("div", { class: "players" });
  const title = element("h2", { id: "headline" }, "Connecting…");
  const event = element("p", { id: "event" });
  const problem = element("p", { id: "problem", class: "notice bad", role: "alert" });
  const warning = element("p", { id: "warning", class: "notice warn", role: "status" });
  const absent = element("p", { id: "absent", class: "notice warn", role: "status" });
  const consulted = element("p", { id: "consulted", class: "notice", role: "status" });

  const name = nameField();
  const sit = element("form", { class: "stack", hidden: true, onsubmit: takeSeat }, name.label, element("button", { class: "primary" }, "Take the seat"));
  const reclaim = button("", () => returnTo(emptySeat()), PRIMARY);
  const rematch = button("Rematch", () => send("rematch"), PRIMARY);
  const resign = button("Resign", async () => (await confirmed(RESIGNING)) && send("resign"));
  const leave = element("a", { class: "button", href: "/othello" }, "New game");
  reclaim.hidden = rematch.hidden = resign.hidden = true;

  const scoresKey = `othello.scores.${room}`;
  const scoreSwitch = element("input", { type: "checkbox", role: "switch", "aria-describedby": "about-scores", checked: recall(scoresKey, false, "sessionStorage"), onchange: switchScores });
  const scoreNote = element("p", { id: "about-scores", class: "muted" });
  const scoring = element("div", { class: "scoring", hidden: true }, element("label", { class: "row" }, scoreSwitch, "Show exact scores"), scoreNote);

  const moves = moveList();
  const invite = invitation(room);
  moves.node.hidden = invite.node.hidden = true;
  const table = element("div", { class: "split room" },
    element("h1", { class: "unseen" }, "Othello"),
    element("div", { class: "stack table" }, players, board.node,
      element("p", { id: "keys", class: "muted" }, "Keys: arrows or a name such as d3 choose a square, N finds a legal move, Enter plays.")),
    element("div", { class: "stack" },
      element("section", { class: "card stack" },
        element("div", { class: "news", role: "status" }, title, event),
        problem, warning, absent, consulted, sit,
        element("div", { class: "row" }, reclaim, rematch, resign, leave),
        scoring),
      moves.node,
      invite.node));
  main.append(table);
  guardLeaving(() => table.isConnected && state?.you && state.to_move && LEAVING);

  const greeting = () => [{ type: "join", key }, ...(scoreSwitch.checked ? [{ type: "scores", show: true }] : [])];
  const inOrder = (step) => (inbox = inbox.then(step).catch(reportError));
  const line = new Line(room, greeting, (message) => inOrder(() => hear(message)), () => inOrder(drop));

  /** With `ply`, the server refuses a move that was chosen on an earlier position than its own. */
  function play(square) {
    if (!state?.you || !state.to_move || state.players[state.to_move].level) return;
    send("move", { colour: state.you, square, ply: state.moves.length });
  }

  async function hear(message) {
    if (message.type === "error") say(problem, sentence(message.message));
    else if (message.type === "seat") keepSeat(room, (key = message.key), message.name);
    else if (message.type === "closed") close(message);
    else if (message.type === "state") {
      const isNew = state !== null && message.moves.length > state.moves.length;
      const wait = movedAt + PACE_MS - performance.now();
      if (isNew && state.players[state.to_move]?.level && !isCalm()) await new Promise((resolve) => setTimeout(resolve, wait));
      if (isNew) movedAt = performance.now();
      if (isNew || !isOnline) say(problem, "");
      const before = state;
      [state, isOnline] = [message, true];
      // A second tab recalls the name of the first.
      if (!before && Object.values(state.players).some((player) => player.name === name.input.value)) name.input.value = "";
      if (state.you) noteRoom(room, state.phase === "playing");
      show(isNew);
      if (state.you && state.phase !== before?.phase) moveFocus();
    }
  }

  function show(isNew) {
    const { you, phase, to_move: turn } = state;
    table.classList.toggle("offline", !isOnline);
    table.classList.toggle("waiting", phase === "waiting");
    board.show(state, isOnline && (!you || you === turn) ? state.legal : [], isNew);
    fill(players, playerCard(state, "black"), playerCard(state, "white"));
    say(title, headline(state));
    say(event, lastEvent(state));
    say(warning, isOnline ? sentence(state.warning) : "The connection is lost. Trying again…");
    say(absent, isOnline && absences(state));
    say(consulted, consultations(state));
    say(scoreNote, aboutScores(state, scoreSwitch.checked));
    document.title = `${you && you === turn ? "Your move · " : ""}Othello · puzzlebench`;
    sit.hidden = phase !== "waiting" || Boolean(you);
    reclaim.hidden = Boolean(you) || !emptySeat();
    if (!reclaim.hidden) say(reclaim, `Go on as ${emptySeat().name}`);
    resign.hidden = !you || !turn;
    scoring.hidden = !turn;
    rematch.hidden = !you || phase !== "over";
    rematch.disabled = !isOnline || Boolean(you && state.players[you].rematch);
    resign.disabled = !isOnline;
    say(rematch, state.players[other(you)]?.rematch ? "Accept the rematch" : "Rematch");
    say(leave, phase === "over" ? "New game" : "Leave");
    if (!turn) withdrawQuestion();
    moves.show(state);
    invite.show(state);
  }

  /** The control that had the focus may just have gone. */
  function moveFocus() {
    const focused = document.activeElement;
    const isLost = focused === document.body || focused.disabled || !focused.checkVisibility();
    if (isLost && state.phase !== "waiting") board.focus();
  }

  function drop() {
    isOnline = false;
    if (state) show(false);
  }

  function close({ reason, message }) {
    const again = () => {
      fill(main, table);
      line.dial();
    };
    if (reason === "gone") noteRoom(room, false);
    const titles = { gone: "This game is no longer here", replaced: "Playing elsewhere", full: "The room is full" };
    document.title = "Othello · puzzlebench";
    fill(main, element("section", { class: "card stack farewell", role: "alert" },
      element("h1", {}, titles[reason]),
      element("p", {}, sentence(message)),
      element("div", { class: "row" },
        reason !== "gone" && button(reason === "replaced" ? "Play here" : "Try again", again, PRIMARY),
        element("a", { class: "button", href: "/othello" }, "Start a new game"))));
  }

  function takeSeat(submission) {
    submission.preventDefault();
    send("sit", { name: name.input.value });
  }

  /** One of this browser's that nobody is sitting in. */
  function emptySeat() {
    const away = Object.values(state.players).filter((player) => !player.present);
    return keptSeats(room).find((seat) => away.some((player) => player.name === seat.name));
  }

  function returnTo(seat) {
    keepSeat(room, (key = seat.key), seat.name);
    line.dial();
    board.focus();
  }

  function switchScores() {
    remember(scoresKey, scoreSwitch.checked, "sessionStorage");
    send("scores", { show: scoreSwitch.checked });
  }
}
