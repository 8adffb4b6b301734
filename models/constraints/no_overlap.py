"""NoOverlap: tasks that share a machine run one at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from ..core.constraint_builder import ConstraintBuilder
from ..core.constraints import Domain, Global, Linear


@dataclass(frozen=True)
class NoOverlap(Global):
    """Of any two tasks, one ends by the time that the other starts, even if it takes no time.

    Starts and durations are variables. No duration is negative.
    """

    starts: Sequence[int]
    durations: Sequence[int]

    def __post_init__(self) -> None:
        self._freeze("starts", "durations")
        if len(self.starts) != len(self.durations):
            raise ValueError(f"NoOverlap {self.label!r} needs a duration for each start")

    @property
    def scope(self) -> Sequence[int]:
        return [*self.starts, *self.durations]

    def _pairs(self) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
        return combinations(zip(self.starts, self.durations, strict=True), 2)

    def holds(self, values: Sequence[int]) -> bool:
        return all(values[duration] >= 0 for duration in self.durations) and all(
            values[s] + values[d] <= values[t] or values[t] + values[e] <= values[s]
            for (s, d), (t, e) in self._pairs()
        )

    def may_hold(self, domains: Sequence[Domain]) -> bool:
        return all(
            domains[s][0] + domains[d][0] <= domains[t][-1]
            or domains[t][0] + domains[e][0] <= domains[s][-1]
            for (s, d), (t, e) in self._pairs()
        )

    def decompose(self, builder: ConstraintBuilder) -> None:
        """A Boolean for the order of each pair."""
        for duration in self.durations:
            builder.linear([(1, duration)], at_least=0)
        for (s, d), (t, e) in self._pairs():
            before, after = [(1, s), (1, d), (-1, t)], [(1, t), (1, e), (-1, s)]
            if builder.domains[d][0] > 0 or builder.domains[e][0] > 0:
                builder.linear(before, at_most=0, only_if=[first := builder.boolean()])
            else:  # both orders can hold at once
                first = builder.reify(Linear(before, at_most=0))
            builder.linear(after, at_most=0, only_if=[~first])
