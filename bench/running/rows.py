"""The rows of a comparison: each entry, with its line of `puzzles.jsonl` unless it is invalid."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator
from typing import Any

from ...models import Entry
from ..storage.spill import Entries, Spill, new_list

Row = tuple[Entry, dict[str, Any] | None]


class Rows:
    """Rows by number. With a Spill, a long list of them takes little memory."""

    def __init__(self, rows: Iterable[Row], spill: Spill | None) -> None:
        self.entries = Entries((), compact=spill is not None)
        self.lines: list[dict[str, Any]] = new_list(spill)
        self._places = array("i")
        for entry, line in rows:
            self.entries.append(entry)
            self._places.append(len(self.lines) if line else -1)
            if line:
                self.lines.append(line)

    def line(self, number: int) -> dict[str, Any] | None:
        return self.lines[place] if (place := self._places[number]) >= 0 else None

    def __iter__(self) -> Iterator[Row]:
        return ((entry, self.line(number)) for number, entry in enumerate(self.entries))
