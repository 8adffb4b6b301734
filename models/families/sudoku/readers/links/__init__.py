"""Variants from f-puzzles, SudokuPad, Sudoku Maker and Interactive Sudoku Solver (ISS).

Other packages use nothing in it.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from .....core.entry import Entry
from .....core.reader import Document, Reader
from .....core.wording import printable
from .....formats.readers import read_stranger
from .....formats.text import LINE_END
from .detect import is_fpuzzles, is_link, is_sudoku_maker, lists_cages_or_regions, wrapped_puzzle


def read_link(text: str, source: str) -> Entry:
    """One link, game ID or constraint string. It may be another family's."""
    if entry := read_stranger(text.strip(), source):
        return entry
    from .unwrap import parse_link

    return _guarded(lambda: parse_link(text).entry(source), source, text)


def read_variant_json(data: Mapping[str, Any], source: str) -> Entry | None:
    """An f-puzzles object, or a record that holds a puzzle in a foreign form; or else None."""
    if not isinstance(data, Mapping) or data.get("format") == "puzzlebench":
        return None
    inner = wrapped_puzzle(data)
    if inner is None and not (
        is_fpuzzles(data) or is_sudoku_maker(data) or lists_cages_or_regions(data)
    ):
        return None
    from .unwrap import name_of, parse_record

    entry = _guarded(lambda: parse_record(data).entry(source), source, inner)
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
    return is_link(document.text) and bool(LINE_END.search(document.head.strip()))


CONSTRAINT_STRING = Reader(
    _spans_lines,
    lambda document: [read_link(document.text, f"{document.origin}:1")],
    is_sure=False,
)
