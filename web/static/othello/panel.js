// What stands around the board: the players, the moves and the invitation.

import { capital, element, fill } from "../common.js";
import { copyButton } from "../export.js";
import { api } from "../server.js";
import { chip, nameOf, say } from "./parts.js";

export function playerCard(state, colour) {
  const player = state.players[colour];
  const isAway = player && !player.present;
  const role = [capital(colour), colour === state.you && "you", isAway && "away"];
  const isMarked = colour === (state.to_move ?? state.result?.winner);
  return element("div", { class: `player ${isMarked ? "marked" : ""} ${isAway ? "away" : ""}`, "data-colour": colour },
    element("span", { class: `chip count ${colour}` }, state.discs[colour], element("span", { class: "unseen" }, " discs")),
    element("div", {},
      element("div", { class: "name", title: player?.name }, player ? nameOf(player) : element("span", { class: "muted" }, "Free seat")),
      element("div", { class: "muted" }, role.filter(Boolean).join(" · "))));
}

export function moveList() {
  let moves = null;
  const list = element("ol", { id: "moves", tabindex: 0, "aria-label": "Moves" });
  const copy = copyButton("Copy the transcript", () => moves.filter((move) => move !== "pass").join(""));
  copy.classList.add("quiet");
  const node = element("section", { class: "card stack" }, element("div", { class: "row spread" }, element("h2", {}, "Moves"), copy), list);
  function show(state) {
    if (moves?.join() === state.moves.join()) return;
    moves = state.moves;
    node.hidden = !moves.length;
    let number = 0;
    fill(list, moves.map((move, ply) =>
      element("li", { class: move === "pass" && "pass" },
        element("span", { class: "ply" }, move === "pass" ? "" : ++number), chip(ply % 2 ? "white" : "black"), move)));
    list.scrollTop = list.scrollHeight;
  }
  return { node, show };
}

export function invitation(room) {
  const address = new URL(`/othello?${new URLSearchParams({ room })}`, location.href);
  const link = element("input", { id: "link", readonly: true, "aria-label": "Link to this room", onfocus: () => link.select() });
  const title = element("h2");
  const reach = element("p", { class: "muted" });
  const node = element("section", { class: "card stack" }, title, element("div", { class: "row link" }, link, copyButton("Copy", () => link.value)), reach);
  api("site").catch(() => ({})).then(({ token }) => {
    if (token) address.searchParams.set("token", token);
    link.value = address.href;
    reach.textContent = token
      ? "The link holds this server’s token, so send it only to people you trust."
      : "It works in any tab or browser on this machine. For other machines, start the server with --host.";
  });
  function show(state) {
    const watching = state.watchers ? ` · ${state.watchers} watching` : "";
    say(title, state.phase === "waiting" ? "Send this link to your opponent" : `Invite someone to watch${watching}`);
    node.hidden = state.phase === "waiting" && !state.you;
  }
  return { node, show };
}
