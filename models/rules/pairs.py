"""Marks between two cells, and what their absence says."""

from __future__ import annotations

import typing
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations

from ..core.constraints import Constraint, Linear
from ..families.sudoku.rule import Builder, Cell, Cells, Grid, Rule, Shape

Pair = tuple[Cell, Cell]
_SIDE_BY_SIDE = (0, 1), (1, 0)


def _neighbours(grid: Grid, exempt: typing.Iterable[Pair]) -> Iterator[tuple[int, int]]:
    """The digits of each two cells that share a side, the smaller first."""
    skipped = set(map(frozenset, exempt))
    for row, column in grid.shape.cells():
        for other in (row - 1, column), (row, column - 1):
            if other in grid.shape and frozenset([(row, column), other]) not in skipped:
                low, high = sorted([grid[row, column], grid[other]])
                yield low, high


def _for_neighbours(
    builder: Builder,
    rule: Rule,
    exempt: typing.Iterable[Pair],
    allows: typing.Callable[[int, int], bool],
) -> Iterator[Constraint]:
    skipped = {tuple(sorted(pair)) for pair in exempt}
    for one, other in builder.shape.pairs(*_SIDE_BY_SIDE):
        if (one, other) not in skipped:
            yield builder.table([one, other], allows, f"{rule.kind} {one} {other}")


@dataclass(frozen=True)
class _Mark(Rule):
    cells: Pair

    @property
    def label(self) -> str:
        return f"{self.kind} {self.cells[0]} {self.cells[1]}"


@dataclass(frozen=True)
class Difference(_Mark):
    """A white Kropki dot: the two digits differ by `value`."""

    kind = "difference"
    value: int = 1

    def holds(self, grid: Grid) -> bool:
        low, high = sorted(grid.digits(self.cells))
        return low + self.value == high

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        yield builder.table(self.cells, lambda a, b: abs(a - b) == self.value, self.label)


@dataclass(frozen=True)
class Ratio(_Mark):
    """A black Kropki dot: one digit is `value` times the other."""

    kind = "ratio"
    value: int = 2

    def holds(self, grid: Grid) -> bool:
        return any(a * self.value == b for a, b in permutations(grid.digits(self.cells)))

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        times = self.value
        yield builder.table(self.cells, lambda a, b: a == b * times or b == a * times, self.label)


@dataclass(frozen=True)
class XV(_Mark):
    """The two digits add up to `total`: 10 for an X, and 5 for a V."""

    kind = "xv"
    total: int

    def holds(self, grid: Grid) -> bool:
        return sum(grid.digits(self.cells)) == self.total

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        yield Linear.sum(builder.variables(self.cells), equals=self.total, label=self.label)


@dataclass(frozen=True)
class GreaterThan(_Mark):
    """The first cell's digit is greater than the second's."""

    kind = "greater-than"

    def holds(self, grid: Grid) -> bool:
        return grid[self.cells[0]] > grid[self.cells[1]]

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        yield builder.table(self.cells, lambda a, b: a > b, self.label)


@dataclass(frozen=True)
class NonConsecutive(Rule):
    """No two cells that share a side hold consecutive digits."""

    kind = "non-consecutive"

    def holds(self, grid: Grid) -> bool:
        return all(low + 1 != high for low, high in _neighbours(grid, ()))

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        return _for_neighbours(builder, self, (), lambda a, b: abs(a - b) != 1)


class _Negative(Rule):
    exempt: tuple[Pair, ...] | None

    @property
    def label(self) -> str:
        return self.kind

    def _exempt(self, shape: Shape, *marks: type[_Mark]) -> typing.Iterable[Pair]:
        marked = [rule.cells for rule in shape.rules if isinstance(rule, marks)]
        return marked if self.exempt is None else self.exempt


@dataclass(frozen=True)
class NegativeKropki(_Negative):
    """Cells that share a side have none of these differences and ratios, unless they are exempt.

    By default, the pairs that have a dot are.
    """

    kind = "negative-kropki"
    differences: tuple[int, ...] = (1,)
    ratios: tuple[int, ...] = (2,)
    exempt: tuple[Pair, ...] | None = None

    def holds(self, grid: Grid) -> bool:
        return not any(
            high - low in self.differences or any(low * n == high for n in self.ratios)
            for low, high in _neighbours(grid, self._exempt(grid.shape, Difference, Ratio))
        )

    def misfit(self, shape: Shape) -> str | None:
        return "a ratio must be at least 1" if min(self.ratios, default=1) < 1 else None

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        def allows(a: int, b: int) -> bool:
            related = any(a == b * n or b == a * n for n in self.ratios)
            return not related and abs(a - b) not in self.differences

        exempt = self._exempt(builder.shape, Difference, Ratio)
        return _for_neighbours(builder, self, exempt, allows)


@dataclass(frozen=True)
class NegativeXV(_Negative):
    """Cells that share a side have none of these totals, unless they are exempt.

    By default, the pairs that have an X or a V are.
    """

    kind = "negative-xv"
    totals: tuple[int, ...] = (5, 10)
    exempt: tuple[Pair, ...] | None = None

    def holds(self, grid: Grid) -> bool:
        pairs = _neighbours(grid, self._exempt(grid.shape, XV))
        return set(map(sum, pairs)).isdisjoint(self.totals)

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        exempt = self._exempt(builder.shape, XV)
        return _for_neighbours(builder, self, exempt, lambda a, b: a + b not in self.totals)


@dataclass(frozen=True)
class _Extreme(Rule):
    _sign: typing.ClassVar[int]
    cells: Cells

    def holds(self, grid: Grid) -> bool:
        others = [cell for cell in grid.shape.cells() if cell not in self.cells]
        return all(
            (grid[cell] - grid[other]) * self._sign > 0
            for cell in self.cells
            for other in others
            if abs(cell.row - other.row) + abs(cell.column - other.column) == 1
        )

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        for cell, other in builder.shape.pairs((0, 1), (1, 0), (0, -1), (-1, 0)):
            if cell in self.cells and other not in self.cells:
                pair = [cell, other][:: self._sign]
                yield builder.table(pair, lambda a, b: a > b, f"{self.kind} {cell}")


@dataclass(frozen=True)
class Minimum(_Extreme):
    """Each of the cells is less than those beside it that are not among them."""

    kind = "minimum"
    _sign: typing.ClassVar[int] = -1


@dataclass(frozen=True)
class Maximum(_Extreme):
    """Each of the cells is greater than those beside it that are not among them."""

    kind = "maximum"
    _sign: typing.ClassVar[int] = 1
