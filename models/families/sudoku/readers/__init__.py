"""Sudoku's file formats. To add one, define a Reader in a new module, and list it in `READERS`.

Other packages may use `fields`, `plain_text`, `remarks`, `streaming`, `symbols`.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module

from ....core.reader import Reader
from .remarks import with_remarks

READERS = (
    ("text", "BARE_9X9"),  # first, so that the commonest inputs import no other reader
    ("tables.workbook", "WORKBOOK"),
    ("json", "BRACKETED_ROWS"),
    ("opensudoku", "OPENSUDOKU"),
    ("json", "JSON"),
    ("links", "CONSTRAINT_STRING"),
    ("saved_games", "SAVED_GAME"),
    ("tables.delimited", "TABLE"),
    ("tables.delimited", "DRAWN_GRIDS"),
    ("text", "PLAIN_TEXT"),  # last: it takes any text
)
"""Each Reader's module and name, in the order in which they are tried."""


def readers() -> Iterator[Reader]:
    for module, name in READERS:
        row: Reader = getattr(import_module(f".{module}", __name__), name)
        yield replace(row, read=lambda each, read=row.read: with_remarks(each, read(each)))
