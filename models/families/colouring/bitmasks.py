"""A graph as bit masks: bit v of `adjacent[u]` is set if an edge joins u and v, counted from 0."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

Edges = Sequence[tuple[int, int]]


def members(mask: int) -> Iterator[int]:
    while mask:
        bit = mask & -mask
        yield bit.bit_length() - 1
        mask ^= bit


def lowest(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


class Ranked:
    """The graph renumbered by falling degree, so that a mask's lowest bit is its busiest vertex."""

    def __init__(self, vertices: int, edges: Edges) -> None:
        neighbours: list[list[int]] = [[] for _ in range(vertices)]
        for one, other in edges:
            neighbours[one - 1].append(other - 1)
            neighbours[other - 1].append(one - 1)
        self.variables = sorted(range(vertices), key=lambda vertex: -len(neighbours[vertex]))
        """For each rank, the vertex's place in a solution."""
        self.ranks = sorted(range(vertices), key=self.variables.__getitem__)
        bit = [1 << rank for rank in self.ranks]
        self.adjacent = [sum(map(bit.__getitem__, neighbours[each])) for each in self.variables]

    def solution(self, colours: Sequence[int]) -> tuple[int, ...]:
        """From the colour of each rank."""
        return tuple(map(colours.__getitem__, self.ranks))


class Saturation:
    """DSATUR's state: the uncoloured vertices, by how many colours their neighbours have."""

    __slots__ = ("barred", "levels", "uncoloured")

    def __init__(self, uncoloured: int, levels: list[int], barred: list[int]) -> None:
        self.uncoloured = uncoloured
        self.levels = levels
        """For each saturation, its vertices. The last is empty only when all are coloured."""
        self.barred = barred
        """For each colour in use, counted from 0, the vertices that cannot take it."""

    @classmethod
    def blank(cls, vertices: int) -> Saturation:
        return cls((1 << vertices) - 1, [(1 << vertices) - 1], [])

    def after(self, vertex: int, neighbours: int, colour: int) -> Saturation:
        """Once the vertex has the colour, which is one in use or the next."""
        uncoloured = self.uncoloured ^ (1 << vertex)
        barred = self.barred.copy()
        if colour == len(barred):
            barred.append(0)
        rising = neighbours & uncoloured & ~barred[colour]
        barred[colour] |= neighbours
        staying, risen, levels = uncoloured ^ rising, 0, []
        for level in self.levels:
            levels.append(level & staying | risen)
            risen = level & rising
        levels.append(risen)
        while len(levels) > 1 and not levels[-1]:
            levels.pop()
        return Saturation(uncoloured, levels, barred)


def quick_colouring(graph: Ranked) -> tuple[int, ...]:
    """By DSATUR with no backtracking."""
    colours = [0] * len(graph.adjacent)
    state = Saturation.blank(len(colours))
    while state.uncoloured:
        vertex = lowest(state.levels[-1])
        free = (colour for colour, barred in enumerate(state.barred) if not barred >> vertex & 1)
        colour = next(free, len(state.barred))
        state = state.after(vertex, graph.adjacent[vertex], colour)
        colours[vertex] = colour + 1
    return graph.solution(colours)
