"""Further groups of cells in which no digit repeats."""

from __future__ import annotations

import typing
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from ..core.constraints import AllDifferent
from ..core.marks import Lines, boxes, middle
from ..families.sudoku.builder import Builder, Constraints
from ..families.sudoku.drawing import figures
from ..families.sudoku.drawing.figures import Drawing
from ..families.sudoku.rule import Rule
from ..families.sudoku.shape import Cell, Cells, Grid, Move, Shape, is_connected
from .bases import Unmarked, repeated


@dataclass(frozen=True)
class Jigsaw(Rule):
    """Irregular regions, in place of boxes."""

    kind = "jigsaw"
    _legend = "Jigsaw: no digit repeats in an outlined region."
    _symmetry = "unordered"
    _ignores_values = _needs_grid = True
    regions: tuple[Cells, ...]

    @property
    def label(self) -> str:
        return self.kind

    def misfit(self, shape: Shape) -> str | None:
        return repeated(sum(self.regions, ()))

    def holds(self, grid: Grid) -> bool:
        return all(map(grid.differ, self.regions))

    def constraints(self, builder: Builder) -> Constraints:
        for number, cells in enumerate(self.regions, 1):
            yield AllDifferent(builder.variables(cells), label=f"region {number}")

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        """The Picture draws the borders of regions, if these alone share out the grid."""
        is_whole = not shape.box and sorted(self._cells()) == shape.cells()
        is_plain = is_whole and len(self.regions) == len(shape.regions)
        return Drawing() if is_plain and all(map(is_connected, self.regions)) else None


@dataclass(frozen=True)
class ExtraRegion(Rule):
    """No digit repeats in the cells."""

    kind = "extra-region"
    _legend = "Extra region: no digit repeats in cells with the same mark, such as A1."
    _letters, _is_numbered = "A", True
    _symmetry = "unordered"
    _ignores_values = True
    cells: Cells

    def misfit(self, shape: Shape) -> str | None:
        return repeated(self.cells)

    def holds(self, grid: Grid) -> bool:
        return grid.differ(self.cells)

    def constraints(self, builder: Builder) -> Constraints:
        yield AllDifferent(builder.variables(self.cells), label=self.label)

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        return figures.shaded((self.cells, tag))


@dataclass(frozen=True)
class Diagonal(Rule):
    """No digit repeats on the diagonal that falls from r1c1, or on the one that rises."""

    kind = "diagonal"
    _legend = "Diagonal: no digit repeats along a marked diagonal."
    _symmetry = "ordered"
    _ignores_values = True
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

    def constraints(self, builder: Builder) -> Constraints:
        size = builder.shape.rows
        first, step = (0, size + 1) if self.direction == "falling" else (size - 1, size - 1)
        yield AllDifferent([first + step * row for row in range(size)], label=self.label)

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        left, right = [0, 100 * shape.rows][:: 1 if self.direction == "falling" else -1]
        return Drawing([Lines("diagonal", [[(0, left), (100 * shape.columns, right)]])])

    def _moved(self, move: Move) -> Self:
        if (corner := move(Cell(1, 1))).row == corner.column:
            return self
        return type(self)("rising" if self.direction == "falling" else "falling")


@dataclass(frozen=True)
class Windoku(Rule):
    """No digit repeats in a window: a box's shape, one cell from the edges and from the next."""

    kind = "windoku"
    _legend = "Windoku: no digit repeats in a shaded window."
    _ignores_values = True

    def misfit(self, shape: Shape) -> str | None:
        return None if shape.box else "it needs boxes"

    def holds(self, grid: Grid) -> bool:
        return all(map(grid.differ, self._windows(grid.shape)))

    def constraints(self, builder: Builder) -> Constraints:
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

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        cells = [cell for window in self._windows(shape) for cell in window]
        return Drawing([boxes("shade", map(middle, cells))])

    def _can_move(self, shape: Shape) -> bool:
        # The windows are laid from the top left, and may leave a wider margin at the far side.
        sides = zip((shape.rows, shape.columns), shape.box or (0, 0), strict=True)
        return all(side % (window + 1) == 1 for side, window in sides)

    def _windows(self, shape: Shape) -> Iterator[list[tuple[int, int]]]:
        high, wide = shape.box or (0, 0)
        for top in range(2, shape.rows - high + 1, high + 1):
            for left in range(2, shape.columns - wide + 1, wide + 1):
                yield [(top + r, left + c) for r in range(high) for c in range(wide)]


@dataclass(frozen=True)
class DisjointGroups(Unmarked):
    """No digit has the same place in two boxes."""

    kind = "disjoint-groups"
    _legend = "Disjoint groups: no digit has the same place in two boxes."
    _ignores_values = True

    def misfit(self, shape: Shape) -> str | None:
        return None if shape.box else "it needs boxes"

    def holds(self, grid: Grid) -> bool:
        high, wide = grid.shape.box or (1, 1)
        places = [(r % high, c % wide, grid[r, c]) for r, c in grid.shape.cells()]
        return len(set(places)) == len(places)

    def constraints(self, builder: Builder) -> Constraints:
        for number, cells in enumerate(zip(*builder.shape.regions, strict=True), 1):
            yield AllDifferent(builder.variables(cells), label=f"disjoint group {number}")
