"""Adds the heuristics of sliding puzzles to A*."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from ....models import PathPuzzle, Puzzle
from ....models.families.sliding import Sliding
from ....models.families.sliding.geometry import manhattan
from ...outcome import Find
from .. import paths
from .patterns import Heuristic, databases, heuristic_refusal, load_stored, solvable_boards


@dataclass(frozen=True)
class AStar(paths.AStar):
    """A*: always the state whose moves so far, plus an estimate of the rest, are fewest."""

    heuristic: Heuristic = "auto"
    """With "auto", the puzzle's own estimate: for a sliding puzzle, linear conflict."""

    def refuses(self, puzzle: Puzzle, query: Find) -> str | None:
        return super().refuses(puzzle, query) or heuristic_refusal(self.heuristic, puzzle)

    def _warm_cache(self, puzzles: Iterable[Puzzle]) -> None:
        if self.heuristic == "patterns":
            with suppress(ImportError):  # the workers will report it
                for board in solvable_boards(puzzles):
                    databases(board)

    def _load_tables(self, puzzle: Puzzle) -> bool:
        return self.heuristic == "patterns" and any(map(load_stored, solvable_boards([puzzle])))

    def _estimator(self, puzzle: PathPuzzle) -> Callable[[Any], int]:
        if isinstance(puzzle, Sliding) and self.heuristic == "manhattan":
            return partial(manhattan, columns=puzzle.columns, homes=puzzle._homes)
        if isinstance(puzzle, Sliding) and self.heuristic == "patterns":
            return partial(databases(puzzle).estimate, homes=puzzle._homes)
        return puzzle.estimate
