"""The Builder, with which rules make their variables and constraints."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import compress, product, repeat, starmap
from typing import Any

from ...constraints.clause_array import ClauseArray, Pattern
from ...core.constraint_builder import ConstraintBuilder
from ...core.constraints import AllDifferent, Clause, Constraint, Domain, Global, Literal, Table
from ...core.domains import as_domain
from .shape import Cell, Cells, Shape, grid_boxes, grid_cells

Constraints = Iterable[Constraint | Global]
_EQUAL = (-1, -2, 3), (-1, 2, -3), (1, -2, -3)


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
        self._equalities: dict[tuple[int, ...], Literal] = {}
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

    def _tables(
        self, groups: Iterable[Iterable[Cell]], label: str, allows: Callable[..., bool], *form: Any
    ) -> list[Table]:
        """As `tables`, for a fixed function of the `form` and the digits: it is tabulated once."""
        scopes = list(map(self.variables, groups))
        if not scopes:
            return []
        relation = _tabulated(self.shape.digits, len(scopes[0]), allows, *form)
        return [relation._on(scope, label) for scope in scopes]

    def _relation(self, size: int, allows: Callable[..., bool]) -> Table:
        digits = self.shape.digits
        return _table(digits, size, bytes(map(bool, starmap(allows, product(digits, repeat=size)))))

    def _clauses(
        self, pattern: Pattern, rows: list[tuple[Literal, ...]], label: str
    ) -> Constraints:
        """The same clauses on each row of literals: see ClauseArray."""
        array = [ClauseArray(pattern, rows, label=label)]
        return array if self._for_search else self._decomposed(array)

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

    def _named_equalities(self, pairs: Iterable[tuple[Cell, Cell]]) -> list[Literal]:
        """The literals that `_equal` has made so far for any of the pairs."""
        keys = (tuple(sorted(self.variables(pair))) for pair in pairs if self._equalities)
        return [self._equalities[key] for key in keys if key in self._equalities]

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
    rows = [row for row in product(digits, repeat=size) if allows(*form, *row)]
    return Table(range(size), rows)


@lru_cache(64)
def _table(digits: range, size: int, allowed: bytes) -> Table:
    return Table(range(size), list(compress(product(digits, repeat=size), allowed)))
