"""Further groups of cells in which no digit repeats."""

from __future__ import annotations

import typing
from collections.abc import Iterator
from dataclasses import dataclass

from ..core.constraints import AllDifferent, Constraint
from ..families.sudoku.rule import Builder, Cell, Cells, Grid, Rule, Shape


def repeated(cells: Cells) -> str | None:
    twice = [cell for index, cell in enumerate(cells) if cell in cells[:index]]
    return f"it has {twice[0]} twice" if twice else None


@dataclass(frozen=True)
class Jigsaw(Rule):
    """Irregular regions, in place of boxes."""

    kind = "jigsaw"
    regions: tuple[Cells, ...]

    @property
    def label(self) -> str:
        return self.kind

    def misfit(self, shape: Shape) -> str | None:
        return repeated(sum(self.regions, ()))

    def holds(self, grid: Grid) -> bool:
        return all(map(grid.differ, self.regions))

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        for number, cells in enumerate(self.regions, 1):
            yield AllDifferent(builder.variables(cells), label=f"region {number}")


@dataclass(frozen=True)
class ExtraRegion(Rule):
    """No digit repeats in the cells."""

    kind = "extra-region"
    cells: Cells

    def misfit(self, shape: Shape) -> str | None:
        return repeated(self.cells)

    def holds(self, grid: Grid) -> bool:
        return grid.differ(self.cells)

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        yield AllDifferent(builder.variables(self.cells), label=self.label)


@dataclass(frozen=True)
class Diagonal(Rule):
    """No digit repeats on the diagonal that falls from r1c1, or on the one that rises."""

    kind = "diagonal"
    direction: typing.Literal["falling", "rising"]

    @property
    def label(self) -> str:
        return f"the {self.direction} diagonal"

    def misfit(self, shape: Shape) -> str | None:
        return None if shape.rows == shape.columns else "it needs a square grid"

    def holds(self, grid: Grid) -> bool:
        end = grid.shape.rows + 1
        falls = self.direction == "falling"
        return grid.differ((row, row if falls else end - row) for row in range(1, end))

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        size = builder.shape.rows
        first, step = (0, size + 1) if self.direction == "falling" else (size - 1, size - 1)
        yield AllDifferent([first + step * row for row in range(size)], label=self.label)


@dataclass(frozen=True)
class Windoku(Rule):
    """No digit repeats in a window: a box's shape, one cell from the edges and from the next."""

    kind = "windoku"

    def misfit(self, shape: Shape) -> str | None:
        return None if shape.box else "it needs boxes"

    def holds(self, grid: Grid) -> bool:
        high, wide = grid.shape.box or (0, 0)
        return all(
            grid.differ((top + r, left + c) for r in range(high) for c in range(wide))
            for top in range(2, grid.shape.rows - high + 1, high + 1)
            for left in range(2, grid.shape.columns - wide + 1, wide + 1)
        )

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        shape = builder.shape
        high, wide = shape.box or (0, 0)
        windows: dict[tuple[int, int], list[Cell]] = {}
        for cell in shape.cells():
            band, down = divmod(cell.row - 1, high + 1)
            stack, across = divmod(cell.column - 1, wide + 1)
            fits = (band + 1) * (high + 1) < shape.rows and (stack + 1) * (wide + 1) < shape.columns
            if down and across and fits:
                windows.setdefault((band, stack), []).append(cell)
        for number, cells in enumerate(windows.values(), 1):
            yield AllDifferent(builder.variables(cells), label=f"window {number}")


@dataclass(frozen=True)
class DisjointGroups(Rule):
    """No digit has the same place in two boxes."""

    kind = "disjoint-groups"

    def misfit(self, shape: Shape) -> str | None:
        return None if shape.box else "it needs boxes"

    def holds(self, grid: Grid) -> bool:
        high, wide = grid.shape.box or (1, 1)
        places = [(r % high, c % wide, grid[r, c]) for r, c in grid.shape.cells()]
        return len(set(places)) == len(places)

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        for number, cells in enumerate(zip(*builder.shape.regions, strict=True), 1):
            yield AllDifferent(builder.variables(cells), label=f"disjoint group {number}")
