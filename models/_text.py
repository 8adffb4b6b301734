"""Sudoku and pencil marks from plain text: one puzzle a line, or grids of rows."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import isqrt

from ._clipboard import join_clipboards
from ._entry import Entry
from ._layout import Group, commonest, group_lines
from ._library import from_library, is_library_line
from ._lines import BLANKS, FIELD, LONG, SEPARATORS, VALUES, Line, split_line
from ._mark_layout import find_mark_grids
from ._marks import as_groups, from_groups, from_rows, from_string, string_size
from ._names import with_name_before, without_header
from ._puzzle import Solution
from ._sudoku import SMALLEST, BoxChoice, Sudoku, cell_name

_COUNT = re.compile(r":([0-9]{1,12})(?=:?\s*$|:[0-9A-Za-z ]{16})")
_MORE_CELLS = re.compile(r"[0-9A-P._*-]{16,}")
UTF_16_MARKS = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE
_USUAL_SIZES = (4, 6, 8, 9, 10, 12, 16, 25, 36, 49)


def read_text(text: str, origin: str, box: BoxChoice, first_line: int = 1) -> Iterator[Entry]:
    """Every puzzle and invalid row. Empty lines, comments, borders and a header are skipped."""
    lines = _lines(text, box, first_line)
    groups = group_lines(find_mark_grids(without_header(lines) if first_line == 1 else lines), box)
    return join_clipboards((group, _entry(group, origin, box)) for group in groups)


def _entry(group: Group, origin: str, box: BoxChoice) -> Entry:
    source = f"{origin}:{group.lines[0].number}"
    try:
        if group.marks:
            return Entry(source=source, puzzle=from_rows(group.lines, box), name=group.title)
        if len(group.lines) == 1:
            return _one_line(group.lines[0], source, box)
        return Entry(source=source, puzzle=_grid(group, box), name=group.title)
    except ValueError as error:
        written = "\n".join(line.text for line in group.lines)
        return Entry(source=source, error=str(error), text=written, name=group.title)


def decode_lines(data: bytes) -> str:
    """UTF-8; a line that is not is taken for Windows-1252. A wrong guess can spoil only a name."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        lines = data.splitlines(keepends=True)
        if len(lines) > 1:
            return "".join(map(decode_lines, lines))
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")


def has_cells(text: str) -> bool:
    """Whether any line is an attempt at a puzzle or at a row of one."""
    return any(
        isinstance(line, Group)
        or line.stands_alone()
        or line.has_late_grid()
        or (not line.is_words() and sum(cell in VALUES for cell in line.cells) >= SMALLEST)
        for line in find_mark_grids(_lines(text, "auto"))
    )


def whole_line(number: int, text: str, box: BoxChoice, after_gap: bool = False) -> Line:
    """A line, split as its form requires."""
    line = split_line(number, text, after_gap)
    if len(text) <= 16 or (line.width >= 81 and text.startswith(str(line.cells[:81]))):
        return line
    if is_library_line(line):
        return replace(line, form="library")
    return as_groups(line) or with_name_before(line, box) or line


def _lines(text: str, box: BoxChoice, first_line: int = 1) -> Iterator[Line]:
    after_gap = False
    # Not splitlines(): it also breaks at characters that no editor counts as ending a line.
    for number, line in enumerate(re.split(r"\r\n?|\n", text), first_line):
        # Files joined with `cat` keep their byte order marks.
        line = line.lstrip("\ufeff").strip()
        skipped = not line or line.startswith("#")
        if not skipped:
            yield whole_line(number, line, box, after_gap)
        after_gap = skipped


def _one_line(line: Line, source: str, box: BoxChoice) -> Entry:
    if line.form == "library":
        position, code = from_library(line, box)
        return Entry(source=source, puzzle=position, name=f"{code} {line.comment}".strip())
    if line.form == "groups":
        puzzle, size = from_groups(line, box), 9
    elif size := string_size(line.cells, box):
        puzzle = from_string(line, size, box)
    else:
        size = _size(line, box)
        puzzle = _sudoku(line.cells, size, box)
    count = _COUNT.match(line.rest)
    solutions, name = _take_solutions(line.rest[count.end() if count else 0 :], size)
    # Neither a second puzzle nor the rest of a broken line may pass for a name.
    for more in _MORE_CELLS.findall("".join(name.split())):
        long_enough = size < 9 or (2 * len(more) > line.width and more.strip(BLANKS))
        if long_enough and sum(mark in BLANKS for mark in more) >= 4:
            raise ValueError(
                f"line {line.number} breaks after {line.width} cells, and more follow; "
                "write one puzzle a line"
            )
    return Entry(
        source=source,
        puzzle=puzzle,
        name=" ".join(filter(None, [line.before, name, line.comment])),
        known_solutions=solutions,
        known_count=int(count[1]) if count else None,
    )


def _size(line: Line, box: BoxChoice) -> int:
    if line.has_late_grid() and not line.before:
        raise ValueError(
            f"line {line.number} has text before the grid, and it is not plain where the puzzle "
            "starts; put a name after the grid"
        )
    size = isqrt(line.width)
    fits = size * size == line.width and size >= (SMALLEST if box is None else 4)
    if line.is_words() or (line.width < LONG and not fits):
        raise ValueError(
            f"line {line.number} is not a puzzle, nor a row of a whole grid; "
            "start it with # if it is a comment"
        )
    if not fits:
        sizes = [box[0] * box[1]] if isinstance(box, tuple) else _USUAL_SIZES
        size = min(sizes, key=lambda size: abs(size * size - line.width))
        raise ValueError(
            f"line {line.number} has {line.width} cells, "
            f"but a {size}×{size} puzzle has {size * size}"
        )
    return size


def _take_solutions(rest: str, size: int) -> tuple[tuple[Solution, ...], str]:
    """The full grids among what follows a puzzle, and the text that is left."""
    solutions: list[Solution] = []
    spaced = rf"[0-9]{{1,2}}(?: +[0-9]{{1,2}}){{{size * size - 1}}}(?![0-9])"

    def take(match: re.Match[str]) -> str:
        digits = tuple(VALUES.get(cell, 0) for cell in split_line(0, match[0]).cells)
        # A slip or two still makes it a solution, a wrong one, which the check will report.
        slips = abs(len(digits) - size * size) + sum(not 1 <= digit <= size for digit in digits)
        if slips > 2:
            return match[0]
        solutions.append(digits)
        return ""

    left = re.sub(f"{spaced}|{FIELD.pattern}", take, rest) if len(rest) >= size * size - 2 else rest
    return tuple(solutions), left.strip(SEPARATORS)


def _grid(group: Group, box: BoxChoice) -> Sudoku:
    rows = group.lines
    width = commonest(row.width for row in rows)
    for row in rows:
        if rest := row.rest.strip(SEPARATORS):
            raise ValueError(f"line {row.number} has {rest[:20]!r} after {row.width} cells")
        if row.width != width:
            raise ValueError(
                f"line {row.number} has {row.width} cells, but the grid's other rows have {width}"
            )
    if len(rows) != width:
        raise ValueError(
            f"lines {rows[0].number} to {rows[-1].number} hold {len(rows)} rows of {width} cells, "
            f"but a grid has as many rows as columns"
        )
    return _sudoku([cell for row in rows for cell in row.cells], width, box)


def _sudoku(cells: Sequence[str], size: int, box: BoxChoice) -> Sudoku:
    digits = [VALUES.get(cell, size + 1) for cell in cells]
    if max(digits) > size:
        cell = next(cell for cell, digit in enumerate(digits) if digit > size)
        raise ValueError(
            f"{cell_name(cell, size)} is {cells[cell]!r}, which is neither a blank ({BLANKS}) "
            f"nor a digit of a {size}×{size} grid"
        )
    if size > 9 and size not in digits and "0" in cells and any(b in cells for b in ".-_*"):
        raise ValueError(
            f"both 0 and another blank appear, and {size} does not, so the digits seem to start "
            "at 0; write them from 1"
        )
    return Sudoku(digits, box)
