"""Statistics on ratings: their correlation with time, and how far each set of techniques gets.

A rated puzzle's time is the median over its repeats and copies. Suites are pooled without weights.
A rating that did not finish makes the reach a range, which does not allow for sampling error.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean, median
from typing import Any, NamedTuple

import numpy as np

from ...solvers import Verdict
from ..storage.run import Record, Run, is_solved, result_of
from .times import Array, Times

FEWEST_PAIRS = 5


class Correlation(NamedTuple):
    value: float
    low: float
    high: float


class RatedPuzzles:
    """The puzzles that have a level, with each one's copies and repeats taken together."""

    def __init__(self, run: Run, times: Times) -> None:
        found: dict[int, dict[str, Any]] = {}
        rows: dict[int, list[int]] = defaultdict(list)
        for row, line in enumerate(times.puzzles if run.ratings else ()):
            if (rating := run.ratings.get(line["id"])) and rating["level"]:
                found.setdefault(times.groups[row], rating)
        for row in np.flatnonzero(np.isin(times.groups, list(found))):
            rows[times.groups[row]].append(int(row))
        self.puzzles = [times.puzzles[rows[group][0]] for group in found]
        self.ratings: Array = np.array(
            [math.inf if each["rating"] is None else each["rating"] for each in found.values()]
        )
        """Infinite for a puzzle that is beyond every technique."""
        level: Array = np.array([each["level"] for each in found.values()], dtype=object)
        self.levels: dict[str, Array] = {
            name: level == name for name in dict.fromkeys(level[np.argsort(self.ratings)])
        }
        """Easiest first, each with a mask of its puzzles."""
        self.seconds: Array = np.empty((len(found), len(times.solvers)))
        """By puzzle and solver. Infinite for a time-out, and NaN where there is no time to use."""
        self.causes: Array = np.empty(self.seconds.shape, dtype=object)
        """Why there is no time, where `seconds` is NaN."""
        for puzzle, group in enumerate(found):
            for column in range(len(times.solvers)):
                attempts = list(times.records[rows[group], column])
                self.seconds[puzzle, column], self.causes[puzzle, column] = _time(attempts)


def _time(attempts: list[Record]) -> tuple[float, str]:
    """The median time, or NaN and the cause. A time-out is slowest; other failures have no time."""
    usable: list[float] = []
    others: Counter[str] = Counter()
    for each in attempts:
        if is_solved(each):
            usable.append(max(each.build_s + each.solve_s, 1e-9))
        elif result_of(each) == "timeout":
            usable.append(math.inf)
        else:
            others[result_of(each)] += 1
    if "wrong" in others:
        return math.nan, "wrong"
    if len(usable) <= others.total():
        return math.nan, others.most_common(1)[0][0]
    return median(usable), ""


def spearman(first: Array, second: Array) -> Correlation | None:
    """Spearman's r, or None for too few pairs or a constant side.

    Its 95% interval is Bonett and Wright's: tanh(atanh r ± 1.96 √((1 + r²/2) / (n - 3))).
    """
    count = len(first)
    if count < FEWEST_PAIRS or any(each.min() == each.max() for each in (first, second)):
        return None
    value = float(np.corrcoef(_ranks(first), _ranks(second))[0, 1])
    # A perfect order would have an interval of no width: use that of an order one swap short.
    most = 1 - max(12 / (count**3 - count), 1e-12)
    centre = min(max(value, -most), most)
    margin = 1.96 * math.sqrt((1 + centre**2 / 2) / (count - 3))
    low, high = (math.tanh(math.atanh(centre) + side * margin) for side in (-1, 1))
    return Correlation(value, min(low, value), max(high, value))


def _ranks(values: Array) -> Array:
    """Ties share the mean of their ranks. scipy.stats would take a second to import."""
    _, index, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[index]


class Reach(NamedTuple):
    """How far one set of techniques gets on one suite's sample."""

    suite: str
    set: str
    puzzles: int
    sampled: int
    no_solution: int
    """These are in none of the figures below."""
    multiple: int
    undecided: int
    """The puzzles whose rating ended before this set did."""
    solved_low: int
    solved_high: int
    filled_low: float | None
    filled_high: float | None
    """Bounds on the mean share of blanks filled. They are equal unless some are undecided."""


def reaches(run: Run) -> Iterator[Reach]:
    if not run.ratings:
        return
    sizes = Counter(line["suite"] for line in run.puzzles if line.get("copy", 1) == 1)
    samples: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for line in run.puzzles:
        if line["id"] in run.ratings:
            samples[line["suite"]].append(run.ratings[line["id"]])
    for suite, size in sizes.items():
        sample = [each for each in samples[suite] if each["verdict"] != Verdict.NONE]
        several = [each["verdict"] == Verdict.MULTIPLE for each in sample]
        low = [0.0] * len(sample)
        for name in run.info["ratings"]["sets"]:
            shares = [share_of(each, name) for each in sample]
            # The sets are nested, so each gets at least as far as the one before it.
            low = [old if new is None else new for old, new in zip(low, shares, strict=True)]
            high = [1.0 if share is None else share for share in shares]
            yield Reach(
                suite=suite,
                set=name,
                puzzles=size,
                sampled=len(samples[suite]),
                no_solution=len(samples[suite]) - len(sample),
                multiple=sum(several),
                undecided=shares.count(None),
                solved_low=low.count(1),
                solved_high=list(zip(high, several, strict=True)).count((1, False)),
                filled_low=fmean(low) if sample else None,
                filled_high=fmean(high) if sample else None,
            )


def share_of(rating: dict[str, Any], name: str) -> float | None:
    # Without a verdict, some techniques were held back, and there may be no solution to fill in.
    return None if rating["verdict"] == Verdict.UNKNOWN else rating["reach"].get(name)
