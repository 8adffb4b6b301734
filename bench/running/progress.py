"""Telling of each attempt as it starts and stops, long before its puzzle is judged."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ...models import Puzzle
from ...solvers import Find, Solver
from ...solvers.runner.attempt import Limits
from ...solvers.runner.pool import Pool
from ...solvers.runner.task_queue import Task
from ...solvers.runner.worker import Done


class WatchedPool(Pool):
    def __init__(
        self,
        solvers: Sequence[Solver],
        query: Find,
        limits: Limits,
        tasks: Iterable[Task],
        tell: Callable[[int, str, float | None], object],
    ) -> None:
        super().__init__(solvers, query, limits)
        self._tell = tell
        self._numbers = {id(task.puzzle): task.number for task in tasks}

    def submit(self, tag: Any, place: int, puzzles: Sequence[Puzzle]) -> None:
        solver, numbers = str(self.solvers[place]), [self._numbers[id(each)] for each in puzzles]
        self._tell(numbers[0], solver, None)
        super().submit((tag, solver, numbers), place, puzzles)

    def finished(self) -> list[tuple[Any, Done]]:
        jobs = super().finished()
        for (_, solver, numbers), done in jobs:
            made = [] if done.first is None else numbers[done.first :]
            for number, attempt in zip(made, done.attempts, strict=False):
                self._tell(number, solver, attempt.build_s + attempt.solve_s)
        return [(tag, done) for (tag, _, _), done in jobs]
