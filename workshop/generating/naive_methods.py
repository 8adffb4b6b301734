"""Two naive ways to generate a Sudoku, for comparison. Neither makes sure of one solution."""

from __future__ import annotations

from random import Random
from typing import NamedTuple

from ...models import Sudoku
from ...solvers import Budget
from ...solvers.backends.deduction.difficulty.rating import LEVELS
from .target import Target, houses_of

_MOST_FAILURES = 20
_SCATTERED = 45
"""Of 81 cells."""


class Made(NamedTuple):
    puzzle: Sudoku
    attempts: int
    stored: bool = False
    """Whether every attempt failed, so that the stored grid was taken."""


def rollback(target: Target, random: Random, budget: Budget) -> Made:
    """Fill a grid with limited backtracking, then blank random cells of each row."""
    size, (high, wide) = target.size, target.empty.box or (1, target.size)
    attempts, grid = 0, None
    while grid is None and attempts < _MOST_FAILURES:
        attempts, grid = attempts + 1, _fill(target, random, budget)
    stored = [
        (r % high * wide + r // high + c) % size + 1 for r in range(size) for c in range(size)
    ]
    givens = grid or stored
    # Of nine cells, an easy row hides three or four, and each level one more.
    fewest = 3 + LEVELS.index(target.level or "medium")
    for row in range(size):
        for column in random.sample(
            range(size), round(random.randint(fewest, fewest + 1) * size / 9)
        ):
            givens[row * size + column] = 0
    return Made(Sudoku(givens, target.empty.box), attempts, stored=grid is None)


def _fill(target: Target, random: Random, budget: Budget) -> list[int] | None:
    """None if it would have to back up more than `depth` cells from the furthest dead end."""
    houses, digits = houses_of(target.empty), range(1, target.size + 1)
    cells = sorted(range(len(houses)), key=lambda cell: houses[cell][2 * (target.order == "box")])
    used: list[set[int]] = [set() for _ in range(3 * target.size)]
    grid, untried, furthest = [0] * len(cells), list[list[int]](), 0
    while len(untried) < len(cells):
        taken = set[int]().union(*(used[house] for house in houses[cells[len(untried)]]))
        allowed = [digit for digit in digits if digit not in taken]
        furthest = max(furthest, len(untried))
        untried.append(random.sample(allowed, len(allowed)))
        while not untried[-1]:
            budget.check()
            untried.pop()
            if furthest - len(untried) >= target.depth:
                return None
            for house in houses[cell := cells[len(untried) - 1]]:
                used[house].remove(grid[cell])
        cell = cells[len(untried) - 1]
        grid[cell] = untried[-1].pop()
        for house in houses[cell]:
            used[house].add(grid[cell])
    return grid


def scatter(target: Target, random: Random, budget: Budget) -> Made:
    """Place random digits that do not clash, starting again if too few fit."""
    houses, size = houses_of(target.empty), target.size
    counts = range(size**2 + 1)
    wanted = (
        random.choice([n for n in counts if n in target.clues])
        if target.clues
        else _SCATTERED * size**2 // 81
    )
    attempts = 0
    while True:
        budget.check()
        attempts += 1
        givens, used, placed = [0] * size**2, set[tuple[int, int]](), 0
        for cell in random.sample(range(size**2), size**2):
            digits = [
                d for d in counts[1 : size + 1] if used.isdisjoint((h, d) for h in houses[cell])
            ]
            if digits and placed < wanted:
                givens[cell], placed = random.choice(digits), placed + 1
                used.update((house, givens[cell]) for house in houses[cell])
        if placed == wanted:
            return Made(Sudoku(givens, target.empty.box), attempts)
