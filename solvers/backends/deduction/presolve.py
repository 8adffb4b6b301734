"""Finds a puzzle's verdict by SAT before deduction starts, for the uniqueness techniques."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ....models import PencilMarks, Puzzle, Solution
from ...outcome import Budget, Find, Outcome, Verdict
from ..sat import Sat
from .board import Board

_SEARCH = Sat()


class Start(NamedTuple):
    board: Board
    verdict: Verdict
    solutions: Sequence[Solution]
    """Up to two checked solutions."""


def load_search() -> None:
    _SEARCH.load()


def start_on(puzzle: Puzzle, budget: Budget) -> Start:
    """The first board and the verdict. SAT gets half the time, as deduction can do without it."""
    board = Board(puzzle)
    board.budget = budget
    found = _search(puzzle, budget.remaining() / 2)
    # Marks may have been rubbed out by reasoning. If the givens need no marks to be unique, then a
    # second solution is as impossible with those candidates as without.
    if (
        isinstance(puzzle, PencilMarks)
        and found.verdict is Verdict.UNIQUE
        and _search(puzzle.sudoku, budget.remaining() / 2).verdict is Verdict.UNIQUE
    ):
        board.allowed = Board(puzzle.sudoku).allowed
    return Start(board, found.verdict, found.solutions)


def _search(puzzle: Puzzle, seconds: float) -> Outcome:
    with _SEARCH.build(puzzle) as built:
        found = built.run(Find(2), Budget(seconds))
    if not all(map(puzzle.check, found.solutions)):
        raise RuntimeError("sat gave a solution that breaks the puzzle's rules")
    return found
