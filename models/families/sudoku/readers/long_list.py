"""A long list of 9×9 puzzles, read in blocks so that its length costs no memory."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import BinaryIO

from ....core.entry import InputError
from ....formats.text import decode, wide_encoding
from ....formats.workbook import is_workbook
from ..classic import Sudoku
from . import listing_of
from .json import is_json, is_json_lines
from .listing import Listing, Shape
from .opensudoku import is_xml
from .symbols import Reading

MANY = 200
"""From this many puzzles on, bulk work repays its start."""
BLOCK = 2**19
"""The most bytes that are read at once."""
_TRIED = 20


def long_listing(head: bytes, origin: str, reading: Reading) -> tuple[Listing, Shape | None] | None:
    """How to read the file that starts so, if it is a long list."""
    if len(head) < 82 * MANY or is_workbook(head):
        return None
    text = decode(head).lstrip("\ufeff")
    # With a NUL it may be no text at all, which the ordinary reader decides.
    if "\0" in text[: 2**14] or is_xml(text) or (is_json(text) and not is_json_lines(text[:BLOCK])):
        return None
    listing = listing_of(text, origin, reading)
    lines = (line[0] for line in re.finditer(rb"[^\r\n]{81,}", text.encode(errors="replace")))
    if len(list(islice(filter(listing.can_end, lines), MANY))) < MANY:
        return None
    if not listing.is_plain_text:
        first = [entry.puzzle for entry in islice(listing.read(text, 1), _TRIED)]
        if 2 * sum(type(puzzle) is Sudoku and puzzle.size == 9 for puzzle in first) < _TRIED:
            return None
    return listing, listing.shape(text[: 2**15])


@dataclass(frozen=True)
class LongList:
    origin: str
    listing: Listing
    shape: Shape | None
    open: Callable[[], BinaryIO]
    head: bytes = b""
    """What was taken from a stream that cannot be read again."""
    estimate: int | None = None
    """About how many puzzles it has, if its size is known."""

    def blocks(self, size: Callable[[], int] = lambda: BLOCK) -> Iterator[bytes]:
        """Its bytes, about `size()` at a time, cut only where each block reads the same alone."""
        held: list[bytes] = []
        try:
            with self.open() as file:
                head = io.BytesIO(self.head)
                for chunk in _narrow(iter(lambda: head.read(size()) or file.read(size()), b"")):
                    if end := self._last_end(chunk):
                        yield b"".join([*held, memoryview(chunk)[:end]])
                        held, chunk = [], chunk[end:]
                    held.append(chunk)
        except OSError as error:
            raise InputError(f"{self.origin}: {error.strerror}") from None
        if rest := b"".join(held):
            yield rest

    def _last_end(self, chunk: bytes) -> int:
        """Of the lines that lie wholly in the chunk. A last CR may be half of a line's end."""
        mark = b"\n" if b"\n" in chunk else b"\r"
        end = chunk.rfind(mark, 0, len(chunk) - (mark == b"\r"))
        while (start := chunk.rfind(mark, 0, max(end, 0))) >= 0:
            line = chunk[start + 1 : end].removesuffix(b"\r").rpartition(b"\r")[2]
            if self.listing.can_end(line):
                return end + 1
            end = start
        return 0


def _narrow(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """In UTF-8, if they are in UTF-16 or UTF-32."""
    first = next(chunks, b"")
    if encoding := wide_encoding(first):
        texts = codecs.iterdecode(chain([first], chunks), encoding, "replace")
        return (text.encode() for text in texts)
    return chain([first], chunks)
