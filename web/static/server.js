// Requests to the server. One that fails is tried again, and a banner says so meanwhile.

import { banner, sentence } from "./common.js";

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 4000;
const TRIES_AFTER_A_FAULT = 3;
const SILENT = "The server does not answer. Trying again…";
const RESTARTED = "The server was restarted, and has a new token. Open the link that it printed.";

const waiting = new Set();

/**
 * GET without a body; POST with a Blob or JSON. It waits for as long as the server is out of reach.
 * A failure is an Error fit to show. If it `isPassing`, the request was not to blame.
 */
export async function api(path, body, { signal } = {}) {
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  const options = body === undefined ? { signal } : { signal, method: "POST", body: sent };
  const request = Symbol();
  try {
    for (let wait = FIRST_WAIT_MS, faults = 0; ; wait = Math.min(2 * wait, LONGEST_WAIT_MS)) {
      const { status, answer } = await attempt(path, options);
      signal?.throwIfAborted();
      if (status === 200 && !answer.error) return answer;
      if (status === 0 || status === 403) {
        waiting.add(request);
        banner("server", status ? RESTARTED : SILENT);
      } else {
        const isPassing = status >= 500 || answer.retry === true;
        const message = sentence(answer.error || `the server failed, with status ${status}`);
        if (!isPassing || ++faults > TRIES_AFTER_A_FAULT) throw Object.assign(new Error(message), { isPassing });
      }
      await pause(wait, signal);
    }
  } finally {
    waiting.delete(request);
    if (!waiting.size) banner("server");
  }
}

/** The status is 0 if no whole answer came. */
async function attempt(path, options) {
  try {
    const response = await fetch(`/api/${path}`, options);
    const isJson = response.headers.get("content-type") === "application/json";
    const answer = isJson ? await response.json() : { error: (await response.text()) || "the answer was empty" };
    return { status: response.status, answer };
  } catch {
    return { status: 0 };
  }
}

function pause(ms, signal) {
  const over = new AbortController();
  return new Promise((resolve) => {
    setTimeout(resolve, ms);
    addEventListener("online", resolve, { signal: over.signal });
    signal?.addEventListener("abort", resolve, { signal: over.signal });
  }).then(() => over.abort());
}

export function socketTo(path) {
  return new WebSocket(`ws://${location.host}/api/${path}`);
}

/** A WebSocket is never told why it was refused. A request is, and reports it. */
export function untilReachable() {
  return api("site").catch(() => {});
}
