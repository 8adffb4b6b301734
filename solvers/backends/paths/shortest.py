"""What the searches for a shortest path share."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ....models import Minimisation, PathPuzzle, Puzzle, Solution
from ...interface import Built
from ...outcome import Budget, Find, Optimise, Outcome, Stop

MAX_STATES = 10_000_000
"""Of a 15-puzzle, these take about 1.5 GB."""


def without_length(puzzle: Puzzle) -> str | None:
    """The refusal of a puzzle whose shortest solution is not its best."""
    if isinstance(puzzle, PathPuzzle) and isinstance(puzzle, Minimisation):
        return None
    return "it finds shortest paths, and this puzzle does not ask for one"


class TooManyStates(Exception):
    pass


class Shortest(Built):
    def __init__(self, puzzle: Puzzle) -> None:
        assert isinstance(puzzle, PathPuzzle)
        self.puzzle = puzzle
        self.bound = 0
        """No solution is shorter. The search raises it as it goes."""
        self.stats: dict[str, int | float | str] = {}

    @abstractmethod
    def paths(self, query: Find, budget: Budget) -> Iterator[Sequence[int]]:
        """The shortest solutions. Unless the query is for more than one, the first is enough."""

    def run(self, query: Find, budget: Budget) -> Outcome:
        self.bound = 0
        self.stats = {"nodes": 0}
        if reason := self.puzzle.obstacle():
            return Outcome(Stop.COMPLETE, stats=self.stats, message=reason)
        try:
            outcome = Outcome.collect(self.paths(query, budget), query, budget, self.stats)
        except TooManyStates:
            outcome = Outcome(Stop.MEMOUT, stats=self.stats, message="it has reached max_states")
        if not isinstance(query, Optimise) or outcome.complete:
            return outcome
        if not outcome.solutions:
            return replace(outcome, bound=self.bound)
        cost = len(outcome.solutions[0])
        return replace(outcome, stop=Stop.COMPLETE, cost=cost, bound=cost)

    def moves_along(self, states: Sequence[Hashable]) -> Solution:
        return tuple(
            next(move for move, state in self.puzzle.successors(before) if state == after)
            for before, after in pairwise(states)
        )
