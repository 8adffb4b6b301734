"""The plots. Only ranked solvers are in them: a wrong solver's speed is no result."""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import (
    FuncFormatter,
    LogLocator,
    MaxNLocator,
    NullLocator,
    PercentFormatter,
)

from ...models._entry import printable
from ...models._stored import size_of
from .._statistics import NOT_RUN, Summary
from .._times import Array

# Okabe and Ito's colours, less the yellow. Markers and dashes tell lines apart without colour.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_MARKERS = "os^DvPX"
_DASHES = ("-", "--")
MOST_SOLVERS = len(_COLOURS) * len(_DASHES)
_GREY = "#666666"
_MOST_POINTS = 600
_STYLE: Any = {
    "font.size": 9,
    "text.parse_math": False,  # a name may hold dollar signs
    "text.usetex": False,
    "svg.fonttype": "none",
    "pdf.fonttype": 42,  # journals refuse Type 3
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
}


class Plot(NamedTuple):
    name: str
    title: str
    caption: str
    draw: Callable[[Axes], object]
    inches: tuple[float, float] = (5.0, 3.6)

    def rendered(self, kind: str) -> bytes:
        """As "svg" or "pdf". The same run gives the same bytes."""
        with matplotlib.rc_context(_STYLE | {"svg.hashsalt": self.name}), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            figure = Figure(figsize=self.inches, layout="constrained")
            self.draw(figure.subplots())
            data = io.BytesIO()
            undated = {"Creator": None} | (
                {"CreationDate": None}
                if kind == "pdf"
                else dict.fromkeys(["Date", "Format", "Type"])
            )
            figure.savefig(data, format=kind, metadata=undated)
        return data.getvalue()


def plots(summary: Summary) -> Iterator[Plot]:
    shown = summary.ranked[:MOST_SOLVERS]
    if not shown:
        return
    tall = (5.0, 3.2 + 0.2 * (len(shown) + 1) / _legend_columns(summary))
    caption = "Each solver's solved puzzles, quickest first. Lower and further right is better."
    yield Plot("cactus", "Cactus plot", caption, partial(_cactus, summary), tall)
    if len(shown) > 1:
        caption = (
            "The share of puzzles solved within a factor of the fastest time. Higher is better."
        )
        yield Plot("profile", "Performance profile", caption, partial(_profile, summary), tall)
    # All pairs of the best four, and the best against each of the rest.
    pairs = [*combinations(range(len(shown[:4])), 2), *((0, n) for n in range(4, len(shown[:10])))]
    for a, b in pairs:
        names = [summary.times.solvers[shown[place]] for place in (a, b)]
        draw = partial(_scatter, summary, shown[a], shown[b])
        yield Plot(f"scatter-{a + 1}-{b + 1}", " against ".join(names), "", draw, (3.6, 3.8))
    caption = "The median time to encode a puzzle and to search, time-outs included."
    rows = (5.0, 1.2 + 0.3 * len(shown))
    yield Plot("build-solve", "Build against solve time", caption, partial(_phases, summary), rows)
    sizes = np.array([size_of(puzzle) or 0 for puzzle in summary.times.puzzles])
    if len(set(sizes) - {0}) > 1:
        caption = (
            "The median time at each size. A solver has no point where it solved only half or less."
        )
        yield Plot(
            "growth", "Growth with grid size", caption, partial(_growth, summary, sizes), tall
        )


def _cactus(summary: Summary, axes: Axes) -> None:
    for seconds, style in _series(summary, with_best=True):
        solved = np.sort(seconds[np.isfinite(seconds)])
        kept = _spaced(len(solved))
        axes.plot(kept + 1, solved[kept], markevery=_marks(len(kept)), **style)
    axes.set(xlabel="puzzles solved", ylabel="time for a puzzle")
    axes.set_xlim(0, len(summary.times.puzzles) * 1.03)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    _time_axis(axes, "y")
    _legend(summary, axes)


def _profile(summary: Summary, axes: Axes) -> None:
    series = [
        (np.sort(seconds[np.isfinite(seconds)] / summary.best_s[np.isfinite(seconds)]), style)
        for seconds, style in _series(summary)
    ]
    end = max(factors[-1] for factors, _ in series) * 1.5
    for factors, style in series:
        kept = _spaced(len(factors))
        shares = (kept + 1) / len(summary.best_s)
        x, y = [1, *factors[kept], end], [0, *shares, shares[-1]]
        axes.step(x, y, where="post", markevery=[n + 1 for n in _marks(len(kept))], **style)
    axes.set(xlabel="times the fastest solver's time", ylabel="puzzles solved", xscale="log")
    axes.set(xlim=(0.95, end), ylim=(0, 1.03))
    _log_ticks(axes.xaxis, lambda value: f"{value:g}×" if value < 1e6 else f"{value:.0e}×")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    _legend(summary, axes)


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
    for (kind, marker), colour in zip(looks.items(), _COLOURS, strict=False):
        if len(chosen := _thinned(points[kinds == kind])):
            axes.plot(*chosen.T, marker, color=colour, ms=4, mew=0, alpha=0.75, label=kind)
    axes.plot([low, high], [low, high], color=_GREY, lw=0.8)
    top = high if solved.all() else high * step**2
    if not solved.all():
        axes.plot([low, high, high], [high, high, low], ":", color=_GREY, lw=0.8)
    axes.set(xlabel=_name(summary, first, 40), ylabel=_name(summary, second, 40))
    for direction, axis in ("x", axes.xaxis), ("y", axes.yaxis):
        _time_axis(axes, direction)
        # The margin for unsolved puzzles stands for no time.
        axis.set_ticks([tick for tick in axis.get_majorticklocs() if low <= tick <= high])
    axes.set(xlim=(low, top), ylim=(low, top))
    _figure(axes).legend(loc="outside lower center", ncols=3, handletextpad=0, columnspacing=0.6)


def _phases(summary: Summary, axes: Axes) -> None:
    times, shown = summary.times, summary.ranked[:MOST_SOLVERS]
    ran = times.of(lambda record: record.stop not in NOT_RUN) > 0
    for phase, marker, colour in ("build", "s", _COLOURS[1]), ("solve", "o", _COLOURS[0]):
        seconds = times.of(lambda record, key=f"{phase}_s": getattr(record, key))
        medians = [np.median(seconds[:, s][ran[:, s]]) or np.nan for s in shown]
        axes.plot(medians, range(len(shown)), marker, color=colour, label=phase)
    axes.set_yticks(range(len(shown)), [_name(summary, column, 28) for column in shown])
    axes.set_ylim(len(shown) - 0.5, -0.5)
    _time_axis(axes, "x")
    _figure(axes).legend(loc="outside lower center", ncols=2)


def _growth(summary: Summary, sizes: Array, axes: Axes) -> None:
    sides = sorted(set(sizes) - {0})
    for seconds, style in _series(summary):
        medians = np.array([np.median(seconds[sizes == side]) for side in sides])
        axes.plot(sides, np.where(np.isfinite(medians), medians, np.nan), **style)
    axes.set_xticks(sides, map(str, sides))
    axes.set(xlabel="cells in a row", ylabel="median time")
    _time_axis(axes, "y")
    _legend(summary, axes)


def _series(summary: Summary, with_best: bool = False) -> Iterator[tuple[Array, dict[str, Any]]]:
    for place, column in enumerate(summary.ranked[:MOST_SOLVERS]):
        dash, colour = divmod(place, len(_COLOURS))
        style = {"color": _COLOURS[colour], "marker": _MARKERS[colour], "ls": _DASHES[dash]}
        style |= {"label": _name(summary, column, 50), "ms": 4, "lw": 1.4}
        yield summary.times.seconds[:, column], style
    if with_best and summary.virtual_best:
        yield summary.best_s, {"color": _GREY, "ls": ":", "lw": 1.4, "label": "virtual best"}


def _name(summary: Summary, column: int, most: int) -> str:
    name = printable(summary.times.solvers[column])
    # A sweep's names are long, and mostly alike: keep the values that tell this one apart.
    engine, *settings = name.split(":")
    kin = [n.split(":") for n in summary.times.solvers if n.startswith(f"{engine}:")]
    if len(kin) > 1 and max(len(":".join(each)) for each in kin) > most:
        telling = [each for each in settings if not all(each in other for other in kin)]
        name = ":".join([engine, *(each.rpartition("=")[2] for each in telling)])
    return name if len(name) <= most else f"{name[: most // 3]}…{name[most // 3 - most :]}"


def _legend_columns(summary: Summary) -> int:
    longest = max(len(_name(summary, column, 50)) for column in summary.ranked[:MOST_SOLVERS])
    return min(max(66 // (longest + 8), 1), 3)


def _legend(summary: Summary, axes: Axes) -> None:
    # Named outright, or a name that starts with an underscore would be left out.
    lines = list(axes.get_lines())
    names = [str(line.get_label()) for line in lines]
    _figure(axes).legend(lines, names, loc="outside lower center", ncols=_legend_columns(summary))


def _figure(axes: Axes) -> Any:
    return axes.figure


def _time_axis(axes: Axes, direction: str) -> None:
    def text(seconds: float) -> str:
        scale, unit = (
            (1, "s") if seconds > 0.99 else (1e3, "ms") if seconds > 99e-5 else (1e6, "µs")
        )
        return f"{seconds * scale:g} {unit}"

    if not any(np.isfinite(line.get_xydata()).all(axis=1).any() for line in axes.get_lines()):
        axes.update_datalim([(1, 1)], updatex=direction == "x", updatey=direction == "y")
    axes.set(**{f"{direction}scale": "log"})
    _log_ticks(getattr(axes, f"{direction}axis"), text)


def _log_ticks(axis: Any, text: Callable[[float], str]) -> None:
    low, high = axis.get_view_interval()
    steps = (1,) if high > 60 * low else (1, 3) if high > 12 * low else (1, 2, 3, 5)
    close = high < 3 * low
    axis.set_major_locator(MaxNLocator(4) if close else LogLocator(subs=steps, numticks=6))
    axis.set_major_formatter(FuncFormatter(lambda value, _: text(value)))
    axis.set_minor_locator(NullLocator())


def _spaced(count: int) -> Array:
    """Enough points to draw a curve. The last are all kept, as a tail is steep."""
    spread = np.linspace(0, count - 1, _MOST_POINTS // 2).round()
    tail = count - np.geomspace(1, count, _MOST_POINTS // 2).round()
    return np.unique(np.concatenate([spread, tail])).astype(int)


def _marks(count: int) -> list[int]:
    return list(range(count - 1, -1, -max(count // 8, 1)))


def _thinned(points: Array) -> Array:
    """One point from each cell of a grid, so that outliers stay however many points there are."""
    cells = 200
    while len(points) > _MOST_POINTS:
        logs = np.log(points)
        scaled = ((logs - logs.min()) / max(np.ptp(logs), 1e-9) * cells).astype(int)
        points = points[np.unique(scaled[:, 0] * (cells + 1) + scaled[:, 1], return_index=True)[1]]
        cells = int(cells * 0.8)
    return points
