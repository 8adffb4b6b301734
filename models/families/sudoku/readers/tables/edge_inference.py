"""Placing a drawn grid that has an empty edge, by how the other grids are laid out."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from itertools import product

from .drawn_grids import Drawn


class Trust(Enum):
    SURE = auto()
    LIKELY = auto()
    NONE = auto()


class Habits:
    def __init__(self, grids: Sequence[Drawn]) -> None:
        # Where some grid plainly lies; and where one could, but would then have clashing givens.
        self._drops: set[tuple[bool, int]] = set()
        self._lefts: set[int] = set()
        self._bad_drops: set[tuple[bool, int]] = set()
        self._bad_lefts: set[int] = set()
        for grid in grids:
            tops, lefts = grid.rows.starts, grid.columns.starts
            if len(tops) == 1 and grid.is_first:
                self._drops.add(_drop(grid, tops[0]))
            if len(lefts) == 1:
                self._lefts.add(lefts[0])
            if grid.sound:
                good_tops, good_lefts = zip(*grid.sound, strict=True)
                self._bad_lefts.update(left for left in lefts if left not in good_lefts)
                if grid.is_first:
                    self._bad_drops.update(_drop(grid, n) for n in tops if n not in good_tops)

    def place(
        self, grid: Drawn, on_its_sheet: Sequence[Drawn], titles: Sequence[int]
    ) -> tuple[int, int, Trust]:
        """Its first row and column. `titles` are the columns of the texts above it."""
        tops, lefts = self._tops(grid, on_its_sheet), self._sides(grid, on_its_sheet)
        places = list(product(tops, sorted(lefts, key=lambda left: left not in titles)))
        sound = [place for place in places if place in grid.sound]
        if not sound:
            return *places[0], Trust.NONE if grid.sound or len(places) > 1 else Trust.SURE
        like_others = [
            (top, left)
            for top, left in sound
            if left not in self._bad_lefts
            and not (grid.is_first and _drop(grid, top) in self._bad_drops)
        ]
        top, left = (best := like_others or sound)[0]
        if len(best) == 1:
            return top, left, Trust.SURE if (top, left) == places[0] else Trust.LIKELY
        is_usual = (top == grid.ceiling or all(place[0] == top for place in best)) and (
            left in (titles or [0]) or all(place[1] == left for place in best)
        )
        return top, left, Trust.LIKELY if is_usual else Trust.NONE

    def _tops(self, grid: Drawn, others: Sequence[Drawn]) -> Sequence[int]:
        starts = grid.rows.starts
        if len(starts) == 1:
            return starts
        if grid.is_first and (found := [n for n in starts if _drop(grid, n) in self._drops]):
            return found
        bands = {e.rows.starts[0]: e.rows.starts for e in others if e.ceiling == grid.ceiling}
        return _in_step(starts, list(bands.values()))

    def _sides(self, grid: Drawn, others: Sequence[Drawn]) -> Sequence[int]:
        starts = grid.columns.starts
        if found := [n for n in starts if n in self._lefts]:
            return found
        return _in_step(starts, [each.columns.starts for each in others if each.rows is grid.rows])


def _drop(grid: Drawn, top: int) -> tuple[bool, int]:
    """How far it lies below its title, or else below the top of the sheet."""
    return grid.ceiling > 0, top - grid.ceiling


def _in_step(starts: Sequence[int], all_starts: list[Sequence[int]]) -> Sequence[int]:
    """The starts that leave the grids evenly spaced, if any do."""
    if len(all_starts) < 3 or starts not in all_starts:
        return starts
    place = all_starts.index(starts)
    even = {
        first + place * (second - first)
        for first, second in product(*all_starts[:2])
        if all(first + n * (second - first) in some for n, some in enumerate(all_starts))
    }
    return sorted(even) or starts
