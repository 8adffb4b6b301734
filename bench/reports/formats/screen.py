"""The report on one screen: the finding, the ranking with a bar chart, and any caution."""

from __future__ import annotations

import math
import re
from dataclasses import replace

from ....models.core.wording import plural, printable
from ...stats.summary import FamilySummaries, Summary
from .. import findings
from ..cautions import all_problems, batches, cautions
from ..formatting import Table, duration, listing
from ..tables.overview import winners
from .text import grid_lines, wrap

_LINES = 28
"""`compare` adds where the run is saved."""
_FEWEST_ROWS = 6
_WIDTH, _BAR = 80, 20


def render(families: FamilySummaries) -> str:
    summary = families.whole
    head = [findings.finding(families), findings.correctness(families), findings.question(summary)]
    top = "\n".join(map(wrap, head)).splitlines()
    remarks = [wrap(f"Caution: {text}") for text in cautions(summary)]
    remarks += [wrap(f"{kind}: {_first(own)}") for kind, own in all_problems(families).items()]
    remarks += map(wrap, [batches(summary), *families.run.info.get("abbreviated", ())])
    remarks = [remark.splitlines() for remark in remarks if remark]

    header, *rows = _winners(families) if families.several else _ranking(families.parts[0])
    room = _LINES - len(top) - 3  # two blank lines and the header
    most = max(room - sum(map(len, remarks)), _FEWEST_ROWS)
    if len(rows) > most:
        rows[most - 1 :] = [f"and {len(rows) - most + 1} more; --full shows all"]
    shown = list(remarks)
    while shown and len(rows) + sum(map(len, shown)) + (shown != remarks) > room:
        shown.pop()
    bottom = [line for remark in shown for line in remark]
    if hidden := len(remarks) - len(shown):
        bottom.append(f"And {plural(hidden, 'more remark')}; --full shows all.")
    blocks = top, [header, *rows] if summary.times.puzzles else [], bottom
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _first(problems: dict[str, dict[str, None]]) -> str:
    """The first problem of a kind, and how many more there are."""
    (_, first), *others = ((solver, line) for solver, own in problems.items() for line in own)
    if not others:
        return _clipped(first)
    names = [name for name in dict.fromkeys(solver for solver, _ in others) if name]
    whose = f", by {listing(names)}" if len(problems) > 1 else ""
    return f"{_clipped(first)} And {len(others):,} more{whose}; see the report."


def _clipped(text: str, most: int = 130) -> str:
    # A whole grid would leave no room for the reason.
    text = re.sub(r"([0-9A-Z.]{12})[0-9A-Z.]{24,}", r"\1…", printable(text)).rstrip(".")
    return f"{text}." if len(text) <= most else f"{text[: most - 1]}…"


def _winners(families: FamilySummaries) -> list[str]:
    table = winners(families)
    rows = [row for row, each in zip(table.rows, table.values, strict=True) if not each["suite"]]
    return list(grid_lines(replace(table, header=["family", *table.header[1:]], rows=rows)))


def _ranking(summary: Summary) -> list[str]:
    rows: list[list[str]] = []
    for each in summary.standings:
        others = [
            f"{n} {result}" for result, n in each.results.most_common() if result != "correct"
        ]
        times = [
            duration(t) if t < math.inf and each.rank else "-" for t in (each.median_s, each.par2_s)
        ]
        solved = str(each.solved)
        rows.append([str(each.rank or "-"), each.solver, solved, ", ".join(others[:2]), *times])
    header, align = ["", "solver", "solved", "", "median", "PAR-2"], "rlrlrr"
    kept = [n for n in range(len(header)) if n != 3 or any(row[n] for row in rows)]
    header, align, *rows = ([each[n] for n in kept] for each in (header, align, *rows))
    table = Table(title="", header=header, align="".join(align), rows=rows, values=())
    lines = list(grid_lines(table))
    if len(seconds := [each.par2_s for each in summary.standings if each.rank]) < 2:
        return lines
    # Times differ by many orders, so the scale is logarithmic, from a third of the least.
    width = max(map(len, lines))
    longest, start = min(max(_WIDTH - width - 2, 9), _BAR), min(seconds) / 3
    scale = longest / math.log(max(max(seconds) / start, 10))
    bars = ["log scale", *("█" * max(round(scale * math.log(t / start)), 1) for t in seconds)]
    bars += [""] * (len(lines) - len(bars))
    return [f"{line:{width}}  {bar}".rstrip() for line, bar in zip(lines, bars, strict=True)]
