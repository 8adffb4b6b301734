// Elements and words that the screens share. Text only ever becomes a text node, never markup.

/** element("button", { class: "primary", onclick }, "Go"). False and null are left out. */
export function element(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

export function svgElement(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function furnish(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child !== "" && child != null));
  return node;
}

export const button = (label, onclick, attributes = {}) => element("button", { type: "button", onclick, ...attributes }, label);
export const field = (label, control) => element("label", { class: "field" }, label, control);
export const option = (value, label) => element("option", { value }, label);
export const notice = (mood, ...children) => element("p", { class: `notice ${mood}` }, children);

/** Unlike `disabled`, this leaves the keyboard's focus where it is. */
export function enable(node, isEnabled) {
  node.setAttribute("aria-disabled", !isEnabled);
}

/** Once something is picked from the list, the arrow keys are the board's again, unless they did the picking. */
export function releaseKeys(select) {
  let isStepping = false;
  select.addEventListener("keydown", ({ key }) => (isStepping = /^Arrow(Up|Down)/.test(key)));
  select.addEventListener("pointerdown", () => (isStepping = false));
  select.addEventListener("change", () => isStepping || select.blur());
  return select;
}

const banners = new Map();

/** Tells of trouble that concerns the whole page. No text takes that topic's banner away. */
export function banner(topic, text) {
  if (banners.get(topic)?.textContent === text) return;
  banners.get(topic)?.remove();
  banners.delete(topic);
  if (!text) return;
  banners.set(topic, element("p", { class: "notice warn", role: "alert" }, text));
  document.getElementById("banners").append(banners.get(topic));
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const plural = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const sentence = (text) => text && capital(text) + (/[.!?]$/.test(text) ? "" : ".");
