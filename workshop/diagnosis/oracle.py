"""The oracle: the many small searches of one analysis. Each returns an answer or raises."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial

from ...models import BaseSudoku, Literal, PencilMarks, Puzzle, Solution, Sudoku, Variant
from ...solvers import Budget, Built, Find, Solver, Stop, get_solver
from ...solvers.backends.fast import Fast, is_classic
from ...solvers.backends.sat.session import SatSession
from ...solvers.interface import load_or_raise
from ...solvers.runner.attempt import require_model
from ...solvers.runner.limits import NoAnswer


@dataclass(frozen=True)
class Oracle:
    """Fewer solutions than were asked for are all that there are: a time-out is a TimeoutError."""

    budget: Budget

    def share(self, fraction: float) -> Oracle:
        """An oracle with this fraction of the time that is left."""
        return Oracle(Budget(self.budget.remaining() * fraction, seed=self.budget.seed))

    def build(self, puzzle: Puzzle) -> Built:
        """The puzzle, encoded for one query."""
        self.budget.check()
        require_model(puzzle)
        return (fast_for(puzzle) or get_solver("sat")).build(puzzle)

    def session(self, puzzle: Puzzle) -> Built:
        """The puzzle, encoded for many queries."""
        self.budget.check()
        require_model(puzzle)
        return fast.build(puzzle) if (fast := fast_for(puzzle)) else SatSession(puzzle.full_model())

    def run(self, built: Built, limit: int, assume: Sequence[Literal] = ()) -> Sequence[Solution]:
        """Up to `limit` solutions, unchecked."""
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
        """Up to `limit` solutions, each checked."""
        with self.build(puzzle) as built:
            return [checked(puzzle, each, assume) for each in self.run(built, limit, assume)]


def editable(puzzle: Puzzle) -> BaseSudoku:
    """The puzzle, if a copy with other givens keeps all its rules. Otherwise it raises NoAnswer."""
    require_model(puzzle)
    # A subclass may have rules of its own, which the copy would lose.
    if isinstance(puzzle, BaseSudoku) and type(puzzle) in (Sudoku, Variant, PencilMarks):
        return puzzle
    reason = "it is not a Sudoku, a Latin square, a variant or a grid of pencil marks"
    raise NoAnswer(Stop.UNSUPPORTED, reason)


def oracle_setup(puzzles: Iterable[Puzzle | None]) -> Callable[[], None]:
    """A function that loads the engines for these puzzles, so that no time limit pays for that."""
    return partial(_load, any(map(is_classic, puzzles)))


def _load(needs_kernel: bool) -> None:
    load_or_raise(get_solver("sat"))
    if needs_kernel and (fast := _fast()):
        fast.load()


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
