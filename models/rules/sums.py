"""Cells with a total."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

from ..core.constraints import AllDifferent, Linear
from ..core.marks import Disc, Lines, arrowhead, middle, pill, toward
from ..families.sudoku.builder import Builder, Constraints
from ..families.sudoku.drawing import figures
from ..families.sudoku.drawing.figures import Drawing
from ..families.sudoku.rule import Rule
from ..families.sudoku.shape import Cell, Cells, Grid, Move, Shape
from .bases import Caged, digits_held, equal_sums, repeated
from .line_sums import Lunchbox


@dataclass(frozen=True)
class Cage(Caged):
    """A killer cage: its digits differ, and add up to `total` if it has one."""

    kind = "cage"
    total: int | None = None

    def holds(self, grid: Grid) -> bool:
        return grid.differ(self.cells) and self.total in (None, sum(grid.digits(self.cells)))

    def constraints(self, builder: Builder) -> Constraints:
        cells = builder.variables(self.cells)
        yield AllDifferent(cells, label=self.label)
        if self.total is not None:
            yield Linear.sum(cells, equals=self.total, label=self.label)

    def _explain(self, shape: Shape, tag: str) -> str:
        cages = [rule for rule in shape.rules if isinstance(rule, Caged | Lunchbox)]
        signs = sorted({rule._sign for rule in cages} - {""})
        cage = f"cage with no {' or '.join(signs)}" if signs else "dashed cage"
        return f"Cage: the digits in a {cage} differ, and add up to its number if it has one."

    def _can_relabel(self) -> bool:
        return self.total is None


@dataclass(frozen=True)
class Sum(Caged):
    """The digits add up to `total`, and may repeat."""

    kind = "sum"
    _legend = "Sum: the digits in a cage marked Σ add up to its number, and may repeat."
    _sign = "Σ"
    total: int

    def misfit(self, shape: Shape) -> str | None:
        return None  # a cell that is listed twice counts twice

    def holds(self, grid: Grid) -> bool:
        return sum(grid.digits(self.cells)) == self.total

    def constraints(self, builder: Builder) -> Constraints:
        yield Linear.sum(builder.variables(self.cells), equals=self.total, label=self.label)


@dataclass(frozen=True)
class LittleKiller(Sum):
    """The digits along a diagonal add up to `total`, and may repeat."""

    kind = "little-killer"
    _legend = (
        "Little killer: the digits on the diagonal that an outside arrow points along add up to"
        " its number, and may repeat."
    )
    _sign = ""

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        return figures.outside(self, self.cells, shape, str(self.total), slants=True)


@dataclass(frozen=True)
class Arrow(Rule):
    """The digits on the shaft add up to the bulb's. A bulb of several cells reads as a number."""

    kind = "arrow"
    _legend = "Arrow: the digits along an arrow add up to the number in its circle or pill."
    _symmetry = "ordered"
    bulb: Cells
    shaft: Cells

    def misfit(self, shape: Shape) -> str | None:
        if len(self.bulb) > 1 and shape.digits[-1] > 9:
            return "a pill cannot be read as a number with digits above 9"
        return None if 1 <= len(self.bulb) <= 6 else "its bulb needs one to six cells"

    def holds(self, grid: Grid) -> bool:
        return int("".join(map(str, grid.digits(self.bulb)))) == sum(grid.digits(self.shaft))

    def constraints(self, builder: Builder) -> Constraints:
        bulb = [(-(10**n), cell) for n, cell in enumerate(builder.variables(self.bulb[::-1]))]
        shaft = [(1, cell) for cell in builder.variables(self.shaft)]
        yield Linear(shaft + bulb, at_least=0, at_most=0, label=self.label)

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        bulb, cells = self.bulb, self.bulb + self.shaft
        # A pill reads from the left or the top.
        if not self.shaft or figures.steps(bulb) not in (set(), {(0, 1)}, {(1, 0)}):
            return None
        path = [min(bulb, key=lambda cell: math.dist(cell, self.shaft[0])), *self.shaft]
        start, *points = map(middle, path)
        points.insert(0, toward(start, points[0], 40))
        one, other = middle(bulb[0]), middle(bulb[-1])
        marks = [
            Lines("shaft", [points]),
            arrowhead("shaft", points[-2], points[-1]),
            Disc("ring", one, 40) if one == other else pill("ring", one, other, 40),
        ]
        spots, is_clear = figures.middles(self.kind, cells, forks=True), not repeated(cells)
        return Drawing(marks, spots, "all are drawn", is_clear) if figures.is_path(path) else None

    def _moved(self, move: Move) -> Self:
        return type(self)(tuple(map(move, self.bulb)), tuple(sorted(map(move, self.shaft))))


@dataclass(frozen=True)
class WeightedSum(Rule):
    """The digits, each times its weight, add up to `total`."""

    kind = "weighted-sum"
    _symmetry = "ordered"
    cells: Cells
    weights: tuple[int, ...]
    total: int

    def misfit(self, shape: Shape) -> str | None:
        return None if len(self.cells) == len(self.weights) else "each cell needs one weight"

    def holds(self, grid: Grid) -> bool:
        return sum(weight * grid[cell] for cell, weight in self._terms()) == self.total

    def constraints(self, builder: Builder) -> Constraints:
        terms = [(weight, builder.variable(cell)) for cell, weight in self._terms()]
        yield Linear(terms, at_least=self.total, at_most=self.total, label=self.label)

    def _spell_out(self, tag_of: Callable[[Rule], str]) -> str:
        terms = [
            f"{'-' if n < 0 else '+'} {f'{abs(n)}×' * (abs(n) != 1)}{c}" for c, n in self._terms()
        ]
        return f"{' '.join(terms).removeprefix('+ ') or 0} = {self.total}"

    def _moved(self, move: Move) -> Self:
        terms = sorted((move(cell), weight) for cell, weight in self._terms())
        return replace(self, cells=[cell for cell, _ in terms], weights=[n for _, n in terms])

    def _terms(self) -> Iterator[tuple[Cell, int]]:
        return zip(self.cells, self.weights, strict=True)


@dataclass(frozen=True)
class EqualSums(Rule):
    """Each of the groups has the same total."""

    kind = "equal-sums"
    _symmetry = "unordered"
    groups: tuple[Cells, ...]

    def misfit(self, shape: Shape) -> str | None:
        return None if self.groups and all(self.groups) else "it needs groups of cells"

    def holds(self, grid: Grid) -> bool:
        return len({sum(grid.digits(group)) for group in self.groups}) == 1

    def constraints(self, builder: Builder) -> Constraints:
        return equal_sums(builder, self.groups, self.label)

    def _spell_out(self, tag_of: Callable[[Rule], str]) -> str:
        return " = ".join(" + ".join(map(str, group)) for group in self.groups)


@dataclass(frozen=True)
class RellikCage(Caged):
    """The digits differ, and no choice of one or more of them adds up to `total`."""

    kind = "rellik-cage"
    _legend = (
        "Rellik cage: the digits in a cage marked ≠ differ, and no choice of one or more of them "
        "adds up to its number."
    )
    _sign = "≠"
    total: int

    def misfit(self, shape: Shape) -> str | None:
        return "it takes up to 16 digits" if len(shape.digits) > 16 else super().misfit(shape)

    def holds(self, grid: Grid) -> bool:
        totals = set[int]()
        for digit in grid.digits(self.cells):
            totals |= {digit, *(digit + total for total in totals)}
        return grid.differ(self.cells) and self.total not in totals

    def constraints(self, builder: Builder) -> Constraints:
        model, cells = builder._bulk_model(self.label), builder.variables(self.cells)
        model.add(AllDifferent(cells, label=self.label))
        held = digits_held(builder, model, self.cells)
        for size in range(1, len(cells) + 1):
            for choice in combinations(held, size):
                if sum(choice) == self.total:
                    model.clause(*(~held[digit] for digit in choice))
        return model._flush()
