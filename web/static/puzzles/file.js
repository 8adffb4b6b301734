// The open file or pasted text: choosing among its rows, and keeping the changes made to them.
//
// A source is { blob, name, settings }. One with several rows also has an `id`, under which it is stored.

import { button, element, enable, option, plural, releaseKeys, sentence } from "../common.js";
import { save } from "../export.js";
import { api } from "../server.js";
import { forgetFile, recallFile, rememberFile, Shelf } from "../store.js";

const MOST_MB = 5;
const ROWS_AT_ONCE = 200;

/** Each has its source's `name` and `settings`, the `total`, the last `row`, and `changes`: texts by row. */
export const files = new Shelf("puzzles.files", 20, { onDrop: forgetFile });

/** `screen` has main.js's `open`, `complain` and `clear`. */
export function openFile(screen) {
  let source, page, index, reading;
  let turns = 0;

  const rows = releaseKeys(element("select", { id: "rows", "aria-label": "Puzzle of the file", onchange: () => go(Number(rows.value)) }));
  const [previous, next] = [["‹", "Previous puzzle", -1], ["›", "Next puzzle", 1]].map(([sign, label, by]) =>
    button(sign, () => go(index + by), { "aria-label": label }),
  );
  const total = element("span", { class: "muted" });
  const position = button("Open its pencil marks", () => {
    const item = itemAt(index);
    screen.open({ ...item, text: rowAt(index).position, name: `${item.name}, pencil marks`, isPosition: true });
  });
  const mended = button("Save the mended file", () => saveMended().catch(report));
  const pager = element("div", { class: "pager" }, previous, rows, next, total);
  const node = element("div", { class: "picker row", hidden: true }, pager, position, mended);

  const rowAt = (number) => page.rows[number - page.start];
  const changes = () => files.get(source.id)?.changes ?? {};
  const update = (values) => source.id && files.keep(source.id, { name: source.name, settings: source.settings, total: page.total, changes: changes(), row: index, ...values });
  const queryOf = ({ name, settings }, more) => new URLSearchParams({ ...settings, family: settings.family || "any", name: name || "text", ...more });
  const report = (error) => error.name !== "AbortError" && screen.complain(error.message);
  const go = (number) => choose(number).catch(report);

  function itemAt(number) {
    const { text, family, name, warning, rule_text: ruleText, source: place } = rowAt(number);
    return { text, family, warning, ruleText, name: name || (source.name || page.total > 1 ? place : "Your puzzle"), file: source.id, row: number };
  }

  async function fetchRows(from, number) {
    reading?.abort();
    const { signal } = (reading = new AbortController());
    const query = queryOf(from, { start: number - (number % ROWS_AT_ONCE) });
    node.parentNode.setAttribute("aria-busy", true);
    return api(`sudoku/read?${query}`, from.blob, { signal }).finally(() => node.parentNode.removeAttribute("aria-busy"));
  }

  function render() {
    const [end, changed] = [page.start + page.rows.length, changes()];
    const label = (row, number) => `${number + 1}. ${row.name || row.source}${row.invalid ? " (invalid)" : changed[number] ? " (changed)" : ""}`;
    rows.replaceChildren(...page.rows.map((row, n) => option(page.start + n, label(row, page.start + n))));
    if (page.start) rows.prepend(option(page.start - 1, "Earlier puzzles…"));
    if (end < page.total) rows.append(option(end, "Later puzzles…"));
    rows.value = index;
    total.textContent = `of ${page.total.toLocaleString("en")}`;
    enable(previous, index > 0);
    enable(next, index < page.total - 1);
    mended.title = `With ${plural(Object.keys(changed).length, "changed puzzle")}`;
    [pager.hidden, position.hidden, mended.hidden] = [page.total < 2, !rowAt(index).position, !Object.keys(changed).length];
    node.hidden = pager.hidden && position.hidden;
  }

  async function choose(number) {
    if (number < 0 || number >= page.total) return;
    if (!rowAt(number)) page = await fetchRows(source, number);
    index = number;
    update();
    render();
    const [row, original, text] = [rowAt(number), itemAt(number), changes()[number]];
    if (row.invalid) {
      screen.clear({ file: source.id, row: number });
      screen.complain(`Invalid: ${row.source}: ${row.invalid}.`, otherFamilies(source));
    } else if (text) await screen.open({ ...original, text, name: `${original.name} (changed)` }, { original });
    else await screen.open(original);
  }

  const otherFamilies = (from) => ({
    family: from.settings.family,
    readAs: (family) => take({ blob: from.blob, name: from.name, settings: { ...from.settings, family } }),
  });

  /** Throws if it has no puzzle at all. */
  async function read(from) {
    if (from.blob.size > MOST_MB * 2 ** 20) throw new Error(`That is over ${MOST_MB} MB; use the command line for it.`);
    turns += 1;
    // A copy, since a File cannot be read once it has changed on disk.
    const blob = new Blob([await from.blob.arrayBuffer()]);
    const answer = await fetchRows({ ...from, blob }, 0);
    const [first] = answer.rows;
    if (answer.total === 1 && first.invalid) throw new Error(`Invalid: ${from.name && `${first.source}: `}${first.invalid}.`);
    const id = answer.total > 1 || first.position ? crypto.getRandomValues(new Uint32Array(2)).join("-") : undefined;
    if (id) await rememberFile(id, blob);
    [source, page] = [{ ...from, blob, id }, answer];
    await choose(0);
  }

  function take(from) {
    return read(from).catch((error) => {
      if (error.name !== "AbortError") screen.complain(error.message, error.isPassing ? { retry: () => take(from) } : otherFamilies(from));
    });
  }

  /** Lists a stored file. Whether it is still there; undefined if something else was opened meanwhile. */
  async function restore(id, number) {
    const turn = ++turns;
    const [stored, blob] = [files.get(id), await recallFile(id)];
    if (!stored || !blob) return false;
    if (turn !== turns) return undefined;
    const from = { id, blob, name: stored.name, settings: stored.settings };
    const answer = await fetchRows(from, number);
    if (turn !== turns) return undefined;
    [page, source, index] = [answer, from, number];
    render();
    return true;
  }

  async function resume(id, number) {
    const isThere = await restore(id, number).catch(report);
    if (isThere) await go(number);
    return isThere;
  }

  /** Keeps the list in step with the puzzle that is shown. A `revision` changes its row. */
  function follow(item, revision) {
    if (!item.file || item.file !== source?.id || item.row !== index) {
      [source, node.hidden, turns] = [null, true, turns + 1];
      if (item.file) restore(item.file, item.row).catch(report);
    }
    const stored = revision && !item.isPosition && files.get(item.file);
    if (!stored) return;
    const isListed = item.file === source?.id;
    const isOriginal = isListed && rowAt(item.row)?.text === item.text;
    files.keep(item.file, { ...stored, changes: { ...stored.changes, [item.row]: isOriginal ? undefined : item.text } });
    if (isListed) render();
  }

  async function saveMended() {
    const body = new Blob([JSON.stringify(changes()), "\n", source.blob]);
    const { name, base64, warnings } = await api(`sudoku/mended?${queryOf(source)}`, body);
    save(name, Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)));
    screen.complain(sentence(warnings.length ? `it is saved, but ${warnings.join("; ")}` : ""));
  }

  return { node, read, take, resume, follow };
}
