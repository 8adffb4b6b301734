"""The graph that chains run on.

A node is a digit in one cell, or in a group of cells where two houses meet. Of two nodes with a
strong link, at least one is true; of two with a weak link, at most one.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import Flag, auto

from ..board import Board, Marks, bivalue_cells, conjugate_pairs, per_position
from ..layout import House, members, only

Node = tuple[int, int]
"""A digit and a set of cells."""


class Use(Flag):
    """The kinds of strong link that a chain may use."""

    HOUSES = auto()
    CELLS = auto()
    GROUPS = auto()


@per_position
def graph_of(board: Board, use: Use) -> Graph:
    return Graph(board, use)


class Graph:
    """Only nodes that have a strong link can be in a chain, and only those are numbered."""

    def __init__(self, board: Board, use: Use) -> None:
        self._board = board
        self._mixed = Use.HOUSES in use and Use.CELLS in use
        numbers: dict[Node, int] = {}
        self.houses: dict[tuple[int, int], House | None] = {}
        """For each strong link, both ways, its house; or None if it lies within a cell."""
        for one, other, house in _strong_links(board, use):
            a, b = numbers.setdefault(one, len(numbers)), numbers.setdefault(other, len(numbers))
            self.houses[a, b] = self.houses[b, a] = self.houses.get((a, b), house)
        self.nodes = list(numbers)
        self.strong: list[list[int]] = [[] for _ in numbers]
        for a, b in self.houses:
            self.strong[a].append(b)

        # Candidates are packed as one set of cells for each digit in turn.
        width = self._width = len(board.candidates)
        alike: dict[int, list[tuple[int, int]]] = {}
        within: dict[int, list[int]] = {}
        for number, (digit, cells) in enumerate(self.nodes):
            alike.setdefault(digit, []).append((number, cells))
            if self._mixed and not cells & (cells - 1):
                within.setdefault(cells, []).append(number)
        self.weak: list[list[int]] = []
        self.excluded: list[int] = []
        """For each node, the candidates that are false if it is true."""
        for number, (digit, cells) in enumerate(self.nodes):
            seen = board.layout.seeing(cells) & board.places[digit]
            weak = [other for other, there in alike[digit] if there & seen == there]
            excluded = seen << digit * width
            if cells in within:
                weak += [other for other in within[cells] if other != number]
                for other in members(board.candidates[only(cells)] ^ 1 << digit):
                    excluded |= cells << other * width
            self.weak.append(weak)
            self.excluded.append(excluded)

    def unpack(self, candidates: int) -> Marks:
        width, digits = self._width, range(len(self._board.places))
        everywhere = (1 << width) - 1
        return [(d, cells) for d in digits if (cells := candidates >> d * width & everywhere)]


def _strong_links(board: Board, use: Use) -> Iterator[tuple[Node, Node, House | None]]:
    if Use.CELLS in use:
        for cell in members(bivalue_cells(board)):
            one, other = members(board.candidates[cell])
            yield (one, 1 << cell), (other, 1 << cell), None
    if Use.HOUSES in use:
        for digit, pairs in enumerate(conjugate_pairs(board)):
            for house, a, b in pairs:
                yield (digit, 1 << a), (digit, 1 << b), house
    if Use.GROUPS in use:
        for house, digit, cells in board.homes():
            if cells.bit_count() < 3:
                continue
            crossings = board.layout.crossings[house.number]
            parts = [part for other in crossings if (part := cells & other.cells) & (part - 1)]
            for part in parts:
                rest = cells ^ part
                if rest and (not rest & (rest - 1) or any(rest & each == rest for each in parts)):
                    yield (digit, part), (digit, rest), house
