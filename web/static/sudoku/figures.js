// The small signs that are drawn on the board. A cell is 100 units wide.

import { svgElement } from "../common.js";

export function write([x, y], text, size, look, width = false) {
  return svgElement("text", { x, y, "font-size": size, class: look, textLength: width, lengthAdjust: width && "spacingAndGlyphs" }, text);
}

export function ring([cx, cy], r, look = "") {
  return svgElement("circle", { class: `halo ${look}`, cx, cy, r, "stroke-width": Math.max(r / 11, 2) });
}

export function strike([x, y], r) {
  const d = `M${x - r} ${y + 0.8 * r}L${x + r} ${y - 0.8 * r}`;
  return svgElement("path", { class: "strike", d, "stroke-width": Math.min(r / 4.5, 5) });
}

/** Each part of a pattern has an outline of its own, so that colour is not the only sign. */
export function partOfPattern(part, [x, y], r) {
  const side = part % 2 ? 1.9 * r : 2 * r;
  return svgElement("rect", {
    class: `pattern part${part % 4}`,
    x: x - side / 2,
    y: y - side / 2,
    width: side,
    height: side,
    rx: [r, r / 8, r / 8, r / 2][part % 4],
    transform: part % 4 === 2 && `rotate(45 ${x} ${y})`,
  });
}

/** Bowed, so that it misses the candidates in line with its ends. */
export function link(from, to, isStrong, gap) {
  const [across, down] = [to[0] - from[0], to[1] - from[1]];
  const length = Math.hypot(across, down);
  if (!length) return [];
  const bow = (length < 4 * gap ? 2.6 * gap : Math.min(length / 7 + gap / 2, 55)) / length;
  const bend = [from[0] + across / 2 + down * bow, from[1] + down / 2 - across * bow];
  const inward = ([x, y], by, turn = 0) => {
    const angle = Math.atan2(bend[1] - y, bend[0] - x) + turn;
    return [x + by * Math.cos(angle), y + by * Math.sin(angle)];
  };
  const tip = inward(to, gap);
  const d = `M${inward(from, gap)}Q${bend} ${inward(to, 1.5 * gap)}`;
  return [
    svgElement("path", { class: isStrong ? "link" : "link weak", d }),
    svgElement("path", { class: "tip", d: `M${tip}L${inward(tip, gap, 0.4)}L${inward(tip, gap, -0.4)}Z` }),
  ];
}

/** A sign in a cell's top right corner. */
export function flag([x, y], sign, look) {
  const at = [x + 33, y - 33];
  const disc = svgElement("circle", { cx: at[0], cy: at[1], r: 14 });
  return svgElement("g", { class: `flag ${look}` }, disc, write(at, sign, 23));
}
