"""Depth-first search through the moves of a puzzle whose every path ends."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ....models import PathPuzzle
from ...interface import Built
from ...outcome import Budget, Find, Outcome


@dataclass
class DepthFirst(Built):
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
