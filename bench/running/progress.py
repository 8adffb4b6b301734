"""Progress callbacks for each attempt as it starts and stops, long before its puzzle is judged."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ...solvers.runner.limits import Limits
from ...solvers.runner.measurement import Measurement
from ...solvers.runner.pool import Pool
from ...solvers.runner.scheduler import Task
from ...solvers.runner.worker import Reply


class ProgressPool(Pool):
    """`on_attempt` takes a task's number, the solver, and its seconds or None at the start."""

    def __init__(
        self,
        measurements: Sequence[Measurement],
        limits: Limits,
        tasks: Iterable[Task],
        on_attempt: Callable[[int, str, float | None], object],
    ) -> None:
        super().__init__(measurements, limits)
        self._on_attempt = on_attempt
        self._numbers = {id(task.item): task.number for task in tasks}

    def submit(self, tag: Any, index: int, items: Sequence[Any], repeat: int = 0) -> None:
        solver, numbers = str(self.operations[index]), [self._numbers[id(each)] for each in items]
        self._on_attempt(numbers[0], solver, None)
        super().submit((tag, solver, numbers), index, items, repeat)

    def finished(self) -> list[tuple[Any, Reply]]:
        jobs = super().finished()
        for (_, solver, numbers), reply in jobs:
            made = [] if reply.first is None else numbers[reply.first :]
            for number, attempt in zip(made, reply.results, strict=False):
                self._on_attempt(number, solver, attempt.build_s + attempt.solve_s)
        return [(tag, reply) for (tag, _, _), reply in jobs]
