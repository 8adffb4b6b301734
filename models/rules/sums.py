"""Cells with a total."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ..core.constraints import AllDifferent, Constraint, Linear
from ..families.sudoku.rule import Builder, Cells, Grid, Rule, Shape
from .regions import repeated


@dataclass(frozen=True)
class Cage(Rule):
    """A killer cage: its digits differ, and add up to `total` if it has one."""

    kind = "cage"
    cells: Cells
    total: int | None = None

    def misfit(self, shape: Shape) -> str | None:
        return repeated(self.cells)

    def holds(self, grid: Grid) -> bool:
        return grid.differ(self.cells) and self.total in (None, sum(grid.digits(self.cells)))

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        cells = builder.variables(self.cells)
        yield AllDifferent(cells, label=self.label)
        if self.total is not None:
            yield Linear.sum(cells, equals=self.total, label=self.label)


@dataclass(frozen=True)
class Sum(Rule):
    """The digits add up to `total`, and may repeat."""

    kind = "sum"
    cells: Cells
    total: int

    def holds(self, grid: Grid) -> bool:
        return sum(grid.digits(self.cells)) == self.total

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        yield Linear.sum(builder.variables(self.cells), equals=self.total, label=self.label)


@dataclass(frozen=True)
class LittleKiller(Sum):
    """The digits along a diagonal add up to `total`, and may repeat."""

    kind = "little-killer"


@dataclass(frozen=True)
class Arrow(Rule):
    """The digits on the shaft add up to the bulb's. A bulb of several cells reads as a number."""

    kind = "arrow"
    bulb: Cells
    shaft: Cells

    def misfit(self, shape: Shape) -> str | None:
        if len(self.bulb) > 1 and shape.digits[-1] > 9:
            return "a pill cannot be read as a number with digits above 9"
        return None if 1 <= len(self.bulb) <= 6 else "its bulb needs one to six cells"

    def holds(self, grid: Grid) -> bool:
        return int("".join(map(str, grid.digits(self.bulb)))) == sum(grid.digits(self.shaft))

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        bulb = [(-(10**n), cell) for n, cell in enumerate(builder.variables(self.bulb[::-1]))]
        shaft = [(1, cell) for cell in builder.variables(self.shaft)]
        yield Linear(shaft + bulb, at_least=0, at_most=0, label=self.label)
