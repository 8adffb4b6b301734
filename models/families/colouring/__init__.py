"""Graph colouring: whether so many colours suffice, and how few do."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...core.puzzle import Puzzle
from ..sudoku.readers.symbols import Reading
from .dimacs import read, recognises
from .puzzles import ChromaticNumber, GraphColouring

__all__ = ["ChromaticNumber", "GraphColouring", "read", "recognises", "restore"]


def restore(stored: Mapping[str, Any]) -> Puzzle | None:
    if stored.get("family") != GraphColouring.family:
        return None
    [entry] = read(stored["puzzle"], "its graph", Reading())
    if entry.puzzle is None:
        raise ValueError(entry.error)
    return entry.puzzle
