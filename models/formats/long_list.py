"""Long lists of puzzles, read in blocks so that memory use does not grow with their length."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, BinaryIO

from ..core.entry import Entry, InputError
from ..core.reader import Document, Stream
from .parameters import with_parameters
from .readers import reader_for, with_strangers
from .text import decode, undecodable

MANY = 200
"""From this many puzzles on, bulk work repays its start-up time."""
BLOCK = 2**19
"""The most bytes that are read at once."""
_SHORTEST = 82 * MANY
_ENTRY_BLOCK = 2**16  # a block's entries take about a hundred times its bytes


def stream_for(start: Document) -> Stream | None:
    """The stream for a file with this start, if it is a long list and its reader offers one."""
    # A file with a NUL may not be text at all, which only reading it whole will show.
    if len(start.text) < _SHORTEST or "\0" in start.text[: 2**14]:
        return None
    if not (stream := start.cached(reader_for).stream(start)):
        return None
    lines = (line[0] for line in re.finditer(rb"[^\r\n]+", start.text.encode(errors="replace")))
    is_long = len(list(islice(filter(stream.can_end, lines), MANY))) == MANY
    return with_strangers(stream, start) if is_long else None


@dataclass(frozen=True)
class LongList:
    """A file that is opened but not yet read."""

    origin: str
    options: Mapping[str, Any]
    stream: Stream
    open: Callable[[], BinaryIO]
    head: bytes = b""
    """What was taken from a stream that cannot be read again."""
    estimate: int | None = None
    """About how many puzzles it has, if its size is known."""
    encoding: str | None = None
    """None if its start is UTF-8, and so may be ASCII: each block is then decoded by itself."""

    def text_of(self, block: bytes) -> str:
        try:
            return decode(block, self.encoding and "utf-8")
        except InputError as error:
            raise InputError(f"{self.origin}: in one block of it, {error}") from None

    def blocks(self, size: Callable[[], int] = lambda: BLOCK) -> Iterator[bytes]:
        """Its bytes, about `size()` at a time, cut only where each block reads the same alone."""
        held: list[bytes] = []
        try:
            with self.open() as file:
                head = io.BytesIO(self.head)
                chunks = iter(lambda: head.read(size()) or file.read(size()), b"")
                if self.encoding:  # blocks are cut and scanned as UTF-8
                    errors = "strict" if self.options.get("encoding") else "replace"
                    chunks = map(str.encode, codecs.iterdecode(chunks, self.encoding, errors))
                for chunk in chunks:
                    if end := self._last_end(chunk):
                        yield b"".join([*held, memoryview(chunk)[:end]])
                        held, chunk = [], chunk[end:]
                    held.append(chunk)
        except OSError as error:
            raise InputError(f"{self.origin}: {error.strerror}") from None
        except UnicodeError as error:
            raise InputError(f"{self.origin}: in one block of it, {undecodable(error)}") from None
        if rest := b"".join(held):
            yield rest

    def _last_end(self, chunk: bytes) -> int:
        """Of the lines that lie wholly in the chunk. A last CR may be half of a line's end."""
        mark = b"\n" if b"\n" in chunk else b"\r"
        end = chunk.rfind(mark, 0, len(chunk) - (mark == b"\r"))
        while (start := chunk.rfind(mark, 0, max(end, 0))) >= 0:
            line = chunk[start + 1 : end].removesuffix(b"\r").rpartition(b"\r")[2]
            if self.stream.can_end(line):
                return end + 1
            end = start
        return 0


def entries_in(parts: Iterable[list[Entry] | LongList]) -> Iterator[Entry]:
    """The entries one by one, so that a long list is never all in memory."""
    for part in parts:
        if isinstance(part, list):
            yield from part
            continue
        line = 1
        for block in part.blocks(lambda: _ENTRY_BLOCK):
            entries = list(part.stream.read(text := part.text_of(block), line))
            yield from with_parameters(text, part.origin, entries, line)
            line += len(block.splitlines())
