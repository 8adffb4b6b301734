"""The families besides Sudoku. Each is a package with `recognises`, `read` and `restore`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Protocol

from ..families import colouring, othello, sliding
from ..families.sudoku.readers.symbols import Reading
from .entry import Entry
from .puzzle import Puzzle


class Family(Protocol):
    def recognises(self, head: str, /) -> bool:
        """Whether a text that starts so is surely of this family, and no Sudoku."""
        ...

    def read(self, text: str, origin: str, reading: Reading, /) -> list[Entry]: ...

    def restore(self, stored: Mapping[str, Any], /) -> Puzzle | None:
        """From `to_dict`; None if it is of another family."""
        ...


OTHERS: dict[str, Family] = {"colouring": colouring, "othello": othello, "sliding": sliding}
_HEAD = 2**17
_KINDS = {"sliding": "a sliding puzzle", "othello": "an Othello position", "colouring": "a graph"}


def as_sudoku(entry: Entry) -> Entry:
    """For the tools that take nothing else, a puzzle of another family is an invalid row."""
    if not entry.puzzle or not (kind := _KINDS.get(entry.puzzle.family.partition("-")[0])):
        return entry
    error = f"this is {kind}, not a Sudoku; solve, count, verify and compare take it"
    return Entry(source=entry.source, name=entry.name, suite=entry.suite, error=error)


def family_of(text: str, reading: Reading) -> Family | None:
    """None for Sudoku."""
    if reading.family:
        return OTHERS.get(reading.family)
    head = text[:_HEAD]
    return next((family for family in OTHERS.values() if family.recognises(head)), None)
