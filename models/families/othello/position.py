"""OthelloPosition, a board and the side to move; and the board's eight symmetries."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

from . import rules
from .rules import move_name, move_number, moves_in

Side = Literal["black", "white"]
MARKS = {
    **dict.fromkeys("Xx*Bb●", "black"),
    **dict.fromkeys("OoWw○", "white"),
    **dict.fromkeys("-._", ""),
}


@dataclass(frozen=True, repr=False)
class OthelloPosition:
    """A board and the side to move. A move is a square, from 0 (a1) to 63 (h8), or `PASS`.

    The squares go row by row, and bit n of `black` or `white` is a disc on square n.
    A method that takes a move also takes its name, such as "f5" or "pass".
    """

    black: int
    white: int
    to_move: Side = "black"

    PASS: ClassVar[int] = rules.PASS

    def __post_init__(self) -> None:
        if not all(isinstance(x, int) and 0 <= x <= rules.BOARD for x in (self.black, self.white)):
            raise ValueError(
                "black and white must be whole numbers of 64 bits, one for each square"
            )
        if both := self.black & self.white:
            raise ValueError(f"{move_name(both.bit_length() - 1)} has a disc of each colour")
        if self.to_move not in ("black", "white"):
            raise ValueError(f'to_move must be "black" or "white", not {self.to_move!r}')

    @classmethod
    def start(cls) -> OthelloPosition:
        return cls(1 << 28 | 1 << 35, 1 << 27 | 1 << 36)

    @classmethod
    def parse(cls, text: str) -> OthelloPosition:
        """The inverse of `str`: 64 squares (X is black, O white, - empty), then X or O to move."""
        words = text.split()
        marks = "".join(words)
        if strays := [mark for mark in marks if mark not in MARKS]:
            raise ValueError(f"{strays[0]!r} is not a square; write X (black), O (white) or -")
        has_side = len(words) > 1 and len(words[-1]) == 1 and len(words[0]) > 1
        has_side = has_side and bool(MARKS[words[-1]])
        if (count := len(marks) - (has_side or len(marks) == 65)) != 64:
            raise ValueError(f"the board has {count} squares, not 64")
        if not MARKS[marks[64:] or "-"]:
            raise ValueError("the side to move is missing; put X or O after the 64 squares")
        black, white = (
            sum(1 << square for square in range(64) if MARKS[marks[square]] == side)
            for side in ("black", "white")
        )
        return cls(black, white, "black" if MARKS[marks[64]] == "black" else "white")

    def __str__(self) -> str:
        marks = ("-XO"[(self.black >> n & 1) + 2 * (self.white >> n & 1)] for n in range(64))
        return f"{''.join(marks)} {'X' if self.to_move == 'black' else 'O'}"

    def __repr__(self) -> str:
        return f"OthelloPosition.parse({str(self)!r})"

    @staticmethod
    def move_name(move: int) -> str:
        """Such as "f5" or "pass"."""
        return move_name(_number(move))

    @staticmethod
    def move_number(name: str) -> int:
        """The inverse of `move_name`, in any case."""
        return move_number(name)

    def disc(self, square: int | str) -> Side | None:
        """The colour of the disc on a square, or None if it is empty."""
        bit = 1 << _number(square)
        return "black" if self.black & bit else "white" if self.white & bit else None

    @property
    def counts(self) -> tuple[int, int]:
        """The numbers of black and of white discs."""
        return self.black.bit_count(), self.white.bit_count()

    @property
    def empties(self) -> int:
        return 64 - sum(self.counts)

    @property
    def is_over(self) -> bool:
        """Whether neither side can place a disc."""
        return not self.legal_moves()

    @property
    def must_pass(self) -> bool:
        return self.legal_moves() == (self.PASS,)

    def legal_moves(self) -> tuple[int, ...]:
        """The squares; `(PASS,)` if only the other side has any; nothing once the game is over."""
        own, other = self._sides()
        moves = tuple(square for square, _ in rules.legal_moves(own, other))
        return moves or ((self.PASS,) if rules.can_move(other, own) else ())

    def flips(self, move: int | str) -> tuple[int, ...]:
        """The squares whose discs a move turns over: none if it is a pass, or not legal."""
        return tuple(rules.squares(self._flips(_number(move))))

    def score(self, side: Side | None = None) -> int:
        """The lead of a side (by default, that to move) if the game ends here.

        The empty squares go to the winner.
        """
        asked = OthelloPosition(self.black, self.white, side or self.to_move)
        return rules.final_score(*asked._sides())

    def play(self, move: int | str) -> OthelloPosition:
        """The next position, even if its side must pass. An illegal move is a ValueError."""
        move = _number(move)
        flipped = self._flips(move)
        if not flipped and not (move == self.PASS and self.must_pass):
            raise ValueError(f"{move_name(move)} is illegal: {self._why_illegal(move)}")
        gained = flipped and flipped | 1 << move
        if self.to_move == "black":
            return OthelloPosition(self.black | gained, self.white ^ flipped, "white")
        return OthelloPosition(self.black ^ flipped, self.white | gained, "black")

    def replay(self, moves: str | Iterable[int | str]) -> OthelloPosition:
        """The position after a transcript, such as "f5d6c3". Passes may be left unwritten.

        An illegal move is a ValueError that gives its number. Passes are not numbered.
        """
        position = self
        for move in moves_in(moves) if isinstance(moves, str) else moves:
            try:
                move = _number(move)
                if move != self.PASS and not position._flips(move) and position.must_pass:
                    position = position.play(self.PASS)
                position = position.play(move)
            except ValueError as error:
                raise ValueError(f"move {self.empties - position.empties + 1}: {error}") from None
        return position

    def _sides(self) -> tuple[int, int]:
        """The discs of the side to move, and the others."""
        return (self.black, self.white) if self.to_move == "black" else (self.white, self.black)

    def _flips(self, move: int) -> int:
        return 0 if move == self.PASS or self.disc(move) else rules.flips(*self._sides(), move)

    def _why_illegal(self, move: int) -> str:
        if not (moves := self.legal_moves()):
            return "the game is over"
        if move == self.PASS:
            return f"{self.to_move} can play {move_name(moves[0])}"
        if moves == (self.PASS,):
            return f"{self.to_move} must pass"
        return "the square is taken" if self.disc(move) else f"{self.to_move} would flip no disc"


def _number(move: int | str) -> int:
    if isinstance(move, str):
        return move_number(move)
    if isinstance(move, bool) or not isinstance(move, int) or not 0 <= move <= rules.PASS:
        raise ValueError(f"{move!r} is neither a square from 0 to 63 nor a pass (64)")
    return move


class Symmetry(NamedTuple):
    transposes: bool
    mirrors: int
    """The bits of a square's number that it inverts: 7 for the column, 56 for the row."""

    def move(self, move: int) -> int:
        if not 0 <= move < rules.PASS:
            return move
        return (move % 8 * 8 + move // 8 if self.transposes else move) ^ self.mirrors

    def line(self, moves: Sequence[int]) -> tuple[int, ...]:
        return tuple(map(self.move, moves))

    def position(self, position: OthelloPosition) -> OthelloPosition:
        black, white = (
            sum(1 << self.move(square) for square in rules.squares(discs))
            for discs in (position.black, position.white)
        )
        return OthelloPosition(black, white, position.to_move)


SYMMETRIES = [Symmetry(turn, mirrors) for turn in (False, True) for mirrors in (0, 7, 56, 63)]
