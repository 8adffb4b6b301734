"""Paired speed ratios, with 95% intervals from a bootstrap over the puzzles.

The interval is the bootstrap's standard error times Student's t. It is then widened by the
allowances below, which are chosen and not estimated, and by the worst case within each record's
`error_s`. No interval is corrected for the number of pairs.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..storage.run import stat
from .times import Array, Times

RESAMPLES = 1000
# Two copies of one program differ by a little however often they are run, as they lie
# differently in memory. Resampling cannot see that.
BIAS = 0.03
# Nor can it see a slowdown that hit one solver alone. These are the standard deviations, in
# log time, that are allowed for each second on a core of its own, and for each batch.
_CORE_DRIFT = 0.05
_BATCH_DRIFT = 0.15
MOST_DRIFT = _CORE_DRIFT**2 + _BATCH_DRIFT**2


class Ratio(NamedTuple):
    """The geometric mean, over the puzzles, of one time divided by another."""

    value: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        return not self.low <= 1 <= self.high


def errors(times: Times) -> Array:
    """The most by which each attempt's time may be off. Only external programs have any."""
    return _of_programs(times, "error_s")


def drifts(times: Times) -> Array:
    """For each solver, the variance that a passing slowdown may add to its mean log time."""
    puzzles, _, runs = times.spent.shape
    shares = np.clip((_of_programs(times, "batch") - 1) / puzzles, 0, 1).mean(axis=(0, 2))
    return _BATCH_DRIFT**2 * shares / runs + _CORE_DRIFT**2 / max(times.spent.sum(), 1)


def _of_programs(times: Times, key: str) -> Array:
    # Another backend's counter may have such a name, but only a program has a start-up.
    return times.of(lambda r: stat(r, key) if "startup_s" in r.stats else 0) * times.solved


class Bootstrap:
    """Resamples all columns at once, so that any two can be compared puzzle by puzzle."""

    def __init__(self, seconds: Array, error_s: Array, drift: Array, groups: Array) -> None:
        """`seconds` is by puzzle, column and repeat. Puzzles of one group are drawn together."""
        puzzles, columns, runs = seconds.shape
        self._drift = drift
        bounds = [seconds, np.maximum(seconds - error_s, seconds / 100), seconds + error_s]
        groups = np.unique(groups, return_inverse=True)[1]
        if groups.max() == 0:
            # Of one puzzle, only its copies and repeats can be drawn.
            logs = [np.log(each).transpose(0, 2, 1).reshape(-1, columns) for each in bounds]
            groups = np.arange(puzzles * runs)
        else:
            logs = [np.log(np.median(each, axis=2)) for each in bounds]
        self._mean, self._least, self._most = (each.mean(axis=0) for each in logs)

        self._count = count = int(groups.max()) + 1
        totals = np.zeros((count, columns + 1))
        np.add.at(totals, groups, np.column_stack([logs[0], np.ones(len(groups))]))
        random = np.random.default_rng(0)  # so that a run always gives the same report
        draws = (random.integers(count, size=count) for _ in range(RESAMPLES))
        sums = np.array([np.bincount(draw, minlength=count) @ totals for draw in draws])
        self._resampled = sums[:, :-1] / sums[:, -1:]

    def ratio(self, above: int, below: int) -> Ratio:
        from scipy.special import stdtrit

        value, count = math.exp(self._mean[above] - self._mean[below]), self._count
        if count < 2:
            return Ratio(value, 0.0, math.inf)
        # Student's t on the bootstrap's standard error: percentiles are too narrow for few puzzles.
        spread = np.std(self._resampled[:, above] - self._resampled[:, below])
        sampling = float(stdtrit(count - 1, 0.975) * spread) * math.sqrt(count / (count - 1))
        drift = 1.96 * math.sqrt(self._drift[above] + self._drift[below])
        margin = math.hypot(sampling, drift) + BIAS
        return Ratio(
            value,
            math.exp(self._least[above] - self._most[below] - margin),
            math.exp(self._most[above] - self._least[below] + margin),
        )
