"""The many small searches behind one analysis, each of which ends in an answer or an exception."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from ...models import Literal, Puzzle, Solution
from ...solvers import Budget, Built, Find, Solver, Stop, get_solver
from ...solvers.backends.fast import Fast, is_classic
from ...solvers.runner.attempt import unknown_rules_in
from .session import Session


class NoAnswer(Exception):
    """A solver gave up, refused or was wrong."""

    def __init__(self, stop: Stop, message: str) -> None:
        super().__init__(message)
        self.stop = stop


@dataclass(frozen=True)
class Oracle:
    """Fewer solutions than were asked for are all that there are: a time-out is a TimeoutError."""

    budget: Budget

    def share(self, fraction: float) -> Oracle:
        """One that has this much of the time that is left."""
        return Oracle(Budget(self.budget.remaining() * fraction, seed=self.budget.seed))

    def build(self, puzzle: Puzzle) -> Built:
        """For one question."""
        self._admit(puzzle)
        return (fast_for(puzzle) or get_solver("sat")).build(puzzle)

    def session(self, puzzle: Puzzle) -> Built:
        """For many."""
        self._admit(puzzle)
        return fast.build(puzzle) if (fast := fast_for(puzzle)) else Session(puzzle.model())

    def _admit(self, puzzle: Puzzle) -> None:
        self.budget.check()
        if reason := unknown_rules_in(puzzle):
            raise NoAnswer(Stop.UNSUPPORTED, reason)

    def run(self, built: Built, limit: int, assume: Sequence[Literal] = ()) -> Sequence[Solution]:
        """The solutions are not checked."""
        outcome = built.run(Find(limit, assume, keep=limit), self.budget)
        if outcome.stop is Stop.TIMEOUT:
            raise TimeoutError
        if not outcome.complete and len(outcome.solutions) < limit:
            stop = Stop.ERROR if outcome.stop is Stop.LIMIT else outcome.stop
            raise NoAnswer(stop, outcome.message or "the solver gave up")
        if len(outcome.solutions) < min(outcome.count, limit):
            raise NoAnswer(Stop.ERROR, "the solver counts solutions that it does not show")
        return outcome.solutions

    def find(
        self, puzzle: Puzzle, limit: int = 1, assume: Sequence[Literal] = ()
    ) -> Sequence[Solution]:
        """Each solution has passed the puzzle's own check."""
        with self.build(puzzle) as built:
            return [checked(puzzle, each, assume) for each in self.run(built, limit, assume)]


def checked(puzzle: Puzzle, solution: Solution, assume: Sequence[Literal] = ()) -> Solution:
    fault = puzzle.fault(solution)
    if fault or not all(literal.holds(solution) for literal in assume):
        raise NoAnswer(Stop.ERROR, f"a solution is wrong: {fault or 'it breaks an assumption'}")
    return solution


def fast_for(puzzle: Puzzle | None) -> Solver | None:
    return _fast() if is_classic(puzzle) else None


@cache
def _fast() -> Solver | None:
    fast = get_solver("fast")
    return fast if isinstance(fast, Fast) and fast._loads() else None
