"""The plot of a study: a panel for each metric, above one for the share that has a solution."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ....models.core.wording import printable
from ...stats.study import Study
from ...stats.summary import Summary
from ..tables.study import caveats, is_time, metric_name, title_of
from .style import (
    GREY,
    MOST_SOLVERS,
    Plot,
    legend,
    legend_columns,
    note_switches,
    series,
    time_axis,
)

_CAPTION = (
    "Lines are medians, and bands the quartiles. A triangle above the dotted line is a median that "
    "falls on unsolved attempts."
)
_MOST_BANDS = 4
_MOST_TICKS = 12


def study_plot(summary: Summary, found: Study) -> Plot:
    has_share = any(group.solvable < group.puzzles for group in found.groups)
    heights = [2.2] * len(found.metrics) + [1.2] * has_share
    rows = math.ceil(len(summary.ranked[:MOST_SOLVERS]) / legend_columns(summary))
    caption = " ".join([_CAPTION, *caveats(summary, found)])
    draw = partial(_draw, summary, found, heights)
    return Plot("study", title_of(found), caption, draw, (5.0, 0.7 + sum(heights) + 0.2 * rows))


def _draw(summary: Summary, found: Study, heights: list[float], whole: Axes) -> None:
    figure, values = whole.figure, [group.value for group in found.groups]
    whole.remove()
    panels = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    x = np.array(values if found.is_numeric else range(len(values)), dtype=float).tolist()
    lines = [_metric(summary, found, m, x, a) for m, a in zip(found.metrics, panels, strict=False)]
    if len(panels) > len(found.metrics):
        _share(found, x, panels[-1])
    panels[-1].set_xlabel(printable(found.by))
    if not found.is_numeric:
        panels[-1].set_xticks(x, map(printable, map(str, values)), rotation=30, ha="right")
    elif len(x) <= _MOST_TICKS and min(np.diff(x), default=0) * 2 * _MOST_TICKS >= np.ptp(x):
        panels[-1].set_xticks(x, [f"{each:g}" for each in x])
    note_switches(summary, panels[0])
    figure.align_ylabels()
    legend(summary, panels[0], lines[0])


def _metric(
    summary: Summary, found: Study, metric: str, x: Sequence[float], axes: Axes
) -> list[Line2D]:
    shown = summary.ranked[:MOST_SOLVERS]
    table = np.array(
        [[g.points[s].metrics[metric] or [np.nan] * 3 for g in found.groups] for s in shown]
    )
    unsolved = np.isinf(table)
    if is_time(metric):
        table = np.maximum(table, 1e-9)
    known = np.where(unsolved, np.nan, table)
    lines: list[Line2D] = []
    for own, (_, style) in zip(known, series(summary), strict=True):
        lines += axes.plot(x, own[:, 1], **style)
    finite = known[np.isfinite(known)]
    axes.update_datalim([(x[0], each) for each in finite])
    if is_time(metric):
        time_axis(axes, "y")
    elif len(finite) and finite.max() > 100 * max(finite.min(), 1):
        axes.set_yscale("symlog", linthresh=1, linscale=0.4)  # a counter may be 0
        axes.yaxis.set_major_formatter("{x:,.0f}")
    else:
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.autoscale_view()
    low, high = axes.get_ylim()
    top = high
    if unsolved[..., 1].any():  # the margin stands for no value
        scale = axes.yaxis.get_transform()
        ends = scale.transform(np.array([low, high]))
        top = scale.inverted().transform(ends + 0.15 * np.ptp(ends))[1]
        axes.set_yticks([tick for tick in axes.get_yticks() if low <= tick <= high])
        axes.axhline(high, ls=":", color=GREY, lw=0.8)
        axes.text(-0.02, 0.96, "unsolved", ha="right", va="center", transform=axes.transAxes)
    for place, (own, line) in enumerate(zip(table, lines, strict=True)):
        colour, beyond = line.get_color(), np.array(x)[np.isinf(own[:, 1])]
        height = [0.89 + 0.09 * (place + 0.5) / len(lines)] * len(beyond)
        axes.plot(beyond, height, "^", color=colour, ms=4, transform=axes.get_xaxis_transform())
        if len(lines) <= _MOST_BANDS:
            axes.fill_between(x, *np.minimum(own.T[::2], high), color=colour, alpha=0.15, lw=0)
    axes.set(ylim=(low, top), ylabel=printable(metric_name(metric)))
    return lines


def _share(found: Study, x: Sequence[float], axes: Axes) -> None:
    least = [group.solvable / group.puzzles for group in found.groups]
    most = [(group.solvable + group.undecided) / group.puzzles for group in found.groups]
    axes.plot(x, least, "o-", color=GREY, ms=3, lw=1.4)
    if most != least:
        axes.fill_between(x, least, most, color=GREY, alpha=0.25, lw=0, label="undecided")
        axes.legend(loc="best")
    axes.set(ylabel="solvable", ylim=(-0.06, 1.06), yticks=[0, 0.5, 1])
    axes.yaxis.set_major_formatter(PercentFormatter(1))
