"""What reports need to know about a puzzle that a run folder holds, as `to_dict` wrote it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from math import isqrt
from typing import Any, NamedTuple

from ._entry import InputError
from ._pencil_marks import PencilMarks, candidates_in
from ._puzzle import Puzzle, Solution
from ._sudoku import Box, Sudoku


class Cell(NamedTuple):
    text: str
    given: bool
    faulty: bool
    box_ends_right: bool
    box_ends_below: bool


def restore(stored: Mapping[str, Any]) -> Puzzle | None:
    """The puzzle, or None if its family is not one of ours."""
    try:
        match stored.get("family"):
            case Sudoku.family:
                return _sudoku(stored["puzzle"], stored["box"])
            case PencilMarks.family:
                sudoku = _sudoku(stored["givens"], stored["box"])
                candidates = candidates_in(stored["puzzle"], sudoku.size)
                return PencilMarks(sudoku, candidates, stored["filled"])
            case _:
                return None
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(f"puzzles.jsonl: puzzle {stored['id']} is damaged ({error})") from None


def _sudoku(text: str, box: Box) -> Sudoku:
    return Sudoku(map(int, text.split() if " " in text else text.replace(".", "0")), box)


def size_of(stored: Mapping[str, Any]) -> int | None:
    """The side of its grid, if it has one."""
    if stored.get("family") not in (Sudoku.family, PencilMarks.family):
        return None
    text = stored.get("givens") or stored.get("puzzle", "")
    return isqrt(text.count(" ") + 1 if " " in text else len(text))


def arguments_for(puzzle: Puzzle | None) -> list[str] | None:
    """The words that put it on a command line, if any can."""
    if not (sudoku := _grid_of(puzzle)):
        return None
    return [str(puzzle), "--box", "x".join(map(str, sudoku.box)) if sudoku.box else "none"]


def _grid_of(puzzle: Puzzle | None) -> Sudoku | None:
    if isinstance(puzzle, PencilMarks):
        return puzzle.sudoku
    return puzzle if isinstance(puzzle, Sudoku) else None


def draw(puzzle: Puzzle | None, solution: Solution) -> list[list[Cell]] | None:
    """The rows of a grid that holds `solution`, with the cells that break a rule marked."""
    if not (sudoku := _grid_of(puzzle)):
        return None
    size = sudoku.size
    high, wide = sudoku.box or (size, size)
    digits = [*solution, *[0] * size**2][: size**2]

    def places(cell: int) -> list[tuple[object, ...]]:
        row, column = divmod(cell, size)
        boxes = [("box", row // high, column // wide)] if sudoku.box else []
        return [(house, digits[cell]) for house in [("row", row), ("column", column), *boxes]]

    seen = Counter(place for cell in range(size**2) for place in places(cell))

    def one(cell: int) -> Cell:
        digit, given = digits[cell], sudoku.givens[cell]
        allowed = puzzle.candidates[cell] if isinstance(puzzle, PencilMarks) else range(1, size + 1)
        repeated = any(seen[place] > 1 for place in places(cell))
        return Cell(
            text=str(digit or ""),
            given=digit == given != 0,
            faulty=repeated or digit not in allowed or given not in (0, digit),
            box_ends_right=(cell % size + 1) % wide == 0,
            box_ends_below=(cell // size + 1) % high == 0,
        )

    return [list(map(one, range(start, start + size))) for start in range(0, size**2, size)]
