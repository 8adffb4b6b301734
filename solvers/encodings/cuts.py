"""Connected by lazy cuts: clauses that are added only once an assignment breaks them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...models import Connected
from .booleans import TRUE, Booleans

_PAIRS = 3
"""How many cuts a piece gets. Each names another vertex inside it, and another outside."""


class Cuts:
    """A cut says: if this vertex and that one are on, some way out of this piece is open.

    Any path between the two leaves the piece, so no cut removes a connected assignment.
    """

    def __init__(self, connected: Connected, booleans: Booleans) -> None:
        self._vertices = [booleans.of(on) if on else TRUE for on in connected.vertices]
        self._neighbours = [
            [(far, booleans.of(on) if on else TRUE) for far, on in edges]
            for edges in connected.neighbours
        ]

    def against(self, true: set[int]) -> Iterator[list[int]]:
        """Clauses that the assignment with these literals breaks; none if it is connected."""
        vertices, pieces = self._vertices, self._pieces(true)
        if len(pieces) < 2:
            return
        for piece in pieces:
            inside = set(piece)
            # Each way out is shut by its edge or by its far end; it can open only if that does.
            shut = {
                edge if edge not in true else vertices[far]
                for vertex in piece
                for far, edge in self._neighbours[vertex]
                if far not in inside
            }
            outside = [vertices[v] for other in pieces if other is not piece for v in other]
            near, far = _spread([vertices[v] for v in piece]), _spread(outside)
            for one, other in dict.fromkeys(zip(near, far, strict=True)):
                yield sorted({-one, -other, *shut})

    def _pieces(self, true: set[int]) -> list[list[int]]:
        left = {v for v, on in enumerate(self._vertices) if on in true}
        pieces: list[list[int]] = []
        while left:
            pieces.append(piece := [left.pop()])
            for vertex in piece:
                for far, edge in self._neighbours[vertex]:
                    if far in left and edge in true:
                        left.remove(far)
                        piece.append(far)
        return pieces


def _spread(switches: Sequence[int]) -> list[int]:
    """A few of the switches. One that is always on makes the strongest cut."""
    if TRUE in switches:
        return [TRUE] * _PAIRS
    return [switches[len(switches) * n // _PAIRS] for n in range(_PAIRS)]
