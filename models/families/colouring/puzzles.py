"""GraphColouring and ChromaticNumber. They cache nothing, so every timed run does the same work."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Self

from ...core.model import Model
from ...core.puzzle import LargeModel, Minimisation, Puzzle, Solution
from ...core.wording import plural
from .bitmasks import Ranked, large_clique, quick_colouring
from .encoding import colouring_model

MAX_VERTICES = 20_000
"""The masks of a graph take up to an eighth of its square in bytes."""


def edge_between(one: int, other: int, vertices: int) -> tuple[int, int]:
    if 0 < one < other <= vertices:
        return one, other
    if 0 < other < one <= vertices:
        return other, one
    for vertex in one, other:
        if not 0 < vertex <= vertices:
            known = f"they run from 1 to {vertices}" if vertices else "the graph has none"
            raise ValueError(f"there is no vertex {vertex}: {known}")
    raise ValueError(f"vertex {one} is joined to itself, and no colouring allows such a self-loop")


def check_vertices(vertices: int) -> None:
    if not 0 <= vertices <= MAX_VERTICES:
        raise ValueError(f"a graph can have 0 to {MAX_VERTICES:,} vertices, not {vertices:,}")


@dataclass(frozen=True, init=False)
class Graph(Puzzle):
    """The base of both puzzles. A solution is each vertex's colour, as any whole number."""

    family = "colouring"

    vertices: int
    edges: tuple[tuple[int, int], ...]
    """In order, each once, with its lower vertex first."""

    def __init__(self, vertices: int, edges: Iterable[Sequence[int]]) -> None:
        whole = operator.index
        check_vertices(vertices := whole(vertices))
        pairs = dict.fromkeys(edge_between(whole(a), whole(b), vertices) for a, b in edges)
        vars(self).update(vertices=vertices, edges=tuple(sorted(pairs)))

    def fault(self, solution: Sequence[int]) -> str | None:
        if len(solution) != self.vertices:
            return f"it colours {plural(len(solution), 'vertex', 'vertices')}, not {self.vertices}"
        for one, other in self.edges:
            if (colour := solution[one - 1]) == solution[other - 1]:
                return f"vertices {one} and {other} are joined, and both have colour {colour}"
        return None

    def canonical(self, solution: Solution) -> Solution:
        names = {colour: name for name, colour in enumerate(dict.fromkeys(solution), 1)}
        return tuple(map(names.__getitem__, solution))

    def isomorph(self, random: Random) -> tuple[Self, Callable[[Solution], Solution]]:
        places = random.sample(range(self.vertices), self.vertices)
        sources = sorted(range(self.vertices), key=places.__getitem__)
        moved = [(places[a - 1] + 1, places[b - 1] + 1) for a, b in self.edges]
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        Graph.__init__(twin, self.vertices, moved)

        def carried(solution: Solution) -> Solution:
            fits = len(solution) == len(sources)  # a malformed one stays so
            return tuple(map(solution.__getitem__, sources)) if fits else solution

        return twin, carried

    def variable_name(self, variable: int) -> str:
        return f"vertex {variable + 1}" if variable < self.vertices else f"x{variable}"

    def _lines(self) -> list[str]:
        """The lines of its DIMACS file."""
        edges = [f"e {one} {other}" for one, other in self.edges]
        return [f"p edge {self.vertices} {len(edges)}", *edges]

    def __str__(self) -> str:
        return "; ".join(self._lines())

    def command_arguments(self) -> list[str]:
        return [str(self)]

    def describe_size(self) -> str:
        return plural(self.vertices, "vertex", "vertices")

    def _ranked(self) -> Ranked:
        return Ranked(self.vertices, self.edges)

    def _clique(self) -> list[int]:
        graph = self._ranked()
        return sorted(graph.variables[rank] + 1 for rank in large_clique(graph.adjacent))


@dataclass(frozen=True, init=False)
class GraphColouring(Graph, LargeModel):
    """Colour vertices 1 to `vertices` with at most `colours`, so that each edge's ends differ."""

    counted = "colourings up to renaming the colours"

    colours: int

    def __init__(self, vertices: int, edges: Iterable[Sequence[int]], colours: int) -> None:
        super().__init__(vertices, edges)
        if operator.index(colours) < 0:
            raise ValueError(f"the number of colours cannot be {colours}")
        vars(self).update(colours=operator.index(colours))

    def model(self) -> Model:
        return colouring_model(self._ranked(), self.colours)

    def _estimated_clauses(self) -> int:
        colours = min(self.colours, self.vertices)
        return (len(self.edges) + self.vertices * (2 + colours // 2)) * colours

    def _restriction(self) -> GraphColouring | None:
        graph = ChromaticNumber(self.vertices, self.edges)
        ample = 2 * graph.cost(graph.first_solution()) + 2
        return graph.bounded(ample) if ample < self.colours else None

    def _for_clause_learning(self) -> GraphColouring:
        return CoreFirst(self)

    def _native_export(self, format: str) -> str | None:
        if format != "col":
            return None
        lines = [f"c Colourings with {self.colours} colours are solutions.", *self._lines()]
        return "".join(f"{line}\n" for line in lines)

    def fault(self, solution: Sequence[int]) -> str | None:
        if reason := super().fault(solution):
            return reason
        if (used := len(set(solution))) > self.colours:
            return f"it has {plural(used, 'colour')}, not {self.colours}"
        return None

    def obstacle(self) -> str | None:
        if len(clique := self._clique()) <= self.colours:
            return None
        if len(clique) == 1:
            return "a vertex needs a colour"
        return (
            f"vertices {', '.join(map(str, clique))} are all joined to each other, "
            f"so they need {len(clique)} colours, not {self.colours}"
        )

    def __str__(self) -> str:
        header, *edges = self._lines()
        return "; ".join([header, f"k {self.colours}", *edges])


class CoreFirst(GraphColouring):
    """A colouring whose Model numbers the colours differently, so assumptions do not carry over."""

    def __init__(self, puzzle: GraphColouring) -> None:
        vars(self).update(vars(puzzle))

    def model(self) -> Model:
        return colouring_model(self._ranked(), self.colours, core_first=True)


@dataclass(frozen=True, init=False)
class ChromaticNumber(Graph, Minimisation):
    """Colour vertices 1 to `vertices` with the fewest colours, so that each edge's ends differ."""

    counted = "colourings with the fewest colours, up to renaming them"
    _bound_option = "--colours K"

    def cost(self, solution: Sequence[int]) -> int:
        return len(set(solution))

    def lower_bound(self) -> int:
        return len(self._clique())

    def first_solution(self) -> Solution:
        return quick_colouring(self._ranked())

    def bounded(self, cost: int) -> GraphColouring:
        # The edges were checked once, and there may be many.
        puzzle = GraphColouring(self.vertices, (), cost)
        vars(puzzle).update(edges=self.edges)
        return puzzle


def random_graph(
    random: Random, *, vertices: int, degree: float, colours: int | None = None
) -> ChromaticNumber | GraphColouring:
    """A graph with this mean degree, whose edges are drawn evenly from all pairs."""
    check_vertices(vertices)
    if not 0 <= degree <= vertices - 1:
        raise ValueError(f"the degree must be from 0 to {vertices - 1}, not {degree:g}")
    edges: list[tuple[int, int]] = []
    for pair in random.sample(range(math.comb(vertices, 2)), round(degree * vertices / 2)):
        higher = (1 + math.isqrt(1 + 8 * pair)) // 2
        edges.append((pair - math.comb(higher, 2) + 1, higher + 1))
    if colours is None:
        return ChromaticNumber(vertices, edges)
    return GraphColouring(vertices, edges, colours)
