"""The four base kinds of constraint, the base class of global ones, and the objective.

A variable is an index into a Model's domains.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .constraint_builder import ConstraintBuilder

Domain = tuple[int, ...] | range
"""A variable's values, ascending. A wide one is a range: take its ends by index, not by `max`."""


class Literal(NamedTuple):
    """`variable = value`, or `variable ≠ value` when `equal` is false. `~` negates it."""

    variable: int
    value: int
    equal: bool = True

    def __invert__(self) -> Literal:
        variable, value, equal = self
        return tuple.__new__(Literal, (variable, value, not equal))  # twice as fast as a call

    def holds(self, values: Sequence[int]) -> bool:
        return (values[self.variable] == self.value) == self.equal

    def may_hold(self, domains: Sequence[Domain]) -> bool:
        """Whether some value of the variable's domain makes it true."""
        domain = domains[self.variable]
        return self.value in domain if self.equal else len(domain) > (self.value in domain)


@dataclass(frozen=True)
class AllDifferent:
    """No two of the variables take the same value."""

    variables: Sequence[int]
    _: KW_ONLY
    label: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "variables", tuple(self.variables))
        if len(set(self.variables)) < len(self.variables):
            raise ValueError(f"{self} names a variable twice")

    @property
    def scope(self) -> Sequence[int]:
        return self.variables

    def holds(self, values: Sequence[int]) -> bool:
        return len({values[variable] for variable in self.variables}) == len(self.variables)


@dataclass(frozen=True)
class Linear:
    """`at_least ≤ Σ coefficient × variable ≤ at_most`, whenever all of `only_if` hold."""

    terms: Sequence[tuple[int, int]]
    """Pairs of (coefficient, variable)."""
    _: KW_ONLY
    at_least: int | None = None
    at_most: int | None = None
    only_if: Sequence[Literal] = ()
    label: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "terms", tuple(map(tuple, self.terms)))
        object.__setattr__(self, "only_if", tuple(self.only_if))
        bounds = [bound for bound in (self.at_least, self.at_most) if bound is not None]
        kinds = set(map(type, bounds + [weight for weight, _ in self.terms])) - {int}
        if kinds and not all(issubclass(kind, Integral) for kind in kinds):
            raise ValueError(f"Linear {self.label!r} takes whole numbers only; None is no bound")

    @classmethod
    def sum(
        cls,
        variables: Iterable[int],
        *,
        equals: int,
        only_if: Sequence[Literal] = (),
        label: str = "",
    ) -> Linear:
        """The variables add up to `equals`."""
        terms = [(1, variable) for variable in variables]
        return cls(terms, at_least=equals, at_most=equals, only_if=only_if, label=label)

    @property
    def scope(self) -> Sequence[int]:
        return [variable for _, variable in self.terms] + [x.variable for x in self.only_if]

    def holds(self, values: Sequence[int]) -> bool:
        if not all(literal.holds(values) for literal in self.only_if):
            return True
        total = sum(coefficient * values[variable] for coefficient, variable in self.terms)
        return (self.at_least is None or total >= self.at_least) and (
            self.at_most is None or total <= self.at_most
        )


@dataclass(frozen=True)
class Table:
    """The variables, in order, take the values of one of the rows."""

    variables: Sequence[int]
    rows: Sequence[Sequence[int]]
    _: KW_ONLY
    label: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "variables", tuple(self.variables))
        object.__setattr__(self, "rows", tuple(dict.fromkeys(map(tuple, self.rows))))
        if not self.variables or {*map(len, self.rows)} - {len(self.variables)}:
            raise ValueError(f"Table {self.label!r} needs variables, and a value of each in a row")

    def _on(self, variables: Iterable[int], label: str) -> Table:
        """A Table of as many other variables, which shares these rows."""
        table = object.__new__(Table)
        vars(table).update(variables=tuple(variables), rows=self.rows, label=label)
        if len(table.variables) != len(self.variables):
            raise ValueError(f"Table {label!r} needs {len(self.variables)} variables")
        return table

    @property
    def scope(self) -> Sequence[int]:
        return self.variables

    def holds(self, values: Sequence[int]) -> bool:
        return tuple(values[variable] for variable in self.variables) in self.rows


@dataclass(frozen=True)
class Clause:
    """At least one of the literals holds. A given is a Clause of one literal."""

    literals: Sequence[Literal]
    _: KW_ONLY
    label: str = ""

    def __post_init__(self) -> None:
        if type(self.literals) is not tuple:
            object.__setattr__(self, "literals", tuple(self.literals))

    @property
    def scope(self) -> Sequence[int]:
        return [literal.variable for literal in self.literals]

    def holds(self, values: Sequence[int]) -> bool:
        return any(literal.holds(values) for literal in self.literals)


Constraint = AllDifferent | Linear | Table | Clause


@dataclass(frozen=True)
class Global(ABC):
    """A constraint that a backend takes either whole or decomposed. Subclass it as a dataclass."""

    _: KW_ONLY
    label: str = ""

    @property
    @abstractmethod
    def scope(self) -> Sequence[int]:
        """The variables that it names."""

    @abstractmethod
    def holds(self, values: Sequence[int]) -> bool:
        """Whether the values obey it. It must not use `decompose`, which it checks."""

    @abstractmethod
    def decompose(self, builder: ConstraintBuilder) -> None:
        """Add base constraints or simpler globals that allow exactly the same values."""

    def may_hold(self, domains: Sequence[Domain]) -> bool:
        """False only if no values from these domains obey it. It lets a search back up early."""
        return True

    def _freeze(self, *fields: str) -> None:
        for name in fields:
            object.__setattr__(self, name, tuple(getattr(self, name)))


@dataclass(frozen=True)
class LazyGlobal(Global):
    """A Global that an engine can leave out at first, and enforce by cuts when it is broken."""

    @abstractmethod
    def cuts(self, values: Sequence[int], domains: Sequence[Domain]) -> Iterable[Sequence[Literal]]:
        """Clauses that these values break, and no solution does. At least one, unless it holds."""


@dataclass(frozen=True)
class Objective:
    """`offset + Σ coefficient × variable`, to be minimised or maximised."""

    terms: Sequence[tuple[int, int]]
    """Pairs of (coefficient, variable)."""
    _: KW_ONLY
    offset: int = 0
    maximise: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "terms", tuple(map(tuple, self.terms)))
        if not all(isinstance(n, Integral) for n in [self.offset, *(w for w, _ in self.terms)]):
            raise ValueError("an Objective takes whole numbers only")

    @property
    def scope(self) -> Sequence[int]:
        return [variable for _, variable in self.terms]

    def value(self, values: Sequence[int]) -> int:
        """Its value, given those of all the variables."""
        return self.offset + sum(weight * values[variable] for weight, variable in self.terms)

    def _as_good_as(self, cost: int) -> Linear:
        """The constraint that its value is `cost` or better."""
        if self.maximise:
            return Linear(self.terms, at_least=cost - self.offset, label="the objective")
        return Linear(self.terms, at_most=cost - self.offset, label="the objective")

    def _better_than(self, cost: int) -> Linear:
        """The constraint that its value is better than `cost`."""
        return self._as_good_as(cost + 1 if self.maximise else cost - 1)


def span(terms: Sequence[tuple[int, int]], domains: Sequence[Domain]) -> tuple[int, int]:
    """The least and the most that a weighted sum can be. An empty domain counts as 0."""
    low = high = 0
    for weight, variable in terms:
        if domain := domains[variable]:
            low += weight * domain[0 if weight > 0 else -1]
            high += weight * domain[-1 if weight > 0 else 0]
    return low, high
