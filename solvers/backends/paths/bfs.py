"""Breadth-first search."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from ....models import Puzzle
from ...interface import Built, Solver
from ...outcome import Budget, Find
from .shortest import MAX_STATES, Shortest, TooManyStates, without_length


@dataclass(frozen=True)
class Bfs(Solver):
    """Breadth-first search: every state one move away, then two, and so on."""

    max_states: int = MAX_STATES

    views = ("path",)

    def __post_init__(self) -> None:
        if self.max_states < 1:
            raise ValueError("max_states must be at least 1")

    def refuses(self, puzzle: Puzzle, query: Find) -> str | None:
        return without_length(puzzle)

    def build(self, puzzle: Puzzle) -> Built:
        return _Layers(puzzle, self.max_states)


class _Layers(Shortest):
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
                    raise TooManyStates
        trails = [[goal] for goal in goals]
        while trails:
            trail = trails.pop()
            if (first := trail[0]) == start:
                yield self.moves_along(trail)
            else:
                trails += [[each, *trail] for each in (parents[first], *other_parents[first])]
