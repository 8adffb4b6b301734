// The socket to a room. It dials again when it drops, unless the server has said goodbye.

import { socketTo, untilReachable } from "../server.js";

const FIRST_WAIT_MS = 300;
const LONGEST_WAIT_MS = 5000;
const PASSING = ["slow", "flood", "silent"];

export class Line {
  #socket;
  #timer;
  #wait = FIRST_WAIT_MS;

  /** `greeting()` gives the messages that start each connection. */
  constructor(room, greeting, onMessage, onDrop) {
    Object.assign(this, { room, greeting, onMessage, onDrop });
    // A page that is kept for the Back button must not go on holding its seat.
    addEventListener("pagehide", () => this.#hangUp());
    addEventListener("pageshow", (event) => event.persisted && this.dial());
    this.dial();
  }

  dial() {
    this.#hangUp();
    const socket = (this.#socket = socketTo(`othello/rooms/${encodeURIComponent(this.room)}`));
    socket.onopen = () => this.greeting().forEach((message) => this.send(message));
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.type === "state") this.#wait = FIRST_WAIT_MS;
      if (message.type === "closed" && PASSING.includes(message.reason)) return;
      if (message.type === "closed") this.#hangUp();
      this.onMessage(message);
    };
    socket.onclose = async () => {
      this.onDrop();
      await untilReachable();
      if (socket !== this.#socket) return;
      this.#timer = setTimeout(() => this.dial(), this.#wait);
      this.#wait = Math.min(2 * this.#wait, LONGEST_WAIT_MS);
    };
  }

  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  #hangUp() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }
}
