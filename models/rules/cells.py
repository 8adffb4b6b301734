"""Rules on the digits that some cells may hold."""

from __future__ import annotations

import math
from collections.abc import Container
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, product
from operator import gt
from typing import ClassVar

from ..core.constraints import Clause, Literal
from ..core.marks import SIDES, Disc, Label, Mark, arrowhead, boxes, centre, middle, toward
from ..core.wording import spaced
from ..families.sudoku.builder import Builder, Constraints
from ..families.sudoku.drawing.figures import Drawing
from ..families.sudoku.rule import Rule
from ..families.sudoku.shape import Cell, Cells, Grid, Shape


def _only(builder: Builder, cell: Cell, digits: Container[int], label: str) -> Constraints:
    variable, banned = builder.variable(cell), [d for d in builder.shape.digits if d not in digits]
    return [_ban(variable, digit, label) for digit in banned]


@lru_cache(4096)
def _ban(variable: int, digit: int, label: str) -> Clause:
    return Clause([Literal(variable, digit, False)], label=label)


@dataclass(frozen=True)
class _Parity(Rule):
    _symmetry = "ordered"
    _remainder: ClassVar[int]

    cell: Cell

    def holds(self, grid: Grid) -> bool:
        return grid[self.cell] % 2 == self._remainder

    def constraints(self, builder: Builder) -> Constraints:
        digits = range(self._remainder, builder.shape.digits.stop, 2)
        return _only(builder, self.cell, digits, self.label)

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        at = middle(self.cell)
        mark = Disc("blob", at, 38) if self._remainder else boxes("blob", [at], 72, 72)
        return Drawing([mark], {("middle", self.cell): self.kind}, "none is drawn")


@dataclass(frozen=True)
class Odd(_Parity):
    """The cell's digit is odd."""

    kind, _remainder = "odd", 1
    _legend = "Odd: a grey circle with no line holds an odd digit."


@dataclass(frozen=True)
class Even(_Parity):
    """The cell's digit is even."""

    kind, _remainder = "even", 0
    _legend = "Even: a grey square holds an even digit."


@dataclass(frozen=True)
class Candidates(Rule):
    """Given pencil marks: the cell holds one of the digits."""

    kind = "candidates"
    _legend = "Candidates: a cell with small digits holds one of them."
    _symmetry = "unordered"
    cell: Cell
    digits: tuple[int, ...]

    def holds(self, grid: Grid) -> bool:
        return grid[self.cell] in self.digits

    def constraints(self, builder: Builder) -> Constraints:
        return _only(builder, self.cell, self.digits, self.label)

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        every, (x, y) = shape.digits, middle(self.cell)
        if not self.digits or not set(self.digits) <= set(every):
            return None
        across = max(math.ceil(math.sqrt(len(every))), 3)
        pitch, marks = 78 / across, list[Mark]()
        for digit in sorted(set(self.digits)):
            row, column = (n - (across - 1) / 2 for n in divmod(digit - every[0], across))
            at = x + column * pitch, y + row * pitch
            marks.append(Label("tag", at, str(digit), pitch * (0.95 if every[-1] < 10 else 0.7)))
        return Drawing(marks, {("digit", self.cell): self})


@dataclass(frozen=True)
class Quadruple(Rule):
    """The cells hold each of the digits, at least as often as it is listed."""

    kind = "quadruple"
    _legend = "Quadruple: the digits in a circle on a corner are in the four cells around it."
    _symmetry = "unordered"
    cells: Cells
    digits: tuple[int, ...]

    def misfit(self, shape: Shape) -> str | None:
        return "it has more than four cells" if len(self.cells) > 4 else None

    def holds(self, grid: Grid) -> bool:
        held = grid.digits(self.cells)
        return all(held.count(digit) >= self.digits.count(digit) for digit in self.digits)

    def constraints(self, builder: Builder) -> Constraints:
        label = self.label
        for digit in sorted(set(self.digits)):
            # It is there k times if leaving out any k - 1 cells still leaves one that holds it.
            left = max(len(self.cells) - self.digits.count(digit) + 1, 0)
            for places in combinations(builder._holding(self.cells, digit), left):
                yield Clause(places, label=label)

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        (top, left), digits = min(self.cells, default=(0, 0)), self.digits
        square = [(top + down, left + across) for down in (0, 1) for across in (0, 1)]
        if sorted(self.cells) != square or not 0 < len(digits) <= 4:
            return None
        x, y = at = centre(map(middle, self.cells))
        rows = [spaced(digits[n : n + 2]) for n in range(0, len(digits), 2)]
        size, first = 22 if max(digits) < 10 else 16, y - 10.5 * (len(rows) - 1)
        labels = [Label("clue", (x, first + 21 * n), row, size) for n, row in enumerate(rows)]
        return Drawing([Disc("white", at, 29), *labels], {at: self})


@dataclass(frozen=True)
class _Extreme(Rule):
    _symmetry = "unordered"
    _needs_grid = True
    _sign: ClassVar[int]
    cells: Cells

    def holds(self, grid: Grid) -> bool:
        others = [cell for cell in grid.shape.cells() if cell not in self.cells]
        return all(
            (grid[cell] - grid[other]) * self._sign > 0
            for cell in self.cells
            for other in others
            if abs(cell.row - other.row) + abs(cell.column - other.column) == 1
        )

    def constraints(self, builder: Builder) -> Constraints:
        for cell, other in builder.shape.pairs((0, 1), (1, 0), (0, -1), (-1, 0)):
            if cell in self.cells and other not in self.cells:
                pair = [cell, other][:: self._sign]
                yield from builder._tables([pair], f"{self.kind} {cell}", gt)

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        marks, inward = [boxes("shade", map(middle, self.cells))], self._sign < 0
        for (row, column), (down, across) in product(self.cells, SIDES):
            if (beside := (row + down, column + across)) in shape and beside not in self.cells:
                here, there = middle((row, column)), middle(beside)
                tip = toward(here, there, 33 if inward else 43)
                marks.append(arrowhead("sign", there if inward else here, tip, 14, 0.9))
        return Drawing(marks)


@dataclass(frozen=True)
class Minimum(_Extreme):
    """Each of the cells is less than those beside it that are not among them."""

    kind = "minimum"
    _legend = "Minimum: a shaded cell is less than each neighbour that an arrowhead points from."
    _sign: ClassVar[int] = -1


@dataclass(frozen=True)
class Maximum(_Extreme):
    """Each of the cells is greater than those beside it that are not among them."""

    kind = "maximum"
    _legend = "Maximum: a shaded cell is greater than each neighbour that an arrowhead points to."
    _sign: ClassVar[int] = 1
