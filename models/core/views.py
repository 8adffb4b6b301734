"""What a puzzle offers when one Model cannot hold it: bounded Models, moves, or a game."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from .puzzle import Puzzle, Solution

if TYPE_CHECKING:
    from .model import Model


class Minimisation(Puzzle):
    """A puzzle whose best solution is the cheapest. A count is of the cheapest solutions."""

    views = ("bounded",)
    has_cost = True
    cost_step: ClassVar[int] = 1
    """The costs of two solutions always differ by a multiple of this."""

    @abstractmethod
    def cost(self, solution: Sequence[int]) -> int: ...

    @abstractmethod
    def lower_bound(self) -> int:
        """No solution is cheaper. Every cost is a whole number of steps above it."""

    def first_solution(self) -> Solution | None:
        """A quick solution to improve on, if there is one."""
        return None

    @abstractmethod
    def bounded(self, cost: int) -> Puzzle:
        """A puzzle with a Model, whose solutions are ours that cost at most this.

        With no `first_solution` the bound only grows, so cheaper solutions may be left out.
        """

    def model(self) -> Model:
        raise ValueError(f"a {self.family} puzzle has a Model only for a given cost")


class PathPuzzle(Puzzle):
    """States, and moves between them. A solution is the moves from the start to a goal.

    Unless it is also a Minimisation, with a cost of one a move, every path must end.
    """

    views = ("model", "path")

    @abstractmethod
    def start(self) -> Hashable: ...

    @abstractmethod
    def successors(self, state: Any) -> Iterable[tuple[int, Hashable]]:
        """Each move, and the state that it leads to. Hopeless ones may be left out."""

    @abstractmethod
    def is_goal(self, state: Any) -> bool: ...

    def estimate(self, state: Any) -> int:
        """At most the number of moves that are still needed."""
        return 0


class Game(Puzzle):
    """Two players move in turn, and what one wins the other loses.

    A solution is a line of play to the end, and its cost is the score of the player who starts.
    The best is that of perfect play, which no replay can check.
    """

    views = ("game",)
    has_cost = True

    @abstractmethod
    def cost(self, solution: Sequence[int]) -> int: ...

    @abstractmethod
    def start(self) -> Hashable: ...

    @abstractmethod
    def successors(self, state: Any) -> Iterable[tuple[int, Hashable]]:
        """Each move, and the state that it leads to. A pass is a move; at the end there is none."""

    @abstractmethod
    def score(self, state: Any) -> int:
        """Of a finished game, for the player whose turn it would be."""

    def model(self) -> Model:
        raise ValueError("a game has no Model")
