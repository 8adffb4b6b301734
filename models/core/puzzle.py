"""Puzzle, the base class of every family; and its views: bounded Models, paths and games."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

if TYPE_CHECKING:
    from random import Random

    from .model import Model
    from .picture import Picture

Solution = tuple[int, ...]
"""The values of a Model's decision variables, in order. For a grid: its digits, row by row."""


class Puzzle(ABC):
    """The base class of puzzles. A puzzle is immutable, and belongs to one family."""

    family: ClassVar[str] = "custom"
    views: ClassVar[tuple[str, ...]] = ("model",)
    """The forms in which backends can take it: "model", "objective", "bounded", "path", "game"."""
    has_cost: ClassVar[bool] = False
    maximises: ClassVar[bool] = False
    """Whether the best solution is the one of highest cost."""
    counted: ClassVar[str] = ""
    """What a count of its solutions is of, where that needs saying."""
    is_drawn: ClassVar[bool] = False
    """Whether the terminal shows its solutions as pictures, since one line would be unreadable."""

    def model(self) -> Model:
        """The rules and givens as constraints of the four base kinds.

        A subclass defines either this or `full_model`.
        """
        return self.full_model().decomposed()

    def full_model(self) -> Model:
        """The rules and givens as constraints, with global constraints kept whole."""
        if type(self).model is Puzzle.model:
            raise TypeError(f"{type(self).__name__} must define model() or full_model()")
        return self.model()

    @abstractmethod
    def fault(self, solution: Sequence[int]) -> str | None:
        """The first rule that `solution` breaks, in words, or None if it breaks none.

        This must not use `model()`: its independence is what catches a wrong encoding.
        """

    @property
    def unknown_rules(self) -> tuple[str, ...]:
        """The rules that it has and we cannot model. Every backend refuses it if there are any."""
        return ()

    def check(self, solution: Sequence[int]) -> bool:
        """Whether `solution` solves this puzzle."""
        return self.fault(solution) is None

    def cost(self, solution: Sequence[int]) -> int | None:
        """The cost of a checked solution, if the family has costs."""
        return None

    def canonical(self, solution: Solution) -> Solution:
        """One representative of the checked solutions that count as the same."""
        return solution

    def main_part(self, solution: Solution) -> Solution:
        """The start of a solution that an answer key may stop at, such as a grid's digits."""
        return solution

    def obstacle(self) -> str | None:
        """A reason why it has no solution that needs no search, in words, or None."""
        return None

    def describe_no_solution(self) -> str:
        """What to tell the user once a search has shown that it has no solution."""
        return self.obstacle() or "there is no solution"

    def _is_lightweight(self) -> bool:
        """Whether it is sure to be solved in moments, so that it needs no worker process."""
        return False

    def _is_small(self) -> bool:
        """Whether it is among the small ones of its family, where building outweighs searching."""
        return False

    def format(self, solution: Sequence[int]) -> str:
        """A solution as one line of text. It also takes a malformed one, to report it."""
        return " ".join(map(str, solution))

    def format_lines(self, solution: Sequence[int]) -> list[str]:
        """A checked solution as lines for a person to read; empty if `format` reads as well."""
        return []

    def parse(self, text: str) -> Solution:
        """The inverse of `format`. The values are not checked; other text is a ValueError."""
        return tuple(map(int, text.split()))

    def isomorph(self, random: Random) -> tuple[Puzzle, Callable[[Solution], Solution]] | None:
        """A random isomorphic puzzle, and the map from our solutions to its solutions.

        None if the family knows no symmetries.
        """
        return None

    def variable_name(self, variable: int) -> str:
        """What the user calls a variable of the Model."""
        return f"x{variable}"

    def rule_names(self) -> list[str]:
        """The kinds of rule that it has beyond those of its whole family, as "cage ×12"."""
        return []

    def describe_size(self) -> str | None:
        """Its size in a few words, for reports: "4×4" or "14 empty"."""
        return None

    def command_arguments(self) -> list[str] | None:
        """The words that put it on a command line, so that a report can repeat a wrong answer.

        They are used only if its family is registered.
        """
        return [str(self), "--family", self.family]

    def to_picture(self, solution: Sequence[int] | None = None) -> Picture | None:
        """The puzzle as a grid, with `solution` filled in; None if it cannot be drawn.

        Reports also pass wrong and malformed solutions. It draws those too, and may mark faults.
        """
        return None

    def left_out_of_line(self) -> str | None:
        """What its one-line form omits, as "pencil marks". External programs refuse it if any."""
        return None

    def _native_export(self, format: str) -> str | None:
        """Its own file in a format of `encode`, to be used in place of one made from its Model."""
        return None

    def _minizinc_source(self) -> tuple[Sequence[tuple[str, str]], Sequence[str]] | None:
        """If it was written in MiniZinc: each file's ending and text, and a solution's arrays."""
        return None

    def to_dict(self) -> dict[str, Any]:
        """JSON values that identify the puzzle: equal puzzles give equal values."""
        return {"family": self.family, "puzzle": str(self)}


class ModelPuzzle(Puzzle):
    """A puzzle whose Model may have an objective. If so, a count is of the best solutions.

    It then offers the view "objective" alone, so that no backend can overlook the objective.
    """

    @abstractmethod
    def full_model(self) -> Model: ...

    @property
    def views(self) -> tuple[str, ...]:  # pyright: ignore[reportIncompatibleVariableOverride]
        return ("objective",) if self.has_cost else ("model",)

    @property
    def has_cost(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self.full_model().objective is not None

    @property
    def maximises(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        objective = self.full_model().objective
        return objective is not None and objective.maximise

    @property
    def counted(self) -> str:  # pyright: ignore[reportIncompatibleVariableOverride]
        return "the best solutions only" if self.has_cost else ""

    def cost(self, solution: Sequence[int]) -> int | None:
        """The objective's value. A translated puzzle should work it out from its own source."""
        return self.full_model().cost(solution)


class Minimisation(Puzzle):
    """A puzzle whose best solution is the cheapest. A count is of the cheapest solutions."""

    views = ("bounded",)
    has_cost = True
    cost_step: ClassVar[int] = 1
    """The costs of two solutions always differ by a multiple of this."""
    _bound_option: ClassVar[str] = ""
    """For messages: the command-line option, if any, that reads it with a fixed bound."""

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


class LargeModel(Puzzle):
    """A puzzle whose Model can be too large to build, and whose searches tend to be long."""

    @abstractmethod
    def _estimated_clauses(self) -> int:
        """About how many clauses its Model makes, found without building it."""

    def _restriction(self) -> LargeModel | None:
        """A smaller puzzle that has some of these solutions, if there is one worth trying first."""
        return None

    def _for_clause_learning(self) -> LargeModel:
        """The same puzzle, with a Model for engines that ignore the order of the variables."""
        return self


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
