// The keys of our seats. Each tab has its own, so that two tabs can play each other.

import { recall, remember } from "../store.js";

const MOST_KEPT = 20;

export function keepSeat(room, key, name) {
  remember(`othello.key.${room}`, key, "sessionStorage");
  const others = recall("othello.seats", []).filter((seat) => seat.key !== key);
  remember("othello.seats", [...others, { room, key, name }].slice(-MOST_KEPT));
}

export function keyOfTab(room) {
  return recall(`othello.key.${room}`, null, "sessionStorage");
}

/** The room of the game that this browser has yet to finish, if any. */
export const unfinishedRoom = () => recall("othello.unfinished", null);

export function noteRoom(room, isUnfinished) {
  if (isUnfinished || unfinishedRoom() === room) remember("othello.unfinished", isUnfinished ? room : null);
}

/** Those that any tab of this browser has had, for when that tab was closed. */
export function keptSeats(room) {
  return recall("othello.seats", []).filter((seat) => seat.room === room);
}
