"""A long list of 9×9 puzzles, read in blocks so that its length costs no memory.

A line that starts with 81 cells, or with a short id and then those, is never part of a grid, and
takes no title. So the text on either side of one reads the same alone as in the whole file.
"""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import BinaryIO

from ._entry import InputError
from ._text import UTF_16_MARKS

MANY = 200
"""From this many puzzles on, bulk work repays its start."""
BLOCK = 2**19
"""The most bytes that are read at once."""

_ID = rb"[0-9A-Za-z]{1,13}[ \t,;](?=[0.*_-]{0,80}[1-9])"
_NO_BORDER = rb"(?=[.*_-]{0,80}[0-9]|\.{81})"
_LINE = (
    rb"(?:%b)?%b" % (_ID, _NO_BORDER) + rb"[0-9.*_-]{81}(?:[ \t,;:|][^\r\n]*)?(?:\r?\n|\r(?=[^\n]))"
)
_ANY_LINE = rb"(?<![^\r\n])" + _LINE
_UP_TO_THE_LAST_LINE = rb"(?s:.*)[\r\n]" + _LINE


def starts_a_long_list(head: bytes) -> bool:
    # With a NUL it may be no text at all, which the ordinary reader decides.
    if len(head) < 82 * MANY or b"\0" in head[: 2**14] or head.startswith(UTF_16_MARKS):
        return False
    return len(list(islice(re.finditer(_ANY_LINE, head), MANY))) == MANY


@dataclass(frozen=True)
class LongList:
    origin: str
    open: Callable[[], BinaryIO]
    head: bytes = b""
    """What was taken from a stream that cannot be read again."""
    estimate: int | None = None
    """About how many puzzles it has, if its size is known."""

    def blocks(self, size: Callable[[], int] = lambda: BLOCK) -> Iterator[bytes]:
        """Its bytes, about `size()` at a time, cut only after lines that hold 81 cells."""
        held: list[bytes] = []
        try:
            with self.open() as file:
                head = io.BytesIO(self.head)
                while chunk := head.read(size()) or file.read(size()):
                    if whole := re.match(_UP_TO_THE_LAST_LINE, chunk):
                        yield b"".join([*held, memoryview(chunk)[: whole.end()]])
                        held, chunk = [], chunk[whole.end() :]
                    held.append(chunk)
        except OSError as error:
            raise InputError(f"{self.origin}: {error.strerror}") from None
        if rest := b"".join(held):
            yield rest
