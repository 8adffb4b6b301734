"""Runs `why` and `repair` on each entry, keeping their partial findings after a time-out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from ...models import Entry, Puzzle, Solution
from ...solvers import Budget, Stop, Verdict
from ...solvers.runner.analysis import Analysis, Result
from ...solvers.runner.limits import Limits
from ..jobs import for_each, why_it_stopped
from .oracle import Oracle, editable, oracle_setup

_T = TypeVar("_T")
Findings = dict[str, Any]
"""The fields of a report. A search fills them as it goes, so that a time-out loses nothing."""
Search = Callable[[Any, Sequence[Solution], Oracle, Findings], None]
"""It takes a puzzle and its answer keys."""

# A worker that overruns its limit is killed, and its findings with it.
_SHARE_OF_TIME = 0.85


def analyse_each(
    entries: Sequence[Entry],
    search: Search,
    limits: Limits,
    report: Callable[[Entry, Findings], _T],
    on_report: Callable[[_T], object] | None,
    accept: Callable[[Puzzle], Any] = editable,
) -> list[_T]:
    """The findings always have a `verdict` and a `stop`; unless complete, a `message` on why.

    `accept` gives the puzzle to search, or raises NoAnswer.
    """

    def to_report(entry: Entry, result: Result[Findings]) -> _T:
        verdict = Verdict.UNKNOWN if entry.puzzle else Verdict.INVALID
        message = "" if result.stop is Stop.COMPLETE else why_it_stopped(result)
        found = {"verdict": verdict, "stop": result.stop, "message": message}
        return report(entry, found | (result.value or {}))

    analysis = Analysis(
        partial(_run, search, accept), oracle_setup(entry.puzzle for entry in entries)
    )
    return for_each(
        entries, analysis, limits, to_report, on_report, lambda e: (e.puzzle, e.known_solutions)
    )


def _run(
    search: Search,
    accept: Callable[[Puzzle], Any],
    item: tuple[Any, Sequence[Solution]],
    budget: Budget,
) -> Result[Findings]:
    """Any other exception discards the findings, since a faulty engine is not to be trusted."""
    (puzzle, keys), findings = item, Findings()
    try:
        search(accept(puzzle), keys, Oracle(budget).share(_SHARE_OF_TIME), findings)
    except TimeoutError:
        return Result(Stop.TIMEOUT, findings)
    return Result(Stop.COMPLETE, findings)


def verdict_of(solutions: Sequence[Solution]) -> Verdict:
    """The verdict after a finished search for two or more."""
    return (Verdict.NONE, Verdict.UNIQUE, Verdict.MULTIPLE)[min(len(solutions), 2)]
