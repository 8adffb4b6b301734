"""Solvers that take many puzzles at a time, and measure their own attempts."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

from ...models import Puzzle
from ..interface import Built, Solver
from ..outcome import Budget, Find, Outcome
from .attempt import Attempt
from .limits import Limits

FIRST_BATCH = 64


class Session(ABC):
    """One solver's work on one query. It enforces the time limit itself."""

    size = FIRST_BATCH
    """The size of the next batch."""

    @abstractmethod
    def answer(self, puzzles: Sequence[Puzzle]) -> list[Attempt]:
        """Attempts at the first puzzle, and at as many of the next as it can make soon."""

    @abstractmethod
    def close(self) -> None: ...


class BatchSolver(Solver):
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
