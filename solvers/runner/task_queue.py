"""The order of the work: puzzle by puzzle and round by round, with the solvers shuffled."""

from __future__ import annotations

import hashlib
import heapq
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from ...models import Puzzle
from .attempt import Attempt

if TYPE_CHECKING:
    from .pool import Pool
    from .worker import Done

Attempts = dict[tuple[int, int], Attempt]
"""The attempts on one puzzle, by (the solver's place in the list, repeat)."""


class Task(NamedTuple):
    number: int
    """The caller's number for it, which also seeds its order of solvers."""
    puzzle: Puzzle
    made: Collection[tuple[int, int]] = ()
    """The attempts that are not to be made again."""


class _Job(NamedTuple):
    """One solver and round, on the tasks from `start` up to `end`. The least job goes first."""

    start: int
    repeat: int
    turn: bytes
    place: int
    end: int


class Agenda:
    def __init__(self, pool: Pool, tasks: Iterable[Task], runs: int, warmup: int) -> None:
        self.pool, self.runs = pool, runs
        # A finished task is let go, so that its record can have its memory.
        self.tasks = dict(enumerate(tasks))
        self._jobs: list[_Job] = []
        self._attempts: dict[int, Attempts] = {}
        for place in range(len(pool.solvers)):
            for repeat in range(-warmup, runs):
                self._add(0, len(self.tasks), repeat, place)

    def completed(self, stop: Callable[[], object]) -> Iterator[tuple[Task, Attempts]]:
        """Each task, as soon as all its attempts are made. It ends early once `stop()` is true."""
        each = self.runs * len(self.pool.solvers)
        while self.tasks and not stop():
            while self.pool.running < self.pool.limits.jobs and self._jobs:
                self._submit(heapq.heappop(self._jobs))
            for (job, positions), done in self.pool.finished():
                for position in self._note(job, positions, done):
                    if len(self._attempts[position]) + len(self.tasks[position].made) == each:
                        yield self._take(position)

    def unfinished(self) -> list[tuple[Task, Attempts]]:
        return [self._take(position) for position in sorted(self._attempts)]

    def _take(self, position: int) -> tuple[Task, Attempts]:
        return self.tasks.pop(position), dict(sorted(self._attempts.pop(position).items()))

    def _is_due(self, position: int, repeat: int, place: int) -> bool:
        if position not in self.tasks:  # a warm-up can be overtaken
            return False
        made = self.tasks[position].made
        repeats = range(self.runs) if repeat < 0 else [repeat]
        return not made or any((place, each) not in made for each in repeats)

    def _add(self, start: int, end: int, repeat: int, place: int) -> None:
        while start < end and not self._is_due(start, repeat, place):
            start += 1
        if start < end:
            # A new order each round, so that no solver always follows the same one.
            lot = f"{self.pool.limits.seed} {self.tasks[start].number} {repeat} {place}"
            turn = hashlib.sha256(lot.encode()).digest()
            heapq.heappush(self._jobs, _Job(start, repeat, turn, place, end))

    def _submit(self, job: _Job) -> None:
        end = min(job.end, job.start + self.pool.batch_size[job.place])
        positions = [p for p in range(job.start, end) if self._is_due(p, job.repeat, job.place)]
        self._add(end, job.end, job.repeat, job.place)
        if positions:
            self.pool.submit((job, positions), job.place, [self.tasks[p].puzzle for p in positions])

    def _note(self, job: _Job, positions: list[int], done: Done) -> list[int]:
        """Keep a job's attempts, and put back what it left. Gives the tasks that gained one."""
        attempts, first, size = done.attempts, done.first, done.next_size
        if first is None:
            first = len(positions) // 2
            if first:  # a puzzle is blamed for a lost batch only once it fails alone
                attempts, size = [], first
        self.pool.batch_size[job.place] = size
        last = first + len(attempts)
        for rest in positions[:first], positions[last:]:
            if rest:
                self._add(rest[0], rest[-1] + 1, job.repeat, job.place)
        if job.repeat < 0:
            return []
        for position, attempt in zip(positions[first:last], attempts, strict=True):
            self._attempts.setdefault(position, {})[job.place, job.repeat] = attempt
        return positions[first:last]
