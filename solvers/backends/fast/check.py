"""Checks solutions against the rules. It shares no reasoning with the search."""

from .memory import Bytes, Numbers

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


def _solves(puzzles: Bytes, givens: int, grids: Bytes, grid: int) -> bool:
    faulty = False
    for cell in range(81):
        given, digit = puzzles[givens + cell], grids[grid + cell]
        faulty |= (digit > 9) | ((given != 0) & (given != digit))
    if faulty:
        return False
    in_all, left, middle, right = _ONE_TO_NINE, 0, 0, 0
    for band in range(grid, grid + 81, 27):
        box_a, box_b, box_c = 0, 0, 0
        for row in range(band, band + 27, 9):
            a, b, c = _three(grids, row), _three(grids, row + 3), _three(grids, row + 6)
            in_all &= _in_any(a | b | c)
            box_a, box_b, box_c = box_a | a, box_b | b, box_c | c
        in_all &= _in_any(box_a) & _in_any(box_b) & _in_any(box_c)
        left, middle, right = left | box_a, middle | box_b, right | box_c
    columns = left & middle & right
    return in_all & columns & columns >> 16 & columns >> 32 == _ONE_TO_NINE


def _three(grids: Bytes, cell: int) -> int:
    """The digits of three neighbours, as sets of 16 bits side by side."""
    return 1 << grids[cell] | 1 << 16 << grids[cell + 1] | 1 << 32 << grids[cell + 2]


def _in_any(sets: int) -> int:
    return sets | sets >> 16 | sets >> 32


def _differ(grids: Bytes, one: int, other: int) -> bool:
    differ = False
    for cell in range(81):
        differ |= grids[one + cell] != grids[other + cell]
    return differ
