"""Finds and parses pencil marks: candidate strings, and a group of digits for each cell."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, takewhile
from math import isqrt

from ...classic import LARGEST, SMALLEST, BoxChoice, Sudoku, cell_name
from ...pencil_marks import MARKS, PencilMarks, candidates_in, houses
from ..symbols import BLANKS
from .layout import Group, join_bands, most_common
from .lines import FIELD, LONG, Line

GROUP = re.compile("(?=.)1?2?3?4?5?6?7?8?9?")
"""One cell's candidates."""
LONGEST_GROUP = 18
"""Two groups that have lost the space between them."""

_SIZES = {size**3: size for size in range(SMALLEST, LARGEST + 1)}
_ROW_FIELD = re.compile(r'[^\s,;:!|│┃║"]+')
_BORDER = re.compile(r"(?=.*[-=─━═]{3})[-+=*_|!:.',;\"\s\u2500-\u257f]+")
_NOT_A_ROW = re.compile(rf"[^\s,;|│┃║]{{{LONGEST_GROUP + 1}}}")


def string_size(cells: Sequence[str], box: BoxChoice) -> int | None:
    """The side of the grid, if these cells are meant as a candidate string, valid or not."""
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
    size = most_common(map(len, groups))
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


def _position(candidates: list[list[int]], size: int, box: BoxChoice) -> PencilMarks:
    """The position. A lone mark is a given, unless an open peer still has that candidate."""
    givens = [marks[0] if len(marks) == 1 else 0 for marks in candidates]
    for house in houses(size, box):
        still_open = {n for cell in house if len(candidates[cell]) > 1 for n in candidates[cell]}
        for cell in house:
            if givens[cell] in still_open:
                givens[cell] = 0
    return PencilMarks(Sudoku(givens, box), candidates)


def find_mark_grids(lines: Iterable[Line]) -> Iterator[Line | Group]:
    """The lines as they are, except that those of a pencil-mark grid become one Group."""
    for near, run in groupby(lines, _may_be_in_a_grid):
        if not near:
            yield from run
            continue
        for (size, partial), same in groupby(_blocks(run), _shape):
            for blocks in [list(same)] if partial else ([block] for block in same):
                if _are_marks(list(chain(*blocks))):
                    yield from _grids(list(map(_content_rows, blocks)), size, partial)
                else:
                    yield from chain(*blocks)


def _is_border(line: Line) -> bool:
    return bool(_BORDER.fullmatch(line.text))


def _may_be_in_a_grid(line: Line) -> bool:
    """Whether it may be a row of marks. It is lenient, so a damaged row stays with its grid."""
    if _is_border(line):
        return True
    if line.stands_alone() or _NOT_A_ROW.search(line.body) or line.is_words():
        return False
    groups = groups_of(line)
    return 0 < len(groups) <= 12 and (len(groups) > 6 or max(map(len, groups)) < LONG)


def _content_rows(lines: list[Line]) -> list[Line]:
    return [line for line in lines if not _is_border(line)]


def _blocks(run: Iterable[Line]) -> list[list[Line]]:
    """Cut at empty lines and between two borders, but part no border from its rows."""
    blocks: list[list[Line]] = [[]]
    has_rows = after_border = False
    for line in run:
        border = _is_border(line)
        if has_rows and (line.after_gap or (border and after_border)):
            blocks.append([])
            has_rows = False
        blocks[-1].append(line)
        has_rows, after_border = has_rows or not border, border
    if not has_rows and len(blocks) > 1 and not _is_border(blocks[-2][-1]):
        blocks[-2:] = [blocks[-2] + blocks[-1]]
    return blocks


def _shape(block: list[Line]) -> tuple[int, bool]:
    """How many groups its rows have, and whether it has too few rows for a grid."""
    counts = [len(groups_of(row)) for row in _content_rows(block)]
    size = most_common(counts or [0])
    return size, len(counts) < size


def _are_marks(lines: list[Line]) -> bool:
    """Whether the rows hold pencil marks, by majority, so that one typo changes nothing."""
    rows = list(map(groups_of, _content_rows(lines)))

    def is_marks(groups: list[str]) -> bool:
        if not (4 <= len(groups) <= 9 and all(map(GROUP.fullmatch, groups))):
            return False
        lengths = set(map(len, groups))
        if len(lengths) > 1:
            return True
        # Groups of one length may be the boxes of a row, or the rows of a one-line puzzle.
        bordered = len(rows) < len(lines)
        return bordered and lengths != {1} and int(max("".join(groups))) <= len(groups)

    with_blanks = sum(any(mark in BLANKS for mark in "".join(groups)) for groups in rows)
    return sum(map(is_marks, rows)) > with_blanks


def _grids(blocks: list[list[Line]], size: int, partial: bool) -> Iterator[Group]:
    for rows in join_bands(blocks, size) if partial else blocks:
        step = len(rows) if len(rows) % size else size
        for start in range(0, len(rows), step):
            yield Group(rows[start : start + step], marks=True)
