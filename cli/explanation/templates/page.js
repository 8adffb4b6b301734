const CELL = 100;
const MARGIN = 36;

function shape(parent, tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return parent.appendChild(made);
}

// Each part of a pattern has an outline of its own, so that colour is not the only sign.
function badge(svg, part, [x, y], r) {
  const look = { class: `part${part % 4}` };
  const corners = [0, 4, 4, 6][part % 4];
  if (!corners) return shape(svg, "circle", { ...look, cx: x, cy: y, r });
  const [turn, reach] = [part % 4 === 1 ? Math.PI / 4 : 0, r * (corners === 4 ? 1.28 : 1.12)];
  const angles = Array.from({ length: corners }, (_, n) => turn + (2 * Math.PI * n) / corners);
  const points = angles.map((angle) => [x + reach * Math.cos(angle), y + reach * Math.sin(angle)]);
  shape(svg, "polygon", { ...look, points: points.join(" ") });
}

function strike(svg, [x, y], r) {
  shape(svg, "path", { class: "strike", d: `M${x - r} ${y + r * 0.8}L${x + r} ${y - r * 0.8}`, "stroke-width": r / 4.5 });
}

function ring(svg, [x, y], r) {
  shape(svg, "circle", { class: "ring", cx: x, cy: y, r, "stroke-width": Math.max(r / 11, 2) });
}

// Bowed, so that it misses the candidates in line with its ends.
function arrow(svg, from, to, strong, gap) {
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const length = Math.hypot(dx, dy);
  if (!length) return;
  const bow = (length < 4 * gap ? 2.6 * gap : Math.min(0.14 * length + gap / 2, 55)) / length;
  const bend = [(from[0] + to[0]) / 2 + dy * bow, (from[1] + to[1]) / 2 - dx * bow];
  const toward = ([x, y], by, aside = 0) => {
    const angle = Math.atan2(bend[1] - y, bend[0] - x) + aside;
    return [x + by * Math.cos(angle), y + by * Math.sin(angle)];
  };
  const tip = toward(to, gap);
  shape(svg, "path", { class: strong ? "strong" : "weak", d: `M${toward(from, gap)}Q${bend} ${toward(to, gap * 1.5)}` });
  shape(svg, "polygon", { class: "tip", points: [tip, toward(tip, gap, 0.4), toward(tip, gap, -0.4)].join(" ") });
}

function positionAfter(solve, count) {
  const values = [...solve.values];
  const candidates = solve.candidates.map((digits) => new Set(digits));
  for (const step of solve.steps.slice(0, count)) {
    for (const [cell, digit] of step.struck) candidates[cell].delete(digit);
    for (const [cell, digit] of step.placed) values[cell] = digit;
  }
  return { values, candidates };
}

// The position before the steps from `since` to `done`, with what they do drawn on it.
function drawBoard(solve, since, done, withCandidates) {
  const { rows, columns, digits: [lowest, highest] } = solve;
  const size = highest - lowest + 1;
  const steps = solve.steps.slice(since, done);
  const { values, candidates } = positionAfter(solve, solve.extent === "all" ? 0 : since);
  const across = Math.ceil(Math.sqrt(size));
  const down = Math.ceil(size / across);
  const pitch = (CELL - solve.padding) / Math.max(across, 3);
  const corner = (cell) => [(cell % columns) * CELL, Math.floor(cell / columns) * CELL];
  const middle = (cell) => corner(cell).map((at) => at + CELL / 2);
  const spot = (cell, digit) => {
    const [x, y] = middle(cell);
    return [x + (((digit - lowest) % across) - (across - 1) / 2) * pitch, y + (Math.floor((digit - lowest) / across) - (down - 1) / 2) * pitch];
  };
  const [width, height, outside] = [columns * CELL, rows * CELL, solve.outside];
  const svg = shape(new DocumentFragment(), "svg", {
    viewBox: [-MARGIN - outside, -MARGIN - outside, width + MARGIN + 4 + 2 * outside, height + MARGIN + 4 + 2 * outside].join(" "),
    role: "img",
    "aria-label": done ? `The grid at step ${done}` : "The grid at the start",
  });
  if (Math.max(size, columns) > 9) svg.style.minWidth = `${columns * (withCandidates ? across * 11.5 : 21)}px`;
  const write = ([x, y], text, height, look = "") => shape(svg, "text", { x, y, "font-size": height, class: look }, text);
  const shade = (cell, look) => shape(svg, "rect", { x: corner(cell)[0], y: corner(cell)[1], width: CELL, height: CELL, class: look });

  const all = (key) => steps.flatMap((step) => step[key]);
  const placed = new Map(all("placed"));
  const struck = new Set(all("struck").map(String));
  const used = new Set(all("pattern").flat().map(String));
  if (steps.length === 1) for (const cell of solve.houses[steps[0].where] ?? []) shade(cell, "house");
  for (const cell of new Set(all("pattern").flat().map(([cell]) => cell))) shade(cell, "involved");
  values.forEach((value, cell) => {
    const left = [...candidates[cell]].filter((digit) => !struck.has(`${cell},${digit}`));
    if (value === null && !placed.has(cell) && !left.length) shade(cell, "empty");
  });
  for (let n = 1; n <= rows; n++) {
    shape(svg, "path", { class: "thin", d: `M0 ${n * CELL}H${width}` });
    write([-20 - outside, (n - 0.5) * CELL], n, 23);
  }
  for (let n = 1; n <= columns; n++) {
    shape(svg, "path", { class: "thin", d: `M${n * CELL} 0V${height}` });
    write([(n - 0.5) * CELL, -20 - outside], n, 23);
  }
  shape(svg, "path", { class: "thick", d: solve.borders });
  for (const [tag, attributes, text] of solve.marks) shape(svg, tag, attributes, text);

  // A placement that ends a chain stays small, so that the arrows still meet its candidate.
  const isLarge = (cell) => placed.has(cell) && !(withCandidates && all("links").length);
  if (withCandidates) {
    for (const step of steps) {
      step.pattern.forEach((marks, part) => {
        for (const [cell, digit] of marks) if (!isLarge(cell)) badge(svg, part, spot(cell, digit), pitch / 2);
      });
    }
    for (const [from, to] of all("links")) arrow(svg, spot(...from), spot(...to), !from[2] && to[2], pitch / 2);
  }
  values.forEach((value, cell) => {
    if (value !== null) return write(middle(cell), value, highest > 9 ? 52 : 60, solve.givens[cell] === null ? "value" : "given");
    if (isLarge(cell)) {
      ring(svg, middle(cell), 41);
      return write(middle(cell), placed.get(cell), highest > 9 ? 48 : 58, "changed");
    }
    for (const digit of withCandidates ? candidates[cell] : []) {
      const [key, at, isPlaced] = [`${cell},${digit}`, spot(cell, digit), placed.get(cell) === digit];
      write(at, digit, pitch * (highest > 9 ? 0.66 : 0.82), struck.has(key) || isPlaced ? "changed" : used.has(key) ? "used" : "");
      if (struck.has(key)) strike(svg, at, pitch * 0.42);
      if (isPlaced) ring(svg, at, pitch * 0.56);
    }
  });
  return svg;
}

function drawLegend(list, steps, withCandidates) {
  list.replaceChildren();
  const add = (label, draw) => {
    const item = list.appendChild(document.createElement("li"));
    draw(shape(item, "svg", { viewBox: "-18 -18 36 36", "aria-hidden": true }));
    item.append(label);
  };
  const five = (svg) => shape(svg, "text", { class: "changed", "font-size": 23 }, 5);
  if (steps.some((step) => step.placed.length)) add("placed", (svg) => (five(svg), ring(svg, [0, 0], 16)));
  if (!withCandidates || !steps.length) return;
  if (steps.some((step) => step.struck.length)) add("removed", (svg) => (five(svg), strike(svg, [0, 0], 12)));
  const { pattern, roles, placed } = steps.at(-1);
  pattern.forEach((marks, part) => {
    const shows = marks.some(([cell]) => !placed.some(([filled]) => filled === cell));
    if (shows) add(roles[part], (svg) => badge(svg, part, [0, 0], 14));
  });
  const kinds = new Set(steps.flatMap((step) => step.links).map(([from, to]) => !from[2] && to[2]));
  if (kinds.has(true)) add("strong link", (svg) => shape(svg, "path", { class: "strong", d: "M-17 0H17" }));
  if (kinds.has(false)) add("weak link", (svg) => shape(svg, "path", { class: "weak", d: "M-17 0H17" }));
}

function play(section) {
  const solve = JSON.parse(section.dataset.solve);
  const find = (selector) => section.querySelector(selector);
  const [board, list, slider, toggle] = [".board", ".steps", "[type=range]", "[type=checkbox]"].map(find);
  const items = [...list.children];
  const last = items.length;
  let [since, done] = [0, 0];

  function go(to, from = to - 1) {
    done = Math.max(0, Math.min(to, last));
    since = Math.max(0, Math.min(from, done - 1));
    const steps = solve.steps.slice(since, done);
    const withCandidates = toggle.checked || steps.some((step) => step.eliminates) || (solve.unfinished && done === last);
    board.replaceChildren(drawBoard(solve, since, done, withCandidates));
    drawLegend(find(".legend"), steps, withCandidates);
    tell();
    slider.value = done;
    for (const button of section.querySelectorAll("[data-do]")) {
      button.setAttribute("aria-disabled", done === (button.dataset.do === "back" ? 0 : last));
    }
    for (const item of items) item.removeAttribute("aria-current");
    for (const item of items.slice(since, done)) item.setAttribute("aria-current", "step");
    reveal(list, items[Math.max(done - 1, 0)]);
    reveal(board, board.querySelector(".changed"));
  }

  function tell() {
    const line = (look, ...content) => {
      const paragraph = Object.assign(document.createElement("p"), { className: look });
      paragraph.append(...content);
      return paragraph;
    };
    const count = !done ? "The start" : done - since > 1 ? `Steps ${since + 1} to ${done} of ${last}` : `Step ${done} of ${last}`;
    const lines = items.slice(since, done).map((item) => line(item.className, ...item.cloneNode(true).childNodes));
    for (const each of lines) each.querySelector("a").removeAttribute("href");
    if (!done && last) lines.push(line("", "Go on with Next or the → key, or choose a step below."));
    if (done === last && solve.extent !== "all") lines.push(line("", find(".banner")?.textContent ?? ""));
    find(".now").replaceChildren(line("note", count), ...lines);
  }

  const actions = {
    back: () => go(done - 1),
    next: () => go(done + 1),
    pass: () => solve.extent === "solve" && done < last && go(solve.passEnds.find((end) => end > done), done),
    view: () => toggle.click(),
    start: () => go(0),
    end: () => go(last),
  };
  for (const button of section.querySelectorAll("[data-do]")) button.addEventListener("click", actions[button.dataset.do]);
  slider.addEventListener("input", () => go(Number(slider.value)));
  toggle.addEventListener("change", () => go(done, since));
  items.forEach((item, index) =>
    item.addEventListener("click", (event) => {
      event.preventDefault();
      go(index + 1);
      board.scrollIntoView({ block: "nearest" });
    }),
  );
  find("[data-do=pass]").hidden = solve.extent !== "solve";
  board.hidden = find(".player").hidden = false;
  section.classList.add("live");
  go(solve.extent === "solve" ? 0 : 1);
  return { go, actions };
}

// Scrolls the pane alone, never the page.
function reveal(pane, child) {
  if (!child) return;
  const [outer, inner] = [pane.getBoundingClientRect(), child.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) pane.scrollTop += inner.top - outer.top - outer.height / 3;
  if (inner.left < outer.left || inner.right > outer.right) pane.scrollLeft += inner.left - outer.left - outer.width / 2;
}

const sections = [...document.querySelectorAll("[data-solve]")];
const players = new Map();
const playerOf = (section) => players.get(section) ?? players.set(section, play(section)).get(section);

// A page of many puzzles draws each as it comes near.
const watcher = new IntersectionObserver(
  (seen) => seen.forEach((each) => each.isIntersecting && playerOf(each.target)),
  { rootMargin: "100% 0px" },
);
for (const section of sections) watcher.observe(section);
if (sections.length) playerOf(sections[0]);
document.querySelector(".keys").hidden = !sections.length;

const KEYS = { ArrowLeft: "back", b: "back", ArrowRight: "next", n: "next", p: "pass", v: "view", s: "start", e: "end" };
addEventListener("keydown", (event) => {
  if (!KEYS[event.key] || event.altKey || event.ctrlKey || event.metaKey || !sections.length) return;
  const inSight = (section) => {
    const { top, bottom } = section.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  };
  const focused = sections.find((section) => section.contains(document.activeElement) && inSight(section) > 0);
  event.preventDefault();
  playerOf(focused ?? sections.reduce((a, b) => (inSight(b) > inSight(a) ? b : a))).actions[KEYS[event.key]]();
});

function followAddress() {
  const [id, step] = location.hash.slice(1).split("-");
  const section = sections.find((each) => each.id === id);
  if (section && Number(step)) playerOf(section).go(Math.trunc(step));
}
addEventListener("hashchange", followAddress);
followAddress();
