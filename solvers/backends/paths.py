"""Searches the moves of a PathPuzzle: depth-first, breadth-first (`bfs`) and A* (`astar`)."""

from __future__ import annotations

import heapq
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from ...models import Minimisation, PathPuzzle, Puzzle, Solution
from ..interface import Built, Solver
from ..outcome import Budget, Find, Optimise, Outcome, Stop

_MAX_STATES = 10_000_000
"""Of a 15-puzzle, these take about 1.5 GB."""


class _KeepsStates(Solver):
    """A search for a shortest path that holds the states that it has seen."""

    max_states: int
    views = ("path",)

    def __post_init__(self) -> None:
        if self.max_states < 1:
            raise ValueError("max_states must be at least 1")

    def refuses(self, puzzle: Puzzle, query: Find) -> str | None:
        if isinstance(puzzle, PathPuzzle) and isinstance(puzzle, Minimisation):
            return None
        return "it finds shortest paths, and this puzzle does not ask for one"


class _TooManyStates(Exception):
    pass


class ShortestPathSearch(Built):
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
        except _TooManyStates:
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


@dataclass(frozen=True)
class Bfs(_KeepsStates):
    """Breadth-first search: every state one move away, then two, and so on."""

    max_states: int = _MAX_STATES

    def build(self, puzzle: Puzzle) -> Built:
        return _BreadthFirst(puzzle, self.max_states)


class _BreadthFirst(ShortestPathSearch):
    def __init__(self, puzzle: Puzzle, max_states: int) -> None:
        super().__init__(puzzle)
        self.max_states = max_states

    def paths(self, query: Find, budget: Budget) -> Iterator[Sequence[int]]:
        puzzle, counting = self.puzzle, query.limit != 1
        start = puzzle.start()
        parents: dict[Hashable, Hashable] = {start: start}
        other_parents: dict[Hashable, list[Hashable]] = defaultdict(list)
        layer = {start: None}  # a set, but in an order that is the same in every run
        goals: list[Hashable] = []
        while layer and not (goals := list(filter(puzzle.is_goal, layer))):
            self.bound += 1
            previous, layer = layer, {}
            for state in previous:
                budget.check()
                for _, child in puzzle.successors(state):
                    if child not in parents:
                        parents[child], layer[child] = state, None
                    elif counting and child in layer:
                        other_parents[child].append(state)
                self.stats["nodes"] = len(parents)
                if len(parents) > self.max_states:
                    raise _TooManyStates
        trails = [[goal] for goal in goals]
        while trails:
            trail = trails.pop()
            if (first := trail[0]) == start:
                yield self.moves_along(trail)
            else:
                trails += [[each, *trail] for each in (parents[first], *other_parents[first])]


@dataclass(frozen=True)
class AStar(_KeepsStates):
    """A* on the puzzle's own estimate. A subclass may offer other heuristics."""

    heuristic: str = "auto"
    max_states: int = _MAX_STATES

    def refuses(self, puzzle: Puzzle, query: Find) -> str | None:
        if reason := super().refuses(puzzle, query):
            return reason
        if query.limit != 1 and not puzzle.obstacle():
            return "it keeps one path to each state, so it cannot count; bfs and idastar can"
        return None

    def build(self, puzzle: Puzzle) -> Built:
        return _BestFirst(puzzle, self)

    def _estimator(self, puzzle: PathPuzzle) -> Callable[[Any], int]:
        return puzzle.estimate


class _BestFirst(ShortestPathSearch):
    def __init__(self, puzzle: Puzzle, options: AStar) -> None:
        super().__init__(puzzle)
        self.options = options

    def paths(self, query: Find, budget: Budget) -> Iterator[Sequence[int]]:
        puzzle, estimate = self.puzzle, self.options._estimator(self.puzzle)
        start = puzzle.start()
        best: dict[Hashable, tuple[int, Hashable]] = {start: (0, start)}
        # Among equals the deepest, and then the latest, is likeliest to be near the goal.
        queue, nodes = [(estimate(start), 0, 0, start)], 0
        while queue:
            total, negated, _, state = heapq.heappop(queue)
            if (moves := -negated) > best[state][0]:
                continue
            self.bound = max(self.bound, total)
            if puzzle.is_goal(state):
                trail = [state]
                while trail[-1] != start:
                    trail.append(best[trail[-1]][1])
                yield self.moves_along(trail[::-1])
                return
            budget.check()
            for _, child in puzzle.successors(state):
                # Pattern databases can fall by more than 1 in a move, so a state may be reopened.
                if child not in best or moves + 1 < best[child][0]:
                    best[child] = moves + 1, state
                    nodes += 1
                    heapq.heappush(queue, (moves + 1 + estimate(child), -moves - 1, -nodes, child))
            self.stats["nodes"] = nodes
            if len(best) > self.options.max_states:
                raise _TooManyStates


@dataclass
class DepthFirst(Built):
    """Depth-first search, for a puzzle whose every path ends."""

    puzzle: PathPuzzle

    def run(self, query: Find, budget: Budget) -> Outcome:
        stats = {"nodes": 0}
        return Outcome.collect(self._paths(budget, stats), query, budget, stats)

    def _paths(self, budget: Budget, stats: dict[str, int]) -> Iterator[Sequence[int]]:
        puzzle, moves = self.puzzle, list[int]()
        if puzzle.obstacle():
            return
        if puzzle.is_goal(start := puzzle.start()):
            yield moves
        untried = [iter(puzzle.successors(start))]
        while untried:
            if step := next(untried[-1], None):
                stats["nodes"] += 1
                budget.check()
                moves[len(untried) - 1 :] = step[:1]
                if puzzle.is_goal(step[1]):
                    yield moves
                untried.append(iter(puzzle.successors(step[1])))
            else:
                untried.pop()
