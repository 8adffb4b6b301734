"""Which backends get a puzzle when the user names none."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from ..models import Game, Minimisation, PathPuzzle, Puzzle

GRID_RIVALS = ("deduction", "deduction:guess=true", "backtrack", "cpsat", "sat", "colouring")


def rivals(puzzles: Iterable[Puzzle]) -> list[str]:
    """Those that are worth comparing on any of the puzzles."""
    samples = {type(puzzle): puzzle for puzzle in puzzles}
    names = [name for puzzle in samples.values() for name in _rivals_on(puzzle)]
    return list(dict.fromkeys(names or GRID_RIVALS))


def _rivals_on(puzzle: Puzzle) -> tuple[str, ...]:
    if isinstance(puzzle, Game):
        return "minimax", "alphabeta"
    if isinstance(puzzle, PathPuzzle):
        finite = ("backtrack", "cpsat", "sat")
        return ("deduction", "bfs", "astar", "idastar", *finite[1:]) if puzzle.has_cost else finite
    if puzzle.family == "colouring":
        return "backtrack", "cpsat", "sat", "colouring", "colouring:greedy=DSATUR"
    return GRID_RIVALS


def favourite(puzzle: Puzzle | None) -> str:
    """The one that is likeliest to settle it."""
    if isinstance(puzzle, Game):
        return "alphabeta"
    return "idastar" if isinstance(puzzle, Minimisation) and "path" in puzzle.views else "sat"


def last_resort(puzzle: Puzzle) -> str | None:
    """One that finds some solution at once, where the favourite finds none in time."""
    return "deduction" if puzzle.family == "sliding" else None


def witness_for(puzzle: Puzzle | None, suspects: Collection[str]) -> str:
    """A backend that should find what a suspect has missed."""
    if isinstance(puzzle, Game):
        first, second = "alphabeta", "minimax"
    elif isinstance(puzzle, Minimisation) and "path" in puzzle.views:
        first, second = "idastar", "astar"
    else:
        first, second = "sat", "cpsat"
    return second if first in suspects else first
