"""The tables of rankings, speed ratios, times, memory and encoding sizes."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from operator import attrgetter
from statistics import median, median_low
from typing import Any

import numpy as np

from ....models.core.registry import features_of, restore
from ...stats.ratios import BIAS
from ...stats.summary import NOT_RUN, Pair, Standing, Summary, Totals
from ...stats.times import Array
from ...storage.run import Record, result_of, stat
from ...storage.spill import list_like
from ..formatting import Table, Values, duration, figure, finite, interval, listing

_ALWAYS = ("wrong", "stuck", "timeout")
_SIZES = ("variables", "clauses", "constraints", "vertices", "edges", "items", "options")
_ALL_PAIRS_UP_TO = 5
_WITHHELD = {
    "unlike": "timed unlike",
    "short": "too short to time",
    "memory": "faster on repeats",
    "apart": "timed apart",
    "busy": "busy machine",
}


def ranking(summary: Summary) -> Table:
    results = [r for r in dict.fromkeys([*_ALWAYS, *summary.kinds]) if r != "correct"]
    shown = [result for result in results if result in summary.kinds]
    standings = list(summary.standings)
    if summary.virtual_best:
        standings.insert(len(summary.ranked), summary.virtual_best)

    def row(each: Standing) -> list[str]:
        virtual = each is summary.virtual_best
        times = [duration(t) if t < math.inf else each.mostly for t in (each.median_s, each.p95_s)]
        return [
            str(each.rank or ("" if virtual else "-")),
            each.solver,
            str(each.solved),
            *("" if virtual else str(each.results[result]) for result in shown),
            # A wrong solver's speed is no result.
            *([*times, duration(each.par2_s)] if each.rank or virtual else ["-"] * 3),
            "" if virtual else "-" if each.borda is None else f"{each.borda:.1f}",
        ]

    def values(each: Standing) -> Values:
        virtual = each is summary.virtual_best
        times = {key: getattr(each, key) for key in ("median_s", "p95_s", "par2_s")}
        return {
            "rank": each.rank,
            "solver": each.solver,
            "virtual": virtual,
            "solved": each.solved,
            **{result: None if virtual else each.results[result] for result in results},
            **{k: finite(v) if each.rank or virtual else None for k, v in times.items()},
            "borda": each.borda,
            "fastest_on": each.fastest_on,
        }

    limited = summary.run.info["options"]["time_limit"]
    repeats = summary.run.info["options"]["runs"] > 1
    return Table(
        title="Ranking",
        header=["", "solver", "solved", *shown, "median", "95th pct", "PAR-2", "Borda"],
        align="rl" + "r" * (len(shown) + 5),
        rows=list(map(row, standings)),
        values=list(map(values, standings)),
        note="By puzzles solved, then PAR-2: the mean time, with each unsolved attempt charged "
        f"twice the {'limit' if limited else 'longest attempt'}. A percentile that falls on "
        "unsolved puzzles shows their usual cause."
        + " Solved counts puzzles; the other counts are of attempts."
        * repeats,
    )


def ratios(summary: Summary) -> Table:
    rank = {each.solver: each.rank or 0 for each in summary.standings}
    # Of many solvers, each is shown against the best and against the one just above it.
    few = len(summary.ranked) <= _ALL_PAIRS_UP_TO
    shown = [p for p in summary.pairs if few or rank[p.first] in (1, rank[p.second] - 1)]

    def reading(pair: Pair) -> str:
        if pair.withheld or not pair.speed.is_clear:
            return "no clear difference"
        return "faster" if pair.speed.value > 1 else "slower"

    def row(pair: Pair) -> list[str]:
        value, low, high = pair.speed
        speed = f"{'*' if pair.unsolved else ''}{figure(value)}×"
        verdict = f"withheld: {_WITHHELD[pair.withheld]}" if pair.withheld else reading(pair)
        return [pair.first, pair.second, speed, interval(low, high), verdict]

    def values(pair: Pair) -> Values:
        speed = dict(zip(["speed", "low", "high"], map(finite, pair.speed), strict=True))
        rest = {"reading": reading(pair), "unsolved": pair.unsolved}
        rest |= {"withheld": _WITHHELD.get(pair.withheld), "of_totals": pair.estimate.of_totals}
        return {"solver": pair.first, "against": pair.second} | speed | rest

    starred = " * An unsolved attempt, whatever its cause, is charged as in PAR-2."
    return Table(
        title="Speed ratios",
        header=["solver", "against", "speed", "95% interval", "reading"],
        align="llrrl",
        rows=list(map(row, shown)),
        values=list(map(values, summary.pairs)),
        note=_method(summary, shown) + starred * any(pair.unsolved for pair in shown),
        is_telling=any(pair.speed.high < math.inf for pair in shown),
    )


def _method(summary: Summary, pairs: Sequence[Pair]) -> str:
    """How these ratios were made, with the allowances that their intervals really have."""
    estimates = [pair.estimate for pair in pairs]
    kinds = {each.of_totals for each in estimates}
    means = ["The geometric mean of the ratios on each puzzle."] * (kinds != {True})
    means += ["With a solver that is timed in batches, the ratio of total times."] * (True in kinds)
    drift = math.expm1(max((each.drift for each in estimates), default=0))
    call_s = max((each.call_s for each in estimates), default=0)
    allowances = {
        f"{BIAS:.0%} for bias that repeats cannot show": True,
        f"up to {drift:.0%} for passing slowdowns": drift >= 0.005,
        f"up to {duration(call_s)} a puzzle for the cost of a call": call_s,
        "the unseen spread within batches": True in kinds and not summary.of_repeats,
        "the bounds on each time": any(each.has_bounds for each in estimates),
    }
    drawn = "the repeats of these puzzles" if summary.of_repeats else "the puzzles"
    used = listing([text for text, is_used in allowances.items() if is_used], 5)
    return f"{' '.join(means)} The interval is a bootstrap over {drawn}, widened by {used}."


def suites(summary: Summary) -> Table:
    run = summary.run
    suite_of = {puzzle["id"]: puzzle["suite"] for puzzle in run.puzzles}
    groups = _grouped(summary, run.records, lambda record: suite_of[record.puzzle])
    results = list(dict.fromkeys(["correct", *_ALWAYS, *summary.kinds]))
    shown = [result for result in results if result in summary.kinds]
    zeros = set(results) - set(shown)
    values: list[Values] = []
    for (suite, solver), records in groups.items():
        counts = Counter(map(result_of, records))
        ran = list_like(records, (record for record in records if record.stop not in NOT_RUN))
        row: Values = {"suite": suite, "solver": solver} | {each: counts[each] for each in results}
        for phase in "build", "solve":
            seconds = _values(ran, f"{phase}_s")
            row[f"{phase}_median_s"] = float(np.median(seconds)) if ran else None
            row[f"{phase}_worst_s"] = float(seconds.max()) if ran else None
        values.append(row)
    return Table(
        title="By suite",
        header=["suite", "solver", *shown, "build", "worst", "solve", "worst"],
        align="ll" + "r" * (len(shown) + 4),
        rows=[_texts({k: v for k, v in each.items() if k not in zeros}) for each in values],
        values=values,
        note="Counts of attempts. Build and solve are medians, each with its worst. They cover all "
        "attempts that ran, so one that timed out or got stuck counts for as long as it ran.",
    )


def costs(summary: Summary) -> Table:
    times, records = summary.times, summary.run.records
    values: list[Values] = []
    for each in summary.standings:
        column = times.solvers.index(each.solver)
        if ran := list_like(
            records, (r for r in times.records[:, column] if r.stop not in NOT_RUN)
        ):
            values.append(
                {
                    "solver": each.solver,
                    "build_median_s": float(np.median(_values(ran, "build_s"))),
                    "solve_median_s": float(np.median(_values(ran, "solve_s"))),
                    "wall_total_s": sum(r.build_s + r.solve_s for r in ran),
                    "cpu_total_s": sum(r.cpu_s for r in ran),
                    "startup_s": start_up_s(summary, column),
                    "peak_mb": round(max(r.peak_mb or 0 for r in ran)) or None,
                }
            )
    return Table(
        title="Time and memory",
        header=["solver", "build", "solve", "all wall", "all CPU", "start-up", "peak MB"],
        align="l" + "r" * 6,
        rows=list(map(_texts, values)),
        values=values,
        note="Build and solve are medians over all attempts that ran. An external program's "
        "start-up is in no other time. Peak memory includes Python, for a built-in backend.",
    )


def encodings(summary: Summary) -> Table:
    records = summary.run.records
    sized = list_like(records, (r for r in records if not r.stats.keys().isdisjoint(_SIZES)))
    used = {record.puzzle for record in sized}
    size = {p["id"]: _size(p) for p in summary.run.puzzles if p["id"] in used}
    numbers = {each: list(map(int, re.findall(r"\d+", str(each)))) for each in set(size.values())}
    groups = _grouped(summary, sized, lambda record: size[record.puzzle])
    values = [
        {"size": side, "solver": solver}
        | {
            k: median_low([r.stats[k] for r in records if stat(r, k)] or [0]) or None
            for k in _SIZES
        }
        for (side, solver), records in sorted(groups.items(), key=lambda each: numbers[each[0][0]])
    ]

    def row(each: Values) -> list[str]:
        counts = ", ".join(f"{each[key]:,.0f} {key}" for key in _SIZES if each[key])
        side = each["size"]
        return [f"{side}×{side}" if isinstance(side, int) else side or "-", each["solver"], counts]

    return Table(
        title="Encoding sizes",
        header=["puzzle" if str in map(type, numbers) else "grid", "solver", "median size"],
        align="lll",
        rows=list(map(row, values)),
        values=values,
    )


def start_up_s(summary: Totals, column: int) -> float | None:
    measured = [s for r in summary.times.records[:, column] if (s := stat(r, "startup_s"))]
    return median(measured) if measured else None


def _grouped(
    summary: Summary, records: Sequence[Record], key: Callable[[Record], Any]
) -> dict[tuple[Any, str], list[Record]]:
    """The records by key, in order of first appearance, and then by solver in the run's order."""
    found: dict[Any, dict[str, list[Record]]] = defaultdict(
        lambda: defaultdict(lambda: list_like(summary.run.records))
    )
    for record in records:
        found[key(record)][record.solver].append(record)
    names = summary.times.solvers
    return {(k, name): group[name] for k, group in found.items() for name in names if name in group}


def _values(records: list[Record], name: str) -> Array:
    return np.fromiter(map(attrgetter(name), records), float)


def _texts(values: Values) -> list[str]:
    return [
        "-" if value is None else duration(value) if key.endswith("_s") else str(value)
        for key, value in values.items()
    ]


def _size(stored: dict[str, Any]) -> int | str | None:
    """The side of a grid of clues, or else its size in words."""
    if "clues" in (features := features_of(stored)) and features.get("size"):
        return features["size"]
    puzzle = restore(stored)
    return (puzzle and puzzle.describe_size()) or features.get("size") or None
