"""The table of a study: metrics against a feature or parameter."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from ....models.core.wording import plural
from ...stats.study import Group, Point, Study
from ...stats.summary import Summary
from ..cautions import switches
from ..formatting import Table, Values, duration, figure, finite, listing

_NAMES = {"build_s": "build time", "solve_s": "search time", "cpu_s": "CPU time"}


def is_time(metric: str) -> bool:
    return metric == "time" or metric.endswith("_s")


def metric_name(metric: str) -> str:
    return _NAMES.get(metric, metric)


def title_of(found: Study) -> str:
    text = f"{listing(list(map(metric_name, found.metrics)), 10)} against {found.by}"
    return text[0].upper() + text[1:]


def study(summary: Summary) -> Table:
    found, solvers = summary.study, summary.times.solvers
    assert found
    rows: list[list[str]] = []
    values: list[Values] = []
    for group in found.groups:
        head = [str(group.value), str(group.puzzles), _share(group)]
        for column, point in group.points.items():
            rows.append([*head, solvers[column], str(point.solved), *_texts(point)])
            values.append(_values(found.by, group, solvers[column], point))
            head = [""] * len(head)
    metrics = [word for metric in found.metrics for word in (metric_name(metric), "quartiles")]
    return Table(
        title=title_of(found),
        header=[found.by, "puzzles", "solvable", "solver", "solved", *metrics],
        align="lr"[found.is_numeric] + "rrlr" + "r" * len(metrics),
        rows=rows,
        values=values,
        note="Medians and quartiles of all attempts. An unsolved one counts as the highest, and "
        "shows its cause. Solvable is the share with a checked solution; a range allows for "
        "puzzles that no solver decided. "
        + " ".join([*caveats(summary, found), *switches(summary)]),
    )


def caveats(summary: Summary, found: Study) -> Iterator[str]:
    """What could mislead a reader of this study."""
    times = summary.times
    if unranked := [each.solver for each in summary.standings if not each.rank]:
        yield f"Left out, for a wrong answer or for solving nothing: {listing(unranked)}."
    if found.left_out:
        yield f"Left out, for having no {found.by}: {plural(found.left_out, 'puzzle')}."
    if found.pooled:
        yield f"Puzzles that differ in {listing(sorted(found.pooled))} are pooled."
    if any(map(is_time, found.metrics)):
        batched: Any = (times.batch > 1).any(axis=(0, 2))
        if names := [times.solvers[column] for column in summary.ranked if batched[column]]:
            yield (
                f"Timed in batches, which evens out neighbouring puzzles and counts building as "
                f"search: {listing(names)}."
            )


def _share(group: Group) -> str:
    least, most = (n / group.puzzles for n in (group.solvable, group.solvable + group.undecided))
    return f"{least:.0%}" + f" to {most:.0%}" * bool(group.undecided)


def _texts(point: Point) -> Iterator[str]:
    def text(metric: str, value: float) -> str:
        if value == math.inf:
            return point.mostly
        if is_time(metric) and value >= 0:
            return duration(value)
        return figure(value) if 0 < value < 100 and value % 1 else f"{value:,.0f}"

    for metric, found in point.metrics.items():
        if not found:
            yield from ("-", "")
            continue
        low, median, high = (text(metric, value) for value in found)
        yield from (median, f"{low} to {high}" if low != high else "")


def _values(by: str, group: Group, solver: str, point: Point) -> Values:
    values: Values = {"solver": solver, "puzzles": group.puzzles, "solved": point.solved}
    values |= {key: getattr(group, key) / group.puzzles for key in ("solvable", "undecided")}
    for metric, found in point.metrics.items():
        for name, value in zip(["q1", "median", "q3"], found or [math.inf] * 3, strict=True):
            values[f"{metric}_{name}"] = finite(value)
    return {f"parameter_{by}" if by in values else by: group.value} | values
