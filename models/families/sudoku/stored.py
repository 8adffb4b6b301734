"""Reads back what `to_dict` wrote of a Sudoku, a variant or pencil marks."""

from __future__ import annotations

from math import isqrt

from ...core.family import Stored
from .base import BaseSudoku
from .classic import Box, Sudoku
from .pencil_marks import PencilMarks, candidates_in
from .puzzle_json import from_json
from .variant import Variant


def restore(stored: Stored) -> BaseSudoku | None:
    """None if one of its rules is not known."""
    match stored["family"]:
        case Variant.family:
            puzzle = from_json(stored)
            return None if puzzle.unknown_rules else puzzle
        case PencilMarks.family:
            sudoku = _sudoku(stored["givens"], stored["box"])
            candidates = candidates_in(stored["puzzle"], sudoku.size)
            return PencilMarks(sudoku, candidates, stored["filled"])
        case _:
            return _sudoku(stored["puzzle"], stored["box"])


def features(stored: Stored) -> dict[str, int]:
    """The size of an oblong is its longer side."""
    if stored["family"] == Variant.family:
        return {"size": max(stored.get("size", ()), default=0)}
    text = stored.get("givens") or stored.get("puzzle", "")
    return {"size": isqrt(text.count(" ") + 1 if " " in text else len(text))}


def _sudoku(text: str, box: Box) -> Sudoku:
    return Sudoku(map(int, text.split() if " " in text else text.replace(".", "0")), box)
