"""The eight ways to turn or mirror the board."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .position import OthelloPosition
from .rules import PASS, squares


class Symmetry(NamedTuple):
    transposes: bool
    mirrors: int
    """The bits of a square's number that it inverts: 7 for the column, 56 for the row."""

    def move(self, move: int) -> int:
        if not 0 <= move < PASS:
            return move
        return (move % 8 * 8 + move // 8 if self.transposes else move) ^ self.mirrors

    def line(self, moves: Sequence[int]) -> tuple[int, ...]:
        return tuple(map(self.move, moves))

    def position(self, position: OthelloPosition) -> OthelloPosition:
        black, white = (
            sum(1 << self.move(square) for square in squares(discs))
            for discs in (position.black, position.white)
        )
        return OthelloPosition(black, white, position.to_move)


SYMMETRIES = [Symmetry(turn, mirrors) for turn in (False, True) for mirrors in (0, 7, 56, 63)]
