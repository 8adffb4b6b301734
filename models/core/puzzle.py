"""What every family of puzzle offers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

if TYPE_CHECKING:
    from random import Random

    from .model import Model
    from .picture import Picture

Solution = tuple[int, ...]
"""The values of a Model's decision variables, in order. For a grid: its digits, row by row."""


class Puzzle(ABC):
    """A frozen value of one family."""

    family: ClassVar[str] = "custom"
    views: ClassVar[tuple[str, ...]] = ("model",)
    """The forms in which backends can take it: "model", "bounded", "path" or "game"."""
    has_cost: ClassVar[bool] = False
    counted: ClassVar[str] = ""
    """What a count of its solutions is of, where that needs saying."""

    @abstractmethod
    def model(self) -> Model:
        """The rules and givens as constraints, for the backends."""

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
        """Of a checked solution, if the family has costs."""
        return None

    def canonical(self, solution: Solution) -> Solution:
        """The same for checked solutions that count as one, and itself a solution."""
        return solution

    def obstacle(self) -> str | None:
        """A reason why it has no solution that needs no search, in words, or None."""
        return None

    def describe_no_solution(self) -> str:
        """What to tell the user once a search has shown that it has no solution."""
        return self.obstacle() or "there is no solution"

    def is_lightweight(self) -> bool:
        """Whether it is sure to be solved in moments, so that it needs no worker process."""
        return False

    def format(self, solution: Sequence[int]) -> str:
        """A solution as one line of text. It also takes a malformed one, to report it."""
        return " ".join(map(str, solution))

    def parse(self, text: str) -> Solution:
        """The inverse of `format`. The values are not checked; other text is a ValueError."""
        return tuple(map(int, text.split()))

    def isomorph(self, random: Random) -> tuple[Puzzle, Callable[[Solution], Solution]] | None:
        """The same puzzle in a random guise, and the map from our solutions to its solutions.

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

    def to_dict(self) -> dict[str, Any]:
        """JSON values that identify the puzzle: equal puzzles give equal values."""
        return {"family": self.family, "puzzle": str(self)}
