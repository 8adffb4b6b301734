"""Rules on the digits that some cells may hold."""

from __future__ import annotations

import typing
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from ..core.constraints import Clause, Constraint
from ..families.sudoku.rule import Builder, Cell, Cells, Grid, Rule, Shape


def _only(
    builder: Builder, cell: Cell, digits: typing.Container[int], label: str
) -> Iterator[Constraint]:
    for digit in builder.shape.digits:
        if digit not in digits:
            yield Clause([~builder.literal(cell, digit)], label=label)


@dataclass(frozen=True)
class Odd(Rule):
    """The cell's digit is odd."""

    kind = "odd"
    cell: Cell

    def holds(self, grid: Grid) -> bool:
        return grid[self.cell] % 2 == 1

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        return _only(builder, self.cell, range(1, builder.shape.digits.stop, 2), self.label)


@dataclass(frozen=True)
class Even(Rule):
    """The cell's digit is even."""

    kind = "even"
    cell: Cell

    def holds(self, grid: Grid) -> bool:
        return grid[self.cell] % 2 == 0

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        return _only(builder, self.cell, range(0, builder.shape.digits.stop, 2), self.label)


@dataclass(frozen=True)
class Candidates(Rule):
    """Given pencil marks: the cell holds one of the digits."""

    kind = "candidates"
    cell: Cell
    digits: tuple[int, ...]

    def holds(self, grid: Grid) -> bool:
        return grid[self.cell] in self.digits

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        return _only(builder, self.cell, self.digits, self.label)


@dataclass(frozen=True)
class Quadruple(Rule):
    """The cells hold each of the digits, at least as often as it is listed."""

    kind = "quadruple"
    cells: Cells
    digits: tuple[int, ...]

    def misfit(self, shape: Shape) -> str | None:
        return "it has more than four cells" if len(self.cells) > 4 else None

    def holds(self, grid: Grid) -> bool:
        held = grid.digits(self.cells)
        return all(held.count(digit) >= self.digits.count(digit) for digit in self.digits)

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        for digit in sorted(set(self.digits)):
            # It is there k times if leaving out any k - 1 cells still leaves one that holds it.
            left = max(len(self.cells) - self.digits.count(digit) + 1, 0)
            for cells in combinations(self.cells, left):
                yield Clause([builder.literal(cell, digit) for cell in cells], label=self.label)
