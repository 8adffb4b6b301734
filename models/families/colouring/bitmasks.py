"""Graphs as bit masks, with DSATUR and clique search.

Bit v of `adjacent[u]` is set if an edge joins u and v, counted from 0. Searches have a budget of
steps, so that no result depends on the clock.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

Edges = Sequence[tuple[int, int]]
_SEARCH_STEPS = 100_000
_COVER_STEPS = 300_000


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
        """The solution, from the colour of each rank."""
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
        """The state after colouring the vertex, with a colour in use or the next one."""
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
    """A greedy colouring: DSATUR with no backtracking."""
    colours = [0] * len(graph.adjacent)
    state = Saturation.blank(len(colours))
    while state.uncoloured:
        vertex = lowest(state.levels[-1])
        free = (colour for colour, barred in enumerate(state.barred) if not barred >> vertex & 1)
        colour = next(free, len(state.barred))
        state = state.after(vertex, graph.adjacent[vertex], colour)
        colours[vertex] = colour + 1
    return graph.solution(colours)


def large_clique(adjacent: Sequence[int]) -> list[int]:
    """The largest clique, unless the step budget runs out. Vertices come by falling degree."""
    # A step on longer masks takes longer.
    steps = _SEARCH_STEPS // (1 + len(adjacent) // 2000)
    best: list[int] = []
    # Greedy starts first: on a large graph the exact search never leaves its first branch.
    left = steps
    for vertex, neighbours in enumerate(adjacent):
        if left <= 0 or neighbours.bit_count() < len(best):
            break
        clique, spent = _grown(adjacent, [vertex], neighbours, left - steps * 4 // 5)
        best, left = max(best, clique, key=len), left - spent - len(clique)
    best = _improved(adjacent, best, steps)
    if not all(adjacent[one] >> other & 1 for one, other in combinations(best, 2)):
        raise RuntimeError(f"{best} is no clique")  # a lower bound rests on it
    return sorted(best)


def _grown(
    adjacent: Sequence[int], clique: list[int], candidates: int, steps: int
) -> tuple[list[int], int]:
    """A maximal clique, and the steps spent. While they last, it keeps most candidates open."""
    spent = 0
    while candidates:
        vertex = lowest(candidates)
        if spent < steps:
            spent += candidates.bit_count()
            kept = {each: (adjacent[each] & candidates).bit_count() for each in members(candidates)}
            vertex = max(kept, key=kept.__getitem__)
        clique.append(vertex)
        candidates &= adjacent[vertex]
    return clique, spent


def _improved(adjacent: Sequence[int], best: list[int], steps: int) -> list[int]:
    """Branch and bound: candidates that fit in c colours add at most c to a clique."""
    clique: list[int] = []
    candidates = [(1 << len(adjacent)) - 1]
    untried = [_by_colour(adjacent, candidates[0])]
    while untried and steps > 0:
        if not untried[-1] or len(clique) + untried[-1][-1][1] <= len(best):
            del untried[-1], candidates[-1], clique[-1:]
            continue
        vertex, _ = untried[-1].pop()
        candidates[-1] ^= 1 << vertex
        clique.append(vertex)
        if len(clique) > len(best):
            best = clique.copy()
        candidates.append(candidates[-1] & adjacent[vertex])
        untried.append(_by_colour(adjacent, candidates[-1]))
        steps -= 2 + len(untried[-1])
    return best


def _by_colour(adjacent: Sequence[int], vertices: int) -> list[tuple[int, int]]:
    """Each vertex and its colour in a greedy colouring, lowest colour first."""
    coloured: list[tuple[int, int]] = []
    colour = 0
    while free := vertices:
        colour += 1
        while free:
            bit = free & -free
            vertex = bit.bit_length() - 1
            coloured.append((vertex, colour))
            vertices ^= bit
            free &= ~(adjacent[vertex] | bit)
    return coloured


def clique_cover(adjacent: Sequence[int], colours: int) -> Iterator[list[int]]:
    """Cliques that hold every edge between them.

    One that needs every colour is kept whole, since a backend then knows that each colour appears
    in it. The others take only edges that no earlier clique has, which keeps an encoding small.
    """
    uncovered, steps = list(adjacent), _COVER_STEPS
    for one in range(len(adjacent)):
        while uncovered[one]:
            other = lowest(uncovered[one])
            common, clique = adjacent[one] & adjacent[other], []
            if steps > 0 and common.bit_count() + 2 >= colours:
                clique, spent = _grown(adjacent, [one, other], common, steps)
                steps -= spent
            if len(clique) < max(colours, 2):
                common = uncovered[one] & uncovered[other]
                clique, spent = _grown(uncovered, [one, other], common, steps)
                steps -= spent
            others = ~sum(1 << vertex for vertex in clique)
            for vertex in clique:
                uncovered[vertex] &= others
            yield clique
