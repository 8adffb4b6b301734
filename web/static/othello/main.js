// Othello: the lobby, or the room that the address names.

import { showLobby } from "./lobby.js";
import { showRoom } from "./room.js";

export function start(main) {
  const room = new URLSearchParams(location.search).get("room");
  if (room) showRoom(main, room);
  else showLobby(main);
}
