"""The vocabulary that Models and decompositions are written in."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations
from math import comb
from operator import invert

from ..constraints.clause_array import ClauseArray, Pattern, clauses_on
from .constraints import (
    AllDifferent,
    Clause,
    Constraint,
    Domain,
    Global,
    Linear,
    Literal,
    Table,
    span,
)
from .domains import as_domain

_MOST_CLAUSES, _MOST_IN_ARRAYS = 24, 100
"""A count that takes no more clauses than this is written as clauses, with no sum."""


class ConstraintBuilder:
    """Collects variables and constraints. It can name a condition as a Literal.

    The variables that its methods add on their own are determined by their arguments.
    """

    _makes_arrays = False
    """Whether clauses of one pattern wait, until `_flush`, to be added as a ClauseArray."""

    def __init__(self, domains: Iterable[Iterable[int]] = ()) -> None:
        self.domains: list[Domain] = list(map(as_domain, domains))
        self.constraints: list[Constraint | Global] = []
        self.label = ""
        """The label of the constraints that its methods make, unless they are given one."""
        self._rows: dict[tuple[Pattern, str], list[Sequence[Literal]]] = defaultdict(list)
        self._constants: dict[int, int] = {}
        self._indicators: dict[Literal, int] = {}

    def variable(self, domain: Iterable[int]) -> int:
        """A new variable with these values."""
        self.domains.append(as_domain(domain))
        return len(self.domains) - 1

    def variables(self, count: int, domain: Iterable[int]) -> list[int]:
        """So many new variables, each with these values."""
        self.domains += [as_domain(domain)] * count
        return list(range(len(self.domains) - count, len(self.domains)))

    def boolean(self) -> Literal:
        """The literal that a new 0-1 variable is 1."""
        self.domains.append((0, 1))
        return tuple.__new__(Literal, (len(self.domains) - 1, 1, True))

    def booleans(self, count: int) -> list[Literal]:
        """For so many new 0-1 variables, the literal that each is 1."""
        return [tuple.__new__(Literal, (x, 1, True)) for x in self.variables(count, (0, 1))]

    def constant(self, value: int) -> int:
        """A variable that has this value only."""
        if value not in self._constants:
            self._constants[value] = self.variable([value])
        return self._constants[value]

    @property
    def true(self) -> Literal:
        """A literal that always holds."""
        return Literal(self.constant(1), 1)

    def add(self, *constraints: Constraint | Global) -> None:
        """Require these constraints, which keep their own labels."""
        self.constraints += constraints

    def clause(self, *literals: Literal, label: str = "") -> None:
        """At least one of the literals holds."""
        if self._makes_arrays and len(literals) > 1:
            self._rows[_implication(0, len(literals)), label or self.label].append(literals)
        else:
            self.constraints.append(Clause(literals, label=label or self.label))

    def implies(self, conditions: Iterable[Literal], *literals: Literal, label: str = "") -> None:
        """If all the conditions hold, at least one of the literals does."""
        if self._makes_arrays:
            row = *conditions, *literals
            self._clauses(_implication(len(row) - len(literals), len(row)), row, label)
        else:
            row = *map(invert, conditions), *literals
            self.constraints.append(Clause(row, label=label or self.label))

    def _clauses(self, pattern: Pattern, row: Sequence[Literal], label: str = "") -> None:
        if self._makes_arrays and len(row) > 1:  # a given stays a Clause, for backends to see
            self._rows[pattern, label or self.label].append(row)
        else:
            self.constraints += clauses_on(row, pattern, label or self.label)

    def _array(self, pattern: Pattern, rows: Iterable[Sequence[Literal]]) -> None:
        """`_clauses` on each of the rows, which have several literals."""
        if self._makes_arrays:
            self._rows[pattern, self.label] += rows
        else:
            self.constraints += (x for row in rows for x in clauses_on(row, pattern, self.label))

    def _flush(self) -> list[Constraint | Global]:
        """All the constraints, with the clauses that were waiting."""
        for (pattern, label), rows in self._rows.items():
            if pattern and rows:
                self.add(ClauseArray(pattern, tuple(rows), label=label))
        self._rows.clear()
        return self.constraints

    def linear(
        self,
        terms: Sequence[tuple[int, int]],
        at_least: int | None = None,
        at_most: int | None = None,
        only_if: Sequence[Literal] = (),
        label: str = "",
    ) -> None:
        """Add a Linear constraint."""
        label = label or self.label
        self.add(Linear(terms, at_least=at_least, at_most=at_most, only_if=only_if, label=label))

    def exactly(
        self, literals: Iterable[Literal], n: int, only_if: Sequence[Literal] = (), label: str = ""
    ) -> None:
        """Exactly `n` of the literals hold, whenever all of `only_if` do."""
        self._count(list(literals), n, n, only_if, label)

    def at_most(
        self, literals: Iterable[Literal], n: int, only_if: Sequence[Literal] = (), label: str = ""
    ) -> None:
        """At most `n` of the literals hold, whenever all of `only_if` do."""
        self._count(list(literals), 0, n, only_if, label)

    def at_least(
        self, literals: Iterable[Literal], n: int, only_if: Sequence[Literal] = (), label: str = ""
    ) -> None:
        """At least `n` of the literals hold, whenever all of `only_if` do."""
        self._count(listed := list(literals), n, len(listed), only_if, label)

    def _count(
        self, literals: list[Literal], low: int, high: int, only_if: Sequence[Literal], label: str
    ) -> None:
        size = len(literals)
        if max(low, 0) > min(high, size):
            return self.implies(only_if, label=label)
        low, high = max(low, 0), min(high, size)
        most = max(_MOST_IN_ARRAYS if self._makes_arrays else _MOST_CLAUSES, size + 1)
        if comb(size, high + 1) + comb(size, size - low + 1) <= most:
            pattern = _counting(len(only_if), size, low, high)
            return self._clauses(pattern, (*only_if, *literals), label)
        terms: list[tuple[int, int]] = []
        for literal in literals:
            if self._is_one(~literal):
                terms.append((-1, literal.variable))
                low, high = low - 1, high - 1
            else:
                terms.append((1, self.indicator(literal)))
        return self.linear(terms, low, high, only_if, label)

    def _is_one(self, literal: Literal) -> bool:
        """Whether the literal says that a 0-1 variable is 1."""
        return self.domains[literal.variable] == (0, 1) and literal.value == int(literal.equal)

    def indicator(self, literal: Literal) -> int:
        """A variable that is 1 if the literal holds, and otherwise 0."""
        if self._is_one(literal):
            return literal.variable
        if literal not in self._indicators:
            holds = self.boolean()
            self.implies([holds], literal)
            self.implies([literal], holds)
            self._indicators[literal] = holds.variable
        return self._indicators[literal]

    def total(self, terms: Sequence[tuple[int, int]], offset: int = 0) -> int:
        """A variable that equals `offset + Σ coefficient × variable`."""
        low, high = span(terms, self.domains)
        total = self.variable(range(low + offset, high + offset + 1))
        self.linear([*terms, (-1, total)], -offset, -offset)
        return total

    def any_of(self, literals: Iterable[Literal]) -> Literal:
        """A literal that holds just when one of these does."""
        listed = list(literals)
        if len(listed) == 1:
            return listed[0]
        holds = self.boolean()
        self._clauses(_disjunction(len(listed)), (holds, *listed))
        return holds

    def all_of(self, literals: Iterable[Literal]) -> Literal:
        """A literal that holds just when all of these do."""
        return ~self.any_of([~literal for literal in literals])

    def member(self, variable: int, values: Iterable[int]) -> Literal:
        """A literal that holds just when the variable has one of the values."""
        domain = self.domains[variable]
        return self.any_of(Literal(variable, v) for v in sorted(set(values)) if v in domain)

    def equal(self, one: int, other: int) -> Literal:
        """A literal that holds just when the two variables are equal."""
        few, many = sorted([self.domains[one], self.domains[other]], key=len)
        if len(many) > 64:
            return self.reify(Linear([(1, one), (-1, other)], at_least=0, at_most=0))
        holds = self.boolean()
        for value in sorted({*few, *many}):
            here, there = Literal(one, value), Literal(other, value)
            self.implies([holds, here], there)
            self.implies([holds, there], here)
            self.implies([here, there], holds)
        return holds

    def reify(self, constraint: Constraint) -> Literal:
        """A literal that holds just when the constraint does. The constraint is not required."""
        match constraint:
            case Clause(literals):
                return self.any_of(literals)
            case AllDifferent(variables):
                return self.all_of([~self.equal(*pair) for pair in combinations(variables, 2)])
            case Table(variables, rows):
                return self.any_of([self.all_of(map(Literal, variables, row)) for row in rows])
            case Linear(terms, at_least=low, at_most=high, only_if=conditions):
                sides = [] if low is None else [self._reaches(terms, low)]
                sides += [] if high is None else [~self._reaches(terms, high + 1)]
                return self.any_of([*(~each for each in conditions), self.all_of(sides)])
            case _:
                raise TypeError(f"a {type(constraint).__name__} cannot be reified")

    def _reaches(self, terms: Sequence[tuple[int, int]], bound: int) -> Literal:
        holds = self.boolean()
        self.linear(terms, at_least=bound, only_if=[holds])
        self.linear(terms, at_most=bound - 1, only_if=[~holds])
        return holds


@lru_cache(maxsize=256)
def _implication(conditions: int, size: int) -> Pattern:
    return (tuple(-n if n <= conditions else n for n in range(1, size + 1)),)


@lru_cache(maxsize=64)
def _disjunction(size: int) -> Pattern:
    """The first literal holds just when one of the `size` others does."""
    others = range(2, size + 2)
    return (-1, *others), *((-n, 1) for n in others)


@lru_cache(maxsize=256)
def _counting(conditions: int, size: int, low: int, high: int) -> Pattern:
    """If the conditions hold, from `low` to `high` of the `size` literals after them do."""
    unless, counted = range(-1, -conditions - 1, -1), range(conditions + 1, conditions + size + 1)
    too_many = combinations([-n for n in counted], high + 1)
    return tuple((*unless, *group) for group in [*too_many, *combinations(counted, size - low + 1)])
