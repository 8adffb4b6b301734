"""Cost against time: how each solver's best solution improved, a plot for each of a few puzzles."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ....solvers import Judgement, Stop
from ...stats.optima import Optimum, cost_order, is_game
from ...stats.summary import Summary
from ...storage.run import Record
from ..formatting import label
from .style import GREY, MOST_SOLVERS, Plot, line_style, time_axis

_MOST_PLOTS = 6


def improvement_plots(summary: Summary) -> Iterator[Plot]:
    """For the puzzles that took longest. A solver that was wrong anywhere is left out."""
    records = summary.run.records
    wrong = {record.solver for record in records if record.judgement is Judgement.WRONG}
    solvers = summary.times.solvers
    order = dict.fromkeys([*summary.ranked, *range(len(solvers))])
    columns = [column for column in order if solvers[column] not in wrong][:MOST_SOLVERS]
    styles = {solvers[c]: line_style(summary, place, c) for place, c in enumerate(columns)}
    shown: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        optimum = summary.optima.get(record.puzzle)
        is_drawn = record.repeat == 0 and record.cost is not None and record.solver in styles
        if optimum and is_drawn and not is_game(optimum.puzzle):
            shown[record.puzzle].append(record)
    keys = [key for key, some in shown.items() if any(len(r.improvements) > 1 for r in some)]
    keys.sort(key=lambda key: -sum(map(_seconds, shown[key])))
    for number, key in enumerate(keys[:_MOST_PLOTS], 1):
        optimum = summary.optima[key]
        draw = partial(_draw, optimum, shown[key], styles)
        yield Plot(
            f"cost-{number}", label(optimum.puzzle), "", draw, (4.2, 3.2 + 0.1 * len(shown[key]))
        )


def _seconds(record: Record) -> float:
    return max(record.build_s + record.solve_s, 1e-6)


def _draw(
    optimum: Optimum, records: list[Record], styles: dict[str, dict[str, Any]], axes: Axes
) -> None:
    lines = []
    for record in records:
        style, end, last = styles[record.solver], _seconds(record), record.cost or 0
        # Only the last cost was checked, so no earlier one may pass it.
        floor = cost_order(optimum.puzzle, last)
        points = [p for p in record.improvements if cost_order(optimum.puzzle, p[1]) >= floor]
        times = [min(max(seconds, 1e-6), end) for seconds, _ in points]
        costs = [cost for _, cost in points]
        marked = list(range(0, len(points), len(points) // 20 + 1)) or [0]
        lines += axes.step([*times, end], [*costs, last], where="post", markevery=marked, **style)
        if record.stop is Stop.COMPLETE:
            axes.plot(end, last, "*", ms=11, color=style["color"])
    if optimum.best is not None:
        axes.axhline(optimum.best, color=GREY, ls=":", lw=1, zorder=1)
    better = "higher" if cost_order(optimum.puzzle, 1) < 0 else "lower"
    axes.set(xlabel="wall time, building included", ylabel=f"cost ({better} is better)")
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    time_axis(axes, "x")
    names = [str(line.get_label()) for line in lines]
    columns = 1 if max(map(len, names)) > 18 else 2
    axes.figure.legend(lines, names, loc="outside lower center", ncols=columns)
