// Starting a game, and the ranking.

import { button, capital, element, fill } from "../common.js";
import { api } from "../server.js";
import { recall, remember } from "../store.js";
import { chip, nameField, nameOf, say } from "./parts.js";
import { keepSeat, unfinishedRoom } from "./seats.js";

const LEVELS = {
  easy: "It grabs discs, and does not look ahead.",
  medium: "It values corners, and thinks of your reply.",
  hard: "It looks several moves ahead, and solves the endgame.",
};

export function showLobby(main) {
  const ranking = element("div", { class: "stack" }, element("p", { class: "muted" }, "Loading…"));
  const heading = element("h2", { id: "ranking-title" }, "Ranking");
  const card = element("section", { id: "ranking", class: "card stack", "aria-labelledby": "ranking-title" }, heading, ranking);
  main.append(element("div", { class: "lobby" }, newGame(), card));
  const load = () =>
    api("othello/ranking").then(
      (answer) => fill(ranking, standings(answer.ranking)),
      (error) => fill(ranking, element("p", { class: "notice bad", role: "alert" }, error.message), button("Try again", load)),
    );
  load();
  addEventListener("pageshow", (event) => event.persisted && load());
}

function newGame() {
  const last = recall("othello.choices", { opponent: "computer", level: "medium", colour: "black" });
  const choice = (name, legend, options) =>
    element("fieldset", { class: "choice" }, element("legend", {}, legend),
      element("div", {}, options.map(([value, ...label]) =>
        element("label", {}, element("input", { type: "radio", name, value, checked: last[name] === value }), label))));

  const name = nameField();
  const levels = choice("level", "Level", Object.keys(LEVELS).map((level) => [level, capital(level)]));
  const about = element("p", { class: "muted" });
  const problem = element("p", { class: "notice bad", role: "alert" });
  const go = element("button", { class: "primary" });
  const form = element("form", { class: "card stack", onchange: update, onsubmit: submit },
    element("h1", { class: "title" }, element("span", { class: "emblem" }, ["white", "black", "black", "white"].map(chip)), "Othello"),
    element("p", { class: "muted" }, "Trap a line of the other colour between two of your discs to flip it. Black starts, and whoever has more discs at the end wins."),
    unfinishedRoom() && element("a", { href: `/othello?${new URLSearchParams({ room: unfinishedRoom() })}` }, "Go back to your unfinished game"),
    name.label,
    choice("opponent", "Opponent", [["computer", "The computer"], ["friend", "A friend"]]),
    levels,
    about,
    choice("colour", "Your colour", [["black", chip("black"), "Black"], ["white", chip("white"), "White"], ["random", "Random"]]),
    problem,
    go,
  );
  update();
  return form;

  function update() {
    const { opponent, level } = Object.fromEntries(new FormData(form));
    levels.hidden = opponent === "friend";
    about.textContent = levels.hidden ? "You get a link to send. Whoever comes third can watch." : LEVELS[level];
    go.textContent = levels.hidden ? "Open a room" : "Play";
  }

  async function submit(event) {
    event.preventDefault();
    const { opponent, level, colour } = Object.fromEntries(new FormData(form));
    remember("othello.choices", { opponent, level, colour });
    go.disabled = true;
    try {
      const asked = { name: name.input.value, colour, level: opponent === "computer" ? level : null };
      const answer = await api("othello/rooms", asked);
      keepSeat(answer.room, answer.key, answer.name);
      location.assign(`/othello?room=${answer.room}`);
    } catch (error) {
      say(problem, error.message);
      name.input.focus();
    }
    go.disabled = false;
  }
}

function standings(rows) {
  if (!rows.length) return element("p", { class: "muted" }, "No game has been finished yet. The first one will show here.");
  const heads = [["Games"], ["Won", "detail"], ["Drawn", "detail"], ["Lost", "detail"], ["Win rate"]];
  const number = (value, kind = "") => element("td", { class: `number ${kind}` }, value);
  return [
    element("table", {},
      element("thead", {}, element("tr", {},
        element("th", { scope: "col", class: "place" }, "#"),
        element("th", { scope: "col" }, "Name"),
        heads.map(([head, kind = ""]) => element("th", { scope: "col", class: `number ${kind}` }, head)))),
      element("tbody", {}, rows.map((row, index) =>
        element("tr", {},
          element("td", { class: "place" }, index + 1),
          element("td", { class: "name" }, nameOf(row)),
          number(row.games),
          [row.wins, row.draws, row.losses].map((count) => number(count, "detail")),
          number(rate(row.win_rate)))))),
    element("p", { class: "muted" }, "A draw counts as half a win, and resigning as a loss."),
  ];
}

function rate(share) {
  const bar = element("span", { class: "bar", "aria-hidden": "true" });
  bar.style.setProperty("--share", `${100 * share}%`);
  return element("span", { class: "rate" }, bar, element("span", {}, `${Math.round(100 * share)}%`));
}
