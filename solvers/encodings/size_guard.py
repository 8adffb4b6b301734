"""Keeping a large graph from backends that need a Boolean for each vertex and colour."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from ...models import Puzzle
from ...models.families.colouring import ChromaticNumber, GraphColouring
from ..interface import Built
from ..outcome import Budget, Find, Outcome, Stop

MOST_CLAUSES = 4_000_000
"""About 1 GB, by the time that an engine holds them too."""
_FEW_CLAUSES = 200_000


def sparingly(build: Callable[[Puzzle], Built], puzzle: Puzzle) -> Built:
    if isinstance(puzzle, GraphColouring) and puzzle._bulk(puzzle.colours) > _FEW_CLAUSES:
        return _Sparing(build, puzzle)
    return build(puzzle)


@dataclass
class _Sparing(Built):
    """It encodes no more colours than the query needs."""

    build: Callable[[Puzzle], Built]
    puzzle: GraphColouring

    def run(self, query: Find, budget: Budget) -> Outcome:
        if self.puzzle.obstacle():
            return Outcome(Stop.COMPLETE)
        graph = ChromaticNumber(self.puzzle.vertices, self.puzzle.edges)
        ample = 2 * graph.cost(graph.first_solution()) + 2
        if ample < self.puzzle.colours and not query.assume:
            outcome = self._ask(graph.bounded(ample), query, budget)
            if not outcome.complete:
                return outcome
        return self._ask(self.puzzle, query, budget)

    def _ask(self, puzzle: GraphColouring, query: Find, budget: Budget) -> Outcome:
        if (clauses := puzzle._bulk(puzzle.colours)) > MOST_CLAUSES:
            reason = f"it would take about {clauses / 1e6:.0f} million clauses"
            return Outcome(Stop.UNSUPPORTED, message=f"{reason}; try --solver colouring")
        with self.build(puzzle) as built:
            return built.run(query, budget)
