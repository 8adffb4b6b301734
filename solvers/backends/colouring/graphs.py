"""The `colouring` backend's searches on a graph puzzle, where colours are interchangeable."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ....models import Solution
from ....models.families.colouring.bitmasks import Saturation, large_clique
from ....models.families.colouring.puzzles import ChromaticNumber, Graph, GraphColouring
from ...encodings.bounding import Bounding
from ...interface import Built, Solver
from ...outcome import Budget, Find, Optimise, Outcome, Stuck

if TYPE_CHECKING:
    import networkx

_MOST_TIED = 16


def _sizes(puzzle: Graph) -> dict[str, int]:
    return {"vertices": puzzle.vertices, "edges": len(puzzle.edges)}


class DsaturSearch(Built):
    """DSATUR with backtracking. It starts from a clique, and tries only one unused colour."""

    def __init__(self, puzzle: Graph, colours: int) -> None:
        self.puzzle, self.colours = puzzle, colours
        self.graph = puzzle._ranked()
        self.clique = large_clique(self.graph.adjacent)

    def run(self, query: Find, budget: Budget) -> Outcome:
        stats = _sizes(self.puzzle) | {"nodes": 0}
        return Outcome.collect(self._search(budget, stats), query, budget, stats)

    def _search(self, budget: Budget, stats: dict[str, int]) -> Iterator[Solution]:
        adjacent, most = self.graph.adjacent, self.colours
        if len(self.clique) > most:
            return
        colours, state = [0] * len(adjacent), Saturation.blank(len(adjacent))
        for colour, vertex in enumerate(self.clique):
            colours[vertex] = colour + 1
            state = state.after(vertex, adjacent[vertex], colour)
        # Each choice that is still to be tried, with the state in which it arose.
        untried: list[tuple[Saturation, int, int]] = []
        while True:
            if not state.uncoloured:
                yield self.graph.solution(colours)
            elif len(state.levels) <= most:
                vertex, used = _next_vertex(state, adjacent), len(state.barred)
                if used < most:
                    untried.append((state, vertex, used))
                for colour in range(used - 1, -1, -1):
                    if not state.barred[colour] >> vertex & 1:
                        untried.append((state, vertex, colour))
            if not untried:
                return
            state, vertex, colour = untried.pop()
            state = state.after(vertex, adjacent[vertex], colour)
            colours[vertex] = colour + 1
            stats["nodes"] += 1
            budget.check()


def _next_vertex(state: Saturation, adjacent: Sequence[int]) -> int:
    """Of the first few most saturated vertices, the one with the most uncoloured neighbours."""
    tied, best, most = state.levels[-1], 0, -1
    for _ in range(_MOST_TIED):
        bit = tied & -tied
        vertex = bit.bit_length() - 1
        if (count := (adjacent[vertex] & state.uncoloured).bit_count()) > most:
            best, most = vertex, count
        if not (tied := tied ^ bit):
            break
    return best


class ChromaticSearch(Bounding):
    """Finds the chromatic number. One DSATUR search serves every bound, with no Model."""

    def __init__(self, solver: Solver, puzzle: ChromaticNumber) -> None:
        super().__init__(solver, puzzle)
        self.graph = puzzle

    @cached_property
    def _exact(self) -> DsaturSearch:
        return DsaturSearch(self.graph, 0)

    def _search(self, bound: int, query: Find, budget: Budget) -> Outcome:
        self._exact.colours = bound
        return self._exact.run(query, budget)


class GreedyColouring(Built):
    """One colouring by a networkx strategy. It proves nothing: no optimum, no bound, no `none`."""

    def __init__(self, puzzle: Graph, strategy: str) -> None:
        import networkx

        self.puzzle, self.strategy = puzzle, strategy
        self.graph = networkx.Graph()
        self.graph.add_nodes_from(range(1, puzzle.vertices + 1))
        self.graph.add_edges_from(puzzle.edges)

    def run(self, query: Find, budget: Budget) -> Outcome:
        stats = _sizes(self.puzzle)
        outcome = Outcome.collect(self._search(query, budget, stats), query, budget, stats)
        if isinstance(query, Optimise) and self.puzzle.has_cost and outcome.solutions:
            return replace(outcome, cost=stats["colours"])
        return outcome

    def _search(self, query: Find, budget: Budget, stats: dict[str, int]) -> Iterator[list[int]]:
        # A count is of the cheapest colourings, and it cannot know that its own is one.
        if self.puzzle.has_cost and query.limit != 1:
            raise Stuck
        found = greedy_colours(self.graph, self.strategy, budget)
        stats["colours"] = used = len(set(found.values()))
        if not isinstance(self.puzzle, GraphColouring) or used <= self.puzzle.colours:
            yield [found[vertex] + 1 for vertex in self.graph]
        raise Stuck


def greedy_colours(graph: networkx.Graph, strategy: str, budget: Budget) -> dict[int, int]:
    """Each vertex's colour, from 0."""
    import networkx
    from networkx.algorithms.coloring.greedy_coloring import STRATEGIES

    def order(graph: networkx.Graph, colours: dict[int, int]) -> Iterator[int]:
        seeded = {"seed": budget.seed} if strategy == "random_sequential" else {}
        for vertex in STRATEGIES[strategy](graph, colours, **seeded):
            budget.check()
            yield vertex

    timed: Any = order
    return networkx.greedy_color(graph, timed)
