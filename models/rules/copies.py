"""Rules by which one cell's digit fixes another's: clones and indexers."""

from __future__ import annotations

import typing
from collections.abc import Iterator
from dataclasses import dataclass

from ..core.constraints import Clause, Constraint
from ..families.sudoku.rule import Builder, Cell, Cells, Grid, Rule, Shape


@dataclass(frozen=True)
class Clone(Rule):
    """Each of the cells holds the same digit as its copy."""

    kind = "clone"
    cells: Cells
    copies: Cells

    def misfit(self, shape: Shape) -> str | None:
        return None if len(self.cells) == len(self.copies) else "each cell needs one copy"

    def holds(self, grid: Grid) -> bool:
        return grid.digits(self.cells) == grid.digits(self.copies)

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        for pair in zip(self.cells, self.copies, strict=True):
            yield builder.table(pair, lambda a, b: a == b, self.label)


@dataclass(frozen=True)
class Indexer(Rule):
    """The cell's digit tells where the cell's own number stands.

    With "column", a 5 in r2c1 puts the 1 in r2c5. With "row", a 5 in r2c1 puts the 2 in r5c1. With
    "box", a 5 in a box's second cell puts the 2 in its fifth.
    """

    kind = "indexer"
    cell: Cell
    by: typing.Literal["row", "column", "box"]

    def _line(self, shape: Shape) -> Cells:
        if self.by == "box":
            return next((region for region in shape.regions if self.cell in region), ())
        shared = 0 if self.by == "column" else 1
        return tuple(cell for cell in shape.cells() if cell[shared] == self.cell[shared])

    def misfit(self, shape: Shape) -> str | None:
        fits = shape.digits == range(1, len(self._line(shape)) + 1)
        return None if fits else f"the digits must run from 1 to the size of its {self.by}"

    def holds(self, grid: Grid) -> bool:
        (row, column), digit = self.cell, grid[self.cell]
        if self.by == "box":
            [box] = [region for region in grid.shape.regions if self.cell in region]
            return box[grid[box[digit - 1]] - 1] == self.cell
        return grid[row, digit] == column if self.by == "column" else grid[digit, column] == row

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        line = self._line(builder.shape)
        number = line.index(self.cell) + 1
        for digit, cell in enumerate(line, 1):
            pointer, target = builder.literal(self.cell, digit), builder.literal(cell, number)
            if cell != self.cell:
                yield Clause([~pointer, target], label=self.label)
                yield Clause([pointer, ~target], label=self.label)
