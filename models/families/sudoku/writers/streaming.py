"""Entries one by one, so that a long list is never all in memory."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ....core.entry import Entry
from ....formats.inputs import Part
from ....formats.text import decode_lines

# A block's entries take about a hundred times its bytes.
_BLOCK = 2**16


def entries_in(parts: Iterable[Part]) -> Iterator[Entry]:
    for part in parts:
        if isinstance(part, list):
            yield from part
            continue
        line = 1
        for block in part.blocks(lambda: _BLOCK):
            yield from part.listing.read(decode_lines(block), line)
            line += len(block.splitlines())
