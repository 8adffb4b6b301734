"""The candidates of each cell, as bit masks, and the houses that hold the cells."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ...models import Constraint
from .._propagation import Contradiction, peers_of


class House(NamedTuple):
    label: str
    cells: Sequence[int]
    needs: int
    """The digits that must appear: all of them if there are as many as cells, else none."""


class Overlap(NamedTuple):
    """Two houses that share several cells."""

    base: House
    shared: Sequence[int]
    rest_of_base: Sequence[int]
    rest_of_cover: Sequence[int]


@dataclass(frozen=True)
class Layout:
    houses: Sequence[House]
    peers: Sequence[Sequence[int]]
    box_overlaps: Sequence[Overlap]
    line_overlaps: Sequence[Overlap]


@lru_cache(maxsize=16)
def layout_of(rules: tuple[Constraint, ...], domains: tuple[int, ...]) -> Layout:
    houses: list[House] = []
    for rule in rules:
        digits = union(domains, rule.scope)
        full = digits.bit_count() == len(rule.scope)
        houses.append(House(rule.label, rule.scope, digits if full else 0))
    boxes: list[Overlap] = []
    lines: list[Overlap] = []
    members = [(house, set(house.cells)) for house in houses]
    for base, one in members:
        for _, other in members:
            if base.needs and len(one & other) > 1 and other - one:
                overlap = Overlap(base, *map(sorted, (one & other, one - other, other - one)))
                (lines if base.label.startswith(("row", "column")) else boxes).append(overlap)
    return Layout(houses, peers_of((rule.scope for rule in rules), len(domains)), boxes, lines)


def union(candidates: Sequence[int], cells: Iterable[int]) -> int:
    digits = 0
    for cell in cells:
        digits |= candidates[cell]
    return digits


class Move(NamedTuple):
    """What a technique found, as pairs of a cell and a mask of digits."""

    placement: tuple[int, int] | None = None
    eliminations: Sequence[tuple[int, int]] = ()
    where: str = ""


@dataclass
class Board:
    """A solved cell keeps its digit as its one candidate, and no peer has that candidate."""

    layout: Layout
    candidates: list[int]
    unsolved: dict[int, None]
    """A set that keeps reading order."""

    @classmethod
    def start(cls, layout: Layout, candidates: list[int]) -> Board:
        if not all(candidates):
            raise Contradiction
        board = cls(layout, candidates.copy(), dict.fromkeys(range(len(candidates))))
        for cell, digits in enumerate(candidates):
            if digits.bit_count() == 1:
                board.play(Move(placement=(cell, digits)))
        return board

    def copy(self) -> Board:
        return Board(self.layout, self.candidates.copy(), self.unsolved.copy())

    def removal(self, digits: int, cells: Iterable[int], where: str) -> Move | None:
        """The move that takes `digits` from `cells`, unless it would change nothing."""
        found = [(cell, gone) for cell in cells if (gone := self.candidates[cell] & digits)]
        return Move(eliminations=found, where=where) if found else None

    def play(self, move: Move) -> None:
        candidates, eliminations = self.candidates, move.eliminations
        if move.placement:
            cell, digit = move.placement
            candidates[cell] = digit
            del self.unsolved[cell]
            eliminations = [(p, digit) for p in self.layout.peers[cell] if candidates[p] & digit]
        for cell, digits in eliminations:
            candidates[cell] &= ~digits
            if not candidates[cell]:
                raise Contradiction


Technique = Callable[[Board], Move | None]
