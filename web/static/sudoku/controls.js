// Pieces that the panels share.

import { button, element, svgElement } from "../common.js";
import { picture, pictureName } from "./pictures.js";

const SECOND_KEY_MS = 1200;

export function keyHelp(...pairs) {
  const item = ([keys, action]) => element("span", {}, keys.split(" ").map((key) => element("kbd", {}, key)), ` ${action}`);
  return element("p", { class: "muted keys" }, pairs.map(item));
}

export function fillPad(pad, { digits }, onDigit, pictures = false) {
  const key = (digit, index) => {
    const icon = pictures && svgElement("svg", { viewBox: "-50 -50 100 100", "aria-hidden": "true" }, picture(index, [0, 0], 96));
    const label = pictures ? `${pictureName(index)}, ${digit}` : null;
    return button([icon, element("span", {}, digit)], () => onDigit(digit), { "aria-label": label });
  };
  const erase = button("Erase", () => onDigit(null), { class: "erase" });
  pad.classList.toggle("many", digits.length > 9);
  pad.replaceChildren(...digits.map(key), erase);
}

/** Turns keys into digits. Above 9, a second key soon after the first `amends` it. */
export function digitReader() {
  let last = null;
  return (event, { digits }, cell) => {
    const earlier = last;
    last = null;
    if (["Backspace", "Delete", ".", " "].includes(event.key)) return { digit: null };
    const isPlain = /^\d$/.test(event.key);
    const key = isPlain ? event.key : event.shiftKey && event.code.match(/^Digit(\d)$/)?.[1];
    if (!key) return null;
    const [digit, shifted] = [Number(key), !isPlain];
    const isSoon = earlier?.cell === cell && event.timeStamp - earlier.time < SECOND_KEY_MS;
    const both = isSoon && 10 * earlier.digit + digit;
    if (both > 9 && digits.includes(both)) return { digit: both, shifted, amends: true };
    if (!digits.includes(digit)) return digit ? null : { digit: null };
    last = { cell, digit, time: event.timeStamp };
    return { digit, shifted };
  };
}
