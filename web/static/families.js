// A list of the families, for a text that does not show its own.

import { capital, element, option } from "./common.js";
import { api } from "./server.js";

let families;

/** It is filled by `load()`, since the server must import every family for that. Its value is "" for none. */
export function familyChoice(attributes = {}) {
  const node = element("select", attributes, option("", "As the text shows"));
  async function load() {
    const found = await (families ??= api("puzzles/families").catch(() => (families = null)));
    if (!found || node.length > 1) return;
    const sorted = found.families.toSorted((one, other) => one.title.localeCompare(other.title));
    node.append(...sorted.map(({ name, title }) => option(name, capital(title))));
  }
  return { node, load };
}
