// A state of the game, in words.

import { capital, plural, sentence } from "../common.js";

export const other = (colour) => (colour === "black" ? "white" : "black");

function who(state, colour) {
  const player = state.players[colour];
  return colour === state.you ? "You" : player.level ? "The computer" : isolated(player.name);
}

/** So that a name written from right to left does not reorder the sentence. */
function isolated(name) {
  return /[\u0590-\u08ff]/.test(name) ? `\u2068${name}\u2069` : name;
}

export function headline(state) {
  const { phase, result, to_move: turn, you } = state;
  if (phase === "waiting") return you ? "Waiting for an opponent" : "A seat is free";
  if (phase === "playing") {
    if (turn === you) return "Your move";
    return state.players[turn].level ? "The computer is thinking…" : `${who(state, turn)} to move`;
  }
  const { winner, ending } = result;
  if (!winner) return `A draw, ${state.discs.black}–${state.discs.white}`;
  const wins = `${who(state, winner)} ${winner === you ? "win" : "wins"}`;
  return ending === "resigned" ? wins : `${wins} ${state.discs[winner]}–${state.discs[other(winner)]}`;
}

export function lastEvent(state) {
  const { moves, result, you } = state;
  if (result) {
    const offer = Object.keys(state.players).find((colour) => state.players[colour].rematch);
    return [
      result.ending === "resigned" ? `${who(state, other(result.winner))} resigned.` : "Neither side can move.",
      result.ending !== "resigned" && result.winner && aboutEmpties(state),
      result.saved && "The game is in the ranking.",
      offer && `${who(state, offer)} offered a rematch.`,
    ].filter(Boolean).join(" ");
  }
  if (state.phase === "waiting" && !you) return `${who(state, Object.keys(state.players)[0])} is waiting for an opponent.`;
  if (!moves.length) return you ? `You play ${you}.` : "You are watching.";
  const waiting = other(state.to_move);
  // It is said again, as the computer moves on at once after our pass.
  if (moves.at(-2) === "pass") {
    return `${who(state, state.to_move)} had to pass. ${who(state, waiting)} played ${moves.at(-1)}.`;
  }
  if (moves.at(-1) !== "pass") return `${who(state, waiting)} played ${moves.at(-1)}.`;
  const passes = waiting === you ? "have no legal move, and pass" : "has no legal move, and passes";
  return `${who(state, state.to_move)} played ${moves.at(-2)}. ${who(state, waiting)} ${passes}.`;
}

function aboutEmpties({ discs: { black, white } }) {
  const empties = 64 - black - white;
  return empties > 0 && `That counts discs only; an exact score also gives the winner the ${plural(empties, "empty square")}, for a lead of ${Math.abs(black - white) + empties}.`;
}

export function absences(state) {
  const away = Object.keys(state.players).filter((colour) => !state.players[colour].present);
  const kept = state.phase === "over" ? "" : " The seat is kept, and the game waits.";
  return away.length ? away.map((colour) => `${who(state, colour)} has left the room.`).join(" ") + kept : "";
}

export function aboutScores(state, isOn) {
  const { scores, scores_from: from } = state;
  if (scores?.pending) return "Solving…";
  if (scores) return `${capital(state.to_move)}’s final lead after each move, with perfect play. Squares left empty count for the winner. ${sentence(scores.message) ?? ""}`;
  const isNear = 64 - state.discs.black - state.discs.white <= from;
  if (isOn && isNear) return "They show on your turn.";
  return `From ${from} empty squares on. Everyone in the room is told when you see them.`;
}

export function consultations(state) {
  const name = (each) => (each === "watcher" ? "A watcher" : who(state, each));
  return state.consulted.map((each) => `${name(each)} consulted the exact scores.`).join(" ");
}
