"""Paired speed ratios, with 95% intervals from a bootstrap.

A ratio is the geometric mean over the puzzles. Where puzzles share a batch's time it is the ratio
of the totals, since a mean of shares is not comparable with a geometric mean of single times.
The interval is the bootstrap's standard error times Student's t. It is then widened by the
allowances below, which are chosen and not estimated, and by the worst case within each time's
bounds. No interval is corrected for the number of pairs.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .times import CALL_S, Array, Sample, Times, middle

RESAMPLES = 1000
# Two copies of one program differ by a little however often they are run, as they lie
# differently in memory. Resampling cannot see that.
BIAS = 0.03
# Nor can it see a slowdown that hit one solver alone. These are the standard deviations, in
# log time, that are allowed for each second on a core of its own, and for each batch.
_CORE_DRIFT, _MOST_CORE_DRIFT = 0.05, 0.15
_BATCH_DRIFT = 0.15
MOST_DRIFT = _CORE_DRIFT**2 + _BATCH_DRIFT**2
WARM_CALL_S = 1e-5
"""How much the cost of a call may differ between two solvers that are both timed by the call."""
FEW_PUZZLES, _ENOUGH_REPEATS = 5, 3
"""So few puzzles stand for no others. With enough repeats, the interval is about them alone."""


class Ratio(NamedTuple):
    """One solver's time divided by another's."""

    value: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        return not self.low <= 1 <= self.high


class Estimate(NamedTuple):
    """A Ratio, and how its interval was made."""

    ratio: Ratio
    if_exact: Ratio
    """What it would be if the times had no error of measurement."""
    of_totals: bool
    drift: float
    """The allowance for passing slowdowns, in log time."""
    call_s: float
    """The allowance for the cost of a call; 0 if neither is timed by the call."""
    has_bounds: bool
    """Whether either's times have bounds of their own."""


def core_drifts(times: Times) -> Array | float:
    """For each solver, `_CORE_DRIFT` as raised by the speeds of the cores that the run measured."""
    paces = times.of(lambda record: record.pace_s or 0)
    if not (known := paces > 0).any():
        return _CORE_DRIFT
    low, high = np.percentile(paces[known], [10, 90])
    spread = min(math.log(high / low) / 2.56, _MOST_CORE_DRIFT)
    means = paces.sum(axis=(0, 2)) / np.maximum(known.sum(axis=(0, 2)), 1)
    offsets = np.abs(np.log(np.where(means, means / means[means > 0].mean(), 1)))
    own = np.minimum(offsets * math.sqrt(max(times.spent.sum(), 1)), spread)
    # The loop runs in the worker, which tells nothing of the core that a program had.
    return np.maximum(np.where(times.error.any(axis=(0, 2)), spread, own), _CORE_DRIFT)


def drifts(times: Times, core: Array | float = _CORE_DRIFT) -> Array:
    """For each solver, the variance that a passing slowdown may add to its mean log time."""
    puzzles, _, runs = times.spent.shape
    shares = np.clip((times.batch * times.solved - 1) / puzzles, 0, 1).mean(axis=(0, 2))
    return _BATCH_DRIFT**2 * shares / runs + core**2 / max(times.spent.sum(), 1)


def _student(degrees: int) -> float:
    """The 97.5th percentile of Student's t."""
    if degrees > 10_000:  # right to seven digits, and a long run is spared scipy's memory
        return 1.959964 + 2.3723 / degrees
    from scipy.special import stdtrit

    return float(stdtrit(degrees, 0.975))


class Bootstrap:
    """Resamples all columns at once, so that any two can be compared puzzle by puzzle."""

    def __init__(self, sample: Sample, drift: Array, groups: Array, *, unseen: bool = True) -> None:
        """Puzzles of one group are drawn together.

        `unseen` allows for how the puzzles in a batch may differ, which no resampling can see.
        """
        puzzles, _, runs = sample.seconds.shape
        self._sample, self._drift, self._unseen = sample, drift, unseen
        self._groups = np.unique(groups, return_inverse=True)[1]
        count = int(self._groups.max()) + 1
        self.of_repeats = count == 1 or (count <= FEW_PUZZLES and runs >= _ENOUGH_REPEATS)
        """Whether repeats are drawn, and not puzzles."""
        # Of one puzzle, its copies can be drawn too.
        self._apart = count == 1 and not (sample.batch > 1).any()
        if self.of_repeats:
            self._groups = np.arange(puzzles * runs if self._apart else runs)
        self._count = int(self._groups.max()) + 1
        self._resampled: dict[bool, Array] = {}

    def _units(self, seconds: Array, of_totals: bool) -> tuple[Array, Callable[[Array], Array]]:
        """The values to draw, by column, and what turns a mean of them into a log time."""
        if not self.of_repeats:
            medians = middle(seconds)
            return (medians, np.log) if of_totals else (np.log(medians), np.asarray)
        if self._apart:
            return np.log(seconds).transpose(0, 2, 1).reshape(-1, seconds.shape[1]), np.asarray
        logs = np.log(seconds.sum(axis=0)) if of_totals else np.log(seconds).mean(axis=0)
        return logs.T, np.asarray

    def _centres(self, seconds: Array, of_totals: bool) -> Array:
        units, finish = self._units(seconds, of_totals)
        return finish(units.mean(axis=0))

    def _draws(self, of_totals: bool) -> Array:
        if of_totals not in self._resampled:
            (units, finish), count = self._units(self._sample.seconds, of_totals), self._count
            totals = np.zeros((count, units.shape[1] + 1))
            np.add.at(totals, self._groups, np.column_stack([units, np.ones(len(units))]))
            random = np.random.default_rng(0)  # so that a run always gives the same report
            draws = (random.integers(count, size=count) for _ in range(RESAMPLES))
            sums = np.array([np.bincount(draw, minlength=count) @ totals for draw in draws])
            self._resampled[of_totals] = finish(sums[:, :-1] / sums[:, -1:])
        return self._resampled[of_totals]

    def estimate(self, above: int, below: int) -> Estimate:
        seconds, least, most, batch = (each[:, [above, below]] for each in self._sample)
        of_totals, has_bounds = bool((batch > 1).any()), bool((least < most).any())
        by_call = batch == 0
        call_s = 0.0 if not by_call.any() else WARM_CALL_S if by_call.all() else CALL_S
        least = np.maximum(least - by_call * call_s, least / 100)
        centre, least, most = (self._centres(each, of_totals) for each in (seconds, least, most))
        drift = 1.96 * math.sqrt(self._drift[above] + self._drift[below])
        unseen = 0.0
        if self._unseen and not self.of_repeats:
            # As if the times within a batch varied by as much as their mean.
            unseen = 1.96 * math.sqrt((batch > 1).mean(axis=(0, 2)).max() / self._count)
        margin = math.hypot(self._sampling(above, below, of_totals), drift, unseen) + BIAS

        def ratio(least: Array, most: Array) -> Ratio:
            low, high = least[0] - most[1] - margin, most[0] - least[1] + margin
            return Ratio(*map(math.exp, (centre[0] - centre[1], low, high)))

        both = ratio(least, most), ratio(centre, centre)
        return Estimate(*both, of_totals, drift, call_s, has_bounds)

    def value(self, seconds: Array, of_totals: bool) -> float:
        """What the ratio would be if two columns had these times."""
        above, below = self._centres(seconds, of_totals)
        return math.exp(above - below)

    def _sampling(self, above: int, below: int, of_totals: bool) -> float:
        if (count := self._count) < 2:
            return math.inf
        # Student's t on the bootstrap's standard error: percentiles are too narrow for few puzzles.
        draws = self._draws(of_totals)
        spread = np.std(draws[:, above] - draws[:, below])
        return _student(count - 1) * float(spread) * math.sqrt(count / (count - 1))
