"""Builds the Picture of a Sudoku, and finds the faulty cells of a wrong answer."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from ....core.picture import Picture, PictureCell
from ..shape import Grid
from .markings import Markings

if TYPE_CHECKING:
    from ..base import BaseSudoku
    from ..variant import Variant

_shared_cell = lru_cache(4096)(PictureCell)  # `verify` may draw thousands of grids


def picture_of(
    puzzle: BaseSudoku, solution: Sequence[int] | None = None, symbols: Sequence[str] = ()
) -> Picture:
    """`symbols` stand for the digits from 1, unless rules need their values."""
    grid = puzzle.as_variant()
    shape, count = grid.shape, len(grid.givens)
    is_covered = solution is not None and puzzle.family == "pencilmarks"  # by the digits
    markings = Markings(puzzle._without_marks() if is_covered else grid)
    names, legend = {digit: str(digit) for digit in shape.digits}, markings.legend
    is_renamed = len(symbols) == shape.rows and list(symbols) != list(names.values())
    if is_renamed and grid.simplest() is not grid:
        names = dict(enumerate(symbols, 1))
        boxless = [] if shape.box else ["There are no boxes."]
        legend = [f"Use the symbols {' '.join(symbols)}.", *boxless]
    regions: list[tuple[int, ...]] = [()] * count  # those of two jigsaws overlap
    for number, region in enumerate(shape.regions):
        for cell in region:
            regions[shape.index(cell)] += (number,)
    digits = grid.givens if solution is None else [*solution, *[None] * count][:count]
    is_sound = solution is None or puzzle.check(solution)
    faulty = () if is_sound else _faulty_cells(grid, digits, (solution or ())[count:])
    cells = [
        _shared_cell(
            "" if digit is None else names.get(digit, str(digit or "")),
            given=given is not None and digit == given,
            faulty=cell in faulty,
            region=regions[cell],
        )
        for cell, (given, digit) in enumerate(zip(grid.givens, digits, strict=True))
    ]
    rows = (cells[start : start + shape.columns] for start in range(0, count, shape.columns))
    return Picture(rows, legend=legend, marks=markings.marks, margin=markings.margin)


def _faulty_cells(grid: Variant, digits: Sequence[int | None], extras: Sequence[int]) -> set[int]:
    shape, cells = grid.shape, range(len(digits))
    faulty = {cell for cell in cells if digits[cell] not in shape.digits}
    # A rule can check only a filled grid. A jigsaw's repeats are marked cell by cell, below.
    if not faulty and sum(digit in shape.digits for digit in extras) >= len(shape.extras):
        filled = Grid(shape, [*(digit or 0 for digit in digits), *extras])
        broken = [rule for rule in grid.rules if rule.kind != "jigsaw" and not rule.holds(filled)]
        faulty = {shape.index(cell) for rule in broken for cell in rule._cells()}
    rows = [cells[start : start + shape.columns] for start in cells[:: shape.columns]]
    regions = [list(map(shape.index, region)) for region in shape.regions]
    for house in *[*rows, *zip(*rows, strict=True)] * shape.is_latin, *regions:
        held = [digits[cell] for cell in house]
        faulty.update(cell for cell in house if held.count(digits[cell]) > 1)
    return faulty | {cell for cell in cells if grid.givens[cell] not in (None, digits[cell])}
