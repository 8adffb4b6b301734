"""Converts between puzzles of any family and the text that the page holds.

Only `read_bytes` sees a visitor's text. It takes none for a path, a suite or `file.py:name`, and
refuses every format whose reader starts a program.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from ...models import Entry, InputError, Puzzle
from ...models.core.registry import check_options
from ...models.formats.inputs import read_bytes

MOST_TEXT = 400_000
CANNOT_HOLD = "the page cannot hold this puzzle; use the command line for it"


def entries_in(content: bytes | str, origin: str, options: Mapping[str, Any]) -> list[Entry]:
    check_options(options)
    if isinstance(content, str):  # JSON may hold half a surrogate pair
        content = content.encode(errors="replace").decode()
    return read_bytes(content, origin, options)


def only_entry(text: str, family: str | None = None) -> tuple[Entry, Puzzle]:
    entries = entries_in(text, "text", {"family": family})
    if len(entries) != 1:
        raise InputError(f"the text holds {len(entries)} puzzles, not one")
    if not (puzzle := entries[0].puzzle):
        raise InputError(entries[0].error)
    return entries[0], puzzle


def text_of(entry: Entry, family: str, written: str = "") -> str:
    """A text that the family reads back as the same puzzle. `written` is the last resort."""
    assert entry.puzzle
    for text in *_forms(entry, entry.puzzle), written:
        with suppress(InputError):
            _, back = only_entry(text[:MOST_TEXT], family)
            if len(text) <= MOST_TEXT and back.to_dict() == entry.puzzle.to_dict():
                return text
    raise InputError(CANNOT_HOLD)


def _forms(entry: Entry, puzzle: Puzzle) -> Iterator[str]:
    for key in entry.known_solutions[:1]:
        yield json.dumps(puzzle.to_dict() | {"solution": puzzle.format(key)})
    yield str(puzzle)
    yield json.dumps(puzzle.to_dict())
