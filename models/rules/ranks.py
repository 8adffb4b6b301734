"""Full rank: the rows and columns, read both ways as numbers, are put in order."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, combinations, pairwise
from typing import Any

from ..constraints.regular import Regular
from ..core.constraint_builder import ConstraintBuilder
from ..core.constraints import Literal
from ..families.sudoku.builder import Builder, Constraints
from ..families.sudoku.drawing import figures
from ..families.sudoku.drawing.figures import Drawing
from ..families.sudoku.shape import Cell, Cells, Grid, Shape
from .bases import OutsideClue, Unmarked

_LESS, _TIED, _GREATER = range(3)


@lru_cache(8)
def _sides(size: int) -> list[list[Cells]]:
    """For each side of the grid, the lines that start there."""
    rows = [tuple(Cell(row + 1, column + 1) for column in range(size)) for row in range(size)]
    columns: list[Cells] = list(zip(*rows, strict=True))
    return [[line[::way] for line in lines] for lines in (rows, columns) for way in (1, -1)]


def _numbers(grid: Grid) -> list[list[int]]:
    return [grid.digits(line) for side in _sides(grid.shape.rows) for line in side]


def _misfit(shape: Shape) -> str | None:
    is_full = shape.is_latin and shape.rows == shape.columns == len(shape.digits) > 1
    return None if is_full else "each row and column must hold every digit"


def _clued_starts(builder: Builder) -> dict[Cells, int]:
    """The first digit of each line whose clue must hold, if a search may rely on that.

    A line is known by its first two cells.
    """
    rules, digits = builder.shape.rules * builder._for_search, builder.shape.digits
    return {x.cells[:2]: digits[(x.rank - 1) // 4] for x in rules if type(x) is FullRank}


def _may_start_with(side: list[Cells], first: int, starts: dict[Cells, int]) -> list[Cells]:
    known = [line for line in side if starts.get(line[:2]) == first]
    return known or [line for line in side if line[:2] not in starts]


def _starting_with(
    builder: Builder, model: ConstraintBuilder, side: list[Cells], first: int
) -> list[int]:
    """Variables for the later digits of the side's one line that starts with this digit."""
    digits, clued = builder.shape.digits, _clued_starts(builder)
    for line in side:
        if clued.get(line[:2]) == first:
            return builder.variables(line[1:])
    copy = model.variables(len(side) - 1, [digit for digit in digits if digit != first])
    starts, *later = map(builder.variables, zip(*side, strict=True))
    for variable, cells in zip(copy, later, strict=True):
        read = [variable, *chain(*zip(starts, cells, strict=True))]
        model.add(_copying(digits, first)._on(read, model.label))
    return copy


@lru_cache(16)
def _copying(digits: range, first: int) -> Regular:
    """Reads a copy, and then each line's start and cell. After `first`, the cell is the copy."""

    def step(state: Any, digit: int) -> Any:
        match state:
            case "copy":
                return None if digit == first else ("start", digit)
            case "start", copy:
                return "chosen" if digit == first else "other", copy
            case "chosen", copy:
                return "done" if digit == copy else None
            case "other", copy:  # the cells of a row or a column differ
                return None if digit == copy else ("start", copy)
            case _:
                return state

    return Regular.from_function(range(5), digits, "copy", step, lambda state: state == "done")


@lru_cache(32)
def _comparing(digits: range, first: int) -> Regular:
    """Compares two lines that start with `first`, and accepts a line that starts otherwise.

    It reads one line's start, their order, and then their later digits by turns.
    """

    def step(state: Any, value: int) -> Any:
        match state:
            case "start":
                return "order" if value == first else "done"
            case "order":
                return (value, None) if value <= _GREATER else None
            case _, _ if value == first:
                return None
            case order, None:
                return order, value
            case order, digit if digit == value:
                return order, None
            case order, digit:
                return "done" if order == (_LESS if digit < value else _GREATER) else None
            case _:
                return state

    values, ends = {_LESS, _TIED, _GREATER, *digits}, ("done", (_TIED, None))
    return Regular.from_function(range(6), sorted(values), "start", step, ends.__contains__)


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
        if not any(self.cells in side for side in _sides(shape.rows)):
            return "its cells must be a whole row or column"
        most = 4 * shape.rows
        return None if 1 <= self.rank <= most else f"its rank must be 1 to {most}"

    def holds(self, grid: Grid) -> bool:
        numbers, own = sorted(_numbers(grid)), grid.digits(self.cells)
        return numbers.index(own) + 1 == self.rank and (self.may_tie or numbers.count(own) == 1)

    def constraints(self, builder: Builder) -> Constraints:
        """One line from each side starts with each digit, so it has three rivals."""
        model, (band, lower) = builder.model(self.label), divmod(self.rank - 1, 4)
        first, own = builder.shape.digits[band], builder.variables(self.cells[1:])
        model.clause(builder.literal(self.cells[0], first))
        sides = [side for side in _sides(builder.shape.rows) if self.cells not in side]
        orders = [model.variable([_LESS, *[_TIED] * self.may_tie, _GREATER]) for _ in sides]
        automaton, clued = _comparing(builder.shape.digits, first), _clued_starts(builder)
        for order, side in zip(orders, sides, strict=True):
            read = [0, order, *chain(*zip(own, own, strict=True))]
            for line in _may_start_with(side, first, clued):
                read[::2] = builder.variables(line)
                model.add(automaton._on(read, model.label))
        model.exactly([Literal(order, _LESS) for order in orders], lower)
        return model.constraints

    def _explain(self, shape: Shape, tag: str) -> str:
        sign = "#=" if self.may_tie else "#"
        ties = "Equal numbers share the lowest" if self.may_tie else "No other has that"
        return (
            f"Full rank: a number after {sign} is the place, from the lowest, of the line read "
            f"from that side, among all rows and columns read both ways as numbers. {ties} place."
        )

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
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
        model, sides = builder.model(self.label), _sides(builder.shape.rows)
        for first in builder.shape.digits:
            rivals = [_starting_with(builder, model, side, first) for side in sides]
            for one, other in combinations(rivals, 2):
                order = model.variable([_LESS, _GREATER])
                read = [model.constant(first), order, *chain(*zip(one, other, strict=True))]
                model.add(_comparing(builder.shape.digits, first)._on(read, model.label))
        return model.constraints
