"""Which lines of a text make up which puzzle.

Where lines could be grouped in two ways, the group is refused: a wrong guess would give a verdict
on a puzzle that nobody wrote.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, groupby
from math import isqrt

from ...classic import LARGEST, SMALLEST, BoxChoice
from .lines import LONG, Line


@dataclass(frozen=True)
class Group:
    """A line that stands alone, or lines that are meant as the rows of one grid."""

    lines: Sequence[Line]
    title: str = ""
    marks: bool = False
    """Whether the rows hold pencil marks."""


def group_lines(lines: Iterable[Line | Group], box: BoxChoice) -> Iterator[Group]:
    """Groups that are already made are passed on, with their titles."""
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


def commonest(numbers: Iterable[int]) -> int:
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
    content = [line for paragraph in _paragraphs(run) for line in _without_rules(paragraph)]
    for size in range(SMALLEST if box is None else 4, isqrt(LARGEST) + 1):
        candidates = [line for line in content if line.width == size * size]
        if isinstance(box, tuple):
            puzzles.update(line.number for line in candidates if box[0] * box[1] == size)
            continue
        all_rows = _are_rows(candidates, size)
        for paragraph in _paragraphs(candidates):
            plainly_puzzles = not any(_too_high(line, size) for line in paragraph) and any(
                map(_repeats, paragraph)
            )
            if plainly_puzzles or not (all_rows or _are_rows(paragraph, size)):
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
    paragraphs = [rows for paragraph in _paragraphs(lines) if (rows := _without_rules(paragraph))]
    if not paragraphs:
        yield from (Group([line]) for line in lines)
    for width, grouped in groupby(paragraphs, lambda rows: commonest(row.width for row in rows)):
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


def _without_rules(paragraph: list[Line]) -> list[Line]:
    """Drop the borders. A line of dashes is a row only if it is as wide as the others, and they do
    not write their blanks another way."""
    plain = [line for line in paragraph if not line.is_drawn()]
    width = commonest(line.width for line in plain or paragraph)
    blanks = {mark for line in plain for mark in line.blanks()}

    def is_row(line: Line) -> bool:
        if line.is_border() or line.width != width:
            return False
        return not blanks or line.blanks() <= blanks

    return [line for line in paragraph if not line.is_drawn() or is_row(line)]


def join_bands(bands: list[list[Line]], width: int) -> list[list[Line]]:
    """Put together paragraphs that are each less than a grid."""
    rows = list(chain(*bands))
    height = commonest(map(len, bands))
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
    elif width >= LONG and len(rows) < width / 4 and isqrt(width) ** 2 != width:
        # Too few to be a damaged grid: these are damaged one-line puzzles.
        yield from (Group([row]) for row in rows)
    else:
        yield Group(rows)
