"""What is a position worth with perfect play?"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...core.puzzle import Solution
from ...core.views import Game
from .notation import moves_in, spell
from .position import SYMMETRIES, OthelloPosition
from .rules import PASS, can_move, final_score, options

if TYPE_CHECKING:
    from random import Random

_State = tuple[int, int]
"""The discs of the side to move, and the others."""


@dataclass(frozen=True)
class OthelloEndgame(Game):
    """A solution is a line to the end of the game, with its passes.

    Its cost is the final lead of the side to move, with the empty squares going to the winner.
    """

    family = "othello"

    position: OthelloPosition

    def __post_init__(self) -> None:
        if not isinstance(self.position, OthelloPosition):
            raise TypeError("it takes an OthelloPosition; for text, use OthelloPosition.parse()")

    def __str__(self) -> str:
        return str(self.position)

    def fault(self, solution: Sequence[int]) -> str | None:
        position = self.position
        for number, move in enumerate(solution, 1):
            try:
                position = position.play(move)
            except ValueError as error:
                return f"move {number}: {error}"
        return None if position.is_over else "the line stops before the game is over"

    def cost(self, solution: Sequence[int]) -> int:
        return self.position.replay(solution).score(self.position.to_move)

    def start(self) -> _State:
        return self.position._sides()

    def successors(self, state: _State) -> list[tuple[int, _State]]:
        own, other = state
        found = [
            (square, (other ^ flipped, own | flipped | 1 << square))
            for square, flipped in options(own, other)
        ]
        return found or ([(PASS, (other, own))] if can_move(other, own) else [])

    def score(self, state: _State) -> int:
        return final_score(*state)

    def format(self, solution: Sequence[int]) -> str:
        return spell(solution)

    def parse(self, text: str) -> Solution:
        return moves_in(text)

    def isomorph(self, random: Random) -> tuple[OthelloEndgame, Callable[[Solution], Solution]]:
        symmetry = random.choice(SYMMETRIES)
        return OthelloEndgame(symmetry.position(self.position)), symmetry.line

    def variable_name(self, variable: int) -> str:
        return f"move {variable + 1}"

    def command_arguments(self) -> list[str]:
        return [str(self)]

    def describe_size(self) -> str:
        return f"{self.position.empties} empty"
