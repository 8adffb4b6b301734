"""The ordered table of readers. A document goes to the first row that recognises it.

To add a file format, write a module with a Reader in its family's folder, and list the Reader in
the family's `readers`. Sudoku's list is in `models/families/sudoku/readers/__init__.py`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ..core.entry import Entry, InputError
from ..core.family import Family
from ..core.reader import Document, Reader
from ..core.registry import all_families, default_family, get_family, read_as
from .text import decode, is_text, is_workbook


def _table(document: Document) -> Iterator[Reader]:
    """The rows are made on demand, so a family or a format is imported only when it is reached."""
    named = document.options.get("family")
    for family in [get_family(named)] if named else all_families():
        yield from (reader for reader in family.readers() if reader.is_sure)
        if named or family.recognises(document.head):
            break
    else:
        family = default_family()
    yield from _REFUSED
    yield from (reader for reader in family.readers() if not reader.is_sure)
    yield _own_reader(family)


def _refusal(recognises: Callable[[Document], bool], message: str) -> Reader:
    def refuse(document: Document) -> list[Entry]:
        raise InputError(f"{document.origin}: {message}")

    return Reader(recognises, refuse)


_REFUSED = (
    _refusal(
        lambda document: is_workbook(document.binary),
        "this family cannot be read from a workbook; save the sheet as CSV",
    ),
    _refusal(
        lambda document: bool(document.binary),
        "not a text file or a workbook; save the puzzles as plain text, CSV or XLSX",
    ),
)


def _own_reader(family: Family) -> Reader:
    """The family's `read`, as the last row."""

    def read(document: Document) -> list[Entry]:
        return read_as(family, document.text, document.origin, document.options)

    def is_typed(document: Document) -> bool:
        """A text that looks like a path counts only if it reads without an error."""
        text = document.text.strip()
        if re.search(r"\s", text) or not re.search(r"/|\.[A-Za-z]+$", text):
            return True
        try:
            return {entry.puzzle is None for entry in read(document)} == {False}
        except InputError:
            return False

    return Reader(lambda document: True, read, is_typed=is_typed)


def reader_for(document: Document) -> Reader:
    return next(reader for reader in _table(document) if reader.recognises(document))


def read_document(document: Document) -> list[Entry]:
    """Raises InputError if it cannot be read, or holds no puzzle at all."""
    if not (entries := document.cached(reader_for).read(document)):
        raise InputError(f"{document.origin}: holds no puzzle")
    return entries


def document_of(content: bytes | str, origin: str, options: Mapping[str, Any]) -> Document:
    if isinstance(content, bytes) and not is_text(content):
        return Document(origin, "", options, binary=content)
    text = (content if isinstance(content, str) else decode(content)).lstrip("\ufeff")
    if text.lstrip().startswith("```"):  # pasted from Markdown
        text = re.sub(r"(?m)^ *```\w*", "", text)
    return Document(origin, text, options)
