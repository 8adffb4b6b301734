"""Grids of random clues, which may have no solution, one or many."""

from __future__ import annotations

from random import Random

from .classic import LARGEST, SMALLEST, BoxChoice, Sudoku

_TRIES = 100


def random_clues(
    random: Random,
    *,
    size: int = 9,
    box: BoxChoice = "auto",
    clues: int | None = None,
    density: float | None = None,
) -> Sudoku:
    """Each clue goes in a random cell, and is a random digit that clashes with none so far.

    `density` is the share of the cells that have a clue.
    """
    if not SMALLEST <= size <= LARGEST:
        raise ValueError(f"size must be from {SMALLEST} to {LARGEST}, not {size}")
    if clues is None and density is not None:
        clues = round(density * size**2)
    elif clues is None or density is not None:
        raise ValueError("give either clues or density")
    if not 0 <= clues <= size**2:
        raise ValueError(f"a {size}×{size} grid cannot have {clues} clues")
    box = Sudoku([0] * size**2, box).box
    high, wide = box or (1, size)
    for _ in range(_TRIES):
        givens, placed = [0] * size**2, 0
        rows, columns, boxes = ([set[int]() for _ in range(size)] for _ in range(3))
        for cell in random.sample(range(size**2), size**2):
            row, column = divmod(cell, size)
            houses = rows[row], columns[column], boxes[row // high * high + column // wide]
            free = sorted(set(range(1, size + 1)).difference(*houses))
            if free and placed < clues:
                givens[cell], placed = random.choice(free), placed + 1
                for house in houses:
                    house.add(givens[cell])
        if placed == clues:
            return Sudoku(givens, box)
    raise ValueError(f"no {clues} random clues fit without a clash in {_TRIES} tries; use fewer")
