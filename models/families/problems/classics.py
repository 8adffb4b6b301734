"""Six classic problems. Each is written as one line, such as `queens 8`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import ClassVar

from ...constraints.no_overlap import NoOverlap
from ...core.builder import ModelBuilder
from ...core.constraints import AllDifferent, Domain
from ...core.model import Model
from .base import Problem

Pairs = tuple[tuple[int, int], ...]


class Classic(Problem):
    """The six are of one kind, which leaves names such as `queens` free for plug-ins."""

    family = "classic"
    word: ClassVar[str]
    """What its line starts with."""


@dataclass(frozen=True)
class Sized(Classic):
    """A problem that one number describes."""

    most: ClassVar[int]

    n: int

    def __post_init__(self) -> None:
        if not 1 <= self.n <= self.most:
            raise ValueError(f"{self.word} takes a size from 1 to {self.most}, not {self.n}")

    def __str__(self) -> str:
        return f"{self.word} {self.n}"

    @property
    def _size(self) -> int:
        return self.n

    def cost(self, solution: Sequence[int]) -> int | None:
        return None


class Queens(Sized):
    """Place a queen in each row of an n×n board, so that none attacks another."""

    word, most = "queens", 1000

    @property
    def names(self) -> Sequence[str]:
        return [f"row{row}" for row in range(1, self.n + 1)]

    @property
    def domains(self) -> Sequence[Domain]:
        return [range(1, self.n + 1)] * self.n

    def _translate(self) -> Model:
        builder = ModelBuilder(self.domains)
        builder.add(AllDifferent(range(self.n)))
        for slope in 1, -1:
            builder.add(AllDifferent([builder.total([(1, x)], slope * x) for x in range(self.n)]))
        return builder.build(self.n)

    def _broken(self, values: Sequence[int]) -> str | None:
        for (one, here), (other, there) in combinations(enumerate(values, 1), 2):
            if abs(here - there) in (0, other - one):
                return f"the queens of rows {one} and {other} attack each other"
        return None


class MagicSquare(Sized):
    """Write 1 to n² in a square, so that its rows, columns and diagonals have one sum."""

    word, most = "magic-square", 30

    @property
    def names(self) -> Sequence[str]:
        return [f"r{cell // self.n + 1}c{cell % self.n + 1}" for cell in range(self.n**2)]

    @property
    def domains(self) -> Sequence[Domain]:
        return [range(1, self.n**2 + 1)] * self.n**2

    def _translate(self) -> Model:
        builder, n = ModelBuilder(self.domains), self.n
        builder.add(AllDifferent(range(n * n)))
        total, lines = n * (n * n + 1) // 2, [(0, n + 1), (n - 1, n - 1)]
        for first, step in [*lines, *((i * n, 1) for i in range(n)), *((i, n) for i in range(n))]:
            builder.linear([(1, first + i * step) for i in range(n)], total, total)
        return builder.build()

    def _broken(self, values: Sequence[int]) -> str | None:
        if len(set(values)) < len(values):
            return "a number appears twice"
        rows = [values[start : start + self.n] for start in range(0, len(values), self.n)]
        diagonals = [[row[i] for i, row in enumerate(each)] for each in (rows, rows[::-1])]
        sums = set(map(sum, [*rows, *zip(*rows, strict=True), *diagonals]))
        return f"its lines have the sums {sorted(sums)}" if len(sums) > 1 else None


class Golomb(Sized):
    """Find the shortest ruler with n marks, no two pairs of which are equally far apart."""

    word, most = "golomb", 40
    counted = "shortest rulers, up to mirroring"  # pyright: ignore

    @property
    def names(self) -> Sequence[str]:
        return [f"mark{mark}" for mark in range(1, self.n + 1)]

    @property
    def domains(self) -> Sequence[Domain]:
        return [(0,), *[range(self.n**2 + 1)] * (self.n - 1)]  # a ruler of that length is known

    def _translate(self) -> Model:
        builder = ModelBuilder(self.domains)
        gaps = {
            pair: builder.variable(range(1, self.n**2 + 1))
            for pair in combinations(range(self.n), 2)
        }
        for (left, right), gap in gaps.items():
            builder.linear([(1, right), (-1, left), (-1, gap)], 0, 0)
        builder.add(AllDifferent(list(gaps.values())))
        if self.n > 2:
            builder.linear([(1, gaps[0, 1]), (-1, gaps[self.n - 2, self.n - 1])], at_most=-1)
        builder.minimise([(1, self.n - 1)])
        return builder.build(self.n)

    def _broken(self, values: Sequence[int]) -> str | None:
        gaps = [right - left for left, right in combinations(values, 2)]
        if min(gaps, default=1) < 1:
            return "the marks are not in ascending order"
        if len(set(gaps)) < len(gaps):
            return "two pairs of marks are equally far apart"
        return "its first gap is wider than its last" if gaps and gaps[0] > gaps[-1] else None

    def cost(self, solution: Sequence[int]) -> int:
        return solution[-1]


class Langford(Sized):
    """Line up 1, 1, 2, 2 to n, n with k numbers between the two ks."""

    word, most = "langford", 200
    counted = "sequences, up to reversing them"  # pyright: ignore

    @property
    def names(self) -> Sequence[str]:
        return [f"first{k}" for k in range(1, self.n + 1)]

    @property
    def domains(self) -> Sequence[Domain]:
        return [range(1, 2 * self.n + 1)] * self.n

    def _translate(self) -> Model:
        builder = ModelBuilder(range(1, 2 * self.n - k) or [1] for k in range(1, self.n + 1))
        seconds = [builder.total([(1, x)], x + 2) for x in range(self.n)]
        builder.add(AllDifferent([*range(self.n), *seconds]))
        builder.linear([(1, 0)], at_most=self.n - 1)
        return builder.build(self.n)

    def _broken(self, values: Sequence[int]) -> str | None:
        places = [place for k, first in enumerate(values, 1) for place in (first, first + k + 1)]
        if sorted(places) != list(range(1, 2 * self.n + 1)):
            return "the numbers do not fill each place once"
        return "the 1s are in the right half" if values[0] + 1 > self.n else None


@dataclass(frozen=True)
class Knapsack(Classic):
    """Choose the items of most value that weigh no more than the capacity."""

    word = "knapsack"

    capacity: int
    items: Pairs
    """The weight and value of each."""

    def __str__(self) -> str:
        return f"knapsack {self.capacity} {_text(self.items)}".rstrip()

    @property
    def names(self) -> Sequence[str]:
        return [f"item{item}" for item in range(1, len(self.items) + 1)]

    @property
    def domains(self) -> Sequence[Domain]:
        return [(0, 1)] * len(self.items)

    def _translate(self) -> Model:
        builder = ModelBuilder(self.domains)
        builder.linear([(item[0], x) for x, item in enumerate(self.items)], at_most=self.capacity)
        builder.maximise([(item[1], x) for x, item in enumerate(self.items)])
        return builder.build()

    def _taken(self, values: Sequence[int]) -> list[tuple[int, int]]:
        return [item for item, is_taken in zip(self.items, values, strict=True) if is_taken]

    def _broken(self, values: Sequence[int]) -> str | None:
        load = sum(weight for weight, _ in self._taken(values))
        return f"it weighs {load}, over {self.capacity}" if load > self.capacity else None

    def cost(self, solution: Sequence[int]) -> int:
        return sum(value for _, value in self._taken(solution))


@dataclass(frozen=True)
class JobShop(Classic):
    """Start each job's tasks in order, one at a time on each machine, so that all end soonest."""

    word = "job-shop"

    jobs: tuple[Pairs, ...]
    """The machine and duration of each task."""

    def __str__(self) -> str:
        return f"job-shop {' | '.join(map(_text, self.jobs))}"

    @property
    def _tasks(self) -> list[tuple[int, int, int]]:
        """The job, machine and duration of each."""
        return [(job, *task) for job, tasks in enumerate(self.jobs) for task in tasks]

    @property
    def _horizon(self) -> int:
        return sum(duration for *_, duration in self._tasks)

    @property
    def names(self) -> Sequence[str]:
        return [f"start[{j},{t}]" for j, job in enumerate(self.jobs) for t in range(len(job))]

    @property
    def domains(self) -> Sequence[Domain]:
        horizon = self._horizon
        return [range(horizon - duration + 1) for *_, duration in self._tasks]

    def _translate(self) -> Model:
        builder, tasks = ModelBuilder(self.domains), self._tasks
        makespan, machines = builder.variable(range(self._horizon + 1)), dict[int, list[int]]()
        for x, (job, machine, duration) in enumerate(tasks):
            after = x + 1 if x + 1 < len(tasks) and tasks[x + 1][0] == job else makespan
            builder.linear([(1, after), (-1, x)], at_least=duration)
            machines.setdefault(machine, []).extend([x] * (duration > 0))
        for starts in machines.values():
            builder.add(NoOverlap(starts, [builder.constant(tasks[x][2]) for x in starts]))
        builder.minimise([(1, makespan)])
        return builder.build(len(tasks))

    def _broken(self, values: Sequence[int]) -> str | None:
        timed = [(start, *task) for start, task in zip(values, self._tasks, strict=True)]
        for (start, job, _, duration), (following, same, *_) in pairwise(timed):
            if job == same and following < start + duration:
                return f"a task of job {job} starts before the one before it has ended"
        busy = sorted((machine, start, start + time) for start, _, machine, time in timed if time)
        for (machine, _, end), (same, start, _) in pairwise(busy):
            if machine == same and start < end:
                return f"machine {machine} has two tasks at time {start}"
        return None

    def cost(self, solution: Sequence[int]) -> int:
        return max(start + task[2] for start, task in zip(solution, self._tasks, strict=True))


def _text(pairs: Pairs) -> str:
    return " ".join(f"{one}:{other}" for one, other in pairs)
