"""Groups the lines of a text into puzzles, and sets names and headers apart.

Where lines could be grouped in two ways, the group is refused: a wrong guess would give a verdict
on a puzzle that nobody wrote.
"""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, groupby
from math import isqrt

from ...classic import LARGEST, SMALLEST, BoxChoice
from ..symbols import BLANKS, VALUES
from .lines import FIELD, LONG, SEPARATORS, Line

_PLAIN_CELLS = str.maketrans("", "", "123456789" + BLANKS)
_MARKUP = re.compile(r'\[?\s*\{|\[[\["]|<[?A-Za-z]|"[^"]*"\s*:\s*["\[]')
_LARGER = (100, 144, 256, 625, 1296, 2401)
_TYPOS = 2
"""How much longer than its puzzle a mistyped solution may be."""


@dataclass(frozen=True)
class Group:
    """A line that stands alone, or lines that are meant as the rows of one grid."""

    lines: Sequence[Line]
    title: str = ""
    marks: bool = False
    """Whether the rows hold pencil marks."""


def group_lines(lines: Iterable[Line | Group], box: BoxChoice) -> Iterator[Group]:
    """Group the lines into puzzles with their titles. Ready-made groups are passed through."""
    title: Line | None = None
    for short, run in groupby(lines, _may_be_in_a_grid):
        if short:
            groups = _short_lines([line for line in run if isinstance(line, Line)], box)
        else:
            groups = (each if isinstance(each, Group) else Group([each]) for each in run)
        for group in groups:
            if title and len(group.lines) > 1:
                group = replace(group, title=title.text)
            elif title:
                yield Group([title])
            title = group.lines[0] if not short and group.lines[0].is_title() else None
            if not title:
                yield group
    if title:
        yield Group([title])


def most_common(numbers: Iterable[int]) -> int:
    return Counter(numbers).most_common(1)[0][0]


def _may_be_in_a_grid(line: Line | Group) -> bool:
    if isinstance(line, Group) or line.stands_alone():
        return False
    if line.width > LARGEST:
        return line.is_border()
    return not (line.is_words() or line.has_late_grid())


def _short_lines(run: list[Line], box: BoxChoice) -> Iterator[Group]:
    """Tell small one-line puzzles from rows: 16 cells are a 4×4 puzzle or a row of a 16×16."""
    puzzles: set[int] = set()
    content = [line for paragraph in _paragraphs(run) for line in _without_borders(paragraph)]
    for size in range(SMALLEST if box is None else 4, isqrt(LARGEST) + 1):
        candidates = [line for line in content if line.width == size * size]
        if isinstance(box, tuple):
            puzzles.update(line.number for line in candidates if box[0] * box[1] == size)
            continue
        all_rows = _are_rows(candidates, size)
        for paragraph in _paragraphs(candidates):
            fit = not any(_too_high(line, size) for line in paragraph)
            surely_puzzles = fit and any(map(_repeats, paragraph))
            if surely_puzzles or not (all_rows or _are_rows(paragraph, size)):
                puzzles.update(line.number for line in paragraph)
    for alone, grouped in groupby(run, lambda line: line.number in puzzles):
        lines = list(grouped)
        yield from (Group([line]) for line in lines) if alone else _grids(lines)


def _too_high(line: Line, size: int) -> bool:
    return max(line.digits(), default=0) > size


def _repeats(line: Line) -> bool:
    digits = line.digits()
    return len(set(digits)) < len(digits)


def _are_rows(lines: list[Line], size: int) -> bool:
    """Whether lines of size² cells are rows. It is a vote, so that one typing error cannot tip it.

    A row has digits above `size` and repeats none; a puzzle is the other way round.
    """
    votes = Counter((_too_high(line, size), _repeats(line)) for line in lines if line.digits())
    like_rows, like_puzzles = votes[True, False], votes[False, True]
    if like_rows > votes.total() / 2:
        return True
    if len(lines) % (size * size):
        return False
    # With nothing to go by, lines of 16 are 4×4 puzzles, and a square block of others is one grid.
    return like_rows > like_puzzles or (size != 4 and not like_puzzles)


def _paragraphs(lines: Sequence[Line]) -> list[list[Line]]:
    paragraphs: list[list[Line]] = []
    for line in lines:
        if line.after_gap or not paragraphs:
            paragraphs.append([])
        paragraphs[-1].append(line)
    return paragraphs


def _grids(lines: list[Line]) -> Iterator[Group]:
    paragraphs = [rows for paragraph in _paragraphs(lines) if (rows := _without_borders(paragraph))]
    if not paragraphs:
        yield from (Group([line]) for line in lines)
    for width, grouped in groupby(paragraphs, lambda rows: most_common(row.width for row in rows)):
        same = list(grouped)
        if _may_be_spliced(same, width):
            yield Group(list(chain(*same)))
            continue
        for partial, parts in groupby(same, lambda rows, width=width: len(rows) < width):
            for rows in join_bands(list(parts), width) if partial else parts:
                yield from _cut(rows, width)


def _may_be_spliced(paragraphs: list[list[Line]], width: int) -> bool:
    """Whether a paragraph as high as a grid could be the end of one and the start of the next."""
    heights = list(map(len, paragraphs))
    if {2 * height for height in heights} != {width, 2 * width} or sum(heights) % width:
        return False
    return any(
        height == width and end % width
        for height, end in zip(heights, accumulate(heights), strict=True)
    )


def _without_borders(paragraph: list[Line]) -> list[Line]:
    """Drop the borders. A line of dashes is a row only if it is as wide as the others, and they do
    not write their blanks another way."""
    plain = [line for line in paragraph if not line.is_drawn()]
    width = most_common(line.width for line in plain or paragraph)
    blanks = {mark for line in plain for mark in line.blanks()}

    def is_row(line: Line) -> bool:
        if line.is_border() or line.width != width:
            return False
        return not blanks or line.blanks() <= blanks

    return [line for line in paragraph if not line.is_drawn() or is_row(line)]


def join_bands(bands: list[list[Line]], width: int) -> list[list[Line]]:
    """Put together paragraphs that are each less than a grid."""
    rows = list(chain(*bands))
    height = most_common(map(len, bands))
    if len(rows) == width:
        return [rows]
    if width % height:
        return bands
    step = width // height
    if len(bands) % step == 0:
        return [list(chain(*bands[start : start + step])) for start in range(0, len(bands), step)]
    # A band is missing or extra, and nothing shows where. Only a grid's worth could be misread.
    return bands if len(rows) % width == 0 else [rows]


def _cut(rows: list[Line], width: int) -> Iterator[Group]:
    if width and len(rows) % width == 0:
        yield from (Group(rows[start : start + width]) for start in range(0, len(rows), width))
    elif len(rows) == width + 1 != rows[0].width + 1 and re.fullmatch(r"[0-9]+[.)]", rows[0].text):
        yield Group(rows[1:], rows[0].text)  # its number
    elif width >= LONG and len(rows) < width / 4 and isqrt(width) ** 2 != width:
        # Too few to be a damaged grid: these are damaged one-line puzzles.
        yield from (Group([row]) for row in rows)
    else:
        yield Group(rows)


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
    run = next((run for run in runs if len(run[0]) >= longest - _TYPOS), None)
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
    if _blanks(grid) <= _TYPOS:
        return max(cells, *map(len, fields)) >= min(LONG, len(grid) // 2)
    if len(grid) <= 64:
        after = [len(field) for field in FIELD.findall(rest) if _is_cells(field)]
        cells += sum(n for n in after if n > 3 and abs(n - len(grid)) > _TYPOS)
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
