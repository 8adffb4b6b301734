"""Othello: its rules, its two puzzles, and its files."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...core.puzzle import Puzzle
from .detect import recognises
from .endgame import OthelloEndgame
from .position import OthelloPosition
from .reader import read
from .reconstruction import OthelloReconstruction

__all__ = [
    "OthelloEndgame",
    "OthelloPosition",
    "OthelloReconstruction",
    "read",
    "recognises",
    "restore",
]


def restore(stored: Mapping[str, Any]) -> Puzzle | None:
    for kind in OthelloEndgame, OthelloReconstruction:
        if stored.get("family") == kind.family:
            return kind(OthelloPosition.parse(str(stored["puzzle"])))
    return None
