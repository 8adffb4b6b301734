// Steps of a deduction as a scene for the board: the position before them, and what they do.

export function positionAfter(start, steps) {
  const values = [...start.values];
  const candidates = [...start.candidates];
  for (const step of steps) {
    for (const [cell, digit] of step.struck) candidates[cell] = candidates[cell].filter((n) => n !== digit);
    for (const [cell, digit] of step.placed) values[cell] = digit;
  }
  return { values, candidates };
}

/** Even among values, the cells of an elimination or a chain show their candidates. */
export function sceneOf(puzzle, { values, candidates }, steps, withCandidates) {
  const all = (key) => steps.flatMap((step) => step[key]);
  const pattern = steps.flatMap((step) => step.pattern.flatMap((part, n) => part.map((pair) => [...pair, n])));
  const [placed, links] = [new Map(all("placed")), all("links")];
  const struck = Map.groupBy(all("struck"), ([cell]) => cell);
  const involved = new Set(pattern.map(([cell]) => cell));
  const needsMarks = all("eliminated").length + links.length > 0;
  const opened = new Set(needsMarks ? [...involved, ...all("eliminated").map(([cell]) => cell)] : []);
  const cells = values.map((value, cell) => {
    const note = involved.has(cell) && "in the pattern";
    if (value !== null) return { value, look: puzzle.givens[cell] === null ? "entered" : "given", marks: [], note };
    const isOpen = withCandidates || opened.has(cell);
    // A placement that ends a chain stays small, so that the arrows still meet it.
    if (placed.has(cell) && !(isOpen && links.length)) {
      return { value: placed.get(cell), look: "changed", ringed: true, marks: [], note: "just placed" };
    }
    const lost = isOpen ? (struck.get(cell) ?? []).map(([, digit]) => digit) : [];
    return { value, marks: isOpen ? candidates[cell] : [], lost, won: placed.get(cell), note };
  });
  const isSpent = (cell) => values[cell] === null && !placed.has(cell) && candidates[cell].length <= (struck.get(cell)?.length ?? 0);
  const tints = [
    ...(steps.length === 1 ? steps[0].house : []).filter((cell) => !involved.has(cell)).map((cell) => [cell, "house"]),
    ...[...involved].map((cell) => [cell, "involved"]),
    ...[...values.keys()].filter(isSpent).map((cell) => [cell, "alarm"]),
  ];
  return {
    cells,
    tints,
    pattern: pattern.filter(([cell, digit]) => cells[cell].marks.includes(digit)),
    links,
    focus: [...all("placed"), ...all("eliminated")][0]?.[0],
  };
}
