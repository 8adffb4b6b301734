"""ClauseArray: the same few clauses on each of many rows of literals."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter
from typing import TYPE_CHECKING

from ..core.constraints import Clause, Global, Literal

if TYPE_CHECKING:
    from ..core.constraint_builder import ConstraintBuilder

Pattern = tuple[tuple[int, ...], ...]
"""Clauses over a row of literals: n is its nth, counted from 1, and -n the negation of that."""


@dataclass(frozen=True)
class ClauseArray(Global):
    """Each row obeys the pattern. An encoder can take it a column at a time, which is quicker."""

    pattern: Pattern
    rows: Sequence[Sequence[Literal]]

    @property
    def scope(self) -> Sequence[int]:
        return list(map(itemgetter(0), chain.from_iterable(self.rows)))

    def holds(self, values: Sequence[int]) -> bool:
        return all(
            any(row[abs(n) - 1].holds(values) == (n > 0) for n in clause)
            for row in self.rows
            for clause in self.pattern
        )

    def decompose(self, builder: ConstraintBuilder) -> None:
        for row in self.rows:
            builder.add(*clauses_on(row, self.pattern, self.label))


def clauses_on(row: Sequence[Literal], pattern: Pattern, label: str) -> Iterator[Clause]:
    for clause in pattern:
        yield Clause([row[n - 1] if n > 0 else ~row[-n - 1] for n in clause], label=label)
