"""Clues outside the grid. Each has the cells of its row or column, in order from the clue."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, permutations

from ..core.constraints import Clause, Constraint, Linear, Literal, Table
from ..families.sudoku.rule import Builder, Cells, Grid, Rule, Shape


@dataclass(frozen=True)
class _Outside(Rule):
    cells: Cells

    def misfit(self, shape: Shape) -> str | None:
        in_line = any(len(set(each)) == 1 for each in zip(*self.cells, strict=True))
        distinct = len(set(self.cells)) == len(self.cells)
        return None if in_line and distinct else "its cells must be those of a row or a column"


@dataclass(frozen=True)
class Sandwich(_Outside):
    """The digits between the lowest and the highest, 1 and 9, add up to `total`."""

    kind = "sandwich"
    total: int

    def misfit(self, shape: Shape) -> str | None:
        full = len(self.cells) == len(shape.digits) > 1
        return super().misfit(shape) if full else "its line must hold every digit"

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.cells)
        start, end = sorted([digits.index(min(digits)), digits.index(max(digits))])
        return sum(digits[start + 1 : end]) == self.total

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        cells, (low, *fillings, high) = builder.variables(self.cells), builder.shape.digits
        for one, other in permutations(range(len(cells)), 2):
            crusts = [Literal(cells[one], low), Literal(cells[other], high)]
            inner = cells[min(one, other) + 1 : max(one, other)]
            if sum(fillings[: len(inner)]) <= self.total <= sum(fillings[::-1][: len(inner)]):
                yield Linear.sum(inner, equals=self.total, only_if=crusts, label=self.label)
            else:
                yield Clause([~crust for crust in crusts], label=self.label)


@dataclass(frozen=True)
class XSum(_Outside):
    """If the first digit is X, the first X digits add up to `total`."""

    kind = "x-sum"
    total: int

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.cells)
        return digits[0] <= len(digits) and sum(digits[: digits[0]]) == self.total

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        cells = builder.variables(self.cells)
        for count in builder.shape.digits:
            first = Literal(cells[0], count)
            if count > len(cells):
                yield Clause([~first], label=self.label)
            else:
                rest = self.total - count
                yield Linear.sum(cells[1:count], equals=rest, only_if=[first], label=self.label)


@dataclass(frozen=True)
class Skyscraper(_Outside):
    """Just `count` of the digits are higher than all those before them."""

    kind = "skyscraper"
    count: int

    def holds(self, grid: Grid) -> bool:
        return len(set(accumulate(grid.digits(self.cells), max))) == self.count

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        digits = builder.shape.digits
        rows = [(top, new, max(top, new), int(new > top)) for top, new in permutations(digits, 2)]
        tallest, seen = builder.variable(self.cells[0]), list[int]()
        for cell in self.cells[1:]:
            taller = builder.auxiliary(digits, f"(the tallest up to {cell} in {self.label})")
            seen.append(builder.auxiliary((0, 1), f"(whether {cell} is seen in {self.label})"))
            yield Table([tallest, builder.variable(cell), taller, seen[-1]], rows, label=self.label)
            tallest = taller
        yield Linear.sum(seen, equals=self.count - 1, label=self.label)
