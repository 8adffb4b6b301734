"""Minimum and Maximum: one variable is the least or the greatest of some others."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from ..core.constraint_builder import ConstraintBuilder
from ..core.constraints import Domain, Global, Linear


@dataclass(frozen=True)
class _Extremum(Global):
    variables: Sequence[int]
    result: int

    _sign: ClassVar[int]

    def __post_init__(self) -> None:
        self._freeze("variables")
        if not self.variables:
            raise ValueError(f"{type(self).__name__} {self.label!r} needs variables")

    @property
    def scope(self) -> Sequence[int]:
        return [*self.variables, self.result]

    def _best(self, values: list[int]) -> int:
        return max(values) if self._sign > 0 else min(values)

    def holds(self, values: Sequence[int]) -> bool:
        return self._best([values[x] for x in self.variables]) == values[self.result]

    def may_hold(self, domains: Sequence[Domain]) -> bool:
        low, high = (self._best([domains[x][end] for x in self.variables]) for end in (0, -1))
        return low <= domains[self.result][-1] and domains[self.result][0] <= high

    def decompose(self, builder: ConstraintBuilder) -> None:
        """None passes the result, and one reaches it."""
        leads = [[(self._sign, x), (-self._sign, self.result)] for x in self.variables]
        for lead in leads:
            builder.linear(lead, at_most=0)
        builder.clause(*[builder.reify(Linear(lead, at_least=0)) for lead in leads])


@dataclass(frozen=True)
class Minimum(_Extremum):
    """`result` is the least of the variables."""

    _sign = -1


@dataclass(frozen=True)
class Maximum(_Extremum):
    """`result` is the greatest of the variables."""

    _sign = 1
