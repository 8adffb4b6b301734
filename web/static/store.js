// What outlives a reload or a second tab. Stored values may be damaged, so readers check them.

import { banner } from "./common.js";

const PREFIX = "puzzlebench.";
const NOT_KEPT = "The browser’s storage is full or switched off, so a reload would lose your work.";
const spareShelves = [];

function write(key, value, storage) {
  try {
    window[storage].setItem(PREFIX + key, JSON.stringify({ format: 1, value }));
    return true;
  } catch {
    return false;
  }
}

/** Whether it was stored. If not, the page says so. */
export function remember(key, value, storage = "localStorage") {
  if (write(key, value, storage)) return true;
  for (const shelf of spareShelves) shelf.list().forEach(({ id }) => shelf.drop(id));
  if (write(key, value, storage)) return true;
  banner("storage", NOT_KEPT);
  return false;
}

export function recall(key, fallback, storage = "localStorage") {
  try {
    const { format, value } = JSON.parse(window[storage].getItem(PREFIX + key));
    return format === 1 ? value : fallback;
  } catch {
    return fallback;
  }
}

export function forget(key) {
  if (recall(key) !== undefined) localStorage.removeItem(PREFIX + key);
}

/** Each tab has its own value. A new tab starts from the one that was stored last. */
export function rememberHere(key, value) {
  return remember(key, value, "sessionStorage") && remember(key, value);
}

export function recallHere(key, fallback) {
  return recall(key, recall(key, fallback), "sessionStorage");
}

/** The `most` recent objects of one kind. Each has a key of its own, so tabs never overwrite each other's. */
export class Shelf {
  /** One that `isSpare` gives up its room when the storage is full. `onDrop(id)` tidies up after an object. */
  constructor(name, most, { isSpare = false, onDrop = () => {} } = {}) {
    Object.assign(this, { prefix: `${name}:`, most, isSpare, onDrop });
    if (isSpare) spareShelves.push(this);
  }

  get(id) {
    return recall(this.prefix + id, null);
  }

  keep(id, value) {
    if (!this.get(id)) this.list().slice(this.most - 1).forEach((old) => this.drop(old.id));
    return (this.isSpare ? write : remember)(this.prefix + id, { ...value, time: Date.now() }, "localStorage");
  }

  drop(id) {
    forget(this.prefix + id);
    this.onDrop(id);
  }

  /** Newest first, each with its `id` and `time`. */
  list() {
    try {
      const ids = Object.keys(localStorage).map((key) => this.#idOf(key)).filter(Boolean);
      return ids.map((id) => ({ time: 0, ...this.get(id), id })).sort((one, other) => other.time - one.time);
    } catch {
      return [];
    }
  }

  /** `listener(id)` hears of each change that another tab makes. */
  watch(listener) {
    addEventListener("storage", ({ key }) => this.#idOf(key) && listener(this.#idOf(key)));
  }

  #idOf(key) {
    return key?.startsWith(PREFIX + this.prefix) && key.slice(PREFIX.length + this.prefix.length);
  }
}

// Files are too large for localStorage.
async function withFiles(use) {
  const opening = indexedDB.open("puzzlebench", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("files");
  await new Promise((onsuccess, onerror) => Object.assign(opening, { onsuccess, onerror }));
  const database = opening.result;
  const transaction = database.transaction("files", "readwrite");
  const request = use(transaction.objectStore("files"));
  database.close();
  await new Promise((oncomplete, onabort) => Object.assign(transaction, { oncomplete, onabort }));
  return request.result;
}

export async function rememberFile(key, blob) {
  const bytes = await blob.arrayBuffer();
  await withFiles((files) => files.put({ bytes, type: blob.type }, key)).catch(() => banner("storage", NOT_KEPT));
}

export async function recallFile(key) {
  const stored = await withFiles((files) => files.get(key)).catch(() => null);
  return stored ? new Blob([stored.bytes], { type: stored.type }) : null;
}

export function forgetFile(key) {
  return withFiles((files) => files.delete(key)).catch(() => {});
}
