"""Compares the methods of generating Sudoku."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from ...solvers import Budget, Verdict
from ...solvers.runner.limits import check_count
from ..solving.questions import verify
from . import naive_methods
from .generate import generate
from .target import ORDERS, Target

_MOST_STUDIED = 100_000


@dataclass(frozen=True, kw_only=True)
class MethodSummary:
    """How one method, with one setting, fared on 9×9 puzzles."""

    method: str
    order: str | None = None
    depth: int | None = None
    puzzles: int
    attempts: int
    stored: int
    """For how many puzzles every attempt failed."""
    seconds: float
    """For all of them. Only `dig` spends any of it on uniqueness."""
    verdicts: Mapping[Verdict, int]


def study_methods(count: int = 1000, *, seed: int = 0) -> list[MethodSummary]:
    """Make `count` puzzles by each method, and verify them all."""
    check_count("the count", count, 1, _MOST_STUDIED)
    rollbacks = [Target(method="rollback", order=o, depth=d) for o in ORDERS for d in (0, 3, 6)]
    list(generate(16))  # so that loading is not timed
    return [
        _measure(each, count, seed) for each in (Target(), *rollbacks, Target(method="scatter"))
    ]


def _measure(target: Target, count: int, seed: int) -> MethodSummary:
    start = time.perf_counter()
    if target.method == "dig":
        made = list(generate(count, seed=seed))
    else:
        method = getattr(naive_methods, target.method)
        made = [method(target, Random(f"{seed} {number}"), Budget()) for number in range(count)]
    seconds = time.perf_counter() - start
    rolls_back = target.method == "rollback"
    return MethodSummary(
        method=target.method,
        order=target.order if rolls_back else None,
        depth=target.depth if rolls_back else None,
        puzzles=count,
        attempts=sum(each.attempts for each in made),
        stored=sum(each.stored for each in made),
        seconds=seconds,
        verdicts=Counter(answer.verdict for answer in verify([each.puzzle for each in made])),
    )
