"""One table as CSV, with plain numbers: by default, a row for each record."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator

from ...models._writers._spreadsheet import inert
from .._statistics import Summary
from ._table import Values
from ._tables import BUILDERS

_OF_PUZZLE = ("suite", "source", "name", "copy")
_OF_RECORD = (
    *("solver", "repeat", "stop", "verdict", "judgement", "disputed", "count", "cost"),
    *("build_s", "solve_s", "cpu_s", "peak_mb", "host", "message"),
)


def render(summary: Summary, table: str | None) -> str:
    rows = iter(BUILDERS[table](summary).values) if table else _records(summary)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    if not table:
        writer.writerow(["puzzle", *_OF_PUZZLE, *_OF_RECORD, "startup_s", *_of_rating(summary)])
    for number, row in enumerate(rows):
        if table and not number:
            writer.writerow(row)
        writer.writerow(map(_cell, row.values()))
    return text.getvalue()


def _records(summary: Summary) -> Iterator[Values]:
    puzzles = {puzzle["id"]: puzzle for puzzle in summary.run.puzzles}
    original = {key: puzzle.get("original", key) for key, puzzle in puzzles.items()}
    ratings = {original[key]: rating for key, rating in summary.run.ratings.items()}
    for record in summary.run.records:
        rating = ratings.get(original[record.puzzle], {})
        yield (
            {"puzzle": record.puzzle}
            | {key: puzzles[record.puzzle].get(key) for key in _OF_PUZZLE}
            | {key: getattr(record, key) for key in _OF_RECORD}
            | {"startup_s": record.stats.get("startup_s")}
            | {key: rating.get(key) for key in _of_rating(summary)}
        )


def _of_rating(summary: Summary) -> tuple[str, ...]:
    return ("rating", "level") if summary.run.ratings else ()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return inert(value) if isinstance(value, str) else value
