"""What the plots share: their style, axes and legends."""

from __future__ import annotations

import io
import textwrap
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from ....models.core.wording import printable
from ...stats.summary import Summary
from ...stats.times import Array
from ..cautions import switches

# Okabe and Ito's colours, less the yellow. Markers and dashes tell lines apart without colour.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_MARKERS = "os^DvPX"
_DASHES = ("-", "--")
MOST_SOLVERS = len(COLOURS) * len(_DASHES)
GREY = "#666666"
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
        """The plot as "svg" or "pdf". The same run gives the same bytes."""
        with matplotlib.rc_context(_STYLE | {"svg.hashsalt": self.name}), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            figure = Figure(figsize=self.inches, layout="constrained")
            self.draw(figure.subplots())
            data = io.BytesIO()
            stamps = ["CreationDate"] if kind == "pdf" else ["Date", "Format", "Type"]
            figure.savefig(data, format=kind, metadata=dict.fromkeys(["Creator", *stamps]))
        return data.getvalue()


def line_style(summary: Summary, place: int, column: int) -> dict[str, Any]:
    dash, colour = divmod(place, len(COLOURS))
    style = {"color": COLOURS[colour], "marker": _MARKERS[colour], "ls": _DASHES[dash]}
    return style | {"label": short_name(summary, column, 50), "ms": 4, "lw": 1.4}


def series(summary: Summary, with_best: bool = False) -> Iterator[tuple[Array, dict[str, Any]]]:
    for place, column in enumerate(summary.ranked[:MOST_SOLVERS]):
        yield summary.times.seconds[:, column], line_style(summary, place, column)
    if with_best and summary.virtual_best:
        yield summary.best_s, {"color": GREY, "ls": ":", "lw": 1.4, "label": "virtual best"}


def short_name(summary: Summary, column: int, most: int) -> str:
    name = printable(summary.times.solvers[column])
    # A sweep's names are long, and mostly alike: keep the values that tell this one apart.
    engine, *settings = name.split(":")
    related = [n.split(":") for n in summary.times.solvers if n.startswith(f"{engine}:")]
    if len(related) > 1 and max(len(":".join(each)) for each in related) > most:
        differing = [each for each in settings if not all(each in other for other in related)]
        name = ":".join([engine, *(each.rpartition("=")[2] for each in differing)])
    return name if len(name) <= most else f"{name[: most // 3]}…{name[most // 3 - most :]}"


def legend_columns(summary: Summary) -> int:
    longest = max(len(short_name(summary, column, 50)) for column in summary.ranked[:MOST_SOLVERS])
    return min(max(66 // (longest + 8), 1), 3)


def legend(summary: Summary, axes: Axes, lines: Sequence[Line2D] = ()) -> None:
    # Labels are passed explicitly, or a name that starts with an underscore would be left out.
    lines = list(lines or axes.get_lines())
    names = [str(line.get_label()) for line in lines]
    axes.figure.legend(lines, names, loc="outside lower center", ncols=legend_columns(summary))


def note_switches(summary: Summary, axes: Axes) -> None:
    """Say above the plot where "auto" changed a solver, since a saved plot has no caption."""
    if lines := [textwrap.fill(printable(line), 85) for line in switches(summary)]:
        more = [f"and {len(lines) - 4} more: see the report"] * (len(lines) > 4)
        axes.set_title("\n".join(lines[:4] + more), loc="left", fontsize=7, fontweight="normal")


def time_axis(axes: Axes, direction: str) -> None:
    def text(seconds: float) -> str:
        scale, unit = (
            (1, "s") if seconds > 0.99 else (1e3, "ms") if seconds > 99e-5 else (1e6, "µs")
        )
        return f"{seconds * scale:g} {unit}"

    if not any(np.isfinite(line.get_xydata()).all(axis=1).any() for line in axes.get_lines()):
        axes.update_datalim([(1, 1)], updatex=direction == "x", updatey=direction == "y")
    axes.set(**{f"{direction}scale": "log"})
    log_ticks(getattr(axes, f"{direction}axis"), text)


def log_ticks(axis: Any, text: Callable[[float], str]) -> None:
    low, high = axis.get_view_interval()
    steps = (1,) if high > 60 * low else (1, 3) if high > 12 * low else (1, 2, 3, 5)
    close = high < 3 * low
    axis.set_major_locator(MaxNLocator(4) if close else LogLocator(subs=steps, numticks=6))
    axis.set_major_formatter(FuncFormatter(lambda value, _: text(value)))
    axis.set_minor_locator(NullLocator())


def spaced(count: int) -> Array:
    """The indices of enough points to draw a curve, with all of its steep tail."""
    spread = np.linspace(0, count - 1, _MOST_POINTS // 2).round()
    tail = count - np.geomspace(1, count, _MOST_POINTS // 2).round()
    return np.unique(np.concatenate([spread, tail])).astype(int)


def marks(count: int) -> list[int]:
    return list(range(count - 1, -1, -max(count // 8, 1)))


def thinned(points: Array) -> Array:
    """One point from each cell of a grid, so that outliers stay however many points there are."""
    cells = 200
    while len(points) > _MOST_POINTS:
        logs = np.log(points)
        scaled = ((logs - logs.min()) / max(np.ptp(logs), 1e-9) * cells).astype(int)
        points = points[np.unique(scaled[:, 0] * (cells + 1) + scaled[:, 1], return_index=True)[1]]
        cells = int(cells * 0.8)
    return points
