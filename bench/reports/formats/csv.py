"""One table as CSV, with plain numbers: by default, a row for each record."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ....models.formats.spreadsheet import escape_formula
from ...stats.optima import optima
from ...stats.summary import FamilySummaries
from ...storage.flat import FlatRecords
from ...storage.run import Run
from ..contents import single

_ROWS_AT_A_TIME = 1000


def render(families: FamilySummaries, table: str | None) -> str:
    if not table:
        return "".join(records(families.run))
    rows = single(families, table).values
    return _text(chain(rows[:1], (row.values() for row in rows)))


def records(run: Run) -> Iterator[str]:
    """The records' table, a few rows at a time."""
    flat = FlatRecords(run, {key: each.best for key, each in optima(run).items()})
    rows = chain([flat.columns], flat.rows())
    return iter(lambda: _text(islice(rows, _ROWS_AT_A_TIME)), "")


def _text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return escape_formula(value) if isinstance(value, str) else value
