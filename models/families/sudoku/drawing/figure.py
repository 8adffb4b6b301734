"""A grid with its markings and digits."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .... import InputError, PencilMarks, Puzzle, Shape, Solution, Sudoku, Variant
from ....core.picture import LOOKS, Label, Lines, Look, Mark, boxes, middle, outline
from .markings import Markings


@dataclass(frozen=True)
class Figure:
    """The grid's corner is at (0, 0), and `margin` lies all around it."""

    marks: Sequence[Mark]
    width: float
    height: float
    margin: float
    legend: Sequence[str] = ()

    @property
    def has_small_print(self) -> bool:
        return _has_small_print(self.marks)


def _has_small_print(marks: Iterable[Mark]) -> bool:
    return any(isinstance(mark, Label) and mark.size < 30 for mark in marks)


def look_of(mark: Mark) -> Look:
    return LOOKS[mark.look.partition(" ")[0]]


def is_drawable(puzzle: Puzzle | None) -> bool:
    return isinstance(puzzle, Sudoku | Variant | PencilMarks)


def borders(shape: Shape) -> Lines:
    """Around the grid, and around each box or region."""
    wide, high = 100 * shape.columns, 100 * shape.rows
    if not shape.box:
        regions = shape.cells(), *shape.regions
        sides = [side for cells in regions for side in outline("", set(cells)).paths]
        return Lines("thick", list(dict.fromkeys(tuple(sorted(side)) for side in sides)))
    return _ruled("thick", wide, high, 100 * shape.box[1], 100 * shape.box[0])


def _ruled(look: str, wide: int, high: int, across: int, down: int) -> Lines:
    rows = [[(0, y), (wide, y)] for y in range(0, high + 1, down)]
    return Lines(look, [*rows, *([(x, 0), (x, high)] for x in range(0, wide + 1, across))])


def figure_of(
    puzzle: Puzzle,
    solution: Solution | None = None,
    *,
    marked: bool = True,
    shaded: Iterable[int] = (),
    symbols: Sequence[str] = (),
) -> Figure:
    """`symbols` stand for the digits from 1, unless rules need their values."""
    if not is_drawable(puzzle):
        raise InputError(f"a puzzle of the family {puzzle.family} cannot be drawn")
    grid = puzzle.as_variant()
    shape, cells = grid.shape, grid.shape.cells()
    if solution is not None and len(solution) != len(cells):
        raise InputError(f"the solution has {len(solution)} cells, not {len(cells)}")
    wide, high = 100 * shape.columns, 100 * shape.rows
    marks: list[Mark] = [_ruled("thin", wide, high, 100, 100), borders(shape)]
    marks.append(boxes("notice", [middle(cells[cell]) for cell in shaded]))
    names = {digit: str(digit) for digit in shape.digits}
    if isinstance(puzzle, Sudoku) and len(symbols) == puzzle.size:
        names = dict(enumerate(symbols, 1))
    markings = Markings(grid) if marked else None
    size = 62 if max(map(len, names.values())) == 1 else 52
    if markings and _has_small_print(markings.marks):
        size -= 8  # to keep clear of what is written in a cell's corners
    for cell, given, digit in zip(cells, grid.givens, solution or grid.givens, strict=True):
        if given is not None:
            marks.append(Label("bold" if solution else "given", middle(cell), names[given], size))
        elif digit is not None:
            marks.append(Label("entered", middle(cell), names.get(digit, str(digit)), size))
    legend, margin = [], 3
    if markings:
        marks += markings.marks
        legend, margin = markings.legend, max(markings.outside, margin)
        if isinstance(puzzle, Sudoku) and names != {n: str(n) for n in names}:
            boxless = [] if puzzle.box else ["There are no boxes."]
            legend = [f"Use the symbols {' '.join(names.values())}.", *boxless]
    marks = [mark for mark in marks if not isinstance(mark, Lines) or mark.paths]
    marks.sort(key=lambda mark: look_of(mark).layer)
    return Figure(marks, wide + 2 * margin, high + 2 * margin, margin, legend)
