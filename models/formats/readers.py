"""The ordered table of readers. A document goes to the first row that recognises it.

The first row takes a text that mixes families, and hands each its own lines: see `mixed`.

To add a file format, write a module with a Reader in its family's folder, and list the Reader in
the family's `readers`. Sudoku's list is in `models/families/sudoku/readers/__init__.py`.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ..core.entry import Entry, InputError, warned
from ..core.family import Family
from ..core.reader import Document, Reader, Stream
from ..core.registry import all_families, default_family, get_family, is_family_name, read_as
from ..read_limits import limited
from .mixed import Owner, by_owner, claimant, families_for, is_json_line
from .refused import BINARY_MARKS, refusal
from .text import LINE_END, decode, is_workbook, model_ending

_OF_ANY_RECORD = "family", "genre", "puzzle", "name", "parameters"
_MARKDOWN_LINK = re.compile(
    r"(?m)^(?:[-*] |[0-9]+\. )?(?:\[([^]\r\n]*)\]\((https?://\S+)\)|<(https?://\S+)>)(?=\s*$)"
)


def _table(document: Document) -> Iterator[Reader]:
    """The rows are made on demand, so a family or a format is imported only when it is reached."""
    named = document.options.get("family")
    if (ending := model_ending(document.origin)) not in ("", "json"):
        named = next((each.name for each in all_families("") if ending in each.endings), named)
    if not named:
        yield _MIXED
    for family in [get_family(named)] if named else families_for(document.head):
        yield from (reader for reader in family.readers() if reader.is_sure)
        if named or family.recognises(document.head):
            break
    else:
        family = default_family()
    yield _REFUSED
    yield from (reader for reader in family.readers() if not reader.is_sure)
    yield _own_reader(family)


def _refuse(document: Document) -> list[Entry]:
    raise InputError(f"{document.origin}: {refusal(document)}")


def _shares(document: Document) -> dict[Owner, str]:
    def has_default(text: str) -> bool:
        entries = _read_share(document, Owner(default_family().name), text)
        return any(entry.puzzle for entry in entries)

    return by_owner(document.text, has_default)


def _is_mixed(document: Document) -> bool:
    families = [owner.family for owner in document.cached(_shares)]
    return families not in ([], [default_family().name])


def _read_mixed(document: Document) -> list[Entry]:
    shares = document.cached(_shares).items()
    return _merged(document, [_read_share(document, *share) for share in shares])


def _read_share(document: Document, owner: Owner, text: str) -> list[Entry]:
    origin = document.origin
    try:
        return read_document(Document(origin, text, {**document.options, "family": owner.family}))
    except InputError as error:
        lines = enumerate(map(str.strip, LINE_END.split(text)), 1)
        cause = str(error).removeprefix(f"{origin}: ")
        return [
            Entry(source=f"{origin}:{number}", error=cause, text=line)
            for number, line in lines
            if line and line[0] != "#"
        ]


def line_of(entry: Entry, origin: str) -> int:
    """The line at which an entry starts; 0 if its source names none."""
    number = entry.source[len(origin) + 1 :].partition(":")[0]
    return int(number) if number.isdecimal() else 0


def _merged(document: Document, shares: list[list[Entry]]) -> list[Entry]:
    entries = (entry for share in shares for entry in share)
    return sorted(entries, key=lambda entry: line_of(entry, document.origin))


_MIXED = Reader(_is_mixed, _read_mixed)
_REFUSED = Reader(lambda document: bool(refusal(document)), _refuse)


def with_strangers(stream: Stream, start: Document) -> Stream:
    """The stream, such that a line of another owner, far down the list, goes to that owner."""
    if start.options.get("family") or stream.family != default_family().name:
        return stream
    own = Owner(stream.family, is_json_line(LINE_END.split(start.head.strip(), 1)[0].strip()))

    def read(text: str, first: int) -> Iterator[Entry]:
        block = Document(start.origin, text, start.options)
        if set(shares := _shares(block)) <= {own}:
            return stream.read(text, first)
        found = [list(stream.read(shares.pop(own, ""), first))]
        for share in shares.items():
            found.append([_moved(e, start.origin, first - 1) for e in _read_share(block, *share)])
        return iter(_merged(block, found))

    return replace(stream, read=read)


def _moved(entry: Entry, origin: str, lines: int) -> Entry:
    error = re.sub(r"(?<=\bline )[0-9]+", lambda number: str(int(number[0]) + lines), entry.error)
    return replace(entry, source=f"{origin}:{line_of(entry, origin) + lines}", error=error)


def read_stranger(text: str, source: str) -> Entry | None:
    """The entry for a link or the like in a table's cell, if another family claims it."""
    if (family := claimant(text)) in (None, default_family().name):
        return None
    return _read_alone(text, source, family)


def read_strange_record(record: Mapping[str, Any], source: str) -> Entry | None:
    """The entry for an object within a JSON document, if it names another family."""
    family = record.get("family") or record.get("genre")
    if not (isinstance(family, str) and is_family_name(family)) or family == default_family().name:
        return None
    if get_family(family).recognises(text := json.dumps(record)):
        return _read_alone(text, source, family)
    # A family with no JSON of its own may still have its line in one, as `to_dict` writes it.
    if not (isinstance(line := record.get("puzzle"), str) and get_family(family).claims(line)):
        return None
    entry = replace(_read_alone(line, source, family), name=str(record.get("name") or ""))
    unused = ", ".join(key for key in record if key not in _OF_ANY_RECORD)
    return warned(entry, unused and f"these keys are not used: {unused[:80]}")


def _read_alone(text: str, source: str, family: str) -> Entry:
    return replace(_read_share(Document(source, text, {}), Owner(family), text)[0], source=source)


def _own_reader(family: Family) -> Reader:
    """The family's `read`, as the last row."""

    def read(document: Document) -> list[Entry]:
        return read_as(family, document.text, document.origin, document.options)

    def is_typed(document: Document) -> bool:
        """A text that looks like a path counts only if it reads without an error."""
        text = document.text.strip()
        if "://" in text or family.claims(text):
            return True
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
    if (reader := document.cached(reader_for)).starts_program and not document.path:
        raise InputError(
            f"{document.origin}: reading this format starts a program, which is done only for "
            "a file that you name itself, as in FOLDER/*"
        )
    if not (entries := limited(lambda: reader.read(document), Entry(source=document.origin))):
        raise InputError(f"{document.origin}: holds no puzzle")
    return entries


def document_of(content: bytes | str, origin: str, options: Mapping[str, Any]) -> Document:
    if isinstance(content, bytes) and (is_workbook(content) or content.startswith(BINARY_MARKS)):
        return Document(origin, "", options, binary=content)
    try:
        text = decode(content, options.get("encoding"))
    except InputError as error:
        raise InputError(f"{origin}: not a text file or a workbook: {error}") from None
    if isinstance(content, bytes) and text.count("\0", 0, 4096) > 3:
        return Document(origin, "", options, binary=content)
    if text.lstrip().startswith("```"):  # pasted from Markdown
        text = re.sub(r"(?m)^ *```\w*", "", text)
    if "](http" in text or "<http" in text:
        text = _MARKDOWN_LINK.sub(lambda link: f"{link[2] or link[3]} {link[1] or ''}", text)
    return Document(origin, text, options)
