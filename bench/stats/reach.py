"""How far each set of techniques gets on each suite's sample."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import Any, NamedTuple

from ...solvers import Verdict
from ..storage.run import Run


class Reach(NamedTuple):
    """Of one set on one suite."""

    suite: str
    set: str
    puzzles: int
    sampled: int
    no_solution: int
    """These are in none of the figures below."""
    multiple: int
    undecided: int
    """The assessment ended before it knew how far this set gets."""
    solved_low: int
    solved_high: int
    filled_low: float | None
    filled_high: float | None
    """Bounds on the mean share of blanks filled. They are equal unless some are undecided."""


def reaches(run: Run) -> Iterator[Reach]:
    if not run.ratings:
        return
    sizes = Counter(line["suite"] for line in run.puzzles if line.get("copy", 1) == 1)
    samples: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for line in run.puzzles:
        if line["id"] in run.ratings:
            samples[line["suite"]].append(run.ratings[line["id"]])
    for suite, size in sizes.items():
        sample = [each for each in samples[suite] if each["verdict"] != Verdict.NONE]
        several = [each["verdict"] == Verdict.MULTIPLE for each in sample]
        low = [0.0] * len(sample)
        for name in run.info["ratings"]["sets"]:
            shares = [share_of(each, name) for each in sample]
            # The sets are nested, so each gets at least as far as the one before it.
            low = [old if new is None else new for old, new in zip(low, shares, strict=True)]
            high = [1.0 if share is None else share for share in shares]
            yield Reach(
                suite=suite,
                set=name,
                puzzles=size,
                sampled=len(samples[suite]),
                no_solution=len(samples[suite]) - len(sample),
                multiple=sum(several),
                undecided=shares.count(None),
                solved_low=low.count(1),
                solved_high=list(zip(high, several, strict=True)).count((1, False)),
                filled_low=fmean(low) if sample else None,
                filled_high=fmean(high) if sample else None,
            )


def share_of(rating: dict[str, Any], name: str) -> float | None:
    # Without a verdict, some techniques were held back, and there may be no solution to fill in.
    return None if rating["verdict"] == Verdict.UNKNOWN else rating["reach"].get(name)
