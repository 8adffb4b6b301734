"""Pencil marks from text: candidate strings, and a group of digits for each cell."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from math import isqrt

from ...classic import LARGEST, SMALLEST, BoxChoice, Sudoku, cell_name
from ...pencil_marks import MARKS, PencilMarks, candidates_in
from .layout import commonest
from .lines import BLANKS, FIELD, Line

GROUP = re.compile("(?=.)1?2?3?4?5?6?7?8?9?")
"""One cell's candidates."""
LONGEST_GROUP = 18
"""Two groups that have lost the space between them."""

_SIZES = {size**3: size for size in range(SMALLEST, LARGEST + 1)}
_ROW_FIELD = re.compile(r'[^\s,;:!|│┃║"]+')


def string_size(cells: Sequence[str], box: BoxChoice) -> int | None:
    """The side of the grid, if these cells are meant as a candidate string, sound or not."""
    width = len(cells)
    if width > 100 and isinstance(cells, str) and width != 729 and _is_cut_string(cells):
        return 9
    size = _SIZES.get(width)
    if size is None or not isinstance(cells, str) or (size == SMALLEST and box is not None):
        return None
    if isinstance(box, tuple) and box[0] * box[1] in (size, isqrt(width)):
        return size if box[0] * box[1] == size else None
    marks = [mark.upper() for mark in cells if mark not in BLANKS]
    placed = sum(mark.upper() == MARKS[n % size] for n, mark in enumerate(cells))
    if isqrt(width) ** 2 != width or width > LARGEST**2:
        return size if 2 * placed >= len(marks) else None
    # It is also as long as a plain grid. In that, so many of these few digits would have to clash.
    if size == 4:
        return size if placed > 8 and len(marks) - placed <= 2 else None
    return size if placed > 27 and sum(map(str.isalpha, marks)) <= 2 else None


def _is_cut_string(cells: str) -> bool:
    """Whether this starts with eleven cells of a 9×9 candidate string, and is no larger one."""
    start = [(n % 9, mark) for n, mark in enumerate(cells[:99]) if mark not in BLANKS]
    in_place = len(start) >= 11 and all(mark == MARKS[place] for place, mark in start)
    return in_place and not any(map(str.isalpha, cells))


def from_string(line: Line, size: int, box: BoxChoice) -> PencilMarks:
    if line.width != size**3:
        raise ValueError(
            f"line {line.number} has {line.width} characters, "
            f"but the candidate string of a {size}×{size} puzzle has {size**3}"
        )
    for n, mark in enumerate(line.cells):
        if mark not in BLANKS and mark.upper() != MARKS[n % size]:
            raise ValueError(
                f"line {line.number} has {mark!r} as character {n + 1} of a candidate string, "
                f"where {cell_name(n // size, size)} has either {MARKS[n % size]} or a blank"
            )
    return _position(candidates_in("".join(line.cells).upper(), size), size, box)


def as_groups(line: Line) -> Line | None:
    """The line with a group for each cell, if it is meant as the 81 groups of a 9×9 grid."""
    body = line.body
    fields = list(FIELD.finditer(body))
    if len(fields) <= 12:
        return None
    # Only near the end can a field that is no group be the start of a name.
    fields[72:] = takewhile(lambda f: f[0].isdigit() and len(f[0]) <= LONGEST_GROUP, fields[72:])
    texts = [field[0] for field in fields]
    groups = list(filter(GROUP.fullmatch, texts[:81]))
    if len(groups) < 0.9 * len(texts[:81]) or "10" in texts[:81]:  # 10 is a larger grid's digit
        return None
    lengths = set(map(len, groups))
    if len(lengths) < 3 and not (len(texts) >= 78 and max(lengths) > 1):
        return None
    return replace(line, cells=texts, rest=body[fields[-1].end() :], form="groups")


def from_groups(line: Line, box: BoxChoice) -> PencilMarks:
    candidates = [_group(text, line, cell, 9) for cell, text in enumerate(line.cells[:81])]
    if line.width != 81:
        raise ValueError(
            f"line {line.number} has {line.width} groups of candidates, but a 9×9 puzzle has 81"
        )
    return _position(candidates, 9, box)


def groups_of(row: Line) -> list[str]:
    """What stands between the spaces and bars of a row."""
    return _ROW_FIELD.findall(row.body)


def from_rows(rows: Sequence[Line], box: BoxChoice) -> PencilMarks:
    groups = list(map(groups_of, rows))
    size = commonest(map(len, groups))
    for row, texts in zip(rows, groups, strict=True):
        if len(texts) != size:
            raise ValueError(
                f"line {row.number} has {len(texts)} groups of candidates, "
                f"but the grid's other rows have {size}"
            )
    if len(rows) != size:
        first, last = rows[0].number, rows[-1].number
        found = f"lines {first} to {last} hold {len(rows)} rows"
        raise ValueError(
            f"{f'line {first} is one row' if first == last else found} of {size} groups of "
            "candidates, but a grid has as many rows as columns"
        )
    candidates = [
        _group(text, rows[row], row * size + column, size)
        for row, texts in enumerate(groups)
        for column, text in enumerate(texts)
    ]
    return _position(candidates, size, box)


def _group(text: str, line: Line, cell: int, size: int) -> list[int]:
    if not GROUP.fullmatch(text) or int(text[-1]) > size:
        raise ValueError(
            f"line {line.number} has {text[:20]!r} for {cell_name(cell, size)}, "
            f"but candidates are digits from 1 to {size}, in ascending order"
        )
    return list(map(int, text))


def houses(size: int, box: BoxChoice) -> list[Sequence[int]]:
    return [rule.scope for rule in Sudoku([0] * size**2, box).model().constraints]


def _position(candidates: list[list[int]], size: int, box: BoxChoice) -> PencilMarks:
    """A lone mark is a given, unless an open peer still has it: then it is yet to be placed."""
    givens = [marks[0] if len(marks) == 1 else 0 for marks in candidates]
    for house in houses(size, box):
        still_open = {n for cell in house if len(candidates[cell]) > 1 for n in candidates[cell]}
        for cell in house:
            if givens[cell] in still_open:
                givens[cell] = 0
    return PencilMarks(Sudoku(givens, box), candidates)
