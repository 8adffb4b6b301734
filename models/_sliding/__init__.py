from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .._entry import Entry
from .._puzzle import Puzzle
from .._symbols import Reading


def recognises(head: str) -> bool:
    return False


def read(text: str, origin: str, reading: Reading) -> list[Entry]:
    raise NotImplementedError


def restore(stored: Mapping[str, Any]) -> Puzzle | None:
    return None
