"""The `colouring` backend: exact DSATUR search, or one of networkx's greedy heuristics.

A Model of AllDifferents becomes its conflict graph: variables are vertices, values are colours, and
an edge joins variables that must differ. `graphs` searches a graph puzzle directly. A heuristic
proves nothing, so it stops as stuck if it needs too many colours or is asked for a second solution.

Other packages use nothing in it.
"""

from __future__ import annotations

import importlib
import typing
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING

from ....models import Model, Puzzle
from ....models.families.colouring.puzzles import ChromaticNumber, Graph, GraphColouring
from ...encodings.bitmasks import BitmaskCodec, bits
from ...encodings.simplify import apply_givens, beyond_all_different, restrict
from ...interface import Built, Solver, missing
from ...outcome import Budget, Find, Outcome, Stuck
from .graphs import ChromaticSearch, DsaturSearch, GreedyColouring, greedy_colours

if TYPE_CHECKING:
    import networkx

Strategy = typing.Literal[
    "off",
    "DSATUR",
    "saturation_largest_first",
    "largest_first",
    "smallest_last",
    "independent_set",
    "random_sequential",
    "connected_sequential",
    "connected_sequential_bfs",
    "connected_sequential_dfs",
]


@dataclass(frozen=True)
class Colouring(Solver):
    """Exact DSATUR search on the conflict graph, or a networkx greedy heuristic."""

    greedy: Strategy = "off"

    views = ("model", "bounded")

    def unavailable(self) -> str | None:
        return missing("networkx", "networkx")

    def refuses(self, puzzle: Puzzle, query: Find) -> str | None:
        if isinstance(puzzle, Graph):
            return "it takes no assumptions on a graph" if query.assume else None
        if "model" not in puzzle.views:
            return f"it does not apply to this kind of puzzle ({puzzle.family})"
        return beyond_all_different(puzzle.full_model())

    def load(self) -> None:
        importlib.import_module("networkx")

    def build(self, puzzle: Puzzle) -> Built:
        if isinstance(puzzle, Graph) and self.greedy != "off":
            return GreedyColouring(puzzle, self.greedy)
        if isinstance(puzzle, ChromaticNumber):
            return ChromaticSearch(self, puzzle)
        if isinstance(puzzle, GraphColouring):
            return DsaturSearch(puzzle, puzzle.colours)
        return _ConflictGraph(puzzle.model(), self.greedy)


class _ConflictGraph(Built):
    def __init__(self, model: Model, greedy: Strategy) -> None:
        import networkx

        if reason := beyond_all_different(model):
            raise ValueError(reason)
        self.greedy = greedy
        self.domains, houses = apply_givens(model)
        self.codec = BitmaskCodec(self.domains)
        self.graph = networkx.Graph()
        self.graph.add_nodes_from(range(len(self.domains)))
        for house in houses:
            self.graph.add_edges_from(combinations(house.scope, 2))

    def run(self, query: Find, budget: Budget) -> Outcome:
        allowed = self.codec.masks(restrict(self.domains, query.assume))
        stats = {"vertices": len(self.graph), "edges": self.graph.number_of_edges()}
        if self.greedy == "off":
            colourings = _dsatur(self.graph, allowed, budget, stats)
        else:
            colourings = _greedy(self.graph, allowed, self.greedy, budget, stats)
        solutions = (list(map(self.codec.value, colours)) for colours in colourings)
        return Outcome.collect(solutions, query, budget, stats)


def _dsatur(
    graph: networkx.Graph, allowed: list[int], budget: Budget, stats: dict[str, int]
) -> Iterator[Sequence[int]]:
    """Every proper colouring that gives each vertex one of its `allowed` colours (bit masks).

    The next vertex is the most saturated: the one with the fewest colours left, and among those
    the one with the most uncoloured neighbours.
    """
    stats["nodes"] = 0
    neighbours = [set(graph[vertex]) for vertex in range(len(allowed))]
    uncoloured = set(graph)
    # For each coloured vertex: the colours it had, those not yet tried, and the neighbours pruned.
    stack: list[tuple[int, int, Iterator[int], list[int]]] = []
    while True:
        if uncoloured:
            left = {vertex: allowed[vertex].bit_count() for vertex in uncoloured}
            vertex = min(left, key=left.__getitem__)
            # With one colour left or none there is no choice to make, so no tie to break.
            if left[vertex] > 1:
                tied = [other for other in left if left[other] == left[vertex]]
                vertex = max(tied, key=lambda v: (len(neighbours[v] & uncoloured), -v))
            uncoloured.remove(vertex)
            stack.append((vertex, allowed[vertex], bits(allowed[vertex]), []))
        else:
            yield allowed

        while stack:
            vertex, choices, untried, pruned = stack[-1]
            for neighbour in pruned:
                allowed[neighbour] |= allowed[vertex]
            if colour := next(untried, 0):
                stats["nodes"] += 1
                budget.check()
                allowed[vertex] = colour
                pruned[:] = [n for n in neighbours[vertex] & uncoloured if allowed[n] & colour]
                for neighbour in pruned:
                    allowed[neighbour] ^= colour
                break
            allowed[vertex] = choices
            uncoloured.add(vertex)
            stack.pop()
        else:
            return


def _greedy(
    graph: networkx.Graph, allowed: list[int], strategy: str, budget: Budget, stats: dict[str, int]
) -> Iterator[Sequence[int]]:
    """The heuristic's colouring, if it fits. A heuristic proves nothing, so it ends as stuck."""
    import networkx

    # greedy_color takes no precolouring. So add a clique with a vertex for each colour, merge each
    # precoloured vertex into it, and join the other vertices to the colours that they cannot take.
    palette = list(bits((1 << max(allowed, default=0).bit_length()) - 1))
    node = [-mask if mask.bit_count() == 1 else vertex for vertex, mask in enumerate(allowed)]
    joined = networkx.complete_graph([-colour for colour in palette])
    joined.add_nodes_from(node)
    joined.add_edges_from((node[one], node[other]) for one, other in graph.edges)
    for vertex, mask in enumerate(allowed):
        joined.add_edges_from((node[vertex], -colour) for colour in palette if not mask & colour)
    if networkx.number_of_selfloops(joined):
        raise Stuck

    found = greedy_colours(joined, strategy, budget)
    stats["colours"] = len(set(found.values()))
    if stats["colours"] == len(palette):
        colour_of = {found[-colour]: colour for colour in palette}
        yield [colour_of[found[each]] for each in node]
    raise Stuck
