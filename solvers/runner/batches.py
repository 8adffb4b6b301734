"""Times solvers that take many puzzles at a time: through `run_batch`, or as programs.

Both are treated alike. A batch's time is shared among its puzzles, reading the answers is not
timed, and a batch that is too short to time is given again as many copies of itself.
"""

from __future__ import annotations

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, NamedTuple

from ...models import Puzzle
from ..interface import Built, Solver
from ..outcome import Budget, Find, Outcome, Stop, query_on
from .attempt import Attempt, attempt_by, costed, overdue, refusal_of
from .limits import Limits
from .resources import cpu_clock

FIRST_BATCH = 64
LARGEST_BATCH = 1000
MOST_COPIED = 20_000
"""The most puzzles in a batch of copies."""
# A batch aims at the first of these times, and is given up after the second.
_BATCH_S, _LONGEST_BATCH_S = 0.05, 0.5
_RETIMING_S = 0.05
# The most that a call costs in a worker that has just woken, and a time that drowns that.
_COLD_CALL_S, _SIGNAL_S = 2e-4, 2e-3
# What `read_batch` may take off the clock: for a call, an outcome, and each value of a solution.
_READING_S, _OUTCOME_S, _VALUE_S = 1e-3, 3e-5, 3e-7


class Session(ABC):
    """One solver's work on one query."""

    size = FIRST_BATCH
    """The size of the next batch."""

    @abstractmethod
    def answer(self, puzzles: Sequence[Puzzle]) -> list[Attempt]:
        """Attempts at the first puzzle, and at as many of the next as it can make soon."""

    def close(self) -> None:  # noqa: B027
        """Free what it holds."""


def is_cached(first_s: float, error_s: float, again_s: float) -> bool:
    """Whether a time is so far below what the first allows that it is the work of a cache."""
    return again_s < (first_s - 2 * error_s) / 2


class _Call(NamedTuple):
    answers: Any
    wall_s: float
    """For one copy of the batch, as `cpu_s` is."""
    cpu_s: float


class BatchSession(Session):
    """Times `Solver.run_batch`. A batch that ends within the limit holds no puzzle that did not."""

    size = LARGEST_BATCH

    def __init__(self, solver: Solver, query: Find, limits: Limits) -> None:
        self.solver, self.query, self.limits = solver, query, limits

    def answer(self, puzzles: Sequence[Puzzle]) -> list[Attempt]:
        query = query_on(puzzles[0], self.query)
        puzzles = list(takewhile(lambda each: query_on(each, self.query) == query, puzzles))
        reasons = [refusal_of(self.solver, each, query) for each in puzzles]
        taken = [each for each, reason in zip(puzzles, reasons, strict=True) if not reason]
        made = iter(self._attempts(taken, query) if taken else ())
        return [
            attempt_by(self.solver, Outcome(Stop.UNSUPPORTED, message=why)) if why else next(made)
            for why in reasons
        ]

    def _attempts(self, puzzles: Sequence[Puzzle], query: Find) -> list[Attempt]:
        count, limits = len(puzzles), self.limits
        seconds = limits.wall_limit if count == 1 else min(limits.wall_limit, _LONGEST_BATCH_S)
        first = self._call(puzzles, query, seconds)
        (outcomes, reading), timed = self._read(first, count, query), None
        # One slow reading may be a pause of the machine's. Two are solving that was put off.
        if reading and self._read(self._call(puzzles, query, seconds), count, query)[1]:
            timed = first = _Call(None, first.wall_s + reading.wall_s, first.cpu_s + reading.cpu_s)
        if limits.is_late(first.wall_s, first.cpu_s):
            outcomes = list(map(overdue, outcomes))
        if count > 1 and any(each.stop is Stop.TIMEOUT for each in outcomes):
            raise TimeoutError
        timed = timed or self._retimed(puzzles, query, first)
        self.size = min(max(int(_BATCH_S * count / timed.wall_s), 1), LARGEST_BATCH)
        costs = {"solve_s": timed.wall_s / count, "cpu_s": timed.cpu_s / count, "batch": count}
        costs |= {} if timed is first else {"first_s": self._spent(first) / count}
        return [
            attempt_by(self.solver, costed(puzzle, query, outcome), **costs)
            for puzzle, outcome in zip(puzzles, outcomes, strict=True)
        ]

    def _read(self, call: _Call, count: int, query: Find) -> tuple[list[Outcome], _Call | None]:
        """The outcomes, and the time of reading them if that is more than converting takes."""
        cpu, start = cpu_clock(), time.perf_counter()
        outcomes = list(self.solver.read_batch(call.answers, query))
        reading = _Call(None, time.perf_counter() - start, cpu_clock() - cpu)
        if len(outcomes) != count or not all(isinstance(each, Outcome) for each in outcomes):
            raise TypeError("run_batch() must give one Outcome for each puzzle")
        values = sum(len(solution) for each in outcomes for solution in each.solutions)
        allowed_s = _READING_S + count * _OUTCOME_S + values * _VALUE_S + self._spent(call) / 10
        return outcomes, reading if self._spent(reading) > allowed_s else None

    def _retimed(self, puzzles: Sequence[Puzzle], query: Find, first: _Call) -> _Call:
        """The call to take the time from: the first, or those on copies if it was too short."""
        timed, copies, most = first, 1, MOST_COPIED // len(puzzles)
        while copies * self._spent(timed) < _SIGNAL_S and copies < most:
            copies = min(math.ceil(2 * _SIGNAL_S / self._spent(timed)), most)
            try:
                timed = self._call(puzzles, query, _RETIMING_S, copies)
            except Exception:
                return first
            is_cut_short = copies * timed.wall_s >= _RETIMING_S
            if is_cut_short or is_cached(self._spent(first), _COLD_CALL_S, self._spent(timed)):
                return first
        return timed

    def _spent(self, call: _Call) -> float:
        return max(call.cpu_s if self.limits.clock == "cpu" else call.wall_s, 1e-9)

    def _call(
        self, puzzles: Sequence[Puzzle], query: Find, seconds: float, copies: int = 1
    ) -> _Call:
        # Copies come in batches of the usual size, whose memory is reused as on a long list.
        each = min(copies, max(LARGEST_BATCH // len(puzzles), 1))
        batch, calls, answers = [*puzzles] * each, math.ceil(copies / each), None
        budget = Budget(seconds, seed=self.limits.seed)
        cpu, start = cpu_clock(), time.perf_counter()
        for _ in range(calls):
            answers = self.solver.run_batch(batch, query, budget)
            if isinstance(answers, Iterator):  # a generator has done no work yet
                answers = list(answers)
        wall_s, cpu_s = max(time.perf_counter() - start, 1e-9), cpu_clock() - cpu
        return _Call(answers, wall_s / (calls * each), cpu_s / (calls * each))


class BatchSolver(Solver):
    """A program. Its Session enforces the limits itself."""

    @abstractmethod
    def _open(self, query: Find, limits: Limits) -> Session: ...

    def build(self, puzzle: Puzzle) -> Built:
        return _BatchOfOne(self, puzzle)


@dataclass
class _BatchOfOne(Built):
    solver: BatchSolver
    puzzle: Puzzle

    def run(self, query: Find, budget: Budget) -> Outcome:
        limits = Limits(time_limit=max(budget.remaining(), 1e-9))
        with closing(self.solver._open(query, limits)) as session:
            return session.answer([self.puzzle])[0].outcome
