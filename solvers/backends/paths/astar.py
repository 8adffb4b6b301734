"""A*."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from ....models import Puzzle
from ....models.families.sliding import Sliding
from ....models.families.sliding.geometry import manhattan
from ...interface import Built, Solver
from ...outcome import Budget, Find
from ..sliding.patterns import Heuristic, databases, load_stored, solvable_boards, unfit
from .shortest import MAX_STATES, Shortest, TooManyStates, without_length


@dataclass(frozen=True)
class AStar(Solver):
    """A*: always the state whose moves so far, plus an estimate of the rest, are fewest."""

    heuristic: Heuristic = "auto"
    """With "auto", the puzzle's own estimate: for a sliding puzzle, linear conflict."""
    max_states: int = MAX_STATES

    views = ("path",)

    def __post_init__(self) -> None:
        if self.max_states < 1:
            raise ValueError("max_states must be at least 1")

    def refuses(self, puzzle: Puzzle, query: Find) -> str | None:
        if reason := without_length(puzzle) or unfit(self.heuristic, puzzle):
            return reason
        if query.limit != 1 and not puzzle.obstacle():
            return "it keeps one way to each state, so it cannot count; bfs and idastar can"
        return None

    def _warm_cache(self, puzzles: Iterable[Puzzle]) -> None:
        if self.heuristic == "patterns":
            with suppress(ImportError):  # the workers will report it
                for board in solvable_boards(puzzles):
                    databases(board)

    def _load_tables(self, puzzle: Puzzle) -> bool:
        return self.heuristic == "patterns" and any(map(load_stored, solvable_boards([puzzle])))

    def build(self, puzzle: Puzzle) -> Built:
        return _BestFirst(puzzle, self)


class _BestFirst(Shortest):
    def __init__(self, puzzle: Puzzle, options: AStar) -> None:
        super().__init__(puzzle)
        self.options = options

    def _estimator(self) -> Callable[[Any], int]:
        puzzle, heuristic = self.puzzle, self.options.heuristic
        if isinstance(puzzle, Sliding) and heuristic == "manhattan":
            return partial(manhattan, columns=puzzle.columns, first=puzzle._first)
        if isinstance(puzzle, Sliding) and heuristic == "patterns":
            return partial(databases(puzzle).estimate, goal=puzzle.goal)
        return puzzle.estimate

    def paths(self, query: Find, budget: Budget) -> Iterator[Sequence[int]]:
        puzzle, estimate = self.puzzle, self._estimator()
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
                raise TooManyStates
