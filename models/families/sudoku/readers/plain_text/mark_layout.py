"""Which lines of a text are the rows of a pencil-mark grid."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby

from .layout import Group, commonest, join_bands
from .lines import BLANKS, LONG, Line
from .marks import GROUP, LONGEST_GROUP, groups_of

_BORDER = re.compile(r"(?=.*[-=─━═]{3})[-+=*_|!:.',;\"\s\u2500-\u257f]+")
_NOT_A_ROW = re.compile(rf"[^\s,;|│┃║]{{{LONGEST_GROUP + 1}}}")


def find_mark_grids(lines: Iterable[Line]) -> Iterator[Line | Group]:
    """The lines as they are, except that those of a pencil-mark grid become one Group."""
    for near, run in groupby(lines, _may_be_in_a_grid):
        if not near:
            yield from run
            continue
        for (size, partial), same in groupby(_blocks(run), _shape):
            for blocks in [list(same)] if partial else ([block] for block in same):
                if _are_marks(list(chain(*blocks))):
                    yield from _grids(list(map(_rows, blocks)), size, partial)
                else:
                    yield from chain(*blocks)


def _is_border(line: Line) -> bool:
    return bool(_BORDER.fullmatch(line.text))


def _may_be_in_a_grid(line: Line) -> bool:
    """Generous, so that a damaged row stays with its grid."""
    if _is_border(line):
        return True
    if line.stands_alone() or _NOT_A_ROW.search(line.body) or line.is_words():
        return False
    groups = groups_of(line)
    return 0 < len(groups) <= 12 and (len(groups) > 6 or max(map(len, groups)) < LONG)


def _rows(lines: list[Line]) -> list[Line]:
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
    counts = [len(groups_of(row)) for row in _rows(block)]
    size = commonest(counts or [0])
    return size, len(counts) < size


def _are_marks(lines: list[Line]) -> bool:
    """A vote, so that one typing error turns neither kind of grid into the other."""
    rows = list(map(groups_of, _rows(lines)))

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
