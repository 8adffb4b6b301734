"""Simple Sudoku's clipboard: a grid of givens, perhaps one of progress, then the pencil marks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from .....core.entry import Entry
from ...classic import Sudoku
from ...pencil_marks import PencilMarks
from .layout import Group


class _Grid(NamedTuple):
    group: Group
    entry: Entry
    sudoku: Sudoku


def join_clipboards(found: Iterable[tuple[Group, Entry]]) -> Iterator[Entry]:
    """The entries, with a pencil-mark grid joined to the grids before it that it belongs to."""
    held: list[_Grid] = []
    for group, entry in found:
        puzzle = entry.puzzle
        grid = puzzle if len(group.lines) > 1 and isinstance(puzzle, Sudoku) else None
        if group.marks and not group.title and isinstance(puzzle, PencilMarks):
            own: list[_Grid] = []
            while held and _belongs(held[-1].sudoku, puzzle):
                own.insert(0, held.pop())
            entry = _join(own, group, puzzle) if own else entry
        while len(held) > (1 if grid and not group.title else 0):
            yield held.pop(0).entry
        if grid:
            held.append(_Grid(group, entry, grid))
        else:
            yield entry
    yield from (grid.entry for grid in held)


def _disagreements(grid: Sudoku, marks: PencilMarks) -> list[int]:
    return [cell for cell, n in enumerate(grid.givens) if n and marks.candidates[cell] != (n,)]


def _belongs(grid: Sudoku, marks: PencilMarks) -> bool:
    """Whether they agree, or so nearly that the rest is damage and not another puzzle."""
    if grid.size != marks.sudoku.size:
        return False
    digits = sum(map(bool, grid.givens))
    return digits > 0 and len(_disagreements(grid, marks)) <= min(2, digits // 10)


def _join(grids: list[_Grid], group: Group, marks: PencilMarks) -> Entry:
    givens, progress = grids[0], grids[-1]
    pairs = enumerate(zip(givens.sudoku.givens, progress.sudoku.givens, strict=True))
    lost = [cell for cell, (given, digit) in pairs if given not in (0, digit)]
    for earlier, later, cells in (
        (givens.group, progress.group, lost),
        (progress.group, group, _disagreements(progress.sudoku, marks)),
    ):
        if cells:
            row = cells[0] // marks.sudoku.size
            error = (
                f"line {later.lines[row].number} disagrees with line {earlier.lines[row].number} "
                f"about {marks.variable_name(cells[0])}; if these are two puzzles, "
                "put a title between them"
            )
            groups = [*(grid.group for grid in grids), group]
            text = "\n".join(line.text for each in groups for line in each.lines)
            return replace(givens.entry, puzzle=None, error=error, text=text)
    filled = [cell for cell, digit in enumerate(progress.sudoku.givens) if digit]
    return replace(givens.entry, position=PencilMarks(givens.sudoku, marks.candidates, filled))
