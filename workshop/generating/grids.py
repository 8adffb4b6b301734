"""Random full grids, and the regions and cages that go with them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from random import Random

from ...models import Cell, Literal, Solution, Sudoku, Variant
from ...models.rules import Cage, Diagonal, Jigsaw
from ...solvers import Budget, Find, Stop, get_solver
from .target import Target, houses_of

_CAGE_SIZES = 2, 2, 2, 3, 3, 3, 4, 4, 5


class NoGrid(Exception):
    """The rules allow no full grid."""


def rules_and_grid(
    target: Target, random: Random, budget: Budget
) -> tuple[Sudoku | Variant, Solution]:
    """A puzzle with no givens, and a solution of it."""
    empty, size = target.empty, target.size
    blanks = [None] * size**2
    if target.variant == "jigsaw":
        return _jigsaw(empty, random, budget)
    if target.variant == "diagonal":
        rules = Variant(blanks, [Diagonal("falling"), Diagonal("rising")], box=empty.box)
        return rules, _by_search(rules, size, random, budget)
    grid = backtracked(empty, random) if size <= 9 else _by_search(empty, size, random, budget)
    if target.variant == "killer":
        return Variant(blanks, _cages(grid, size, random), box=empty.box), grid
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


def _neighbours(cell: int, size: int) -> Iterator[int]:
    row, column = divmod(cell, size)
    for r, c in (row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column):
        if 0 <= r < size and 0 <= c < size:
            yield r * size + c


def _as_cells(cells: list[int], size: int) -> tuple[Cell, ...]:
    return tuple(Cell(cell // size + 1, cell % size + 1) for cell in sorted(cells))


def _is_connected(cells: list[int], size: int) -> bool:
    reached = cells[:1]
    for cell in reached:
        reached += [
            each for each in _neighbours(cell, size) if each in cells and each not in reached
        ]
    return len(reached) == len(cells)


def _jigsaw(empty: Sudoku, random: Random, budget: Budget) -> tuple[Variant, Solution]:
    """Random regions, made by swapping cells of equal digit so that the grid still fits them."""
    size = empty.size
    regions: list[list[int]] = [[] for _ in range(size)]
    for cell, (_, _, box) in enumerate(houses_of(empty)):
        regions[box - 2 * size].append(cell)
    trades = rounds = 0
    while True:
        shapes = sorted(_as_cells(region, size) for region in regions)
        rules = Variant([None] * size**2, [Jigsaw(tuple(shapes))])
        grid = _by_search(rules, size, random, budget)
        if (rounds := rounds + 1) > size and (trades >= 2 * size or rounds > 5 * size):
            return rules, grid
        for _ in range(4 * size**2):
            one, other = random.sample(regions, 2)
            i = random.randrange(size)
            j = [grid[cell] for cell in other].index(grid[one[i]])
            one[i], other[j] = other[j], one[i]
            if _is_connected(one, size) and _is_connected(other, size):
                trades += 1
            else:
                one[i], other[j] = other[j], one[i]


def _cages(grid: Solution, size: int, random: Random) -> list[Cage]:
    cage_of: dict[int, list[int]] = {}

    def fits(cell: int, cage: list[int]) -> bool:
        return grid[cell] not in [grid[each] for each in cage]

    for start in random.sample(range(size**2), size**2):
        if start in cage_of:
            continue
        cage = cage_of[start] = [start]
        for _ in range(random.choice(_CAGE_SIZES) - 1):
            near = [
                c
                for each in cage
                for c in _neighbours(each, size)
                if c not in cage_of and fits(c, cage)
            ]
            if near:
                cage.append(random.choice(near))
                cage_of[cage[-1]] = cage
        # A cage of one cell is only a given in disguise.
        hosts = [
            cage_of[c] for c in _neighbours(start, size) if c in cage_of and fits(start, cage_of[c])
        ]
        if len(cage) == 1 and hosts:
            cage_of[start] = min(hosts, key=len)
            cage_of[start].append(start)
    cages = sorted({tuple(sorted(cage)) for cage in cage_of.values()})
    return [Cage(_as_cells(list(cage), size), sum(grid[cell] for cell in cage)) for cage in cages]
