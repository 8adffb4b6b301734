"""The rows of `verify --out`, and the CSV and XLSX files that take them."""

from __future__ import annotations

import csv
from collections.abc import Sequence
from contextlib import ExitStack, closing
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from ...models.formats.spreadsheet import Table, Workbook, escape_formula, grid_as_text
from ...solvers import Verdict


class Row(NamedTuple):
    name: str = ""
    verdict: str = ""
    key_check: str = ""
    message: str = ""
    rules: str = ""
    warning: str = ""
    source: str = ""
    puzzle: str = ""
    solution: str = ""
    other: str = ""
    faults: str = ""
    same_as: str = ""
    clues: str = ""
    symmetry: str = ""
    minimal: str = ""
    rating: str = ""
    level: str = ""
    hardest: str = ""
    effort: str = ""
    notes: str = ""


_GRIDS = {"puzzle": 80, "solution": 80, "other": 80}
PLAIN = {"name": 26, "verdict": 12, "key_check": 12, "message": 56}
PLAIN |= {"rules": 28, "warning": 28, "source": 26, **_GRIDS}
"""The columns, with their widths. The grids come last."""
FULL = {"name": 26, "verdict": 12, "key_check": 12, "faults": 20, "source": 26, "same_as": 26}
FULL |= {"clues": 8, "symmetry": 14, "minimal": 11, "rating": 9, "level": 10, "hardest": 24}
FULL |= {"effort": 9, "message": 56, "notes": 36, **PLAIN}
_VERDICTS = "verdict", "key_check", "faults"
_NUMBERS = {"clues": "0", "rating": "0.0", "effort": "0"}


def _heading(field: str) -> str:
    return field.replace("_", " ")


class Csv:
    def __init__(
        self, path: Path, widths: dict[str, int], delimiter: str, resources: ExitStack
    ) -> None:
        # Without the byte order mark, Excel misreads names outside ASCII.
        self._file = resources.enter_context(path.open("w", encoding="utf-8-sig", newline=""))
        self._writer = csv.writer(self._file, delimiter=delimiter)
        self._writer.writerow(map(_heading, widths))
        self._texts = attrgetter(*(field for field in widths if field not in _GRIDS))

    def add(self, row: Row, columns: int | None = None) -> None:
        texts = [text and escape_formula(text) for text in self._texts(row)]
        grids = row.puzzle, row.solution, row.other
        self._writer.writerow(texts + [grid_as_text(grid, columns) for grid in grids])

    def save(self) -> None:
        self._file.close()


class _Table(Table):
    def make_numeric(self, column: int, text: str, looks: Sequence[Any] | None) -> None:
        """Makes a cell of the last row a number, so that its column sorts and adds up."""
        if text[:1].isdigit():
            self._sheet.write_number(self._row, column, float(text), (looks or self._looks)[column])


class Xlsx:
    def __init__(self, path: Path, widths: dict[str, int], resources: ExitStack) -> None:
        self._book = book = resources.enter_context(closing(Workbook(path)))

        def looks(
            colour: str | None = None, wrap: bool = True, **background: object
        ) -> list[object]:
            def look(field: str) -> object:
                own: dict[str, object] = {"num_format": "@", "text_wrap": wrap}
                if field in _GRIDS:
                    own |= {"font_name": "Courier New", "font_size": 8, "text_wrap": False}
                elif field in _NUMBERS:
                    own |= {"num_format": _NUMBERS[field], "align": "left"}
                elif field in _VERDICTS and colour:
                    own |= {"bold": True, "font_color": colour, "text_wrap": False}
                return book.look(valign="top", **own, **background)

            return list(map(look, widths))

        self._finding = looks("#9C0006", bg_color="#FDE2DF")
        self._caution = looks("#7A5C00", bg_color="#FFF4CC")
        self._wrapped = looks()
        styles = zip(widths.values(), looks(wrap=False), strict=True)
        self._table = _Table(book, "Audit", dict(zip(map(_heading, widths), styles, strict=True)))
        self._texts = attrgetter(*widths)
        self._numbers = [number for number, field in enumerate(widths) if field in _NUMBERS]

    def add(self, row: Row, columns: int | None = None) -> None:
        if row.verdict != Verdict.UNIQUE or row.key_check == "wrong" or row.faults:
            looks = self._finding
        elif row.warning or row.message or "unknown" in (row.minimal, row.rating, row.same_as):
            looks = self._caution
        else:
            looks = self._wrapped if row.rules or row.notes else None
        texts = self._texts(row)
        self._table.add(texts, looks)
        for column in self._numbers:
            self._table.make_numeric(column, texts[column], looks)

    def save(self) -> None:
        self._table.finish()
        self._book.save()
