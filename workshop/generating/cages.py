"""Cages for a killer: drawn at random, then redrawn wherever a solver of its level gets stuck."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from random import Random

from ...models import Solution, Variant
from ...models.rules import Cage
from ...solvers import Budget, Find, Stop, get_solver
from ...solvers.backends.deduction.board import Board
from ...solvers.backends.deduction.catalogue import UNIQUENESS
from ...solvers.backends.deduction.difficulty.rating import LEVELS, basic_finders, solve_within
from .digging import finders_for
from .grids import as_cells, neighbours
from .target import Target

_Cages = list[list[int]]
_SIZES = {
    "easy": (2, 2, 2, 2, 3, 3),
    "medium": (2, 2, 2, 3, 3, 4),
    "hard": (2, 2, 2, 3, 3, 3, 4),
    "expert": (2, 2, 2, 3, 3, 3, 4),
    "extreme": (2, 3, 3, 4, 4, 5),
}
"""The numbers of cells to draw from. Larger cages say less."""
_REDRAWS_A_CELL = 4
_FEW = 8
_TOO_EASY = 1
"""Less than the doubt of any puzzle that is left unfinished."""


def killer_for(grid: Solution, target: Target, random: Random, budget: Budget) -> Variant:
    """A killer with no givens that the grid solves. It is likely, not sure, to suit the target."""

    def killer(cages: _Cages) -> Variant:
        rules = [Cage(as_cells(c, target.size), sum(grid[n] for n in c)) for c in sorted(cages)]
        return Variant([None] * len(grid), rules, box=target.empty.box)

    usual = _SIZES[target.level or "hard"]
    cages = _draw(range(len(grid)), grid, target.size, usual, random)
    if target.minimal and target.clues and 0 not in target.clues:
        return killer(cages)  # these must need their givens
    assess = _by_search if target.level == LEVELS[-1] else partial(_by_deduction, target)
    doubt, unsettled = assess(killer(cages), budget)
    for _ in range(_REDRAWS_A_CELL * len(grid)):
        if not unsettled:
            break
        cell = random.choice(unsettled)
        near = {cell, *neighbours(cell, target.size)}
        kept = [cage for cage in cages if near.isdisjoint(cage)]
        freed = [each for cage in cages if cage not in kept for each in cage]
        sizes = _SIZES[LEVELS[-1]] if doubt == _TOO_EASY else usual
        trial = kept + _draw(freed, grid, target.size, sizes, random)
        if (found := assess(killer(trial), budget))[0] <= doubt:
            cages, (doubt, unsettled) = trial, found
    return killer(cages)


def _by_deduction(target: Target, killer: Variant, budget: Budget) -> tuple[int, Sequence[int]]:
    """How many candidates the techniques leave open, and the cells to redraw."""
    board = Board(killer)
    board.budget, board.explains = budget, False
    level = target.level or LEVELS[-1]
    # None may assume one solution, as there may be more.
    asked = [f for f in finders_for(target) if f.family != UNIQUENESS] if target.technique else []
    if asked and not target.level:
        finders = asked
        solve_within(board, [f for f in asked if f.name not in target.techniques], level)
    else:
        finders = basic_finders(target.level or "hard") + asked
        if target.level and (rank := LEVELS.index(level)):
            solve_within(board, basic_finders(LEVELS[rank - 1]), LEVELS[rank - 1])
    if not board.open:
        return _TOO_EASY, range(len(killer.givens))
    solve_within(board, finders, level)
    unsettled = [cell for cell in range(len(killer.givens)) if board.open >> cell & 1]
    return sum(map(int.bit_count, board.places)), unsettled


def _by_search(killer: Variant, budget: Budget) -> tuple[int, Sequence[int]]:
    """How many solutions it has, up to a few, and the cells in which they differ."""
    with get_solver("sat").build(killer) as built:
        found = built.run(Find(_FEW, keep=_FEW), budget)
    if found.stop is Stop.TIMEOUT:
        raise TimeoutError
    columns = enumerate(zip(*found.solutions, strict=True))
    varying = [cell for cell, digits in columns if len(set(digits)) > 1]
    return found.count if varying else 0, varying


def _draw(
    cells: Sequence[int], grid: Solution, size: int, sizes: Sequence[int], random: Random
) -> _Cages:
    """Random cages that cover the cells. None has one cell, which is a given in disguise."""
    while True:
        if cages := _try_to_draw(cells, grid, size, sizes, random):
            return cages


def _try_to_draw(
    cells: Sequence[int], grid: Solution, size: int, sizes: Sequence[int], random: Random
) -> _Cages | None:
    cage_of: dict[int, list[int]] = {}
    free = set(cells)

    def fits(cell: int, cage: list[int]) -> bool:
        return grid[cell] not in [grid[each] for each in cage]

    for start in random.sample(cells, len(cells)):
        if start not in free:
            continue
        cage = cage_of[start] = [start]
        free.remove(start)
        for _ in range(random.choice(sizes) - 1):
            if near := [
                c for n in cage for c in neighbours(n, size) if c in free and fits(c, cage)
            ]:
                cage.append(random.choice(near))
                cage_of[cage[-1]] = cage
                free.remove(cage[-1])
        if len(cage) == 1:
            around = (cage_of[c] for c in neighbours(start, size) if c in cage_of)
            if not (hosts := [host for host in around if fits(start, host)]):
                return None
            cage_of[start] = min(hosts, key=len)
            cage_of[start].append(start)
    return [list(cage) for cage in sorted({tuple(sorted(cage)) for cage in cage_of.values()})]
