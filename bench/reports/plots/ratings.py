"""The plot of time against rating."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ...stats.summary import Summary
from .style import GREY, MOST_SOLVERS, legend, series, thinned, time_axis

CAPTION = (
    "A point is one solver on one rated puzzle, and a line joins its medians at each level. "
    "Time-outs lie above the dotted line; other failures are left out, and crowded points thinned."
)


def can_draw(summary: Summary) -> bool:
    rated = summary.rated
    timed = np.isfinite(rated.seconds[:, summary.ranked[:MOST_SOLVERS]])
    return bool(timed.any()) and len(set(rated.ratings)) > 1


def draw(summary: Summary, axes: Axes) -> None:
    rated, shown = summary.rated, summary.ranked[:MOST_SOLVERS]
    seconds = rated.seconds[:, shown]
    low, high = (f(seconds[np.isfinite(seconds)]) for f in (np.min, np.max))
    low, high = low / 1.5, high * 1.5
    step = max((high / low) ** 0.06, 1.1)
    known = rated.ratings[np.isfinite(rated.ratings)]
    span = max(np.ptp(known), 0.5)
    left, right = known.min() - span * 0.05, known.max() + span * 0.05
    beyond = right + span * 0.08
    ratings = np.minimum(rated.ratings, beyond)

    lines = []
    for place, (_, style) in enumerate(series(summary)):
        used = ~np.isnan(seconds[:, place])
        # Each solver's time-outs have a row of their own, or they would hide each other.
        margin = high * step ** (0.5 + 1.5 * (place + 0.5) / len(shown))
        points = np.column_stack([np.exp(ratings), np.minimum(seconds[:, place], margin)])
        x, y = thinned(points[used]).T
        faint = {"color": style["color"], "marker": style["marker"], "ms": 3, "mew": 0}
        axes.plot(np.log(x), y, ls="", alpha=0.4, **faint)
        levels = [mask & used for mask in rated.levels.values() if (mask & used).any()]
        x = [np.median(ratings[mask]) for mask in levels]
        y = [min(np.median(seconds[mask, place]), margin) for mask in levels]
        lines += axes.plot(x, y, zorder=3, **style)

    top = high * step**2.5 if np.isinf(seconds).any() else high
    if top > high:
        axes.axhline(high, ls=":", color=GREY, lw=0.8)
    axes.set(xlabel="rating", ylabel="time for a puzzle")
    axes.set_ylim(low, top)
    time_axis(axes, "y")
    # The margins stand for no time and no rating.
    axes.set_yticks([tick for tick in axes.get_yticks() if low <= tick <= high])
    locator = MaxNLocator(8, steps=[1, 2, 5, 10])
    ticks = {x: f"{x:g}" for x in locator.tick_values(left, right) if left <= x <= right}
    if len(known) < len(ratings):
        axes.axvline(right, ls=":", color=GREY, lw=0.8)
        ticks[beyond], right = "beyond", beyond + span * 0.08
    axes.set_xticks(list(ticks), list(ticks.values()))
    axes.set(xlim=(left, right), ylim=(low, top))
    legend(summary, axes, lines)
