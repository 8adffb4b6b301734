"""Exporting a puzzle to other tools."""

from __future__ import annotations

from ...models import InputError, Puzzle
from ..runner.attempt import unknown_rules_in

ENDINGS = {"dimacs": ".cnf", "minizinc": ".mzn", "lp": ".lp", "col": ".col"}


def encode(puzzle: Puzzle, format: str) -> str:
    """The text of a "dimacs", "minizinc", "lp" or "col" file with the puzzle's solutions."""
    from . import export_formats  # or every worker would import them

    if format not in ENDINGS:
        raise InputError(f"the format cannot be {format!r}; choose from {', '.join(ENDINGS)}")
    if reason := unknown_rules_in(puzzle):
        raise InputError(reason)
    if "model" not in puzzle.views:
        advice = "; --colours K gives it one" * (puzzle.family == "colouring")
        raise InputError(f"this {puzzle.family} puzzle has no single Model to encode{advice}")
    return "".join(getattr(export_formats, format)(puzzle))
