"""Finds the puzzles of a book that share a solution grid, as it stands or in disguise."""

from __future__ import annotations

from collections.abc import Hashable

from ...models import BaseSudoku, Solution, Sudoku
from ...solvers import Budget
from .canonical import canonical_form

_SMALLEST = 8
"""Smaller grids are isomorphic by chance: 6×6 has only 49 classes."""


class SolutionIndex:
    """Each method gives the source of the first puzzle with such a solution, and notes this one."""

    def __init__(self) -> None:
        self._firsts: dict[Hashable, str] = {}

    def same(self, source: str, puzzle: BaseSudoku, solution: Solution) -> str | None:
        return self._first(source, (puzzle.sides, tuple(solution)))

    def isomorphic(
        self, source: str, puzzle: BaseSudoku, solution: Solution, budget: Budget
    ) -> str | None:
        """Only grids with the usual digits and with boxes are compared. Raises TimeoutError."""
        shape = (variant := puzzle.as_variant()).shape
        if not shape.box or shape.rows < _SMALLEST:
            return None
        grid = variant._with(rules=(), givens=solution[: shape.rows * shape.columns]).simplest()
        if not isinstance(grid, Sudoku):
            return None
        return self._first(source, canonical_form(grid, budget))

    def _first(self, source: str, key: Hashable) -> str | None:
        first = self._firsts.get(key)
        self._firsts.setdefault(key, source)
        return first
