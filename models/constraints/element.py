"""Element: one variable picks another from an array."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..core.constraint_builder import ConstraintBuilder
from ..core.constraints import Domain, Global, Literal, Table


@dataclass(frozen=True)
class Element(Global):
    """`array[index - first] = result`, where all but `first` are variables."""

    index: int
    array: Sequence[int]
    result: int
    first: int = 0

    def __post_init__(self) -> None:
        self._freeze("array")

    @property
    def scope(self) -> Sequence[int]:
        return [self.index, *self.array, self.result]

    def holds(self, values: Sequence[int]) -> bool:
        place = values[self.index] - self.first
        return 0 <= place < len(self.array) and values[self.array[place]] == values[self.result]

    def may_hold(self, domains: Sequence[Domain]) -> bool:
        result, entries = domains[self.result], self._choices(domains).values()
        return any(domains[x][0] <= result[-1] and result[0] <= domains[x][-1] for x in entries)

    def _choices(self, domains: Sequence[Domain]) -> dict[int, int]:
        return {i: x for i, x in enumerate(self.array, self.first) if i in domains[self.index]}

    def decompose(self, builder: ConstraintBuilder) -> None:
        choices, domains = self._choices(builder.domains), builder.domains
        if all(len(domains[x]) == 1 for x in choices.values()):
            rows = [(place, domains[x][0]) for place, x in choices.items()]
            builder.add(Table([self.index, self.result], rows, label=self.label))
            return
        builder.clause(*(Literal(self.index, place) for place in choices))
        for place, x in choices.items():
            builder.linear([(1, x), (-1, self.result)], 0, 0, [Literal(self.index, place)])
