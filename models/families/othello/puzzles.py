"""Othello's puzzles: an endgame's value, and the games that lead to a position."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from random import Random

from ...core.constraints import Clause
from ...core.model import Model
from ...core.puzzle import Game, PathPuzzle, Puzzle, Solution
from ...core.wording import plural
from .encoding import unroll
from .position import SYMMETRIES, OthelloPosition
from .rules import (
    NEIGHBOURS,
    PASS,
    RAYS,
    can_move,
    final_score,
    legal_moves,
    move_name,
    moves_in,
    squares,
    transcript_of,
)

_Discs = tuple[int, int]
"""The discs of the side to move, and the others."""
_START = OthelloPosition.start()
_CENTRE = _START.black | _START.white
_State = tuple[int, int, bool]
"""The discs of the side that did not place the last, the others, and whether that side is black."""


@dataclass(frozen=True)
class _OfPosition(Puzzle):
    position: OthelloPosition

    def __post_init__(self) -> None:
        if not isinstance(self.position, OthelloPosition):
            raise TypeError("it takes an OthelloPosition; for text, use OthelloPosition.parse()")

    def __str__(self) -> str:
        return str(self.position)

    def format(self, solution: Sequence[int]) -> str:
        return transcript_of(solution)


@dataclass(frozen=True)
class OthelloEndgame(_OfPosition, Game):
    """A solution is a line to the end of the game, with its passes.

    Its cost is the final lead of the side to move, with the empty squares going to the winner.
    """

    family = "othello"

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

    def start(self) -> _Discs:
        return self.position._sides()

    def successors(self, state: _Discs) -> list[tuple[int, _Discs]]:
        own, other = state
        found = [
            (square, (other ^ flipped, own | flipped | 1 << square))
            for square, flipped in legal_moves(own, other)
        ]
        return found or ([(PASS, (other, own))] if can_move(other, own) else [])

    def score(self, state: _Discs) -> int:
        return final_score(*state)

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


@dataclass(frozen=True)
class OthelloReconstruction(_OfPosition, PathPuzzle):
    """A solution is the squares played from the start, in order, with passes left unwritten.

    The position's side to move has the turn after the last disc, or gets it by a forced pass.
    Once the game is over, either side will do.
    """

    family = "othello-reconstruction"

    def fault(self, solution: Sequence[int]) -> str | None:
        if PASS in solution:
            return "it has a pass, and those are left unwritten"
        try:
            reached = _START.replay(solution)
        except ValueError as error:
            return str(error)
        for square in range(64):
            if (found := reached.disc(square)) != (wanted := self.position.disc(square)):
                return f"it leaves {move_name(square)} {found or 'empty'}, not {wanted or 'empty'}"
        if reached != self.position and not (reached.must_pass or reached.is_over):
            return f"it leaves {reached.to_move} to move"
        return None

    def obstacle(self) -> str | None:
        if missing := _CENTRE & ~self._taken:
            return f"{move_name(next(squares(missing)))} is empty, but has a disc from the start"
        joined, before = _CENTRE, 0
        while joined != before:
            before = joined
            for square in squares(before):
                joined |= NEIGHBOURS[square] & self._taken
        if apart := self._taken & ~joined:
            return f"no chain of discs joins {move_name(next(squares(apart)))} to the centre"
        return None

    def model(self) -> Model:
        if reason := self.obstacle():
            return Model([[0]] * self._length, [Clause([], label=reason)])
        return unroll(self.position)

    def start(self) -> _State:
        return _START.black, _START.white, True

    def successors(self, state: _State) -> Iterator[tuple[int, _State]]:
        own, other, is_black = state
        if not can_move(own, other):
            own, other, is_black = other, own, not is_black
        wanted = self.position.black if is_black else self.position.white
        for square, flipped in legal_moves(own, other, self._taken):
            ours, theirs = own | flipped | 1 << square, other ^ flipped
            to_come = self._taken & ~(ours | theirs)
            wrong = ours & ~wanted | theirs & wanted
            if all(self._flippers[disc] & to_come for disc in squares(wrong)):
                yield square, (theirs, ours, not is_black)

    def is_goal(self, state: _State) -> bool:
        own, other, is_black = state
        black, white = (own, other) if is_black else (other, own)
        if (black, white) != (self.position.black, self.position.white):
            return False
        return is_black == (self.position.to_move == "black") or not can_move(own, other)

    def estimate(self, state: _State) -> int:
        return (self._taken & ~(state[0] | state[1])).bit_count()

    def parse(self, text: str) -> Solution:
        return tuple(move for move in moves_in(text) if move != PASS)

    def isomorph(
        self, random: Random
    ) -> tuple[OthelloReconstruction, Callable[[Solution], Solution]]:
        symmetry = random.choice([each for each in SYMMETRIES if each.position(_START) == _START])
        return OthelloReconstruction(symmetry.position(self.position)), symmetry.line

    def variable_name(self, variable: int) -> str:
        return f"move {variable + 1}" if variable < self._length else f"x{variable}"

    def command_arguments(self) -> list[str]:
        return [str(self), "--reconstruct"]

    def describe_size(self) -> str:
        return plural(self._length, "move")

    @cached_property
    def _taken(self) -> int:
        return self.position.black | self.position.white

    @property
    def _length(self) -> int:
        return (self._taken & ~_CENTRE).bit_count()

    @cached_property
    def _flippers(self) -> list[int]:
        """For each square, those from which a move could flip it, with no gap in the line."""
        found = [0] * 64
        for square in squares(self._taken):
            for ray in RAYS[square]:
                for bit in list(takewhile(self._taken.__and__, ray))[:-1]:
                    found[bit.bit_length() - 1] |= 1 << square
        return found
