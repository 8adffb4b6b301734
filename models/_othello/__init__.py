"""Othello: its rules, its two puzzles, and its files."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .._puzzle import Puzzle
from ._endgame import OthelloEndgame
from ._forms import recognises
from ._position import OthelloPosition
from ._reader import read
from ._reconstruction import OthelloReconstruction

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
