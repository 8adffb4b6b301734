"""What may stand before the puzzles of a list: a name on each line, and a header above them."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from math import isqrt

from ...classic import LARGEST, BoxChoice
from ..symbols import BLANKS, VALUES
from .lines import FIELD, LONG, SEPARATORS, Line

_PLAIN_CELLS = str.maketrans("", "", "123456789" + BLANKS)
_MARKUP = re.compile(r'\[?\s*\{|\[[\["]|<[?A-Za-z]|"[^"]*"\s*:\s*["\[]')
_LARGER = (100, 144, 256, 625, 1296, 2401)
_SLIPS = 2
"""How much longer than its puzzle a mistyped solution may be."""


def with_name_before(line: Line, box: BoxChoice) -> Line | None:
    """The line split at a later field, if that is the grid and what comes first can only be a name.

    The grid may be damaged: the error is then about it, and not about the name.
    """
    body = line.body
    if _MARKUP.match(body):  # in JSON or XML, the rest may be rules that a name would drop
        return None
    runs = [
        field for field in FIELD.finditer(body) if len(field[0]) >= LONG and _is_cells(field[0])
    ]
    longest = max((len(run[0]) for run in runs), default=0)
    run = next((run for run in runs if len(run[0]) >= longest - _SLIPS), None)
    if not run or not run[0].strip(BLANKS):
        return None
    grid, before, rest = run[0], body[: run.start()].strip(SEPARATORS), body[run.end() :]
    if not before or _reads_from_the_start(line, grid) or _may_be_broken(before, grid, rest):
        return None
    if len(grid) < 81 and line.is_title():
        return None
    if len(grid) <= LARGEST and not isinstance(box, tuple):
        digits = [mark for mark in grid if mark not in BLANKS]
        if len(set(digits)) == len(digits):  # it may be a numbered row of a large grid
            return None
    return replace(line, cells=grid, rest=rest, before=before)


def _is_cells(text: str) -> bool:
    """Whether nearly all of it is cells. Too much of a hexadecimal hash is letters."""
    others = text.translate(_PLAIN_CELLS)
    if len(text) >= _LARGER[0]:
        others = [mark for mark in others if VALUES.get(mark, 99) > isqrt(len(text))]
    return len(others) <= len(text) // 8


def _blanks(text: str, marks: str = BLANKS) -> int:
    return sum(map(text.count, marks))


def _reads_from_the_start(line: Line, later: str) -> bool:
    size = isqrt(line.width)
    if size < 4 or size**2 != line.width or any(VALUES.get(c, 99) > size for c in line.cells):
        return False
    # Sixteen low digits before a full-sized puzzle are its number.
    return not (size == 4 and len(later) >= 81 and _blanks(later) >= 4)


def _may_be_broken(before: str, grid: str, rest: str) -> bool:
    """Whether `before` could be cells: the start of a larger puzzle, or one that `grid` solves."""
    fields = FIELD.findall(before)
    cells = sum(len(field) for field in fields if _is_cells(field))
    used = "".join(mark for mark in BLANKS if mark in grid)
    if any(_blanks(field, used.replace("0", "")) >= 4 and _is_run(field) for field in fields):
        return True
    if _blanks(grid) <= _SLIPS:
        return max(cells, *map(len, fields)) >= min(LONG, len(grid) // 2)
    if len(grid) <= 64:
        after = [len(field) for field in FIELD.findall(rest) if _is_cells(field)]
        cells += sum(n for n in after if n > 3 and abs(n - len(grid)) > _SLIPS)
        larger = next(n for n in (36, 64, 81) if n > len(grid))
        return len(grid) + cells >= larger - 4
    joined = "".join(fields)
    # A break either adds a character or takes the place of a cell.
    completes = any(len(joined) + len(grid) + lost in _LARGER for lost in (0, 1))
    return 2 * cells > len(grid) or (completes and 3 * _blanks(joined, used) > len(joined))


def _is_run(field: str) -> bool:
    """Whether it has the blanks of a puzzle, and not the few dashes or dots of a long name."""
    return 4 * _blanks(field) >= len(field) and all(VALUES.get(mark, 99) <= 25 for mark in field)


def without_header(lines: Iterator[Line]) -> Iterator[Line]:
    """Drop the line of words that names the columns of a table, above its first puzzle."""
    above: list[Line] = []
    for line in lines:
        if not line.is_title():
            if above and _is_header(above[-1], line):
                above.pop()
            return chain(above, [line], lines)
        above.append(line)
    return iter(above)


def _is_header(line: Line, first: Line) -> bool:
    if first.width < LONG:
        return False
    for delimiter in ",;\t|":
        try:
            names, values = (next(csv.reader([x.body], delimiter=delimiter)) for x in (line, first))
        except csv.Error:
            return False
        while names[-1:] == values[-1:] == [""] and len(names) > 1:
            del names[-1], values[-1]
        # Not a row that has lost its puzzle. A column of row numbers may have no name.
        are_words = all(any(map(str.isalpha, name)) for name in names[not names[0] :])
        if len(names) == len(values) > 1 and are_words:
            return True
    return False
