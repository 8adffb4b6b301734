"""Measuring a solver as an Operation, and `ask`, which does it for one puzzle."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from ...models import InputError, Puzzle
from ..interface import Solver, load_or_raise
from ..outcome import Find, Outcome, Stop
from ..registry import get_solver
from .attempt import Attempt, attempt_by, measure
from .batches import FIRST_BATCH, BatchSession, BatchSolver, Session
from .improvements import Improvements
from .limits import Failure, Limits, Operation
from .scheduler import apply, run_here


class Measurement(Operation[Puzzle, Attempt]):
    """One solver on one query. A worker sends `Outcome.steps`, which is slow, only with `steps`.

    With `batches`, which a comparison asks for, a solver that can take a batch is given them.
    """

    def __init__(
        self, solver: Solver, query: Find, *, steps: bool = False, batches: bool = False
    ) -> None:
        self.solver, self.query, self.steps = solver, query, steps
        self.runs_programs = solver._runs_programs
        self.keeps_limits = isinstance(solver, BatchSolver)
        takes_batch = batches and solver.takes_batch(query)
        self.first_batch = FIRST_BATCH if self.keeps_limits else int(takes_batch)
        self._session: Session | None = None

    def __str__(self) -> str:
        return str(self.solver)

    def worker_kind(self) -> object:
        # No backend may be charged for another's memory, and a program stays running in its worker.
        return self if self.keeps_limits else type(self.solver)

    def precompile(self) -> None:
        self.solver._precompile()

    def warm_cache(self, items: Iterable[Puzzle]) -> None:
        self.solver._warm_cache(items)

    def load(self) -> None:
        load_or_raise(self.solver)

    def load_for(self, item: Puzzle) -> bool:
        with suppress(Exception):  # building will fail in the same way, and that is reported
            return self.solver._load_tables(item)
        return False

    def run(self, item: Puzzle, limits: Limits, on_built: Callable[[float], object]) -> Attempt:
        return measure(self.solver, item, self.query, limits, on_built)

    def run_batch(self, items: Sequence[Puzzle], limits: Limits) -> tuple[list[Attempt], int]:
        if isinstance(self.solver, BatchSolver):
            session = self._session = self._session or self.solver._open(self.query, limits)
        else:
            session = BatchSession(self.solver, self.query, limits)
        return session.answer(items), session.size

    def after_warm_up(self, result: Attempt, warm_up: Attempt) -> Attempt:
        return replace(result, warmup_s=warm_up.build_s + warm_up.solve_s)

    def failed(self, failure: Failure, **costs: float) -> Attempt:
        return attempt_by(self.solver, Outcome(failure.stop, message=failure.message), **costs)

    def salvage(self, result: Attempt, found: Improvements) -> Attempt:
        outcome = found.salvaged(result.outcome)
        return replace(result, outcome=outcome, improvements=tuple(found.costs))

    def program_mb(self, result: Attempt) -> float:
        return float(result.outcome.stats.get("program_mb", 0)) if self.runs_programs else 0.0

    def finish(self, result: Attempt, memout: bool, peak_mb: float, pace_s: float) -> Attempt:
        outcome = Outcome(Stop.MEMOUT) if memout else result.outcome
        if outcome.steps and not self.steps:
            outcome = replace(outcome, steps=())
        return replace(result, outcome=outcome, peak_mb=peak_mb or result.peak_mb, pace_s=pace_s)


def measurements(
    solvers: Iterable[Solver], query: Find, *, batches: bool = False
) -> list[Measurement]:
    return [Measurement(solver, query, batches=batches) for solver in solvers]


def ask(
    solver: Solver | str,
    puzzle: Puzzle,
    query: Find,
    *,
    time_limit: float | None = None,
    mem_limit: float | None = None,
    seed: int = 0,
) -> Attempt:
    """Put one query to one solver. The answer is not checked: `judge` does that.

    With a limit (seconds, MB) the solver runs in a worker process, where the limit holds whatever
    it does. With neither, it runs in this process, unless it is External.
    """
    solver = get_solver(solver) if isinstance(solver, str) else solver
    limits = Limits(time_limit=time_limit, mem_limit=mem_limit, seed=seed)
    if query.assume and "model" in puzzle.views:
        variables = range(len(puzzle.full_model().domains))
        if strays := [literal for literal in query.assume if literal.variable not in variables]:
            raise InputError(f"{strays[0]} names a variable that the puzzle does not have")
    measurement = Measurement(solver, query, steps=True)
    if time_limit is None and mem_limit is None and not measurement.first_batch:
        return next(run_here(measurement, [puzzle], limits))
    attempts: list[Attempt] = []
    apply([measurement], [puzzle], limits, lambda _, results: attempts.extend(results))
    return attempts[0]
