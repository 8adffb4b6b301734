"""Sliding puzzles: the 8-puzzle, the 15-puzzle, and any other rectangle."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ._board import Sliding
from ._detect import recognises
from ._reader import read

__all__ = ["Sliding", "read", "recognises", "restore"]


def restore(stored: Mapping[str, Any]) -> Sliding | None:
    if stored.get("family") != Sliding.family:
        return None
    tiles = [int(word) for word in str(stored["puzzle"]).split() if word.isdigit()]
    return Sliding(tiles, columns=stored["columns"], goal=stored["goal"])
