"""What reports need to know about a puzzle that a run folder holds, as `to_dict` wrote it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from math import isqrt
from typing import Any, NamedTuple

from ._entry import InputError
from ._puzzle import Puzzle, Solution
from ._sudoku import Sudoku


class Cell(NamedTuple):
    text: str
    given: bool
    faulty: bool
    box_ends_right: bool
    box_ends_below: bool


def restore(stored: Mapping[str, Any]) -> Puzzle | None:
    """The puzzle, or None if its family is not one of ours."""
    if stored.get("family") != Sudoku.family:
        return None
    try:
        text = stored["puzzle"]
        cells = text.split() if " " in text else text.replace(".", "0")
        return Sudoku(map(int, cells), stored["box"])
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(f"puzzles.jsonl: puzzle {stored['id']} is damaged ({error})") from None


def size_of(stored: Mapping[str, Any]) -> int | None:
    """The side of its grid, if it has one."""
    if stored.get("family") != Sudoku.family:
        return None
    text = stored.get("puzzle", "")
    return isqrt(text.count(" ") + 1 if " " in text else len(text))


def arguments_for(puzzle: Puzzle | None) -> list[str] | None:
    """The words that put it on a command line, if any can."""
    if not isinstance(puzzle, Sudoku):
        return None
    return [str(puzzle), "--box", "x".join(map(str, puzzle.box)) if puzzle.box else "none"]


def draw(puzzle: Puzzle | None, solution: Solution) -> list[list[Cell]] | None:
    """The rows of a grid that holds `solution`, with the cells that break a rule marked."""
    if not isinstance(puzzle, Sudoku):
        return None
    size = puzzle.size
    high, wide = puzzle.box or (size, size)
    digits = [*solution, *[0] * size**2][: size**2]

    def places(cell: int) -> list[tuple[object, ...]]:
        row, column = divmod(cell, size)
        boxes = [("box", row // high, column // wide)] if puzzle.box else []
        return [(house, digits[cell]) for house in [("row", row), ("column", column), *boxes]]

    seen = Counter(place for cell in range(size**2) for place in places(cell))

    def one(cell: int) -> Cell:
        digit, given = digits[cell], puzzle.givens[cell]
        repeated = any(seen[place] > 1 for place in places(cell))
        return Cell(
            text=str(digit or ""),
            given=digit == given != 0,
            faulty=repeated or not 1 <= digit <= size or given not in (0, digit),
            box_ends_right=(cell % size + 1) % wide == 0,
            box_ends_below=(cell // size + 1) % high == 0,
        )

    return [list(map(one, range(start, start + size))) for start in range(0, size**2, size)]
