// What the pages share. Text only ever becomes a text node, so it can never become markup.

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
  node.append(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return node;
}

/** GET without a body; POST with a Blob or JSON. A failure is an Error fit to show. */
export async function api(path, body, { signal } = {}) {
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  const options = body === undefined ? { signal } : { signal, method: "POST", body: sent };
  const response = await fetch(`/api/${path}`, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server does not answer.");
  });
  const isJson = response.headers.get("content-type") === "application/json";
  const answer = isJson ? await response.json() : { error: await response.text() };
  if (!response.ok || answer.error) throw new Error(sentence(answer.error));
  return answer;
}

export function socketTo(path) {
  return new WebSocket(`ws://${location.host}/api/${path}`);
}

export function sentence(text) {
  return text && text[0].toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? "" : ".");
}

// Storage may be full or switched off; the pages work without it.
export function remember(key, value, storage = "localStorage") {
  try {
    window[storage].setItem(`puzzlebench.${key}`, JSON.stringify({ format: 1, value }));
    return true;
  } catch {
    return false;
  }
}

export function recall(key, fallback, storage = "localStorage") {
  try {
    const { format, value } = JSON.parse(window[storage].getItem(`puzzlebench.${key}`));
    return format === 1 ? value : fallback;
  } catch {
    return fallback;
  }
}
