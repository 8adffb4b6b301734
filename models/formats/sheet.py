"""A table of texts, from a workbook or from delimited text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple


class Row(NamedTuple):
    number: int
    """Its row in a workbook, or its line in a text."""
    cells: list[str]

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    origin: str
    rows: list[Row]
    name: str | None = None
    """None for delimited text, which shows where its rows and columns end."""

    @cached_property
    def width(self) -> int:
        return max((len(row.cells) for row in self.rows), default=0)

    def cells(self, rows: Sequence[int], columns: Sequence[int]) -> list[str]:
        """Row by row. `rows` are indexes, and may run past the end."""
        return [self.rows[r].at(c) if r < len(self.rows) else "" for r in rows for c in columns]

    def source(self, number: int, column: int) -> str:
        if self.name is None:
            return f"{self.origin}:{number}"
        return f"{self.origin}:{self.name}!{address(number, column)}"


def address(number: int, column: int) -> str:
    """As `B2`, for a column that is counted from 0."""
    letters = ""
    while column >= 0:
        column, letter = divmod(column, 26)
        letters, column = chr(ord("A") + letter) + letters, column - 1
    return f"{letters}{number}"
