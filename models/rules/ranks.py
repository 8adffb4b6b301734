"""Full rank: the rows and columns, read both ways as numbers, are put in order."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations, pairwise, product

from ..core.constraint_builder import ConstraintBuilder
from ..core.constraints import Literal
from ..families.sudoku.drawing import figures
from ..families.sudoku.drawing.figures import Drawing
from ..families.sudoku.shape import Builder, Cells, Constraints, Grid, Shape
from .bases import OutsideClue, Unmarked

_LESS, _TIED, _GREATER = range(3)


def _sides(shape: Shape) -> list[list[Cells]]:
    """For each side of the grid, the lines that start there."""
    cells, size = shape.cells(), shape.rows
    rows = [tuple(cells[start : start + size]) for start in range(0, len(cells), size)]
    columns: list[Cells] = list(zip(*rows, strict=True))
    return [[line[::way] for line in lines] for lines in (rows, columns) for way in (1, -1)]


def _numbers(grid: Grid) -> list[list[int]]:
    return [grid.digits(line) for side in _sides(grid.shape) for line in side]


def _misfit(shape: Shape) -> str | None:
    is_full = shape.is_latin and shape.rows == shape.columns == len(shape.digits) > 1
    return None if is_full else "each row and column must hold every digit"


def _starting_with(
    builder: Builder, model: ConstraintBuilder, side: list[Cells], first: int
) -> list[int]:
    """Variables for the later digits of the side's one line that starts with this digit."""
    digits = builder.shape.digits
    copy = model.variables(len(side) - 1, [digit for digit in digits if digit != first])
    for start, *rest in side:
        chosen = builder.literal(start, first)
        for (cell, variable), digit in product(zip(rest, copy, strict=True), digits):
            model.implies([chosen, builder.literal(cell, digit)], Literal(variable, digit))
            model.implies([chosen, Literal(variable, digit)], builder.literal(cell, digit))
    return copy


def _order(
    builder: Builder, model: ConstraintBuilder, one: list[int], other: list[int], may_tie: bool
) -> int:
    """A variable for how the first number compares with the second."""
    digits, order = builder.shape.digits, model.variable([_LESS, *[_TIED] * may_tie, _GREATER])
    alike: list[Literal] = []
    for a, b in zip(one, other, strict=True):
        for d in digits:
            at_least = [Literal(b, e) for e in digits if e <= d]
            at_most = [Literal(b, e) for e in digits if e >= d]
            model.implies([*alike, Literal(a, d), ~Literal(order, _LESS)], *at_least)
            model.implies([*alike, Literal(a, d), ~Literal(order, _GREATER)], *at_most)
        alike = [model.all_of([*alike, model.equal(a, b)])]
    model.implies(alike, Literal(order, _TIED))
    return order


@dataclass(frozen=True)
class FullRank(OutsideClue):
    """Of all rows and columns, read both ways as numbers, `rank - 1` are lower than this one.

    None is equal to it, unless it `may_tie`.
    """

    kind = "full-rank"
    _number = "rank"
    rank: int
    may_tie: bool = False

    def misfit(self, shape: Shape) -> str | None:
        if reason := _misfit(shape):
            return reason
        if not any(self.cells in side for side in _sides(shape)):
            return "its cells must be a whole row or column"
        return (
            None if 1 <= self.rank <= 4 * shape.rows else f"its rank must be 1 to {4 * shape.rows}"
        )

    def holds(self, grid: Grid) -> bool:
        numbers, own = sorted(_numbers(grid)), grid.digits(self.cells)
        return numbers.index(own) + 1 == self.rank and (self.may_tie or numbers.count(own) == 1)

    def constraints(self, builder: Builder) -> Constraints:
        """One line from each side starts with each digit, so it has three rivals."""
        model, (band, lower) = builder.model(self.label), divmod(self.rank - 1, 4)
        first, own = builder.shape.digits[band], builder.variables(self.cells[1:])
        model.clause(builder.literal(self.cells[0], first))
        sides = [side for side in _sides(builder.shape) if self.cells not in side]
        rivals = [_starting_with(builder, model, side, first) for side in sides]
        orders = [_order(builder, model, rival, own, self.may_tie) for rival in rivals]
        model.exactly([Literal(order, _LESS) for order in orders], lower)
        return model.constraints

    def explain(self, shape: Shape, tag: str) -> str:
        sign, ties = (
            ("#=", "Equal numbers share the lowest") if self.may_tie else ("#", "No other has that")
        )
        return (
            f"Full rank: a number after {sign} is the place, from the lowest, of the line read "
            f"from that side, among all rows and columns read both ways as numbers. {ties} place."
        )

    def draw(self, shape: Shape, tag: str) -> Drawing | None:
        return figures.outside(self, self.cells, shape, f"#{'=' * self.may_tie}{self.rank}")


@dataclass(frozen=True)
class DistinctRanks(Unmarked):
    """No two rows or columns, read either way, are the same number."""

    kind = "distinct-ranks"
    _legend = "Distinct ranks: no two rows or columns, read either way, are the same number."
    _ignores_values = True

    def misfit(self, shape: Shape) -> str | None:
        return _misfit(shape)

    def holds(self, grid: Grid) -> bool:
        return all(one != other for one, other in pairwise(sorted(_numbers(grid))))

    def constraints(self, builder: Builder) -> Constraints:
        model = builder.model(self.label)
        for first in builder.shape.digits:
            rivals = [_starting_with(builder, model, side, first) for side in _sides(builder.shape)]
            for one, other in combinations(rivals, 2):
                model.clause(*(~model.equal(a, b) for a, b in zip(one, other, strict=True)))
        return model.constraints
