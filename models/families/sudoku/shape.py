"""What a rule works with: cells, the shape of a grid, a filled grid, and a Model's builder."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import compress, product, repeat, starmap
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ...constraints.clause_array import ClauseArray, Pattern
from ...core.constraint_builder import ConstraintBuilder
from ...core.constraints import AllDifferent, Clause, Constraint, Domain, Global, Literal, Table
from ...core.domains import as_domain

if TYPE_CHECKING:
    from .rule import Rule

_T = TypeVar("_T")
_EXTRA_ROW = -1000
MOST_EXTRAS = 2000
_EQUAL = (-1, -2, 3), (-1, 2, -3), (1, -2, -3)


class Cell(NamedTuple):
    """Counted from 1. Cells sort in reading order, and print as `r1c1`.

    Extra cells, which lie outside the grid, print as `x1`.
    """

    row: int
    column: int

    def __str__(self) -> str:
        row, column = self
        return f"x{column}" if row == _EXTRA_ROW else f"r{row}c{column}"

    @classmethod
    def extra(cls, number: int) -> Cell:
        """The extra cell with this number, counted from 1."""
        return cls(_EXTRA_ROW, number)

    @property
    def is_extra(self) -> bool:
        """Whether it is an extra cell, outside the grid."""
        return self.row == _EXTRA_ROW

    @classmethod
    def parse(cls, text: str) -> Cell:
        if match := re.fullmatch(r"r([0-9]{1,3})c([0-9]{1,3})", text.strip(), re.IGNORECASE):
            return cls(int(match[1]), int(match[2]))
        if match := re.fullmatch(r"x([0-9]{1,4})", text.strip(), re.IGNORECASE):
            return cls.extra(int(match[1]))
        raise ValueError(f"{text[:20]!r} is not a cell, such as r2c8")


Cells = tuple[Cell, ...]
Move = Callable[[Cell], Cell]
"""A rotation or reflection of the grid."""
Constraints = Iterable[Constraint | Global]


def grouped(cells: Iterable[Cell], labels: Iterable[_T]) -> dict[_T, Cells]:
    """The cells that have each label, given a label for each cell."""
    groups: dict[_T, list[Cell]] = {}
    for cell, label in zip(cells, labels, strict=True):
        groups.setdefault(label, []).append(cell)
    return {label: tuple(group) for label, group in groups.items()}


def in_line(cells: Cells) -> bool:
    """Whether there are cells, and all are in one row or in one column."""
    return any(len(set(each)) == 1 for each in zip(*cells, strict=True))


def is_connected(cells: Collection[tuple[int, int]]) -> bool:
    """Whether there are cells, and all are joined through the sides that they share."""
    found, left = list(cells)[:1], set(list(cells)[1:])
    for r, c in found:
        near = left & {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}
        found += near
        left -= near
    return bool(found) and not left


@dataclass(frozen=True)
class Shape:
    """A variant without its givens: its size, digits, regions and rules."""

    rows: int
    columns: int
    digits: range
    box: tuple[int, int] | None
    regions: tuple[Cells, ...]
    """The boxes, or else the jigsaw's regions; each in reading order."""
    rules: tuple[Rule, ...]

    def __contains__(self, cell: tuple[int, int]) -> bool:
        return 1 <= cell[0] <= self.rows and 1 <= cell[1] <= self.columns

    def cells(self) -> list[Cell]:
        return list(grid_cells(self.rows, self.columns))

    @cached_property
    def extras(self) -> Cells:
        """The cells outside the grid. In a solution they follow those of the grid."""
        count = sum(vars(rule)["count"] for rule in self.rules if rule.kind == "extra-cells")
        return tuple(Cell.extra(n + 1) for n in range(min(count, MOST_EXTRAS)))

    @cached_property
    def is_latin(self) -> bool:
        """Whether no digit repeats in a row or a column, as is usual."""
        return all(rule.kind != "repeats-allowed" for rule in self.rules)

    def index(self, cell: tuple[int, int]) -> int:
        if cell[0] == _EXTRA_ROW:
            return self.rows * self.columns + cell[1] - 1
        return (cell[0] - 1) * self.columns + cell[1] - 1

    def pairs(self, *moves: tuple[int, int]) -> Iterator[tuple[Cell, Cell]]:
        """Each cell, with each cell that lies one of the moves (down, across) away."""
        return iter(_pairs(self.rows, self.columns, moves))


@lru_cache(16)
def _pairs(rows: int, columns: int, moves: tuple[tuple[int, int], ...]) -> list[tuple[Cell, Cell]]:
    return [
        (cell, Cell(cell.row + down, cell.column + across))
        for cell in grid_cells(rows, columns)
        for down, across in moves
        if 1 <= cell.row + down <= rows and 1 <= cell.column + across <= columns
    ]


@lru_cache(64)
def grid_cells(rows: int, columns: int) -> Cells:
    return tuple(Cell(r + 1, c + 1) for r in range(rows) for c in range(columns))


@lru_cache(64)
def grid_boxes(rows: int, columns: int, high: int, wide: int) -> tuple[Cells, ...]:
    return tuple(
        tuple(Cell(top + r, left + c) for r in range(high) for c in range(wide))
        for top in range(1, rows + 1, high)
        for left in range(1, columns + 1, wide)
    )


@dataclass(frozen=True)
class Grid:
    """A filled grid, indexed by Cell or by (row, column)."""

    shape: Shape
    values: Sequence[int]

    def __getitem__(self, cell: tuple[int, int]) -> int:
        return self.values[self.shape.index(cell)]

    def digits(self, cells: Iterable[tuple[int, int]]) -> list[int]:
        return [self[cell] for cell in cells]

    def differ(self, cells: Iterable[tuple[int, int]]) -> bool:
        digits = self.digits(cells)
        return len(set(digits)) == len(digits)


class Builder:
    """Creates the variables of a variant's Model."""

    _for_search = False
    """If so, a rule may give what propagates best; if not, what explanations can word."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        first = shape.rows * shape.columns
        self._domains: list[Domain] = [tuple(shape.digits)] * (first + len(shape.extras))
        self._names = dict(enumerate(map(str, shape.extras), first))
        self._variable_of = _numbering(shape.rows, shape.columns, len(shape.extras)).__getitem__
        self._equalities: dict[tuple[int, int], Literal] = {}
        self._definitions: ConstraintBuilder | None = None
        """What defines the literals that rules share. It holds even if such a rule is a choice."""

    def variable(self, cell: tuple[int, int]) -> int:
        return self.shape.index(cell)

    def variables(self, cells: Iterable[tuple[int, int]]) -> list[int]:
        cells = tuple(cells)
        try:
            return list(map(self._variable_of, cells))
        except (KeyError, TypeError):  # one is outside the grid, or is a list
            return list(map(self.shape.index, cells))

    def literal(self, cell: tuple[int, int], digit: int) -> Literal:
        return Literal(self.shape.index(cell), digit)

    def _holding(self, cells: Iterable[tuple[int, int]], digit: int) -> list[Literal]:
        """For each of the cells, the literal that it holds the digit."""
        return [_literal(x, digit) for x in self.variables(cells)]

    def _choices(self, cell: tuple[int, int]) -> Sequence[Literal]:
        """For each digit, the literal that the cell holds it."""
        return _choices(self.shape.index(cell), self.shape.digits)

    def _places(self, cells: Cells) -> dict[int, Sequence[Literal]]:
        """`_holding`, for each digit."""
        digits = self.shape.digits
        places = zip(*[_choices(x, digits) for x in self.variables(cells)], strict=True)
        return dict(zip(digits, places if cells else [()] * len(digits), strict=True))

    def auxiliary(self, domain: Iterable[int], name: str) -> int:
        """A new variable that is no part of a solution. Explanations call it by its name."""
        self._names[len(self._domains)] = name
        self._domains.append(as_domain(domain))
        return len(self._domains) - 1

    def table(
        self, cells: Iterable[tuple[int, int]], allows: Callable[..., bool], label: str
    ) -> Table:
        """The digits of two or three cells, for which `allows` is true."""
        variables = self.variables(cells)
        return self._relation(len(variables), allows)._on(variables, label)

    def tables(
        self, groups: Iterable[Iterable[tuple[int, int]]], allows: Callable[..., bool], label: str
    ) -> Iterator[Table]:
        """The same `table` for each of some groups of one size. They share their rows."""
        relation = None
        for variables in map(self.variables, groups):
            relation = relation or self._relation(len(variables), allows)
            yield relation._on(variables, label)

    def _clauses(
        self, pattern: Pattern, rows: list[tuple[Literal, ...]], label: str
    ) -> Constraints:
        """The same clauses on each row of literals: see ClauseArray."""
        array = [ClauseArray(pattern, rows, label=label)]
        return array if self._for_search else self._decomposed(array)

    def _relation(self, size: int, allows: Callable[..., bool]) -> Table:
        digits = self.shape.digits
        return _table(digits, size, bytes(map(bool, starmap(allows, product(digits, repeat=size)))))

    def _tables(
        self, groups: Iterable[Iterable[Cell]], label: str, allows: Callable[..., bool], *form: Any
    ) -> list[Table]:
        """As `tables`, for a fixed function of the `form` and the digits: it is tabulated once."""
        scopes = list(map(self.variables, groups))
        if not scopes:
            return []
        relation = _tabulated(self.shape.digits, len(scopes[0]), allows, *form)
        return [relation._on(scope, label) for scope in scopes]

    def model(self, label: str) -> ConstraintBuilder:
        """A ConstraintBuilder on the same variables. A rule fills it and returns its list."""
        model = ConstraintBuilder()
        model.domains, model.label = self._domains, label
        return model

    def _bulk_model(self, label: str) -> ConstraintBuilder:
        """As `model`, for many clauses of one pattern. The rule must return `_flush()`."""
        model = self.model(label)
        model._makes_arrays = self._for_search
        return model

    def _equal(self, model: ConstraintBuilder, one: int, other: int) -> Literal:
        """As `model.equal`, for two cells. For a search, all rules get the same literal."""
        if not self._for_search:
            return model.equal(one, other)
        self._definitions = self._definitions or self._bulk_model(model.label)
        if (pair := (min(one, other), max(one, other))) not in self._equalities:
            self._equalities[pair] = same = self._definitions.boolean()
            ones, others = (_choices(x, self.shape.digits) for x in pair)
            self._definitions._array(_EQUAL, zip(repeat(same), ones, others))
        return self._equalities[pair]

    def _decomposed(self, constraints: Constraints) -> Iterator[Constraint]:
        for constraint in constraints:
            if isinstance(constraint, Global):
                constraint.decompose(model := self.model(constraint.label))
                yield from self._decomposed(model.constraints)
            else:
                yield constraint

    def _houses(self) -> Sequence[AllDifferent]:
        shape = self.shape
        return _houses(shape.rows, shape.columns, shape.is_latin, shape.box)

    def _givens(self, givens: Sequence[int | None]) -> list[Clause]:
        width = self.shape.columns
        return [_given(x, width, digit) for x, digit in enumerate(givens) if digit is not None]


# What depends only on a grid's size or a rule's form is made once, as constraints are frozen.


@lru_cache(64)
def _houses(
    rows: int, columns: int, is_latin: bool, box: tuple[int, int] | None
) -> list[AllDifferent]:
    boxes = grid_boxes(rows, columns, *box) if box else ()
    cells = range(rows * columns)
    kinds = {
        "row": [cells[row * columns :][:columns] for row in range(rows * is_latin)],
        "column": [cells[column::columns] for column in range(columns * is_latin)],
        "box": [[(row - 1) * columns + column - 1 for row, column in box] for box in boxes],
    }
    return [
        AllDifferent(house, label=f"{kind} {number}")
        for kind, houses in kinds.items()
        for number, house in enumerate(houses, 1)
    ]


@lru_cache(16)
def _numbering(rows: int, columns: int, extras: int) -> dict[tuple[int, int], int]:
    cells = *grid_cells(rows, columns), *map(Cell.extra, range(1, extras + 1))
    return {cell: variable for variable, cell in enumerate(cells)}


_literal = lru_cache(8192)(Literal)


@lru_cache(1024)
def _choices(variable: int, digits: range) -> Sequence[Literal]:
    return tuple(_literal(variable, digit) for digit in digits)


@lru_cache(4096)
def _given(variable: int, columns: int, digit: int) -> Clause:
    cell = Cell(variable // columns + 1, variable % columns + 1)
    return Clause([Literal(variable, digit)], label=f"{cell}={digit}")


@lru_cache(128)
def _tabulated(digits: range, size: int, allows: Callable[..., bool], *form: Any) -> Table:
    rows = list(product(digits, repeat=size))
    return _table(digits, size, bytes(map(bool, starmap(partial(allows, *form), rows))))


@lru_cache(64)
def _table(digits: range, size: int, allowed: bytes) -> Table:
    return Table(range(size), list(compress(product(digits, repeat=size), allowed)))
