"""Where grids may lie along one side of a sheet, given the rows or columns that are in use.

A grid's first or last row may be empty, so a grid may have several places.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple


class Window(NamedTuple):
    starts: Sequence[int]
    offsets: Sequence[int]
    """Of the grid's lines from its start. Boxes may have an empty line between them."""
    missing: int
    """How many lines at its edges are empty."""

    def lines(self, start: int) -> list[int]:
        return [start + offset for offset in self.offsets]

    def reach(self) -> range:
        return range(self.starts[0], self.starts[-1] + self.offsets[-1] + 1)


def cover(used: Sequence[int], bounds: range, size: int, box: int) -> list[Window] | None:
    """The fewest grids that take in every used line, or None if that leaves one too empty."""
    plain = _cover(used, bounds, range(size))
    if plain is None and 1 < box < size:
        return _cover(used, bounds, [n + n // box for n in range(size)])
    return plain


def _cover(used: Sequence[int], bounds: range, offsets: Sequence[int]) -> list[Window] | None:
    length = offsets[-1] + 1
    groups: list[Sequence[int]] = []
    at = 0
    while at < len(used):
        end = bisect_left(used, used[at] + length)
        groups.append(used[at:end])
        at = end
    # Each start is as late as can be going forward, and as early as can be going back.
    latest, earliest = [group[0] for group in groups], list[int]()
    end = len(used)
    while end:
        earliest.insert(0, used[end - 1] - length + 1)
        end = bisect_right(used, earliest[0] - 1)
    for n in range(len(groups)):
        earliest[n] = max(earliest[n], earliest[n - 1] + length if n else bounds.start)
    for n in reversed(range(len(groups))):
        latest[n] = min(latest[n], (latest[n + 1] if n + 1 < len(groups) else bounds.stop) - length)
    windows: list[Window] = []
    for first, last in zip(earliest, latest, strict=True):
        starts, missing = list[int](), length
        for start in range(first, last + 1):
            inside = used[bisect_left(used, start) : bisect_left(used, start + length)]
            if inside and all(line - start in offsets for line in inside):
                starts.append(start)
                missing = min(missing, length - (inside[-1] - inside[0] + 1))
        if not starts or missing > min(2, len(offsets) // 2):
            return None
        windows.append(Window(starts, offsets, missing))
    return windows
