"""Samurai: five Sudoku grids that overlap."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import product
from random import Random
from typing import Self

from ..core.constraints import AllDifferent
from ..core.puzzle import Solution
from ..pencil import checks
from ..pencil.checks import Faults
from ..pencil.constraints import GridBuilder
from ..pencil.family import family_of
from ..pencil.grid import Grid
from ..pencil.kinds import NumberPuzzle
from ..pencil.layers import Clues, number
from ..pencil.sketch import Sketch

_GRID = Grid(21, 21)
_CORNERS = (0, 0), (0, 12), (6, 6), (12, 0), (12, 12)


@cache
def _houses() -> dict[str, list[int]]:
    """The rows, columns and boxes of the five grids, by name."""
    shapes = {"row": (1, 9), "column": (9, 1), "box": (3, 3)}
    return {
        f"the {kind} from {_GRID.name(cells[0])}": cells
        for top, left in _CORNERS
        for kind, (height, width) in shapes.items()
        for row, column in product(range(top, top + 9, height), range(left, left + 9, width))
        for cells in [_GRID.rectangle(row, column, height, width)]
    }


@cache
def _outside() -> set[int]:
    return set(_GRID.cells).difference(*_houses().values())


class Samurai(NumberPuzzle):
    """Fill each of the five 9×9 grids so that its rows, columns and boxes hold the digits from 1
    to 9."""

    family, title = "samurai", "Samurai"
    suite_sides = 21, 21
    givens = Clues(number(1, 9, {"0": None}))

    def validate(self) -> None:
        if self.grid != _GRID:
            raise ValueError(f"Samurai has a grid of {_GRID}, not {self.grid}")
        if stray := _outside().intersection(self.givens):
            raise ValueError(f"{self.grid.name(min(stray))} is outside the five grids")

    def faults(self, solution: Sequence[int]) -> Faults:
        yield from checks.keeps(self.givens, solution)
        yield from checks.within(_outside(), [0], solution)
        for name, house in _houses().items():
            yield from checks.within(house, range(1, 10), solution)
            yield from checks.distinct(house, solution, name)

    def constrain(self, model: GridBuilder) -> None:
        model.numbers([[0] if c in _outside() else range(1, 10) for c in _GRID.cells], self.givens)
        model.add(*(AllDifferent(house, label=name) for name, house in _houses().items()))

    def draw(self, sketch: Sketch) -> None:
        super().draw(sketch)
        sketch.regions({cell: (cell // 63, cell % 21 // 3) for cell in _GRID.cells})
        sketch.cells(_outside(), style="bare")

    def clued(self, solution: Solution, random: Random) -> Self:
        return self.replace(givens={cell: digit for cell, digit in enumerate(solution) if digit})


FAMILY = family_of(Samurai)
