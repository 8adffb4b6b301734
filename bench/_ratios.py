"""Paired speed ratios, with 95% intervals from a bootstrap over the puzzles."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ._times import Array, Times, stat

RESAMPLES = 1000
# Two copies of one program differ by a little however often they are run, as they lie
# differently in memory. Resampling cannot see that.
BIAS = 0.03
# Nor can it see that a whole batch ran while the machine was slow. This is the standard deviation,
# in log time, that is allowed for each batch.
_BATCH_DRIFT = 0.15


class Ratio(NamedTuple):
    """The geometric mean, over the puzzles, of one time divided by another."""

    value: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        return not self.low <= 1 <= self.high


class Doubts(NamedTuple):
    """What batches leave unsure about each attempt."""

    error_s: Array
    batch: Array

    @classmethod
    def of(cls, times: Times) -> Doubts:
        def measure(key: str) -> Array:
            # Another backend's counter may have such a name, but only a program has a start-up.
            return times.of(lambda r: stat(r, key) if "startup_s" in r.stats else 0) * times.solved

        return cls(measure("error_s"), np.maximum(measure("batch"), 1))


class Bootstrap:
    """Resamples all columns at once, so that any two can be compared puzzle by puzzle."""

    def __init__(self, seconds: Array, doubts: Doubts, groups: Array) -> None:
        """`seconds` is by puzzle, column and repeat. Puzzles of one group are drawn together."""
        puzzles, columns, runs = seconds.shape
        self._drift = (
            _BATCH_DRIFT**2 * np.minimum((doubts.batch - 1) / puzzles, 1).mean((0, 2)) / runs
        )
        bounds = [
            seconds,
            np.maximum(seconds - doubts.error_s, seconds / 100),
            seconds + doubts.error_s,
        ]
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
