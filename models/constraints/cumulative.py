"""Cumulative: tasks that share a resource never need more of it than there is."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..core.constraint_builder import ConstraintBuilder
from ..core.constraints import Domain, Global, Linear
from .product import Product


@dataclass(frozen=True)
class Cumulative(Global):
    """At any time, the demands of the running tasks add up to at most the capacity.

    All are variables, and only starts may be negative. A task runs up to, but not at, its end.
    """

    starts: Sequence[int]
    durations: Sequence[int]
    demands: Sequence[int]
    capacity: int

    def __post_init__(self) -> None:
        self._freeze("starts", "durations", "demands")
        if not len(self.starts) == len(self.durations) == len(self.demands):
            raise ValueError(f"Cumulative {self.label!r} needs a duration and demand for each task")

    @property
    def scope(self) -> Sequence[int]:
        return [*self.starts, *self._amounts]

    @property
    def _amounts(self) -> Sequence[int]:
        """The variables that may not be negative."""
        return [*self.durations, *self.demands, self.capacity]

    @property
    def _tasks(self) -> list[tuple[int, int, int]]:
        """The start, duration and demand of each."""
        return list(zip(self.starts, self.durations, self.demands, strict=True))

    def holds(self, values: Sequence[int]) -> bool:
        tasks = [(values[s], values[s] + values[d], values[r]) for s, d, r in self._tasks]
        return all(values[x] >= 0 for x in self._amounts) and _peak(tasks) <= values[self.capacity]

    def may_hold(self, domains: Sequence[Domain]) -> bool:
        # A task surely runs from its latest start to its earliest end.
        sure = [
            (domains[s][-1], domains[s][0] + domains[d][0], domains[r][0])
            for s, d, r in self._tasks
        ]
        return _peak(sure) <= domains[self.capacity][-1]

    def decompose(self, builder: ConstraintBuilder) -> None:
        """The load is within the capacity whenever a task starts."""
        for amount in self._amounts:
            builder.linear([(1, amount)], at_least=0)
        for now in self.starts:
            load = [(-1, self.capacity)]
            for start, duration, demand in self._tasks:
                begun = builder.reify(Linear([(1, now), (-1, start)], at_least=0))
                over = builder.reify(Linear([(1, now), (-1, start), (-1, duration)], at_least=0))
                running = builder.indicator(builder.all_of([begun, ~over]))
                if len(demands := builder.domains[demand]) == 1:
                    load.append((demands[0], running))
                else:
                    load.append((1, used := builder.variable(range(max(demands[-1], 0) + 1))))
                    builder.add(Product(running, demand, used, label=self.label))
            builder.linear(load, at_most=0)


def _peak(tasks: list[tuple[int, int, int]]) -> int:
    """The greatest load of tasks that are each a start, an end and a demand."""
    loads = (sum(r for start, end, r in tasks if start <= now < end) for now, _, _ in tasks)
    return max(loads, default=0)
