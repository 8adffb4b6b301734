"""Lines whose digits are added up."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, groupby, pairwise
from typing import ClassVar

from ..constraints.regular import Regular
from ..core.constraints import AllDifferent, Literal, Table
from ..core.marks import Mark
from ..families.sudoku.builder import Builder, Constraints
from ..families.sudoku.drawing import figures
from ..families.sudoku.drawing.figures import Drawing
from ..families.sudoku.rule import Rule
from ..families.sudoku.shape import Grid, Shape
from .bases import Line, equal_sums, repeated


@dataclass(frozen=True)
class RegionSumLine(Line):
    """Each stretch of the line within one box or region has the same total."""

    kind = "region-sum-line"
    _legend = (
        "Region sum line ({tag}): each stretch of the line within a box or region has the same "
        "total."
    )
    _letters = "RS"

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

    def constraints(self, builder: Builder) -> Constraints:
        regions = {cell: n for n, region in enumerate(builder.shape.regions) for cell in region}
        stretches = [tuple(cells) for _, cells in groupby(self.cells, regions.get)]
        return equal_sums(builder, stretches, self.label)


@dataclass(frozen=True)
class ZipperLine(Line):
    """Cells as far from either end have the same total: the middle cell's digit, if any."""

    kind = "zipper-line"
    _legend = (
        "Zipper line ({tag}): cells as far from either end have the same total, which is the "
        "middle digit if there is one."
    )
    _letters = "Z"

    def holds(self, grid: Grid) -> bool:
        digits, totals = grid.digits(self.cells), set[int]()
        while len(digits) > 1:
            totals.add(digits.pop(0) + digits.pop())
        return len(totals.union(digits)) == 1

    def constraints(self, builder: Builder) -> Constraints:
        half, odd = divmod(len(self.cells), 2)
        return equal_sums(builder, [*self._mirrored(), *[(self.cells[half],)] * odd], self.label)


@dataclass(frozen=True)
class DoubleArrow(Line):
    """The inner digits have the same total as the two at the ends."""

    kind = "double-arrow"
    _legend = "Double arrow ({tag}): the digits between its two circles add up to those in them."
    _letters = "DA"

    def misfit(self, shape: Shape) -> str | None:
        return None if len(self.cells) > 2 else "it needs a cell between its ends"

    def holds(self, grid: Grid) -> bool:
        first, *inner, last = grid.digits(self.cells)
        return first + last == sum(inner)

    def constraints(self, builder: Builder) -> Constraints:
        return equal_sums(builder, [(self.cells[0], self.cells[-1]), self.cells[1:-1]], self.label)

    def _end_marks(self) -> list[Mark]:
        return self._circles()


@dataclass(frozen=True)
class SumLine(Line):
    """The line can be cut into stretches that each add up to `total`.

    If it is `closed`, its last cell joins its first, and a stretch may run across the joint.
    """

    kind = "sum-line"
    _legend = "Sum line ({tag}): the line can be cut into stretches that each add up to {total}."
    _letters = "SL"
    total: int
    closed: bool = False

    def misfit(self, shape: Shape) -> str | None:
        return super().misfit(shape) if 1 <= self.total <= 99 else "its total must be 1 to 99"

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.cells)
        cuts = set(range(self.total, sum(digits) + 1, self.total))
        return sum(digits) % self.total == 0 and any(
            cuts <= set(accumulate(digits[start:] + digits[:start]))
            for start in range(len(digits) if self.closed else 1)
        )

    def constraints(self, builder: Builder) -> Constraints:
        """The state is how much the stretch has so far."""
        automaton = _in_stretches(self.total, builder.shape.digits)
        cells = builder.variables(self.cells)
        if not self.closed:
            return [automaton._on(cells, self.label)]
        names = (f"(the total before {cell} in {self.label})" for cell in self.cells)
        states = [builder.auxiliary(range(self.total), name) for name in names]
        links = zip(states, cells, states[1:] + states[:1], strict=True)
        steps = Table(range(3), automaton.transitions)
        return [steps._on(link, self.label) for link in links]

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        return figures.line(self, self.kind, self.cells, closed=self.closed)

    def _spell_out(self, tag_of: Callable[[Rule], str]) -> str:
        return super()._spell_out(tag_of) + ", and round to the start" * self.closed


@lru_cache(32)
def _in_stretches(total: int, digits: range) -> Regular:
    steps = [(n, d, (n + d) % total) for n in range(total) for d in digits if n + d <= total]
    return Regular((), steps, 0, [0])


@dataclass(frozen=True)
class Lunchbox(Line):
    """The digits differ, and those between the lowest and the highest add up to `total`."""

    kind = "lunchbox"
    _legend = (
        "Lunchbox: the digits in a straight cage marked L differ, and those between its lowest and "
        "its highest add up to its number."
    )
    _sign: ClassVar[str] = "L"
    total: int

    def misfit(self, shape: Shape) -> str | None:
        return repeated(self.cells) if len(self.cells) > 1 else "it needs two cells"

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.cells)
        start, end = sorted([digits.index(min(digits)), digits.index(max(digits))])
        return grid.differ(self.cells) and sum(digits[start + 1 : end]) == self.total

    def constraints(self, builder: Builder) -> Constraints:
        """An automaton reads each cell's layer: its digit, or one above them all for a crust."""
        model, digits = builder._bulk_model(self.label), builder.shape.digits
        cells = builder.variables(self.cells)
        layers = model.variables(len(cells), [*digits, digits.stop])
        model.add(AllDifferent(cells, label=self.label))
        held = {d: model.any_of(places) for d, places in builder._places(self.cells).items()}
        rows: list[tuple[Literal, ...]] = []
        for digit in digits:
            below = model.any_of(held[d] for d in digits if d < digit)
            above = model.any_of(held[d] for d in digits if d > digit)
            for cell, layer in zip(cells, layers, strict=True):
                here, inner = Literal(cell, digit), Literal(layer, digit)
                rows.append((here, below, above, inner, Literal(layer, digits.stop)))
        # A digit is inner just when there is one below it and one above; or else it is a crust.
        pattern = (-1, -2, -3, 4), (-1, 4, 5), (-4, 1), (-4, 2), (-4, 3)
        automaton = _between_crusts(self.total, len(cells), digits)._on(layers, self.label)
        return [*model._flush(), *builder._clauses(pattern, rows, self.label), automaton]

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        is_straight = len(figures.steps(self.cells)) == 1
        return figures.cage(self, self.cells, f"{self._sign}{self.total}") if is_straight else None


@lru_cache(128)
def _between_crusts(target: int, length: int, digits: range) -> Regular:
    def step(state: tuple[int, int], layer: int) -> tuple[int, int] | None:
        crusts, total = state
        if layer == digits.stop:
            crusts += 1
        elif crusts == 1:
            total += layer
        return (crusts, total) if crusts <= 2 and total <= target else None

    layers = [*digits, digits.stop]
    return Regular.from_function(range(length), layers, (0, 0), step, (2, target).__eq__)
