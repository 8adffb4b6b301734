"""Rules that apply all over the grid, with no marks."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, groupby, product, repeat

from ..core.constraints import AllDifferent, Clause, Literal
from ..core.wording import spaced
from ..families.sudoku.builder import Builder, Constraints
from ..families.sudoku.shape import Cell, Cells, Grid, Shape
from .bases import Unmarked, cached_by_size


@dataclass(frozen=True)
class GlobalEntropy(Unmarked):
    """Each 2×2 square has a digit from each of the groups."""

    kind = "global-entropy"
    groups: tuple[tuple[int, ...], ...] = ((1, 2, 3), (4, 5, 6), (7, 8, 9))

    def misfit(self, shape: Shape) -> str | None:
        is_sound = 1 <= len(self.groups) <= 16 and all(self.groups)
        return None if is_sound else "it needs 1 to 16 groups of digits"

    def holds(self, grid: Grid) -> bool:
        return all(
            not set(group).isdisjoint(grid.digits(product((row - 1, row), (column - 1, column))))
            for row, column in grid.shape.cells()
            if row > 1 and column > 1
            for group in self.groups
        )

    @cached_by_size
    def constraints(self, builder: Builder) -> Constraints:
        for group in self.groups:
            digits = [digit for digit in builder.shape.digits if digit in group]
            for one, other in builder.shape.pairs((1, 1)):
                square = one, other, Cell(one.row, other.column), Cell(other.row, one.column)
                ways = [builder.literal(cell, digit) for cell in square for digit in digits]
                yield Clause(ways, label=self.label)

    def _explain(self, shape: Shape, tag: str) -> str:
        groups = " / ".join(map(spaced, self.groups))
        return f"Global entropy: each 2×2 square has a digit from each group: {groups}."


@dataclass(frozen=True)
class AntiTaxicab(Unmarked):
    """No two cells that hold N are N steps apart, along rows and columns."""

    kind = "anti-taxicab"
    _legend = "Anti-taxicab: no two cells that hold N are N steps apart, along rows and columns."

    def holds(self, grid: Grid) -> bool:
        return not any(
            grid[one] == grid[other] == abs(one.row - other.row) + abs(one.column - other.column)
            for one, other in combinations(grid.shape.cells(), 2)
        )

    @cached_by_size
    def constraints(self, builder: Builder) -> Constraints:
        for n in builder.shape.digits:
            moves = [(n - abs(across), across) for across in range(1 - n, n + 1)]
            for one, other in builder.shape.pairs(*moves):
                both = builder.literal(one, n), builder.literal(other, n)
                yield Clause([~each for each in both], label=f"{self.kind} {one} {other}")


@dataclass(frozen=True)
class DutchFlatmates(Unmarked):
    """Each 5 has a 1 just above it or a 9 just below it."""

    kind = "dutch-flatmates"
    _legend = "Dutch flatmates: each 5 has a 1 just above it or a 9 just below it."
    _symmetry = "none"

    def holds(self, grid: Grid) -> bool:
        at = {cell: grid[cell] for cell in grid.shape.cells()}.get
        fives = (cell for cell in grid.shape.cells() if grid[cell] == 5)
        return all(at(Cell(r - 1, c)) == 1 or at(Cell(r + 1, c)) == 9 for r, c in fives)

    @cached_by_size
    def constraints(self, builder: Builder) -> Constraints:
        for cell in builder.shape.cells():
            mates = {(cell.row - 1, cell.column): 1, (cell.row + 1, cell.column): 9}
            ways = [
                builder.literal(at, digit) for at, digit in mates.items() if at in builder.shape
            ]
            yield Clause([~builder.literal(cell, 5), *ways], label=f"{self.kind} {cell}")


@dataclass(frozen=True)
class Doppelganger(Unmarked):
    """Each house has a 0 in place of one digit, which no other house of its kind lacks.

    The row, column and box of a 0 lack three different digits.
    """

    kind = "doppelganger"
    _legend = (
        "Doppelganger: each row, column and box has a 0 in place of one digit. No two rows lack "
        "the same digit, nor do two columns or boxes; nor do the row, column and box of any 0."
    )

    def misfit(self, shape: Shape) -> str | None:
        size = shape.rows
        fits = shape.is_latin and shape.columns == size and shape.digits == range(size + 1)
        fits = fits and (not shape.box or math.prod(shape.box) == size)
        return None if fits else "it needs houses of N cells, and the digits 0 to N"

    def holds(self, grid: Grid) -> bool:
        lacks: dict[Cell, list[int]] = {cell: [] for cell in grid.shape.cells()}
        for houses in self._kinds(grid.shape):
            lacking = [max(set(grid.shape.digits) - set(grid.digits(house))) for house in houses]
            if sorted(lacking) != list(grid.shape.digits[1:]):
                return False
            for house, digit in zip(houses, lacking, strict=True):
                for cell in house:
                    lacks[cell].append(digit)
        return all(grid[cell] or len(set(each)) == len(each) for cell, each in lacks.items())

    def constraints(self, builder: Builder) -> Constraints:
        model, digits = builder.model(self.label), builder.shape.digits[1:]
        lacking: dict[Cells, int] = {}
        for houses in self._kinds(builder.shape):
            variables = model.variables(len(houses), digits)
            model.add(AllDifferent(variables, label=self.label))
            for house, variable in zip(houses, variables, strict=True):
                model.add(AllDifferent([*builder.variables(house), variable], label=self.label))
                lacking[house] = variable
        lacks = {house: [Literal(x, digit) for digit in digits] for house, x in lacking.items()}
        rows: list[tuple[Literal, ...]] = []
        for (one, ones), (other, others) in combinations(lacks.items(), 2):
            for zero in builder._holding(sorted(set(one).intersection(other)), 0):
                rows += zip(ones, others, repeat(zero))
        return [*model.constraints, *builder._clauses(((-1, -2, -3),), rows, self.label)]

    def _kinds(self, shape: Shape) -> list[Sequence[Cells]]:
        rows = [tuple(cells) for _, cells in groupby(shape.cells(), lambda cell: cell.row)]
        return [rows, list(zip(*rows, strict=True)), *[shape.regions] * bool(shape.box)]


@dataclass(frozen=True)
class RepeatsAllowed(Unmarked):
    """Digits may repeat in rows and columns. Boxes and other rules still apply."""

    kind = "repeats-allowed"
    _legend = "Digits may repeat in rows and columns."
    _ignores_values = True

    def holds(self, grid: Grid) -> bool:
        """Always true. The Variant sees this rule, and leaves its rows and columns out."""
        return True

    def constraints(self, builder: Builder) -> Constraints:
        return ()
