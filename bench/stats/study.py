"""A study: how metrics change with one feature or parameter of the puzzles.

An unsolved attempt counts as above every solved one, in counters as in times: what it had counted
when it was stopped is only a lower bound.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...models import InputError
from ...solvers import Judgement, Verdict
from ..storage.flat import facts_of
from ..storage.run import Record, Run, is_solved, result_of
from .times import Array, Times

Value = int | float | str
_MEASURED = ("time", "build_s", "solve_s", "cpu_s", "peak_mb", "count")


class Question(NamedTuple):
    """What a study is of."""

    by: str
    metrics: Sequence[str]


class Quartiles(NamedTuple):
    """Each is infinite if it falls on unsolved attempts."""

    low: float
    median: float
    high: float


class Point(NamedTuple):
    """One solver, on the puzzles with one value."""

    solved: int
    mostly: str
    """The most common reason for an unsolved attempt."""
    metrics: dict[str, Quartiles | None]
    """None for a counter that this solver does not keep."""


class Group(NamedTuple):
    """The puzzles with one value."""

    value: Value
    puzzles: int
    solvable: int
    """How many have a solution that passed the check."""
    undecided: int
    """How many have none, and no accepted answer that there is none."""
    points: dict[int, Point]
    """By the solver's column."""


def checked_question(run: Run, by: str, metrics: Sequence[str]) -> Question:
    """Raises InputError, which lists what the run has, for a key that it lacks."""
    if by != "suite" and not any(by in facts_of(puzzle) for puzzle in run.puzzles):
        keys = {key: None for puzzle in run.puzzles for key in facts_of(puzzle)}
        raise InputError(f"no puzzle has {by!r}; choose --by from {', '.join([*keys, 'suite'])}")
    if asked := [metric for metric in metrics if metric not in _MEASURED]:
        counters = {k: None for r in run.records for k, v in r.stats.items() if type(v) is not str}
        if unknown := [metric for metric in asked if metric not in counters]:
            offered = ", ".join([*_MEASURED, *counters])
            raise InputError(f"no solver counted {unknown[0]!r}; choose --metric from {offered}")
    return Question(by, list(dict.fromkeys(metrics)))


class Study:
    """The groups of one family's puzzles, for the solvers in `columns`."""

    def __init__(self, times: Times, columns: Sequence[int], question: Question) -> None:
        self.by, self.metrics = question
        rows: dict[Value, list[int]] = defaultdict(list)
        seen: dict[tuple[Value, str], Value] = {}
        self.pooled: set[str] = set()
        """The size and parameters that differ within a group."""
        for row, puzzle in enumerate(times.puzzles):
            facts = {"suite": puzzle["suite"]} | facts_of(puzzle)
            if (value := facts.get(self.by)) is not None:
                rows[value].append(row)
                for key in facts.keys() & {"size", *puzzle.get("parameters", ())}:
                    if seen.setdefault((value, key), facts[key]) != facts[key]:
                        self.pooled.add(key)
        self.left_out = len(times.puzzles) - sum(map(len, rows.values()))
        self.is_numeric = not any(isinstance(value, str) for value in rows)
        measured = {metric: _measured(times, metric) for metric in self.metrics}
        shown: Any = times.of(_shows_solution).any(axis=(1, 2))
        refuted: Any = times.of(_shows_none).any(axis=(1, 2))

        def point(own: list[int], column: int) -> Point:
            unsolved = times.records[own, column][~times.solved[own, column]]
            reasons = Counter(map(result_of, unsolved))
            return Point(
                int(np.isfinite(times.seconds[own, column]).sum()),
                max(reasons, key=reasons.__getitem__, default=""),
                {metric: _quartiles(values[own, column]) for metric, values in measured.items()},
            )

        self.groups = [
            Group(
                value,
                len(own := rows[value]),
                int(shown[own].sum()),
                int((~shown[own] & ~refuted[own]).sum()),
                {column: point(own, column) for column in columns},
            )
            for value in (sorted(rows) if self.is_numeric else rows)
        ]


def _shows_solution(record: Record) -> bool:
    return bool(record.solutions) and record.judgement is not Judgement.WRONG


def _shows_none(record: Record) -> bool:
    return record.verdict is Verdict.NONE and is_solved(record)


def _measured(times: Times, metric: str) -> Array:
    """The metric of each attempt: infinite if unsolved, and NaN if its solver never has it."""

    def read(record: Record) -> float:
        value = getattr(record, metric) if metric in _MEASURED else record.stats.get(metric)
        return value if isinstance(value, int | float) else math.nan

    values = times.spent if metric == "time" else times.of(read)
    never = np.isnan(values).all(axis=(0, 2), keepdims=True)
    # Some backends leave out a counter that stayed at 0.
    return np.where(never, np.nan, np.where(times.solved, np.nan_to_num(values), np.inf))


def _quartiles(values: Array) -> Quartiles | None:
    if np.isnan(ordered := np.sort(values, axis=None)).any():
        return None
    outer = (len(ordered) - 1) // 4
    return Quartiles(float(ordered[outer]), float(np.median(ordered)), float(ordered[-1 - outer]))
