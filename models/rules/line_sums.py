"""Lines whose digits are added up."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from ..core.constraints import Constraint
from ..families.sudoku.rule import (
    Builder,
    Grid,
    Shape,
)
from .bases import Line, equal_sums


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

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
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

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        half, odd = divmod(len(self.cells), 2)
        return equal_sums(builder, [*self._mirrored(), *[(self.cells[half],)] * odd], self.label)
