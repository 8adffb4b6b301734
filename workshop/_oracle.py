"""The many small searches behind one analysis, each of which ends in an answer or an exception."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from ..models import Literal, Puzzle, Solution
from ..solvers import Budget, Built, Find, Outcome, Solver, Stop, get_solver
from ..solvers._attempt import refusal_of
from ..solvers._fast import Fast, is_classic


class NoAnswer(Exception):
    """A solver gave up, refused or was wrong. Its Outcome says which."""

    def __init__(self, stop: Stop, message: str) -> None:
        super().__init__(message)
        self.outcome = Outcome(stop, message=message)


@dataclass(frozen=True)
class Oracle:
    """Fewer solutions than were asked for are all that there are: a time-out is a TimeoutError."""

    budget: Budget
    solver: Solver | None = None
    """None leaves the choice to the puzzle."""

    def solver_for(self, puzzle: Puzzle) -> Solver:
        return self.solver or (is_classic(puzzle) and _fast()) or get_solver("sat")

    def build(self, puzzle: Puzzle) -> Built:
        self.budget.check()
        solver = self.solver_for(puzzle)
        if reason := refusal_of(solver, puzzle, Find(2)):
            whose = "" if puzzle.unknown_rules else f"{solver} refuses it: "
            raise NoAnswer(Stop.UNSUPPORTED, whose + reason)
        return solver.build(puzzle)

    def run(self, built: Built, limit: int, assume: Sequence[Literal] = ()) -> Sequence[Solution]:
        """The solutions are not checked."""
        outcome = built.run(Find(limit, assume, keep=limit), self.budget)
        if outcome.stop is Stop.TIMEOUT:
            raise TimeoutError
        if not outcome.complete and len(outcome.solutions) < limit:
            stop = Stop.ERROR if outcome.stop is Stop.LIMIT else outcome.stop
            raise NoAnswer(stop, outcome.message or "the solver gave up; try another --solver")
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


@cache
def _fast() -> Solver | None:
    fast = get_solver("fast")
    return fast if isinstance(fast, Fast) and fast._loads() else None
