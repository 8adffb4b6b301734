"""One table as CSV, with plain numbers: by default, a row for each record."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator

from ....models.core.registry import ranking_group
from ....models.formats.spreadsheet import escape_formula
from ...stats.summary import FamilySummaries
from ..contents import single
from ..formatting import Values

_OF_PUZZLE = ("suite", "source", "name", "copy")
_OF_RECORD = (
    *("solver", "repeat", "stop", "verdict", "judgement", "disputed", "count", "cost"),
    *("build_s", "solve_s", "cpu_s", "peak_mb", "host", "message"),
)


def render(families: FamilySummaries, table: str | None) -> str:
    rows = iter(single(families, table).values) if table else _records(families)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    if not table:
        writer.writerow(["puzzle", *_OF_PUZZLE, *_OF_RECORD, "startup_s", *_optional(families)])
    for number, row in enumerate(rows):
        if table and not number:
            writer.writerow(row)
        writer.writerow(map(_cell, row.values()))
    return text.getvalue()


def _records(families: FamilySummaries) -> Iterator[Values]:
    run, optional = families.run, _optional(families)
    puzzles = {puzzle["id"]: puzzle for puzzle in run.puzzles}
    original = {key: puzzle.get("original", key) for key, puzzle in puzzles.items()}
    ratings = {original[key]: rating for key, rating in run.ratings.items()}
    best = {key: each.best for part in families.parts for key, each in part.optima.items()}
    for record in run.records:
        puzzle = puzzles[record.puzzle]
        more = ratings.get(original[record.puzzle], {}) | {"family": ranking_group(puzzle)}
        more |= {"bound": record.bound, "best": best.get(record.puzzle)}
        yield (
            {"puzzle": record.puzzle}
            | {key: puzzle.get(key) for key in _OF_PUZZLE}
            | {key: getattr(record, key) for key in _OF_RECORD}
            | {"startup_s": record.stats.get("startup_s")}
            | {key: more.get(key) for key in optional}
        )


def _optional(families: FamilySummaries) -> list[str]:
    """The columns that only some runs have."""
    return [
        *["rating", "level"] * bool(families.run.ratings),
        *["bound", "best"] * any(part.optima for part in families.parts),
        *["family"] * families.several,
    ]


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return escape_formula(value) if isinstance(value, str) else value
