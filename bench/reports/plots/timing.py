"""The plots. They show ranked solvers only: a wrong solver's speed is no result."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from itertools import combinations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ....models.core.registry import features_of
from ...stats.summary import NOT_RUN, FamilySummaries, Summary
from ...stats.times import Array
from .improvements import improvement_plots
from .study import study_plot
from .style import (
    COLOURS,
    GREY,
    MOST_SOLVERS,
    Plot,
    legend,
    legend_columns,
    log_ticks,
    marks,
    note_switches,
    series,
    short_name,
    spaced,
    thinned,
    time_axis,
)

_RATING_CAPTION = (
    "A point is one solver on one rated puzzle, and a line joins its medians at each level. "
    "Time-outs lie above the dotted line; other failures are left out, and crowded points thinned."
)


def plots(families: FamilySummaries, part: Summary) -> dict[str, Plot]:
    """One family's plots, by kind. With several families, each file name starts with its own."""
    if not families.several:
        return {plot.name: plot for plot in _plots(part)}
    slugs = [re.sub(r"[^a-z0-9]+", "-", each.family.lower()).strip("-") for each in families.parts]
    slug = slugs[place := families.parts.index(part)]
    prefix = slug if slug and slugs.count(slug) == 1 else f"family{place + 1}"
    return {p.name: p._replace(name=f"{prefix}-{p.name}") for p in _plots(part)}


def _plots(summary: Summary) -> Iterator[Plot]:
    yield from improvement_plots(summary)
    shown = summary.ranked[:MOST_SOLVERS]
    if not shown:
        return
    if summary.study and summary.study.groups:
        yield study_plot(summary, summary.study)
    tall = (5.0, 3.2 + 0.2 * (len(shown) + 1) / legend_columns(summary))
    caption = "Each solver's solved puzzles, quickest first. Lower and further right is better."
    yield Plot("cactus", "Cactus plot", caption, partial(_cactus, summary), tall)
    if len(shown) > 1:
        caption = "The share of puzzles solved within a factor of the best time. Higher is better."
        yield Plot("profile", "Performance profile", caption, partial(_profile, summary), tall)
    for a, b in _telling_pairs(summary):
        names = [summary.times.solvers[shown[place]] for place in (a, b)]
        draw = partial(_scatter, summary, shown[a], shown[b])
        yield Plot(f"scatter-{a + 1}-{b + 1}", " against ".join(names), "", draw, (3.6, 3.8))
    caption = "The median time to encode a puzzle and to search, time-outs included."
    rows = (5.0, 1.2 + 0.3 * len(shown))
    yield Plot("build-solve", "Build against solve time", caption, partial(_phases, summary), rows)
    sizes = np.array([features_of(puzzle).get("size", 0) for puzzle in summary.times.puzzles])
    if len(set(sizes) - {0}) > 1:
        caption = "The median time at each size, where a solver solved more than half."
        draw = partial(_growth, summary, sizes)
        yield Plot("growth", "Growth with size", caption, draw, tall)
    if _has_ratings(summary):
        draw = partial(_rating, summary)
        yield Plot("rating", "Time against rating", _RATING_CAPTION, draw, tall)


def _telling_pairs(summary: Summary) -> list[tuple[int, int]]:
    """The places of the best two, and of up to two pairs in which each wins a fair share."""
    seconds = summary.times.seconds[:, summary.ranked[:MOST_SOLVERS]]

    def upsets(pair: tuple[int, int]) -> float:
        a, b = seconds[:, pair].T
        return min((a < b).mean(), (b < a).mean())

    pairs = list(combinations(range(seconds.shape[1]), 2))
    return pairs[:1] + [pair for pair in pairs[1:] if upsets(pair) >= 0.2][:2]


def _cactus(summary: Summary, axes: Axes) -> None:
    for seconds, style in series(summary, with_best=True):
        solved = np.sort(seconds[np.isfinite(seconds)])
        kept = spaced(len(solved))
        axes.plot(kept + 1, solved[kept], markevery=marks(len(kept)), **style)
    axes.set(xlabel="puzzles solved", ylabel="time for a puzzle")
    note_switches(summary, axes)
    axes.set_xlim(0, len(summary.times.puzzles) * 1.03)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    time_axis(axes, "y")
    legend(summary, axes)


def _profile(summary: Summary, axes: Axes) -> None:
    curves = [
        (np.sort(seconds[np.isfinite(seconds)] / summary.best_s[np.isfinite(seconds)]), style)
        for seconds, style in series(summary)
    ]
    end = max(factors[-1] for factors, _ in curves) * 1.5
    for factors, style in curves:
        kept = spaced(len(factors))
        shares = (kept + 1) / len(summary.best_s)
        x, y = [1, *factors[kept], end], [0, *shares, shares[-1]]
        axes.step(x, y, where="post", markevery=[n + 1 for n in marks(len(kept))], **style)
    axes.set(xlabel="times the fastest solver's time", ylabel="puzzles solved", xscale="log")
    axes.set(xlim=(0.95, end), ylim=(0, 1.03))
    log_ticks(axes.xaxis, lambda value: f"{value:g}×" if value < 1e6 else f"{value:.0e}×")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    legend(summary, axes)


def _scatter(summary: Summary, first: int, second: int, axes: Axes) -> None:
    times = summary.times
    points = times.seconds[:, [first, second]]
    solved = np.isfinite(points)
    low, high = points[solved].min() / 1.5, points[solved].max() * 1.5
    step = max((high / low) ** 0.06, 1.1)
    kinds = np.full(len(points), "both solved", dtype=object)
    for puzzle, side in zip(*np.nonzero(~solved), strict=True):
        why = times.why_unsolved(puzzle, (first, second)[side])
        kinds[puzzle] = why if why in ("timeout", "stuck") else "unsolved"
    kinds[~solved.any(axis=1)] = "neither"
    points = np.where(solved, points, high * step)
    looks = {"both solved": "o", "timeout": "^", "stuck": "s", "unsolved": "X", "neither": "D"}
    for (kind, marker), colour in zip(looks.items(), COLOURS, strict=False):
        if len(chosen := thinned(points[kinds == kind])):
            axes.plot(*chosen.T, marker, color=colour, ms=4, mew=0, alpha=0.75, label=kind)
    axes.plot([low, high], [low, high], color=GREY, lw=0.8)
    top = high if solved.all() else high * step**2
    if not solved.all():
        axes.plot([low, high, high], [high, high, low], ":", color=GREY, lw=0.8)
    axes.set(xlabel=short_name(summary, first, 40), ylabel=short_name(summary, second, 40))
    for direction, axis in ("x", axes.xaxis), ("y", axes.yaxis):
        time_axis(axes, direction)
        # The margin for unsolved puzzles stands for no time.
        axis.set_ticks([tick for tick in axis.get_majorticklocs() if low <= tick <= high])
    axes.set(xlim=(low, top), ylim=(low, top))
    axes.figure.legend(loc="outside lower center", ncols=3, handletextpad=0, columnspacing=0.6)


def _phases(summary: Summary, axes: Axes) -> None:
    times, shown = summary.times, summary.ranked[:MOST_SOLVERS]
    ran = times.of(lambda record: record.stop not in NOT_RUN) > 0
    for phase, marker, colour in ("build", "s", COLOURS[1]), ("solve", "o", COLOURS[0]):
        seconds = times.of(lambda record, key=f"{phase}_s": getattr(record, key))
        medians = [np.median(seconds[:, s][ran[:, s]]) or np.nan for s in shown]
        axes.plot(medians, range(len(shown)), marker, color=colour, label=phase)
    axes.set_yticks(range(len(shown)), [short_name(summary, column, 28) for column in shown])
    axes.set_ylim(len(shown) - 0.5, -0.5)
    time_axis(axes, "x")
    axes.figure.legend(loc="outside lower center", ncols=2)


def _growth(summary: Summary, sizes: Array, axes: Axes) -> None:
    sides = sorted(set(sizes) - {0})
    for seconds, style in series(summary):
        medians = np.array([np.median(seconds[sizes == side]) for side in sides])
        axes.plot(sides, np.where(np.isfinite(medians), medians, np.nan), **style)
    axes.set_xticks(sides, map(str, sides))
    axes.set(xlabel="size (a grid's side; a problem's n or variables)", ylabel="median time")
    note_switches(summary, axes)
    time_axis(axes, "y")
    legend(summary, axes)


def _has_ratings(summary: Summary) -> bool:
    rated = summary.rated
    timed = np.isfinite(rated.seconds[:, summary.ranked[:MOST_SOLVERS]])
    return bool(timed.any()) and len(set(rated.ratings)) > 1


def _rating(summary: Summary, axes: Axes) -> None:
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
    note_switches(summary, axes)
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
