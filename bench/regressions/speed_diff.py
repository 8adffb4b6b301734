"""Tells a change of speed between two runs from noise."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...solvers import Stop
from ..reports.formatting import duration, figure, interval, label
from ..stats.ratios import MOST_DRIFT, Bootstrap, Ratio, drifts
from ..stats.times import Array, Sample, Times
from ..storage.run import Run

# One puzzle's time is too noisy to count unless it grows by this factor and by this many seconds.
_OUTLIER, _OUTLIER_S = 4, 0.25
_SMALLEST_SUITE = 10
_Found = dict[str, Any]
"""The fields of a Change."""


def speed_changes(old: Run, new: Run, tolerance: float) -> Iterator[_Found]:
    sides = Times(old), Times(new)
    row = {puzzle["id"]: index for index, puzzle in enumerate(sides[0].puzzles)}
    pairs = [(row[p["id"]], index) for index, p in enumerate(sides[1].puzzles) if p["id"] in row]
    rows = np.array(pairs, dtype=int).reshape(-1, 2)
    # Another Python would run the fixed loop at another speed.
    same_loop = old.info["versions"].get("python") == new.info["versions"].get("python")
    measures = [_measures(times) for times in sides]
    run_drifts = [drifts(times) for times in sides] if len(rows) else []
    for solver in (name for name in sides[1].solvers if name in sides[0].solvers):
        columns = [times.solvers.index(solver) for times in sides]
        both = np.stack([measures[n][:, rows[:, n], columns[n]] for n in (0, 1)], axis=2)
        # A puzzle that is no longer solved is reported by itself; a time-out still counts here.
        kept = np.flatnonzero(np.isfinite(both[0]).all(axis=1))
        if not len(kept):
            continue
        seconds, cpu_s, pace_s, below, above, batch = both[:, kept]
        adjusted = _adjusted_for_pace(seconds, cpu_s, pace_s) if same_loop else seconds
        sample = adjusted, np.maximum(adjusted - below, adjusted / 100), adjusted + above, batch
        drift = np.array([run_drifts[n][columns[n]] for n in (0, 1)])
        puzzles = [sides[1].puzzles[index] for index in rows[kept, 1]]
        groups = sides[1].groups[rows[kept, 1]]
        suites: dict[str, list[int]] = defaultdict(list)
        for index, puzzle in enumerate(puzzles):
            suites[puzzle["suite"]].append(index)
        parts = [("", list(range(len(kept))))]
        parts += [(s, own) for s, own in suites.items() if _SMALLEST_SUITE <= len(own) < len(kept)]
        found: list[_Found] = []
        for suite, own in parts:
            # A part of the run has only a part of its batches.
            own_drift = np.minimum(drift * len(kept) / len(own), np.maximum(drift, MOST_DRIFT))
            one_repeat = Sample(*(each[own, :, None] for each in sample))
            estimate = Bootstrap(one_repeat, own_drift, groups[own], unseen=False).estimate(1, 0)
            unadjusted = seconds[own].sum(axis=0) if estimate.of_totals else seconds[own]
            plain = float(np.exp(np.diff(np.log(unadjusted)).mean()))
            change = _significant(estimate.ratio, plain, tolerance)
            if change and change["kind"] not in (e["kind"] for e in found if not e["source"]):
                found.append(change | {"solver": solver, "source": suite})
        yield from found
        if all(change["kind"] != "slower" or change["source"] for change in found):
            least = np.maximum(_OUTLIER * seconds[:, 0], seconds[:, 0] + _OUTLIER_S)
            for index in np.flatnonzero(seconds[:, 1] > least * (1 + tolerance) + above[:, 1]):
                was, now = seconds[index]
                message = f"took {duration(was)}, now {duration(now)}"
                where = {"solver": solver, "source": label(puzzles[index])}
                yield where | {"kind": "slower", "message": message, "ratio": now / was}


def _measures(times: Times) -> Array:
    """By puzzle and solver, medians of: time, CPU time, pace, error below and above, batch."""
    timed = times.solved | times.of(lambda record: record.stop is Stop.TIMEOUT).astype(bool)
    cpu_s, pace_s = times.of(lambda r: r.cpu_s), times.of(lambda r: r.pace_s or 0)
    seconds, least, most, batch = times.sample
    # Both runs take a short batch as copies, so any gain from that cancels.
    errors = seconds - least, np.minimum(most - seconds, times.error)
    return np.median([np.where(timed, seconds, np.inf), cpu_s, pace_s, *errors, batch], axis=3)


def _adjusted_for_pace(seconds: Array, cpu_s: Array, pace_s: Array) -> Array:
    """The times, with the new run's processor time scaled to the old machine's speed."""
    known = (pace_s > 0).all(axis=1)
    factor = np.where(known, pace_s[:, 0] / np.where(known, pace_s[:, 1], 1), 1)
    working = np.minimum(cpu_s[:, 1], seconds[:, 1])
    return np.column_stack([seconds[:, 0], seconds[:, 1] + working * (factor - 1)])


def _significant(ratio: Ratio, plain: float, tolerance: float) -> _Found | None:
    """The change, if it is clear, beyond the tolerance, and shows in the unadjusted times too."""
    value, low, high = ratio
    slower = low > 1 and value > 1 + tolerance and plain > 1 + tolerance * 2 / 3
    faster = high < 1 and 1 / value > 1 + tolerance and 1 / plain > 1 + tolerance * 2 / 3
    if not (slower or faster):
        return None
    message = f"takes {figure(value)}× the time (95% interval {interval(low, high)})"
    if not 0.9 < plain / value < 1.1:
        message += f", allowing for the machine's own speed; {figure(plain)}× by the clock"
    return {"kind": "slower" if slower else "faster", "message": message, "ratio": value}
