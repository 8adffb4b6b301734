"""The report for a terminal. It ends with the finding, since the end is what stays on screen."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from ....models.core.wording import printable
from ...stats.summary import FamilySummaries, Summary
from .. import findings
from ..cautions import cautions, notes, problems
from ..contents import overview, single
from ..findings import by_family, finding
from ..formatting import Table
from ..tables import optimisation, ratings, timing

_WIDTH = 80


def render(families: FamilySummaries, table: str | None) -> str:
    if table:
        return _titled(single(families, table), fold=table == "families") + "\n"
    summary = families.whole
    parts = [wrap(findings.question(summary))]
    for part in families.parts:
        if families.several:
            parts.append(f"== {printable(part.heading)} ".ljust(_WIDTH, "="))
        tables = [_by_suite(timing.suites(part)), *_rating_tables(part), timing.ranking(part)]
        tables += [timing.ratios(part), optimisation.quality(part)]
        parts += (_titled(each) for each in tables if each.is_shown)
    if families.several:
        winners, matrix = overview(families)
        parts += ["== All families ".ljust(_WIDTH, "="), _titled(matrix, fold=True)]
        parts.append(_titled(winners))
    closing = [findings.correctness(families), *(by_family(families) or [finding(families)])]
    parts += [
        *map(wrap, [findings.start_ups(summary), *notes(families)]),
        *(
            "\n  ".join([f"{title}:", *map(printable, lines)])
            for title, lines in problems(families).items()
        ),
        *map(wrap, cautions(summary)),
        "\n".join(map(wrap, closing)),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _rating_tables(summary: Summary) -> Iterator[Table]:
    """The tables of ratings that have figures to show."""
    yield ratings.reach(summary)
    correlation = ratings.correlation(summary)
    if any(each["spearman"] is not None for each in correlation.values):
        yield correlation
    if len(summary.rated.levels) > 1:
        yield ratings.levels(summary)


def _by_suite(table: Table) -> Table:
    """The table with each suite as a heading, which saves a column."""
    rows: list[Sequence[str]] = []
    for suite, group in groupby(table.rows, key=lambda row: row[0]):
        rows += [[suite], *([f"  {row[1]}", *row[2:]] for row in group)]
    return replace(table, header=["", *table.header[2:]], align=table.align[1:], rows=rows)


def _titled(table: Table, fold: bool = False) -> str:
    grid = "\n\n".join(
        "\n".join(grid_lines(each)) for each in (_folded(table) if fold else [table])
    )
    return "\n".join(filter(None, [table.title, grid, wrap(table.note)]))


def _folded(table: Table) -> Iterator[Table]:
    """The table split into pieces that fit the width, each with the first column."""
    widths = [2 + max(map(len, column)) for column in zip(table.header, *table.rows, strict=True)]
    pieces = [[0]]
    for column in range(1, len(widths)):
        if pieces[-1][1:] and sum(widths[n] for n in [*pieces[-1], column]) > _WIDTH + 2:
            pieces.append([0])
        pieces[-1].append(column)
    for piece in pieces:
        header, align, *rows = (
            [r[n] for n in piece] for r in [table.header, table.align, *table.rows]
        )
        yield replace(table, header=header, align="".join(align), rows=rows)


def grid_lines(table: Table) -> Iterator[str]:
    rows = [list(map(printable, row)) for row in [table.header, *table.rows]]
    widths = [max(map(len, column)) for column in zip(*(r for r in rows if r[1:]), strict=True)]
    gap = "  " if sum(widths) + 2 * len(widths) - 2 <= _WIDTH else " "
    for row in rows:
        cells = zip(row, widths, table.align, strict=False)
        yield gap.join(c.ljust(w) if side == "l" else c.rjust(w) for c, w, side in cells).rstrip()


def wrap(text: str) -> str:
    # Scripts look for this phrase, and a number should stay with its unit.
    unbroken = r"no clear difference|\d [mµ]?s\b"
    text = re.sub(unbroken, lambda m: m[0].replace(" ", "\0"), printable(text))
    text = textwrap.fill(text, _WIDTH, break_long_words=False, break_on_hyphens=False)
    return text.replace("\0", " ")
