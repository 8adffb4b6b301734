"""Measures one solver on one puzzle, in this process."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from ...models import Game, Puzzle
from ..choices import noting_choices
from ..interface import Solver
from ..outcome import Budget, Find, Optimise, Outcome, Stop, query_on
from .improvements import Improvements
from .limits import FINISHED, Limits, NoAnswer, failure_from
from .resources import cpu_clock

OTHER_FAMILY = "it does not apply to this kind of puzzle"


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """An Outcome, with who gave it and what it cost. Times are in seconds."""

    solver: str
    backend: str
    """What it is built on. Two settings of one backend are no check on each other."""
    outcome: Outcome
    build_s: float = 0.0
    solve_s: float = 0.0
    cpu_s: float = 0.0
    peak_mb: float | None = None
    """The worker's peak resident memory, where that was measured."""
    pace_s: float | None = None
    """How long a fixed loop took in the worker just then, which shows the machine's own speed."""
    batch: int = 0
    """How many puzzles shared a call of `run_batch`; 0 if it was not timed in that way."""
    first_s: float | None = None
    """If the time is from giving the puzzle again, as with copies of a batch, the first time."""
    warmup_s: float | None = None
    """The time of the first unrecorded run on the puzzle."""
    auto: str = ""
    """What its options that are "auto" chose, as in `engine=gluecard4:propagate=true`."""
    improvements: tuple[tuple[float, int], ...] = ()
    """Under Optimise, the wall time since building began and the cost of each solution reported."""


Attempts = dict[tuple[int, int], Attempt]
"""The attempts on one puzzle, by (the solver's index, repeat)."""


def attempt_by(solver: Solver, outcome: Outcome, **costs: Any) -> Attempt:
    return Attempt(solver=str(solver), backend=solver._backend(), outcome=outcome, **costs)


def _failed(error: Exception) -> Outcome:
    stop, message = failure_from(error)
    return Outcome(stop, message=message)


def refusal_of(solver: Solver, puzzle: Puzzle, query: Find) -> str | None:
    """Why the solver is not given this puzzle and query, or None. An unknown rule is a reason."""
    if reason := unknown_rules_in(puzzle):
        return reason
    if not any(view in solver.views for view in puzzle.views):
        if "objective" in puzzle.views and "model" in solver.views:
            return "it takes no objective"
        return f"{OTHER_FAMILY} ({puzzle.family})"
    if isinstance(puzzle, Game) and query.limit != 1:
        return "a game has a value to solve for, but no solutions to count"
    if query.assume and ("model" not in puzzle.views or "model" not in solver.views):
        return "assumptions need a Model" + " with no objective" * ("objective" in puzzle.views)
    return solver.refuses(puzzle, query)


def unknown_rules_in(puzzle: Puzzle) -> str | None:
    if not (names := puzzle.unknown_rules):
        return None
    return f"it has {'rules' if names[1:] else 'a rule'} that we do not know: {', '.join(names)}"


def require_model(puzzle: Puzzle) -> None:
    """Raise NoAnswer unless the puzzle has a Model that holds all its rules."""
    other = "" if "model" in puzzle.views else f"{OTHER_FAMILY} ({puzzle.family})"
    if reason := unknown_rules_in(puzzle) or other:
        raise NoAnswer(Stop.UNSUPPORTED, reason)


def costed(puzzle: Puzzle, query: Find, outcome: Outcome) -> Outcome:
    """The outcome, with a cost only if it answers Optimise: an optimum must not pass for unique."""
    if not isinstance(query, Optimise):
        if puzzle.has_cost and query.limit == 1 and outcome.complete and outcome.count:
            # It may mean that this one is the best, which does not say that it is the only one.
            outcome = replace(outcome, stop=Stop.LIMIT)
        is_plain = outcome.cost is None and outcome.bound is None
        return outcome if is_plain else replace(outcome, cost=None, bound=None)
    if isinstance(puzzle, Game):  # a line may score less than the best does
        outcome = replace(outcome, bound=None)
    if not outcome.solutions:
        if outcome.complete and (outcome.count or outcome.cost is not None):
            return Outcome(Stop.ERROR, message="it claims a best solution, but does not show it")
        return replace(outcome, cost=None, count=0)
    cost = outcome.cost
    if cost is None and puzzle.check(outcome.solutions[0]):
        cost = puzzle.cost(outcome.solutions[0])
    if cost is None:  # the judge will name the fault
        return replace(outcome, stop=Stop.LIMIT, solutions=outcome.solutions[:1], count=1)
    is_floor = outcome.complete and not isinstance(puzzle, Game)
    return replace(outcome, cost=cost, bound=cost if is_floor else outcome.bound)


def overdue(outcome: Outcome) -> Outcome:
    """A late outcome as a time-out with no bound, so that ignoring the budget gains nothing."""
    if outcome.stop not in FINISHED:
        return outcome
    return replace(outcome, stop=Stop.TIMEOUT, bound=None)


def measure(
    solver: Solver,
    puzzle: Puzzle,
    query: Find,
    limits: Limits,
    on_built: Callable[[float], object] = lambda seconds: None,
) -> Attempt:
    """Build and run a loaded solver. The time limit holds only as far as the solver heeds it."""
    query = query_on(puzzle, query)
    try:
        if reason := refusal_of(solver, puzzle, query):
            return attempt_by(solver, Outcome(Stop.UNSUPPORTED, message=reason))
    except Exception as error:
        return attempt_by(solver, _failed(error))
    with noting_choices() as chosen:
        attempt = _timed(solver, puzzle, query, limits, limits.time_limit, on_built)
        wall_s, limit = attempt.build_s + attempt.solve_s, limits.time_limit or 0
        # Engines watch the wall clock, so on a busy machine they stop with CPU time to spare.
        is_early = attempt.outcome.stop is Stop.TIMEOUT and attempt.cpu_s < 0.9 * limit <= wall_s
        if limits.clock == "cpu" and is_early:
            on_built(-1)
            seconds = min(1.2 * limit * wall_s / (attempt.cpu_s + 1e-9), limits.wall_limit)
            attempt = _timed(solver, puzzle, query, limits, seconds, on_built)
    auto = ":".join(f"{option}={value}" for option, value in sorted(chosen.items()))
    return replace(attempt, auto=auto) if auto else attempt


def _timed(
    solver: Solver,
    puzzle: Puzzle,
    query: Find,
    limits: Limits,
    seconds: float | None,
    on_built: Callable[[float], object],
) -> Attempt:
    costs, wrapper_s = {"build_s": 0.0, "solve_s": 0.0}, 0.0
    budget = Budget(seconds, seed=limits.seed)
    seeded, found = solver._seeded(limits.seed), Improvements()
    if isinstance(query, Optimise):
        budget._listener = found
    cpu, phase, start = cpu_clock(), "build_s", time.perf_counter()
    try:
        with seeded.build(puzzle) as built:
            costs[phase] = time.perf_counter() - start
            on_built(costs[phase])
            phase, start = "solve_s", time.perf_counter()
            outcome = built.run(query, budget)
            costs[phase] = time.perf_counter() - start
        if not isinstance(outcome, Outcome):
            raise TypeError(f"run() must return an Outcome, not {type(outcome).__name__}")
        # An enumeration pays for handing over its solutions, as every other backend does.
        if outcome.stop in FINISHED and outcome.count <= 2:
            wrapper_s = costs[phase] - (getattr(built, "_own_s", None) or costs[phase])
        outcome = costed(puzzle, query, outcome)
    except Exception as error:
        costs[phase] = time.perf_counter() - start
        outcome = _failed(error)
    cpu_s = cpu_clock() - cpu
    found.close()
    if limits.is_late(sum(costs.values()), cpu_s):
        outcome = overdue(outcome)
    costs["solve_s"] -= wrapper_s
    return attempt_by(
        solver, found.salvaged(outcome), cpu_s=cpu_s, improvements=tuple(found.costs), **costs
    )
