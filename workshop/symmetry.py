"""The symmetries of a pattern of givens."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from ..models import BaseSudoku, InputError

_Move = Callable[[int, int], tuple[int, int]]
"""Maps a row and a column, both counted from the middle of the grid."""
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


def symmetry_named(name: str) -> str:
    name = _OTHER_NAMES.get(name.lower(), name.lower())
    if name not in _MOVES:
        raise InputError(f"no symmetry is named {name!r}; choose from {', '.join(SYMMETRIES)}")
    return name


def symmetry_of(puzzle: BaseSudoku) -> str:
    """The strongest symmetry that the pattern of its givens has."""
    return next(name for name in SYMMETRIES if has_symmetry(puzzle, name))


def has_symmetry(puzzle: BaseSudoku, name: str) -> bool:
    givens, found = puzzle.given_digits(), orbits(name, *puzzle.sides)
    return bool(found) and all(len({cell in givens for cell in orbit}) == 1 for orbit in found)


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
