"""Which tables a report has."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import replace

from ..stats.summary import FamilySummaries, Summary
from .formatting import Table
from .tables.optimisation import optima, quality
from .tables.overview import families, winners
from .tables.ratings import correlation, levels, reach
from .tables.study import study
from .tables.timing import costs, encodings, ranking, ratios, suites

ACROSS: dict[str, Callable[[FamilySummaries], Table]] = {"winners": winners, "families": families}
WITHIN: dict[str, Callable[[Summary], Table]] = {
    each.__name__: each
    for each in (ranking, ratios, quality, suites, costs, encodings, reach, correlation, levels)
}
# It has a row for each puzzle, which is too many to read.
_ON_REQUEST = {"optima": optima}


def overview(run: FamilySummaries) -> list[Table]:
    return [build(run) for build in ACROSS.values()] if run.several else []


def tables_of(part: Summary) -> Iterator[Table]:
    return (table for build in WITHIN.values() if (table := build(part)).is_shown)


def names_in(run: FamilySummaries) -> list[str]:
    """The names of the tables that apply to this run."""
    costed = any(part.optima for part in run.parts)
    within = [name for name in WITHIN | _ON_REQUEST if costed or name not in ("quality", "optima")]
    return [*ACROSS, *within] if run.several else within


def single(run: FamilySummaries, name: str) -> Table:
    """One table by name. With several families their rows are stacked, under a family column."""
    if name in ACROSS:
        return ACROSS[name](run)
    build = (WITHIN | _ON_REQUEST | {"study": study})[name]
    if not run.several:
        return build(run.parts[0])
    kinds = list(dict.fromkeys(kind for part in run.parts for kind in part.kinds))
    tables: list[tuple[Summary, Table]] = []
    for part in map(copy, run.parts):
        part.kinds = kinds  # so that all have the same columns
        tables.append((part, build(part)))
    filled = [table for _, table in tables if table.rows] or [tables[0][1]]
    return replace(
        filled[0],
        header=["family", *filled[0].header],
        align=f"l{filled[0].align}",
        rows=[
            ["" if number else part.heading, *row]
            for part, table in tables
            for number, row in enumerate(table.rows)
        ],
        values=[{"family": p.family} | each for p, table in tables for each in table.values],
        note=max((table.note for table in filled), key=len),
    )
