"""The `minimax` backend: searches the whole game tree of any Game."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from ...models import Game, Puzzle, Solution
from ..interface import Built, Solver
from ..outcome import Budget, Find, Optimise, Outcome, Stop

Answer = tuple[int, Solution]
"""The exact score, and a best line."""


@dataclass(frozen=True)
class Minimax(Solver):
    """Games only: every line of play to the end, with no pruning."""

    views = ("game",)

    def build(self, puzzle: Puzzle) -> Built:
        if not isinstance(puzzle, Game):
            raise ValueError("it takes only games")
        return _Tree(puzzle)


def outcome_of(search: Callable[[], Answer], query: Find, stats: dict[str, int]) -> Outcome:
    """The Outcome of a game search. One that runs out of time claims no score."""
    try:
        score, line = search()
    except TimeoutError:
        return Outcome(Stop.TIMEOUT, stats=stats)
    if isinstance(query, Optimise):
        return Outcome(Stop.COMPLETE, [line], cost=score, stats=stats)
    return Outcome(Stop.LIMIT, [line], stats=stats)


@dataclass
class _Tree(Built):
    game: Game

    def run(self, query: Find, budget: Budget) -> Outcome:
        game, stats = self.game, {"nodes": 0}

        def best(state: Hashable) -> Answer:
            budget.check()
            stats["nodes"] += 1
            found: Answer | None = None
            for move, after in game.successors(state):
                score, line = best(after)
                if found is None or -score > found[0]:
                    found = -score, (move, *line)
            return found or (game.score(state), ())

        return outcome_of(lambda: best(game.start()), query, stats)
