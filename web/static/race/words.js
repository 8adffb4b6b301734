// Numbers and names as people read them.

import { element } from "../common.js";

export const TASKS = {
  solve: "Find a solution",
  unique: "Check uniqueness",
  count: "Count solutions",
  optimise: "Prove the best",
};

export const plural = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function duration(seconds) {
  const rounded = Number(seconds.toPrecision(3));
  const [scale, unit] = rounded >= 1 ? [1, "s"] : rounded >= 1e-3 ? [1e3, "ms"] : [1e6, "µs"];
  return seconds ? `${Number((rounded * scale).toPrecision(3))} ${unit}` : "0 s";
}

/** In a tab of its own, since leaving this page cancels a race. */
export function reportLink(run, attributes, text) {
  return element("a", { href: `/api/race/runs/${run}/report`, target: "_blank", ...attributes }, text);
}
