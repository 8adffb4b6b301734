"""Random full grids, and the jigsaw regions that go with them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from random import Random

from ...models import Cell, Literal, Solution, Sudoku, Variant
from ...models.families.sudoku.shape import is_connected
from ...models.rules import Diagonal, Jigsaw
from ...solvers import Budget, Find, Stop, get_solver
from .target import Target, houses_of


class NoGrid(Exception):
    """The rules allow no full grid."""


def rules_and_grid(
    target: Target, random: Random, budget: Budget
) -> tuple[Sudoku | Variant, Solution]:
    """A puzzle with no givens, and a solution of it. A killer has no cages yet."""
    empty, size = target.empty, target.size
    blanks = [None] * size**2
    if target.variant == "jigsaw":
        return _jigsaw(empty, random, budget)
    if target.variant == "diagonal":
        rules = Variant(blanks, [Diagonal("falling"), Diagonal("rising")], box=empty.box)
        return rules, _by_search(rules, size, random, budget)
    grid = backtracked(empty, random) if size <= 9 else _by_search(empty, size, random, budget)
    return empty, grid


@cache
def _bits_of(size: int) -> list[list[int]]:
    return [[1 << d for d in range(size) if mask >> d & 1] for mask in range(1 << size)]


def backtracked(empty: Sudoku, random: Random) -> Solution:
    """A random full grid by backtracking, which on a small grid is quicker than any engine."""
    houses, bits, draw = houses_of(empty), _bits_of(empty.size), random.random
    everything = (1 << empty.size) - 1
    free, chosen, tried = [everything] * 3 * empty.size, [0] * len(houses), [0] * len(houses)
    cell = 0
    while cell < len(houses):
        row, column, box = houses[cell]
        if choices := bits[free[row] & free[column] & free[box] & ~tried[cell]]:
            bit = chosen[cell] = choices[int(draw() * len(choices))]
            tried[cell] |= bit
            cell += 1
        else:
            tried[cell] = 0
            cell -= 1
            (row, column, box), bit = houses[cell], chosen[cell]
        free[row] ^= bit
        free[column] ^= bit
        free[box] ^= bit
    return tuple(map(int.bit_length, chosen))


def _by_search(rules: Sudoku | Variant, size: int, random: Random, budget: Budget) -> Solution:
    """Scatter a few digits, and have `sat` fill in the rest; fewer each time that it cannot."""
    with get_solver("sat").build(rules) as built:
        for count in range(2 * size, -1, -1):
            cells = random.sample(range(size**2), count)
            digits = random.sample(range(1, size + 1), size) * 2
            found = built.run(Find(1, list(map(Literal, cells, digits))), budget)
            if found.stop is Stop.TIMEOUT:
                raise TimeoutError
            if found.solutions:
                return found.solutions[0]
    raise NoGrid


def neighbours(cell: int, size: int) -> Iterator[int]:
    row, column = divmod(cell, size)
    for r, c in (row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column):
        if 0 <= r < size and 0 <= c < size:
            yield r * size + c


def as_cells(cells: list[int], size: int) -> tuple[Cell, ...]:
    return tuple(Cell(cell // size + 1, cell % size + 1) for cell in sorted(cells))


def _jigsaw(empty: Sudoku, random: Random, budget: Budget) -> tuple[Variant, Solution]:
    """Random regions, made by swapping cells of equal digit so that the grid still fits them."""
    size = empty.size
    regions: list[list[int]] = [[] for _ in range(size)]
    for cell, (_, _, box) in enumerate(houses_of(empty)):
        regions[box - 2 * size].append(cell)
    trades = rounds = 0
    while True:
        shapes = sorted(as_cells(region, size) for region in regions)
        rules = Variant([None] * size**2, [Jigsaw(tuple(shapes))])
        grid = _by_search(rules, size, random, budget)
        if (rounds := rounds + 1) > size and (trades >= 2 * size or rounds > 5 * size):
            return rules, grid
        for _ in range(4 * size**2):
            one, other = random.sample(regions, 2)
            i = random.randrange(size)
            j = [grid[cell] for cell in other].index(grid[one[i]])
            one[i], other[j] = other[j], one[i]
            if all(is_connected(as_cells(region, size)) for region in (one, other)):
                trades += 1
            else:
                one[i], other[j] = other[j], one[i]
