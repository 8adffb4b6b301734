// Races: the order, the track, and the saved runs.

import { element } from "../common.js";
import { guardLeaving } from "../confirm.js";
import { socketTo } from "../server.js";
import { orderForm } from "./order.js";
import { savedRuns } from "./saved.js";
import { Track } from "./track.js";

const LEAVING = { title: "Leave this race?", text: "That cancels it. What was finished is saved.", stay: "Keep racing", go: "Yes, leave" };

export function start(main) {
  let socket = null;
  const track = new Track(cancel);
  const form = orderForm(race);
  const saved = savedRuns();
  guardLeaving(() => socket && LEAVING, { onUnload: true });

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
    own.onclose = () => socket === own && end({ error: "the connection to the server was lost, which ends a race. Anything that was finished is under Saved runs" });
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
