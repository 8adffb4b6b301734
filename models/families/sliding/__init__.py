"""Sliding puzzles: the 8-puzzle, the 15-puzzle, and any other rectangle."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ...core.entry import Entry
from ..sudoku.readers.symbols import Reading
from .board import Sliding

__all__ = ["Sliding", "read", "recognises", "restore"]

_GLANCE = 2048
# A long run of cells, or four blanks close together.
_SUDOKU = (
    r"[0-9.]{16}|[0-9A-Za-z.]{80}|(?:(?<![\w.])[0._](?:[ \t,;|]+[1-9][0-9]?){0,2}[ \t,;|]+){4}"
)


def recognises(head: str) -> bool:
    glance = re.sub(r"#[^\r\n]*", "", head[:_GLANCE]).lstrip()
    if glance.startswith(("{", "<")):
        return '"family": "sliding"' in glance.partition("\n")[0]
    if re.search(_SUDOKU, glance):
        return False
    from .detect import has_boards  # most Sudoku never pay for this import

    return has_boards(head)


def read(text: str, origin: str, reading: Reading) -> list[Entry]:
    from .reader import entries_in

    return entries_in(text, origin, reading)


def restore(stored: Mapping[str, Any]) -> Sliding | None:
    if stored.get("family") != Sliding.family:
        return None
    tiles = [int(word) for word in str(stored["puzzle"]).split() if word.isdigit()]
    return Sliding(tiles, columns=stored["columns"], goal=stored["goal"])
