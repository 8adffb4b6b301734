"""Puzzles made in other programs: f-puzzles, SudokuPad and Interactive Sudoku Solver (ISS).

Nothing here raises on bad input or uses the network. docs/importing.md describes the formats.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from .....core.entry import Entry
from .....core.reader import Document, Reader
from .....core.wording import printable
from .....formats.text import LINE_END
from .detect import is_foreign_text, is_fpuzzles, is_plain, wrapped

__all__ = ["CONSTRAINT_STRING", "is_foreign_text", "read_foreign_json", "read_foreign_text"]


def read_foreign_text(text: str, source: str) -> Entry:
    """One link or constraint string."""
    from .urls import read_text

    return _guarded(lambda: read_text(text).entry(source), source, text)


def read_foreign_json(data: Mapping[str, Any], source: str) -> Entry | None:
    """An f-puzzles object, or a record that holds a puzzle in a foreign form; or else None."""
    if not isinstance(data, Mapping) or data.get("format") == "puzzlebench":
        return None
    inner = wrapped(data)
    if inner is None and not is_fpuzzles(data) and not is_plain(data):
        return None
    from .records import name_of, read_record

    entry = _guarded(lambda: read_record(data).entry(source), source, inner)
    return replace(entry, name=name_of(data) or entry.name)


def _guarded(read: Callable[[], Entry], source: str, text: object) -> Entry:
    try:
        return read()
    except ValueError as error:
        cause = printable(str(error))
    except RecursionError:
        cause = "its data is nested too deeply to be a puzzle"
    return Entry(source=source, error=cause, text=text.strip() if isinstance(text, str) else "")


def _spans_lines(document: Document) -> bool:
    """Whether it is one constraint string on several lines. Single lines are plain text."""
    return is_foreign_text(document.text) and bool(LINE_END.search(document.head.strip()))


CONSTRAINT_STRING = Reader(
    _spans_lines,
    lambda document: [read_foreign_text(document.text, f"{document.origin}:1")],
    is_sure=False,
)
