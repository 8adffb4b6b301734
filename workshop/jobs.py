"""Applies an analysis to each entry, in this process unless a limit needs workers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, TypeVar

from ..models import Entry, Puzzle
from ..solvers import Stop, Verdict
from ..solvers.runner.analysis import Analysis, Result
from ..solvers.runner.limits import Limits
from ..solvers.runner.scheduler import apply

_Item = TypeVar("_Item")
_Value = TypeVar("_Value")
_Report = TypeVar("_Report")
_MOST_VARIABLES_HERE = 16 * 16


def for_each(
    entries: Sequence[Entry],
    analysis: Analysis[_Item, _Value],
    limits: Limits,
    report: Callable[[Entry, Result[_Value]], _Report],
    on_report: Callable[[_Report], object] | None,
    item: Callable[[Entry], _Item | None] = attrgetter("puzzle"),
) -> list[_Report]:
    """Each entry's report, in order. An entry with no puzzle has its error as its Result."""
    reports: list[_Report] = []

    def deliver(index: int, results: list[Result[_Value]]) -> None:
        entry = entries[index]
        result = results[0] if results else Result(Stop.ERROR, message=entry.error)
        reports.append(report(entry, result))
        if on_report:
            on_report(reports[-1])

    items = [item(entry) if entry.puzzle else None for entry in entries]
    needs_workers = limits.jobs > 1 or limits.mem_limit or any(_is_large(e.puzzle) for e in entries)
    apply([analysis], items, limits, deliver, in_process=not needs_workers)
    return reports


def _is_large(puzzle: Puzzle | None) -> bool:
    """Whether one stage, such as encoding it, could run well past the time limit."""
    if (
        not puzzle
        or puzzle._is_lightweight()
        or puzzle.unknown_rules
        or "model" not in puzzle.views
    ):
        return False
    return len(puzzle.full_model().domains) > _MOST_VARIABLES_HERE


def why_it_stopped(result: Result[Any]) -> str:
    return {
        Stop.TIMEOUT: "out of time; try a longer --time-limit",
        Stop.MEMOUT: "out of memory; try a larger --mem-limit",
    }.get(result.stop, result.message or result.stop)


def why_not_unique(verdict: Verdict, result: Result[Any]) -> str:
    reasons = {Verdict.MULTIPLE: "it has several solutions", Verdict.NONE: "it has no solution"}
    return reasons.get(verdict) or why_it_stopped(result)
