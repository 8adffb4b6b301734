"""The tables of ratings: the reach of techniques, and time against difficulty."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from ....models.core.registry import features_of
from ....models.core.wording import plural
from ....solvers import Verdict
from ...stats.ratings import FEWEST_PAIRS, Reach, reaches, share_of, spearman
from ...stats.summary import Summary
from ...storage.run import Run, is_outdated
from ..formatting import Table, Values, duration, finite

_UNRATED = "No puzzle of this run was rated: repeat compare with --resume --rate all."


def reach(summary: Summary) -> Table:
    run = summary.run
    found = list(reaches(run))
    sets = list(dict.fromkeys(each.set for each in found))
    rows: list[list[str]] = []
    for suite, (first, *rest) in groupby(found, key=lambda each: each.suite):
        counted = f"{first.sampled - first.no_solution} of {first.puzzles}"
        rows.append([suite, counted, *map(_reach_text, [first, *rest])])
    return Table(
        title="How far techniques get",
        header=["suite", "puzzles", *sets],
        align="l" + "r" * (len(sets) + 1),
        rows=rows,
        values=[each._asdict() for each in found],
        note=" ".join(_reach_notes(run, sets)) if found else _UNRATED,
    )


def _reach_text(each: Reach) -> str:
    if each.filled_low is None or each.filled_high is None:
        return "-"

    def span(low: int, high: int) -> str:
        return str(low) if low == high else f"{low}–{high}"

    def percent(share: float) -> int:
        return 100 if share == 1 else min(round(100 * share), 99)

    filled = span(percent(each.filled_low), percent(each.filled_high))
    return f"{span(each.solved_low, each.solved_high)} ({filled}%)"


def _reach_notes(run: Run, sets: list[str]) -> Iterator[str]:
    yield "The puzzles that each set solves, and the mean share of blanks that it fills."
    yield from _scales(run)
    verdicts = Counter(each["verdict"] for each in run.ratings.values())
    if count := verdicts[Verdict.NONE]:
        yield f"Left out: {count} with no solution."
    if count := verdicts[Verdict.MULTIPLE]:
        yield f"No set can solve the {count} with several solutions."
    undecided = Counter(
        each["stop"]
        for each in run.ratings.values()
        if each["verdict"] != Verdict.NONE and share_of(each, sets[-1]) is None
    )
    if undecided:
        yield f"Ranges allow for unfinished ratings ({_counts(undecided)})."
    is_sample = len(run.ratings) < _originals(run)
    if is_sample:
        yield f"This is a random sample, {len(run.ratings)} of {_originals(run)}."
    if is_sample or (undecided["timeout"] and run.info["ratings"]["rate"] == "auto"):
        yield "For more, use --rate all."


def correlation(summary: Summary) -> Table:
    rated = summary.rated
    rows: list[list[str]] = []
    values: list[Values] = []
    for name, column in _columns(summary):
        seconds = rated.seconds[:, column]
        used = ~np.isnan(seconds)
        found = spearman(rated.ratings[used], seconds[used])
        counts = {"n": int(used.sum()), "timeout": int(np.isinf(seconds).sum())}
        left_out = Counter(rated.causes[~used, column])
        figures = (
            [f"{found.value:z.2f}", f"{found.low:z.2f} to {found.high:z.2f}"] if found else "--"
        )
        rows.append([name, *map(str, counts.values()), *figures, _counts(left_out) or "0"])
        values.append(
            {"solver": name, "rated": len(seconds), **counts, "left_out": left_out.total()}
            | dict(zip(["spearman", "low", "high"], found or [None] * 3, strict=True))
        )
    return Table(
        title="Correlation of rating and time",
        header=["solver", "n", "timeout", "Spearman", "95% interval", "left out"],
        align="lrrrrr",
        rows=rows,
        values=values,
        note=" ".join(_correlation_notes(summary, values)) if summary.run.ratings else _UNRATED,
    )


def _correlation_notes(summary: Summary, values: list[Values]) -> Iterator[str]:
    run, rated = summary.run, summary.rated
    yield (
        f"On {len(rated.ratings)} rated of {plural(_originals(run), 'puzzle')}. "
        "Time-outs tie for slowest; other failures and wrong answers are left out."
    )
    yield from _scales(run)
    if count := int(np.isinf(rated.ratings).sum()):
        yield f"Ranked hardest: {count} beyond every technique."
    if missed := _missed(run):
        yield missed
    if len({features_of(each).get("size") for each in rated.puzzles}) > 1:
        yield "The puzzles also differ in size."
    if any(each["spearman"] is None for each in values):
        yield f"A figure needs {FEWEST_PAIRS} puzzles, with ratings and times that vary."


def levels(summary: Summary) -> Table:
    rated = summary.rated
    rows: list[list[str]] = []
    values: list[Values] = []
    for name, column in _columns(summary):
        rows.append([name])
        for level, members in rated.levels.items():
            seconds = rated.seconds[members, column]
            used = seconds[~np.isnan(seconds)]
            middle = float(np.median(used)) if len(used) else math.inf
            if len(used):
                text = f"{duration(middle) if middle < math.inf else 'timeout'} ({len(used)})"
            else:
                text = Counter(rated.causes[members, column]).most_common(1)[0][0]
            rows[-1].append(text)
            counts = {"rated": len(seconds), "n": len(used), "timeout": int(np.isinf(used).sum())}
            values.append({"solver": name, "level": level, **counts, "median_s": finite(middle)})
    note = "In brackets, the puzzles that it answered or timed out on; the rest are left out."
    note = " ".join([note, *_scales(summary.run)])
    return Table(
        title="Median time by level",
        header=["solver", *(f"{level} ({mask.sum()})" for level, mask in rated.levels.items())],
        align="l" + "r" * len(rated.levels),
        rows=rows,
        values=values,
        note=f"{note} {_missed(summary.run)}".rstrip() if summary.run.ratings else _UNRATED,
    )


def _columns(summary: Summary) -> list[tuple[str, int]]:
    """The solvers in the ranking's order, or none if no puzzle has a level."""
    names = [each.solver for each in summary.standings] if summary.rated.levels else []
    return [(name, summary.times.solvers.index(name)) for name in names]


def _scales(run: Run) -> Iterator[str]:
    """A warning if ratings of two scales meet."""
    rated = (line for line in run.puzzles if line["id"] in run.ratings)
    older = sum(is_outdated(run.ratings[line["id"]], line) for line in rated)
    if older and any("scale" in each for each in run.ratings.values()):
        yield (
            f"Two scales are mixed: {plural(older, 'older rating')} knew no killer techniques, and "
            "may be too high. To renew them, repeat compare with --resume --rate all."
        )


def _missed(run: Run) -> str:
    causes = Counter(
        each["stop"]
        for each in run.ratings.values()
        if not each["level"] and each["verdict"] in (Verdict.UNIQUE, Verdict.UNKNOWN)
    )
    bias = ", which may be the hardest" if causes["timeout"] else ""
    return f"Unfinished ratings are missing ({_counts(causes)}){bias}." if causes else ""


def _originals(run: Run) -> int:
    return len(run.puzzles) // (run.info["options"].get("permute") or 1)


def _counts(causes: Counter[str]) -> str:
    return ", ".join(f"{count} {cause}" for cause, count in causes.most_common())
