"""A wrong answer on its grid."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from ....core.puzzle import Puzzle, Solution
from ..outline import grid_of, region_numbers
from ..pencil_marks import PencilMarks
from ..rule import Grid
from ..variant import Variant


class Cell(NamedTuple):
    text: str
    given: bool
    faulty: bool
    box_ends_right: bool
    box_ends_below: bool


def draw(puzzle: Puzzle | None, solution: Solution) -> list[list[Cell]] | None:
    """The rows of a grid that holds `solution`, with the cells that break a rule marked."""
    if not (grid := grid_of(puzzle)):
        return None
    shape, count = grid.shape, len(grid.givens)
    columns, regions = shape.columns, region_numbers(shape)
    digits = [*solution, *[None] * count][:count]

    def places(cell: int) -> list[tuple[object, ...]]:
        row, column = divmod(cell, columns)
        boxes = [("box", regions[cell])] if regions[cell] else []
        return [(house, digits[cell]) for house in [("row", row), ("column", column), *boxes]]

    seen = Counter(place for cell in range(count) for place in places(cell))
    broken = _in_broken_rules(grid, solution)

    def one(cell: int) -> Cell:
        digit, given = digits[cell], grid.givens[cell]
        allowed = puzzle.candidates[cell] if isinstance(puzzle, PencilMarks) else shape.digits
        repeated = any(seen[place] > 1 for place in places(cell))
        return Cell(
            text=str(digit) if digit or digit in shape.digits else "",
            given=given is not None and digit == given,
            faulty=repeated or digit not in allowed or given not in (None, digit) or cell in broken,
            box_ends_right=(cell + 1) % columns == 0 or regions[cell] != regions[cell + 1],
            box_ends_below=cell + columns >= count or regions[cell] != regions[cell + columns],
        )

    return [list(map(one, range(start, start + columns))) for start in range(0, count, columns)]


def _in_broken_rules(grid: Variant, solution: Solution) -> set[int]:
    shape = grid.shape
    if len(solution) != len(grid.givens) or not all(digit in shape.digits for digit in solution):
        return set()  # a rule can be asked only about a filled grid
    # The repeats in a jigsaw's regions are marked cell by cell.
    rules = [rule for rule in grid.rules if rule.kind != "jigsaw"]
    broken = [rule for rule in rules if not rule.holds(Grid(shape, solution))]
    return {shape.index(cell) for rule in broken for cell in rule._cells()}
