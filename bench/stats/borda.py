"""The MiniZinc Challenge's score, on unrounded times.

On each puzzle, each solver meets each other. The better answer takes a point: a finished one
beats an unproved solution, that beats none, and of two unproved ones the better cost wins. Equal
answers, in times t and u, take u / (t + u) and t / (t + u). A solver with no answer takes nothing.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ...solvers import Judgement
from ..storage.run import Record
from .optima import cost_order, is_game
from .times import Array, Times


def borda(times: Times, columns: Sequence[int]) -> dict[int, float]:
    """The score of each of these columns against the others."""
    solved = np.isfinite(times.seconds)
    badness = np.where(solved, -np.inf, _unproved(times))[:, columns]
    seconds = np.where(solved, times.seconds, np.median(times.spent, axis=2))[:, columns]
    scores: dict[int, float] = {}
    for place, column in enumerate(columns):
        own, others = badness[:, [place]], np.delete(badness, place, axis=1)
        shares = 1 / (1 + seconds[:, [place]] / np.delete(seconds, place, axis=1))
        points = np.where(own == others, shares, own < others)
        scores[column] = float(points[own[:, 0] < np.inf].sum())
    return scores


def _unproved(times: Times) -> Array:
    """By puzzle and solver, the `cost_order` of its middle repeat; infinite if that has no cost."""
    puzzles = {p["id"]: p for p in times.puzzles if "optimum" in p and not is_game(p)}

    def order(record: Record) -> float:
        puzzle = puzzles.get(record.puzzle)
        if puzzle is None or record.cost is None or record.judgement is Judgement.WRONG:
            return math.inf
        return cost_order(puzzle, record.cost)

    return np.sort(times.of(order), axis=2)[:, :, times.records.shape[2] // 2]
