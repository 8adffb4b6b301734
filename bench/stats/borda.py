"""The MiniZinc Challenge's score, on unrounded times.

On each puzzle, each solver meets each other. The better answer takes a point: a finished one
beats an unproved solution, that beats none, and of two unproved ones the better cost wins. Equal
answers, in times t and u, take u / (t + u) and t / (t + u). A solver with no answer takes nothing.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import permutations

import numpy as np

from ...solvers import Judgement
from ..storage.run import Record
from .optima import cost_order, is_game
from .times import Array, Times, middle


def borda(times: Times, columns: Sequence[int]) -> dict[int, float]:
    """The score of each of these columns against the others."""
    solved = np.isfinite(times.seconds)
    badness = np.where(solved, -np.inf, _unproved(times))
    seconds = np.where(solved, times.seconds, middle(times.spent))
    scores = dict.fromkeys(columns, 0.0)
    for column, other in permutations(columns, 2):
        own, theirs = badness[:, column], badness[:, other]
        shares = 1 / (1 + seconds[:, column] / seconds[:, other])
        scores[column] += float(np.where(own == theirs, shares, own < theirs)[own < np.inf].sum())
    return scores


def _unproved(times: Times) -> Array | float:
    """By puzzle and solver, the `cost_order` of its middle repeat; infinite if that has no cost."""
    puzzles = {p["id"]: p for p in times.puzzles if "optimum" in p and not is_game(p)}
    if not puzzles:
        return math.inf

    def order(record: Record) -> float:
        puzzle = puzzles.get(record.puzzle)
        if puzzle is None or record.cost is None or record.judgement is Judgement.WRONG:
            return math.inf
        return cost_order(puzzle, record.cost)

    return np.sort(times.of(order), axis=2)[:, :, times.records.shape[2] // 2]
