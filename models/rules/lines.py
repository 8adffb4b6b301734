"""Lines drawn through cells."""

from __future__ import annotations

import typing
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, groupby, pairwise

from ..core.constraints import AllDifferent, Clause, Constraint, Linear
from ..families.sudoku.rule import Builder, Cell, Cells, Grid, Rule, Shape


@dataclass(frozen=True)
class _Line(Rule):
    cells: Cells

    def misfit(self, shape: Shape) -> str | None:
        return None if self.cells else "it has no cells"

    def _mirrored(self) -> list[tuple[Cell, Cell]]:
        """The pairs of cells that lie as far from either end."""
        return [(self.cells[n], self.cells[-1 - n]) for n in range(len(self.cells) // 2)]

    def _equal_sums(self, builder: Builder, groups: list[Cells]) -> Iterator[Constraint]:
        shortest, *others = sorted(map(builder.variables, groups), key=len) or [[]]
        for group in others:
            terms = [(1, cell) for cell in group] + [(-1, cell) for cell in shortest]
            yield Linear(terms, at_least=0, at_most=0, label=self.label)


@dataclass(frozen=True)
class Thermometer(_Line):
    """The digits rise from the first cell, the bulb."""

    kind = "thermometer"

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.cells)
        return digits == sorted(set(digits))

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        for pair in pairwise(self.cells):
            yield builder.table(pair, lambda a, b: a < b, self.label)


@dataclass(frozen=True)
class SlowThermometer(_Line):
    """The digits never fall from the first cell, the bulb."""

    kind = "slow-thermometer"

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.cells)
        return digits == sorted(digits)

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        for pair in pairwise(self.cells):
            yield builder.table(pair, lambda a, b: a <= b, self.label)


@dataclass(frozen=True)
class Renban(_Line):
    """The cells hold consecutive digits, in any order."""

    kind = "renban"

    def holds(self, grid: Grid) -> bool:
        digits = sorted(grid.digits(set(self.cells)))
        return digits == list(range(digits[0], digits[0] + len(digits)))

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        cells = list(dict.fromkeys(self.cells))
        yield AllDifferent(builder.variables(cells), label=self.label)
        digits = builder.shape.digits
        # However the run lies, it covers these.
        for digit in digits[max(len(digits) - len(cells), 0) : len(cells)]:
            yield Clause([builder.literal(cell, digit) for cell in cells], label=self.label)
        for pair in combinations(cells, 2) if len(cells) < len(digits) else ():
            yield builder.table(pair, lambda a, b: abs(a - b) < len(cells), self.label)


@dataclass(frozen=True)
class Whisper(_Line):
    """Neighbours on the line differ by at least `difference`.

    By default that is half the number of digits, rounded up: 5, as in German whispers.
    """

    kind = "whisper"
    difference: int | None = None

    def _least(self, shape: Shape) -> int:
        return (len(shape.digits) + 1) // 2 if self.difference is None else self.difference

    def holds(self, grid: Grid) -> bool:
        steps = pairwise(grid.digits(self.cells))
        return all(max(step) - min(step) >= self._least(grid.shape) for step in steps)

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        least = self._least(builder.shape)
        for pair in pairwise(self.cells):
            yield builder.table(pair, lambda a, b: abs(a - b) >= least, self.label)


@dataclass(frozen=True)
class Palindrome(_Line):
    """The line reads the same both ways."""

    kind = "palindrome"

    def holds(self, grid: Grid) -> bool:
        return grid.digits(self.cells) == grid.digits(reversed(self.cells))

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        for pair in self._mirrored():
            yield builder.table(pair, lambda a, b: a == b, self.label)


@dataclass(frozen=True)
class BetweenLine(_Line):
    """The inner digits lie strictly between those at the two ends."""

    kind = "between-line"

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.cells)
        low, high = sorted([digits[0], digits[-1]])
        return all(low < digit < high for digit in digits[1:-1])

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        for cell in self.cells[1:-1]:
            cells = self.cells[0], cell, self.cells[-1]
            yield builder.table(cells, lambda a, b, c: a < b < c or a > b > c, self.label)


@dataclass(frozen=True)
class RegionSumLine(_Line):
    """Each stretch of the line within one box or region has the same total."""

    kind = "region-sum-line"

    def misfit(self, shape: Shape) -> str | None:
        covered = set(self.cells) <= set(sum(shape.regions, ()))
        return super().misfit(shape) if covered else "it needs boxes or regions"

    def holds(self, grid: Grid) -> bool:
        totals = [grid[self.cells[0]]]
        for before, cell in pairwise(self.cells):
            if not any(before in region and cell in region for region in grid.shape.regions):
                totals.append(0)
            totals[-1] += grid[cell]
        return len(set(totals)) == 1

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        regions = {cell: n for n, region in enumerate(builder.shape.regions) for cell in region}
        stretches = [tuple(cells) for _, cells in groupby(self.cells, regions.get)]
        return self._equal_sums(builder, stretches)


@dataclass(frozen=True)
class EntropicLine(_Line):
    """No three cells in a row on the line have two digits from one group.

    By default the groups are the low, middle and high thirds of the digits.
    """

    kind = "entropic-line"
    groups: tuple[tuple[int, ...], ...] | None = None

    def _groups(self, shape: Shape) -> list[typing.Sequence[int]]:
        third = len(shape.digits) // 3
        return list(self.groups or [shape.digits[n * third : (n + 1) * third] for n in range(3)])

    def misfit(self, shape: Shape) -> str | None:
        groups = self._groups(shape)
        digits = sorted(digit for each in groups for digit in each)
        if len(groups) != 3 or digits != list(shape.digits):
            return "it needs three groups that share out all the digits"
        return super().misfit(shape)

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.cells)
        return all(
            sum(digit in group for digit in digits[start : start + 3]) <= 1
            for start in range(len(digits))
            for group in self._groups(grid.shape)
        )

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        group = {digit: n for n, each in enumerate(self._groups(builder.shape)) for digit in each}
        for apart in 1, 2:
            for pair in zip(self.cells, self.cells[apart:], strict=False):
                yield builder.table(pair, lambda a, b: group[a] != group[b], self.label)


@dataclass(frozen=True)
class ZipperLine(_Line):
    """Cells as far from either end have the same total: the middle cell's digit, if any."""

    kind = "zipper-line"

    def holds(self, grid: Grid) -> bool:
        digits, totals = grid.digits(self.cells), set[int]()
        while len(digits) > 1:
            totals.add(digits.pop(0) + digits.pop())
        return len(totals.union(digits)) == 1

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        half, odd = divmod(len(self.cells), 2)
        return self._equal_sums(builder, [*self._mirrored(), *[(self.cells[half],)] * odd])
