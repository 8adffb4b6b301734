"""Running one of the project's own analyses on each entry, under limits."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from ...models import Entry, Puzzle, Sudoku
from ...solvers import Find, Outcome, Solver, Stop
from ...solvers.runner.attempt import Limits, measure, prepare
from ...solvers.runner.interrupt import deferred_interrupt
from ...solvers.runner.scheduler import run_all
from ...solvers.runner.task_queue import Attempts

_T = TypeVar("_T")
_MOST_VARIABLES_HERE = 16 * 16


def for_each(
    entries: Sequence[Entry],
    subject: Callable[[Entry], Puzzle | None],
    solver: Solver,
    limits: Limits,
    tell: Callable[[Entry, Outcome], _T],
    on_result: Callable[[_T], object] | None,
) -> list[_T]:
    """In order. The solver must heed its budget, as it runs here unless a limit needs workers."""
    results: list[_T] = []

    def keep(entry: Entry, outcome: Outcome) -> None:
        results.append(tell(entry, outcome))
        if on_result:
            on_result(results[-1])

    def deliver(index: int, attempts: Attempts) -> None:
        keep(entries[index], attempts[0, 0].outcome if attempts else Outcome(Stop.ERROR))

    if limits.jobs > 1 or limits.mem_limit or any(_is_large(subject(each)) for each in entries):
        subjects = [replace(entry, puzzle=subject(entry)) for entry in entries]
        run_all(subjects, [solver], Find(2), limits, deliver)
        return results
    refusal = prepare(solver)
    for entry in entries:
        outcome = refusal or Outcome(Stop.ERROR)
        if not refusal and (puzzle := subject(entry)):
            outcome = measure(solver, puzzle, Find(2), limits).outcome
        with deferred_interrupt():
            keep(entry, outcome)
    return results


def _is_large(puzzle: Puzzle | None) -> bool:
    """Whether one stage, such as encoding it, could run well past the time limit."""
    if isinstance(puzzle, Sudoku):
        return puzzle.size**2 > _MOST_VARIABLES_HERE
    if puzzle is None or puzzle.unknown_rules:
        return False
    return len(puzzle.model().domains) > _MOST_VARIABLES_HERE


def why_it_stopped(outcome: Outcome) -> str:
    return {
        Stop.TIMEOUT: "out of time; try a longer --time-limit",
        Stop.MEMOUT: "out of memory; try a larger --mem-limit",
    }.get(outcome.stop, outcome.message or outcome.stop)
