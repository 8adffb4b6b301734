"""Goals of a sliding puzzle: three that have names, and any other order of the tiles."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

NAMES = "blank-last", "blank-first", "spiral"
Goal = str
"""One of NAMES, or the tiles in reading order, as in "1 2 3 8 0 4 7 6 5"."""


def parse_goal(goal: Goal | Sequence[int]) -> Goal:
    """The goal as it is usually written, whatever the board. Raises ValueError."""
    if isinstance(goal, str) and goal in NAMES:
        return goal
    text = goal if isinstance(goal, str) else " ".join(map(str, goal))
    words = re.findall(r"[^\s,;/|()\[\]]+", text)
    words = ["0" if word in "_.-*xX" else word for word in (words if words[1:] else "".join(words))]
    if len(words) < 2 or set(words) != set(map(str, range(len(words)))):
        raise ValueError(
            f"the goal cannot be {text[:60]!r}; choose from {', '.join(NAMES)}, "
            "or give each tile once, with 0 for the blank"
        )
    return " ".join(words)


@lru_cache(64)
def goal_tiles(goal: Goal, rows: int, columns: int) -> tuple[int, ...]:
    """The solved board. Raises ValueError if the goal is of another size."""
    ordered = [*range(1, rows * columns), 0]
    if goal == "blank-last":
        return tuple(ordered)
    if goal == "blank-first":
        return tuple(range(rows * columns))
    if goal == "spiral":
        return tuple(tile for _, tile in sorted(zip(_spiral(rows, columns), ordered, strict=True)))
    tiles = tuple(map(int, goal.split()))
    if len(tiles) != rows * columns:
        raise ValueError(f"the goal has {len(tiles)} cells, but the board is {rows}×{columns}")
    return tiles


def named(goal: Goal | Sequence[int], rows: int, columns: int) -> Goal:
    """The goal's first name, if it has one, so that equal puzzles are written alike."""
    tiles = goal_tiles(goal := parse_goal(goal), rows, columns)
    return next((name for name in NAMES if goal_tiles(name, rows, columns) == tiles), goal)


@lru_cache(64)
def homes_in(goal: Goal, rows: int, columns: int) -> bytes | tuple[int, ...]:
    """The cell where each tile belongs. Bytes remember their hash, which speeds up a cache."""
    tiles = goal_tiles(goal, rows, columns)
    homes = sorted(range(len(tiles)), key=tiles.__getitem__)
    return bytes(homes) if len(homes) <= 256 else tuple(homes)


def _spiral(rows: int, columns: int) -> list[int]:
    """The cells, clockwise and inward from the first."""
    left = [range(row * columns, (row + 1) * columns) for row in range(rows)]
    cells: list[int] = []
    while left:
        cells += left[0]
        left = list(zip(*left[1:], strict=True))[::-1]
    return cells
