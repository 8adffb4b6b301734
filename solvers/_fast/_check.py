"""Checking solutions against the rules. It shares no reasoning with the search."""

from __future__ import annotations

from ._lanes import step
from ._memory import Bytes, Numbers

_ONE_TO_NINE = 0b1111111110


def check(puzzles: Bytes, counts: Numbers, solutions: Bytes, passed: Bytes, total: int) -> int:
    """Note for each puzzle whether its first two solutions, as far as it has any, are sound."""
    for puzzle in range(total):
        givens, first, second = 81 * puzzle, 162 * puzzle, 162 * puzzle + 81
        sound = counts[puzzle] < 1 or _solves(puzzles, givens, solutions, first)
        if sound and counts[puzzle] > 1:
            sound = _solves(puzzles, givens, solutions, second) and _differ(
                solutions, first, second
            )
        passed[puzzle] = 1 if sound else 0
    return 0


@step
def _solves(puzzles: Bytes, givens: int, grids: Bytes, grid: int) -> bool:
    faulty = False
    for cell in range(81):
        given, digit = puzzles[givens + cell], grids[grid + cell]
        faulty |= (digit > 9) | ((given != 0) & (given != digit))
    if faulty:
        return False
    in_all = _ONE_TO_NINE
    for house in range(9):
        row, column, box = 0, 0, 0
        corner = 27 * (house // 3) + 3 * (house % 3)
        for n in range(9):
            row |= 1 << grids[grid + 9 * house + n]
            column |= 1 << grids[grid + 9 * n + house]
            box |= 1 << grids[grid + corner + 9 * (n // 3) + n % 3]
        in_all &= row & column & box
    return in_all == _ONE_TO_NINE


@step
def _differ(grids: Bytes, one: int, other: int) -> bool:
    differ = False
    for cell in range(81):
        differ |= grids[one + cell] != grids[other + cell]
    return differ
