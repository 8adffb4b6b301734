"""What reports need to know about a puzzle that a run folder holds, as `to_dict` wrote it."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from math import isqrt
from typing import Any, NamedTuple

from ..families.sudoku.classic import Box, Sudoku
from ..families.sudoku.grid import Grid
from ..families.sudoku.outline import grid_of, region_numbers
from ..families.sudoku.pencil_marks import PencilMarks, candidates_in
from ..families.sudoku.puzzle_json import from_json, to_json
from ..families.sudoku.variant import Variant
from .entry import InputError
from .family import OTHERS
from .puzzle import Puzzle, Solution
from .views import Game, Minimisation

ENGINES = ("ortools", "python-sat", "networkx")
"""The packages whose versions a run notes."""
SEVERAL_SIZES = "4x4 easy 16x16"
"""Suites that show growth with size."""

_GRIDS = (Sudoku.family, Variant.family, PencilMarks.family)
_TITLES = {
    Sudoku.family: "Sudoku",
    "sliding": "sliding puzzles",
    "othello": "Othello endgames",
    "othello-reconstruction": "Othello reconstruction",
    "colouring": "graph colouring",
}


class Cell(NamedTuple):
    text: str
    given: bool
    faulty: bool
    box_ends_right: bool
    box_ends_below: bool


def family_of(stored: Mapping[str, Any]) -> str:
    """The family within which it is ranked. Variants and pencil marks go with Sudoku."""
    return Sudoku.family if stored["family"] in _GRIDS else stored["family"]


def title_of(family: str) -> str:
    """As it stands inside a sentence."""
    return _TITLES.get(family, family)


def is_ours(stored: Mapping[str, Any]) -> bool:
    return family_of(stored) in _TITLES


def can_be_rated(stored: Mapping[str, Any]) -> bool:
    return family_of(stored) == Sudoku.family


def why_unmoved(stored: Sequence[Mapping[str, Any]]) -> tuple[str, str]:
    """What to call these puzzles, which could not be permuted, and the reason."""
    if all(each["family"] == Variant.family for each in stored):
        return "variant", "the rules fix the cells and digits"
    return "puzzle", "no symmetry is known"


def witness_for(puzzle: Puzzle | None, suspects: Collection[str]) -> str:
    """A backend that should find what a suspect has missed."""
    if isinstance(puzzle, Game):
        first, second = "alphabeta", "minimax"
    elif isinstance(puzzle, Minimisation) and "path" in puzzle.views:
        first, second = "idastar", "astar"
    else:
        first, second = "sat", "cpsat"
    return second if first in suspects else first


def restore(stored: Mapping[str, Any]) -> Puzzle | None:
    """The puzzle, or None if its family, or one of its rules, is not one of ours."""
    try:
        match stored.get("family"):
            case Sudoku.family:
                return _sudoku(stored["puzzle"], stored["box"])
            case PencilMarks.family:
                sudoku = _sudoku(stored["givens"], stored["box"])
                candidates = candidates_in(stored["puzzle"], sudoku.size)
                return PencilMarks(sudoku, candidates, stored["filled"])
            case Variant.family:
                puzzle = from_json(stored)
                return None if puzzle.unknown_rules else puzzle
            case _:
                found = (family.restore(stored) for family in OTHERS.values())
                return next(filter(None, found), None)
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(f"puzzles.jsonl: puzzle {stored['id']} is damaged ({error})") from None


def _sudoku(text: str, box: Box) -> Sudoku:
    return Sudoku(map(int, text.split() if " " in text else text.replace(".", "0")), box)


def size_of(stored: Mapping[str, Any]) -> int | None:
    """The side of its grid, if it has one; the longer side of an oblong."""
    if stored.get("family") == Variant.family:
        return max(stored.get("size", ()), default=None)
    if stored.get("family") not in (Sudoku.family, PencilMarks.family):
        return None
    text = stored.get("givens") or stored.get("puzzle", "")
    return isqrt(text.count(" ") + 1 if " " in text else len(text))


def size_in_words(stored: Mapping[str, Any]) -> str | None:
    """Of a puzzle that has no grid."""
    describe = None if size_of(stored) else getattr(restore(stored), "_size", None)
    return describe() if describe else None


def arguments_for(puzzle: Puzzle | None) -> list[str] | None:
    """The words that put it on a command line, if any can."""
    if isinstance(puzzle, Variant):
        return [json.dumps(to_json(puzzle), separators=(",", ":"))]
    if not (grid := grid_of(puzzle)):
        words = getattr(puzzle, "_arguments", None)
        return words() if words else None
    box = grid.shape.box
    return [str(puzzle), "--box", "x".join(map(str, box)) if box else "none"]


def draw(puzzle: Puzzle | None, solution: Solution) -> list[list[Cell]] | None:
    """The rows of a grid that holds `solution`, with the cells that break a rule marked."""
    if not (grid := grid_of(puzzle)):
        return None
    shape, count = grid.shape, len(grid.givens)
    columns, regions = shape.columns, region_numbers(shape)
    digits = [*solution, *[None] * count][:count]

    def places(cell: int) -> list[tuple[object, ...]]:
        row, column = divmod(cell, columns)
        boxes = [("box", regions[cell])] if regions[cell] else []
        return [(house, digits[cell]) for house in [("row", row), ("column", column), *boxes]]

    seen = Counter(place for cell in range(count) for place in places(cell))
    broken = _in_broken_rules(grid, solution)

    def one(cell: int) -> Cell:
        digit, given = digits[cell], grid.givens[cell]
        allowed = puzzle.candidates[cell] if isinstance(puzzle, PencilMarks) else shape.digits
        repeated = any(seen[place] > 1 for place in places(cell))
        return Cell(
            text=str(digit) if digit or digit in shape.digits else "",
            given=given is not None and digit == given,
            faulty=repeated or digit not in allowed or given not in (None, digit) or cell in broken,
            box_ends_right=(cell + 1) % columns == 0 or regions[cell] != regions[cell + 1],
            box_ends_below=cell + columns >= count or regions[cell] != regions[cell + columns],
        )

    return [list(map(one, range(start, start + columns))) for start in range(0, count, columns)]


def _in_broken_rules(grid: Variant, solution: Solution) -> set[int]:
    shape = grid.shape
    if len(solution) != len(grid.givens) or not all(digit in shape.digits for digit in solution):
        return set()  # a rule can be asked only about a filled grid
    # The repeats in a jigsaw's regions are marked cell by cell.
    rules = [rule for rule in grid.rules if rule.kind != "jigsaw"]
    broken = [rule for rule in rules if not rule.holds(Grid(shape, solution))]
    return {shape.index(cell) for rule in broken for cell in rule._cells()}
