from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .._entry import Entry
from .._puzzle import Puzzle
from .._symbols import Reading
from ._endgame import OthelloEndgame
from ._position import OthelloPosition
from ._reconstruction import OthelloReconstruction

__all__ = ["OthelloEndgame", "OthelloPosition", "OthelloReconstruction"]


def recognises(head: str) -> bool:
    return False


def read(text: str, origin: str, reading: Reading) -> list[Entry]:
    raise NotImplementedError


def restore(stored: Mapping[str, Any]) -> Puzzle | None:
    return None
