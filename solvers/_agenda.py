"""The order of the work: puzzle by puzzle and round by round, with the solvers shuffled."""

from __future__ import annotations

import heapq
import random
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..models import Puzzle
from ._attempt import Attempt

if TYPE_CHECKING:
    from ._pool import Pool
    from ._worker import Done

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
    turn: int
    place: int
    end: int


class Agenda:
    def __init__(self, pool: Pool, tasks: Sequence[Task], runs: int, warmup: int) -> None:
        self.pool, self.tasks, self.runs = pool, tasks, runs
        self._rounds = range(-warmup, runs)
        self._jobs: list[_Job] = []
        self._opened = 0
        self._attempts: dict[int, Attempts] = {}
        for place in pool.batch_size:
            for repeat in self._rounds:
                self._add_batch(0, repeat, place, len(tasks))

    def completed(self, stop: Callable[[], object]) -> Iterator[tuple[Task, Attempts]]:
        """Each task, as soon as all its attempts are made. It ends early once `stop()` is true."""
        left, each = len(self.tasks), self.runs * len(self.pool.solvers)
        while left and not stop():
            while self.pool.running < self.pool.limits.jobs and (job := self._next()):
                self._submit(job)
            for (job, positions), done in self.pool.finished():
                for position in self._note(job, positions, done):
                    if len(self._attempts[position]) + len(self.tasks[position].made) == each:
                        left -= 1
                        yield self._take(position)

    def unfinished(self) -> list[tuple[Task, Attempts]]:
        return [self._take(position) for position in sorted(self._attempts)]

    def _take(self, position: int) -> tuple[Task, Attempts]:
        return self.tasks[position], dict(sorted(self._attempts.pop(position).items()))

    def _order(self, position: int, repeat: int) -> Sequence[int]:
        """A new order each round, so that no solver always follows the same one."""
        places = range(len(self.pool.solvers))
        if len(places) == 1:
            return places
        seed = f"{self.pool.limits.seed} {self.tasks[position].number} {repeat}"
        return random.Random(seed).sample(places, len(places))

    def _is_due(self, position: int, repeat: int, place: int) -> bool:
        made = self.tasks[position].made
        repeats = range(self.runs) if repeat < 0 else [repeat]
        return not made or any((place, each) not in made for each in repeats)

    def _add_batch(self, start: int, repeat: int, place: int, end: int) -> None:
        while start < end and not self._is_due(start, repeat, place):
            start += 1
        if start < end:
            turn = self._order(start, repeat).index(place)
            heapq.heappush(self._jobs, _Job(start, repeat, turn, place, end))

    def _next(self) -> _Job | None:
        jobs = self._jobs
        while self._opened < len(self.tasks) and (not jobs or jobs[0].start >= self._opened):
            position, self._opened = self._opened, self._opened + 1
            for repeat in self._rounds:
                for turn, place in enumerate(self._order(position, repeat)):
                    if place not in self.pool.batch_size and self._is_due(position, repeat, place):
                        heapq.heappush(jobs, _Job(position, repeat, turn, place, position + 1))
        return heapq.heappop(jobs) if jobs else None

    def _submit(self, job: _Job) -> None:
        positions = [job.start]
        if size := self.pool.batch_size.get(job.place):
            end = min(job.end, job.start + size)
            positions = [p for p in range(job.start, end) if self._is_due(p, job.repeat, job.place)]
            self._add_batch(end, job.repeat, job.place, job.end)
        self.pool.submit((job, positions), job.place, [self.tasks[p].puzzle for p in positions])

    def _note(self, job: _Job, positions: list[int], done: Done) -> list[int]:
        """Keep a job's attempts, and put back what it left. Gives the tasks that gained one."""
        attempts = done.attempts
        if job.place in self.pool.batch_size:
            half = len(positions) // 2
            self.pool.batch_size[job.place] = done.next_size or half or 1
            if half and not done.next_size:
                # Its worker was lost. A puzzle is blamed only if that happens when it is alone.
                self._add_batch(job.start, job.repeat, job.place, positions[half])
                self._add_batch(positions[half], job.repeat, job.place, positions[-1] + 1)
                return []
            self._add_batch(
                positions[len(attempts) - 1] + 1, job.repeat, job.place, positions[-1] + 1
            )
        if job.repeat < 0:
            return []
        for position, attempt in zip(positions, attempts, strict=False):
            self._attempts.setdefault(position, {})[job.place, job.repeat] = attempt
        return positions[: len(attempts)]
