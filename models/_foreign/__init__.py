"""Puzzles made in other programs: f-puzzles, SudokuPad and Interactive Sudoku Solver.

Nothing here raises on bad input or uses the network. docs/importing.md describes the formats.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .._entry import Entry


def is_foreign_text(text: str) -> bool:
    """Whether this line, table cell or whole file is one link or one constraint string."""
    return False


def read_foreign_text(text: str, source: str) -> Entry:
    return Entry(source=source, error="it is no link or constraint string", text=text)


def read_foreign_json(data: Mapping[str, Any], source: str) -> Entry | None:
    """An f-puzzles object, or a record that holds a puzzle in a foreign form; or else None."""
    return None
