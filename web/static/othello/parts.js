// Small pieces that the lobby and the room share.

import { element } from "../common.js";
import { recall, remember } from "../store.js";

export function nameField() {
  const input = element("input", {
    name: "name",
    maxlength: 40,
    required: true,
    autocomplete: "nickname",
    onchange: () => remember("othello.name", input.value),
  });
  input.value = recall("othello.name", "");
  return { input, label: element("label", { class: "field" }, "Your name", input) };
}

/** Only the computer has the badge, whatever a person is called. */
export function nameOf({ name, level }) {
  return [element("bdi", {}, name), level && [" ", element("span", { class: "badge level" }, level)]];
}

export function chip(colour) {
  return element("span", { class: `chip ${colour}`, "aria-hidden": "true" });
}

/** A live region would announce the same words again if they were set again. */
export function say(node, text) {
  if (node.textContent !== (text || "")) node.textContent = text || "";
}
