// Numbers and names as people read them.

import { element, plural } from "../common.js";

export const TASKS = {
  solve: "Find a solution",
  unique: "Check uniqueness",
  count: "Count solutions",
  optimise: "Prove the best",
};

export function duration(seconds) {
  const rounded = Number(seconds.toPrecision(3));
  const [scale, unit] = rounded >= 1 ? [1, "s"] : rounded >= 1e-3 ? [1e3, "ms"] : [1e6, "µs"];
  return seconds ? `${Number((rounded * scale).toPrecision(3))} ${unit}` : "0 s";
}

export function invalidRows(rows) {
  const title = `${plural(rows.length, "row")} cannot be read, and ${rows.length > 1 ? "are" : "is"} left out:`;
  return rows.length > 0 && element("div", { class: "notice warn invalid" }, title, element("ul", {}, rows.map((row) => element("li", {}, row))));
}

/** In a tab of its own, since leaving this page cancels a race. */
export function reportLink(run, attributes, text) {
  return element("a", { href: `/api/race/runs/${run}/report`, target: "_blank", ...attributes }, text);
}
