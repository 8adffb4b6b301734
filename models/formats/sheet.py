"""Sheet, a table of texts; and the rows of CSV and other delimited text."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from .text import LINE_END, plain

_MAX_CELL_LINES = 60
_HINT = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE)
_LONG_RUN = re.compile("[0-9.]{64}")

Borders = Callable[[int, int, bool], float]
"""The width of the line above a cell (True) or to its left (False), by row and column from 0."""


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
    borders: Borders = lambda row, column, is_above: 0

    @cached_property
    def width(self) -> int:
        return max((len(row.cells) for row in self.rows), default=0)

    def cells(self, rows: Sequence[int], columns: Sequence[int]) -> list[str]:
        """The cells row by row. `rows` are indexes, and may run past the end."""
        return [self.rows[r].at(c) if r < len(self.rows) else "" for r in rows for c in columns]

    def source(self, number: int, column: int) -> str:
        if self.name is None:
            return f"{self.origin}:{number}"
        return f"{self.origin}:{self.name}!{address(number, column)}"


def address(number: int, column: int) -> str:
    """A cell's address, such as `B2`. Columns are counted from 0."""
    letters = ""
    while column >= 0:
        column, letter = divmod(column, 26)
        letters, column = chr(ord("A") + letter) + letters, column - 1
    return f"{letters}{number}"


def delimiter_of(head: str) -> str:
    """The delimiter that splits most lines into the same number of fields."""
    lines = [line for line in LINE_END.split(plain(head)) if line.strip() and line[0] != "#"][:200]
    if lines and (hint := _HINT.match(lines[0])):
        return hint[1]
    bare = [re.sub('"[^"]*"', "", line) for line in lines]

    def score(delimiter: str) -> tuple[int, int]:
        counts = Counter(filter(None, (line.count(delimiter) for line in bare)))
        return max(((times, count) for count, times in counts.items()), default=(0, 0))

    return max("\t;,|", key=score) if any(score(each)[0] for each in "\t;,|") else ","


def rows_of(text: str, delimiter: str, first_line: int = 1) -> Iterator[Row]:
    """Split the text into rows. An empty line has no cells; an unclosed quote affects one line."""
    lines, at = LINE_END.split(text), 0
    while at < len(lines):
        line, number = plain(lines[at]), at + first_line
        at += 1
        if not line.strip(" ") or (number == 1 and _HINT.match(line)):
            yield Row(number, [])
            continue
        if line.count('"') % 2:
            ahead = lines[at : at + _MAX_CELL_LINES]
            end = next((n for n, each in enumerate(ahead, 1) if each.count('"') % 2), 0)
            cells = _split(plain("\n".join([line, *ahead[:end]])), delimiter, strict=True)
            if end and cells and not any("\n" in c and _LONG_RUN.search(c) for c in cells):
                at += end
                yield Row(number, cells)
                continue
            line = line.replace('"', "")
        yield Row(number, _split(line, delimiter, strict=False) or [line])


def _split(line: str, delimiter: str, strict: bool) -> list[str] | None:
    if '"' not in line:
        return [cell.strip() for cell in line.split(delimiter)]
    try:
        [cells] = csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=strict)
    except (csv.Error, ValueError):
        return None
    return [cell.strip() for cell in cells]
