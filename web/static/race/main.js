// Races: the order, the track, and the saved runs.

import { element, socketTo } from "../common.js";
import { orderForm } from "./order.js";
import { savedRuns } from "./saved.js";
import { Track } from "./track.js";

export function start(main) {
  let socket = null;
  const track = new Track(cancel);
  const form = orderForm(race);
  const saved = savedRuns();

  function race(order, title) {
    if (socket) return;
    const own = (socket = socketTo("race/live"));
    form.setRacing(true);
    track.begin(title, order.time_limit);
    own.onopen = () => own.send(JSON.stringify(order));
    own.onmessage = ({ data }) => {
      const event = JSON.parse(data);
      if (event.event === "ended") end(event);
      else track.note(event);
    };
    own.onclose = () => socket === own && end({ error: "the server no longer answers" });
  }

  function cancel() {
    if (socket.readyState === WebSocket.OPEN) return socket.send("cancel");
    const own = socket;
    own.onopen = () => own.close();
    own.onmessage = null;
    end({});
  }

  function end(event) {
    socket = null;
    form.setRacing(false);
    track.end(event);
    saved.refresh();
  }

  main.append(element("div", { class: "race" }, form.node, element("div", { class: "stack" }, track.node, saved.node)));
}
