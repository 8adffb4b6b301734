"""The givens of a Sudoku or a Variant, and the symmetries of their pattern."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache

from ..models import InputError, Sudoku, Variant

Gridded = Sudoku | Variant
Givens = Mapping[int, int]
"""Digits, by the numbers of their cells."""

_Move = Callable[[int, int], tuple[int, int]]
"""Of a row and a column that are counted from the middle of the grid."""
_MOVES: dict[str, list[_Move]] = {
    "full": [lambda r, c: (c, r), lambda r, c: (-r, c)],
    "quarter-turn": [lambda r, c: (c, -r)],
    "both-mirrors": [lambda r, c: (-r, c), lambda r, c: (r, -c)],
    "both-diagonals": [lambda r, c: (c, r), lambda r, c: (-c, -r)],
    "rotational": [lambda r, c: (-r, -c)],
    "left-right": [lambda r, c: (r, -c)],
    "top-bottom": [lambda r, c: (-r, c)],
    "diagonal": [lambda r, c: (c, r)],
    "anti-diagonal": [lambda r, c: (-c, -r)],
    "none": [],
}
SYMMETRIES = tuple(_MOVES)
"""The strongest first."""
_OTHER_NAMES = {
    **dict.fromkeys(["180", "rotate180", "rot180", "central", "half-turn"], "rotational"),
    **dict.fromkeys(["90", "rotate90", "rot90"], "quarter-turn"),
    **dict.fromkeys(["mirror", "vertical"], "left-right"),
    **dict.fromkeys(["flip", "horizontal"], "top-bottom"),
    "dihedral": "full",
}


def givens_of(puzzle: Gridded) -> dict[int, int]:
    blank = 0 if isinstance(puzzle, Sudoku) else None
    return {cell: g for cell, g in enumerate(puzzle.givens) if g is not None and g != blank}


def with_givens(puzzle: Gridded, givens: Givens) -> Gridded:
    """The same grid and rules."""
    cells = range(len(puzzle.givens))
    if isinstance(puzzle, Sudoku):
        return Sudoku([givens.get(cell, 0) for cell in cells], puzzle.box)
    shape = puzzle.shape
    return Variant(
        map(givens.get, cells),
        shape.rules,
        box=shape.box,
        digits=shape.digits,
        columns=shape.columns,
    )


def sides_of(puzzle: Gridded) -> tuple[int, int]:
    if isinstance(puzzle, Sudoku):
        return puzzle.size, puzzle.size
    return puzzle.shape.rows, puzzle.shape.columns


def symmetry_named(name: str) -> str:
    name = _OTHER_NAMES.get(name.lower(), name.lower())
    if name not in _MOVES:
        raise InputError(f"no symmetry is named {name!r}; choose from {', '.join(SYMMETRIES)}")
    return name


def symmetry_of(puzzle: Gridded) -> str:
    """The strongest that the pattern of its givens has."""
    givens = givens_of(puzzle)
    return next(
        name
        for name in SYMMETRIES
        if (found := orbits(name, *sides_of(puzzle)))
        and all(len({cell in givens for cell in orbit}) == 1 for orbit in found)
    )


@cache
def orbits(symmetry: str, rows: int, columns: int) -> tuple[tuple[int, ...], ...]:
    """The groups of cells that are given or blank together; none if the grid lacks the symmetry."""
    cells = {
        (2 * row - rows + 1, 2 * column - columns + 1): row * columns + column
        for row in range(rows)
        for column in range(columns)
    }
    found: dict[tuple[int, ...], None] = {}
    for start in cells:
        orbit = [start]
        for point in orbit:
            orbit += {move(*point) for move in _MOVES[symmetry]}.difference(orbit)
        if not cells.keys() >= set(orbit):
            return ()
        found[tuple(sorted(cells[point] for point in orbit))] = None
    return tuple(found)
