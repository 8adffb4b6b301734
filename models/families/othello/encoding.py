"""The games that lead to a position, as a Model. It shares no code with the rules that check them.

Only the squares that end up taken are modelled, as a disc is never removed. The moves settle every
auxiliary variable, so an engine that lists assignments meets each game once.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product

from ...core.constraints import AllDifferent, Clause, Constraint, Literal
from ...core.model import Model
from .position import OthelloPosition

_EMPTY, _BLACK, _WHITE = range(3)
_COLOURS = {None: _EMPTY, "black": _BLACK, "white": _WHITE}
_RIVALS = (_BLACK, _WHITE), (_WHITE, _BLACK)

# A place is a square on a board 16 wide, so that a step off the edge lands on no other square.
_STEPS = (1, 15, 16, 17, -1, -15, -16, -17)
_SQUARES = {16 * row + column: 8 * row + column for row, column in product(range(8), repeat=2)}
_START = {0x33: _WHITE, 0x34: _BLACK, 0x43: _BLACK, 0x44: _WHITE}

_Fact = Literal | bool
_Board = dict[int, int]
"""The variable of each place."""


def unroll(position: OthelloPosition) -> Model:
    """The Model of the games that reach a position, whose four centre squares are taken."""
    return _Unrolling(position).model()


def _not(fact: _Fact) -> _Fact:
    return not fact if isinstance(fact, bool) else ~fact


class _Formula:
    """Variables and clauses, with what is already known folded away."""

    def __init__(self) -> None:
        self.domains: list[tuple[int, ...]] = []
        self.constraints: list[Constraint] = []
        self.label = ""

    def new(self, values: Iterable[int]) -> int:
        self.domains.append(tuple(values))
        return len(self.domains) - 1

    def equals(self, variable: int, value: int) -> _Fact:
        domain = self.domains[variable]
        return value in domain and (len(domain) == 1 or Literal(variable, value))

    def require(self, *facts: _Fact) -> None:
        """Require at least one of the facts."""
        if True not in facts:
            literals = [fact for fact in facts if isinstance(fact, Literal)]
            self.constraints.append(Clause(literals, label=self.label))

    def any(self, *facts: _Fact) -> _Fact:
        open_facts = [fact for fact in facts if fact is not False]
        if True in facts or len(open_facts) < 2:
            return True in facts or (bool(open_facts) and open_facts[0])
        gate = Literal(self.new((0, 1)), 1)
        self.require(~gate, *open_facts)
        for fact in open_facts:
            self.require(gate, _not(fact))
        return gate

    def both(self, fact: _Fact, either: _Fact, other: _Fact) -> _Fact:
        """`fact`, and `either` or `other`."""
        if fact is False or (either is False and other is False):
            return False
        if True in (either, other):
            return fact
        gate = Literal(self.new((0, 1)), 1)
        self.require(~gate, fact)
        self.require(~gate, either, other)
        self.require(gate, _not(fact), _not(either))
        self.require(gate, _not(fact), _not(other))
        return gate


class _Unrolling(_Formula):
    def __init__(self, position: OthelloPosition) -> None:
        super().__init__()
        colours = {place: _COLOURS[position.disc(square)] for place, square in _SQUARES.items()}
        self.final = {place: colour for place, colour in colours.items() if colour}
        self.to_move = _COLOURS[position.to_move]
        self.length = len(self.final) - len(_START)
        self.axes = {
            place: [step for step in _STEPS if {place - step, place + step} <= self.final.keys()]
            for place in self.final
        }
        """The steps along which each disc could ever be flipped."""

    def model(self) -> Model:
        played = [_SQUARES[place] for place in self.final if place not in _START]
        moves = [self.new(played) for _ in played]
        if len(moves) > 1:
            self.constraints.append(AllDifferent(moves, label="each square is played once"))
        board = {place: self.new([_START.get(place, _EMPTY)]) for place in self.final}
        last = self.new([_WHITE])
        for number, move in enumerate(moves, 1):
            self.label = f"move {number}"
            mover = self.new([_BLACK, _WHITE] if number > 1 else [_BLACK])
            after = {place: self.new(self._colours(place, number)) for place in self.final}
            self._turn(board, last, mover)
            self._move(board, after, move, mover)
            board, last = after, mover
        self.label = "the position"
        for place, colour in self.final.items():
            self.require(self.equals(board[place], colour))
        self.label = "the side to move"
        self._turn(board, last, self.new([self.to_move]))
        return Model(self.domains, self.constraints, decisions=len(moves))

    def _colours(self, place: int, number: int) -> list[int]:
        """What a place can hold after so many moves."""
        if number == self.length:
            return [self.final[place]]
        discs = [_BLACK, _WHITE] if self.axes[place] else [self.final[place]]
        return discs if place in _START else [_EMPTY, *discs]

    def _turn(self, board: _Board, last: int, mover: int) -> None:
        """A side moves twice running only if the other has no move, anywhere on the board."""
        for own, other in _RIVALS:
            again = self.equals(last, own), self.equals(mover, own)
            if False in again:
                continue
            for first, step in product(board, _STEPS):
                if (gap := first - step) not in _SQUARES:
                    continue
                facts = [*again, gap not in board or self.equals(board[gap], _EMPTY)]
                place = first
                while place + step in board:
                    facts.append(self.equals(board[place], own))
                    place += step
                    self.require(*map(_not, facts), _not(self.equals(board[place], other)))

    def _move(self, board: _Board, after: _Board, move: int, mover: int) -> None:
        played = {place: self.equals(move, _SQUARES[place]) for place in board}
        flips = self._flips(board, played, mover)
        for place in board:
            # The mover's colour, if the disc is new or flipped; else what it was.
            flipped = self.any(*(flips.get((place, step), False) for step in _STEPS))
            self.require(_not(played[place]), self.equals(board[place], _EMPTY))
            self.require(
                _not(played[place]), *(flips.get((place + step, step), False) for step in _STEPS)
            )
            for colour in _EMPTY, _BLACK, _WHITE:
                was, becomes = self.equals(board[place], colour), self.equals(after[place], colour)
                if colour == _EMPTY:
                    self.require(_not(was), becomes, played[place])
                    self.require(_not(becomes), was)
                    continue
                is_movers = self.equals(mover, colour)
                self.require(_not(was), becomes, flipped)
                self.require(_not(was), becomes, _not(is_movers))
                self.require(_not(becomes), was, flipped, played[place])
                self.require(_not(becomes), was, is_movers)
                for change in flipped, played[place]:
                    self.require(_not(change), _not(is_movers), becomes)
                    self.require(_not(change), is_movers, _not(becomes))

    def _flips(
        self, board: _Board, played: dict[int, _Fact], mover: int
    ) -> dict[tuple[int, int], _Fact]:
        """Whether the disc on a place is flipped by a move that lies against the step."""
        own = {place: self._side_of(board[place], mover, True) for place in board}
        other = {p: self._side_of(board[p], mover, False) for p in board if self.axes[p]}
        flips: dict[tuple[int, int], _Fact] = {}
        for step in _STEPS:
            line = sorted((p for p in board if step in self.axes[p]), reverse=step < 0)
            # Whether a run of the other side's discs starts here, and ends at one of the mover's.
            closed: dict[int, _Fact] = {}
            for place in reversed(line):
                ahead = place + step
                closed[place] = self.both(other[place], own[ahead], closed.get(ahead, False))
            for place in line:
                behind = place - step
                reached = played[behind], flips.get((behind, step), False)
                flips[place, step] = self.both(closed[place], *reached)
        return flips

    def _side_of(self, disc: int, mover: int, is_own: bool) -> _Fact:
        """Whether a place holds a disc of the mover's, or else one of the other side's."""
        if self.domains[disc] == (_EMPTY,):
            return False
        gate = Literal(self.new((0, 1)), 1)
        self.require(~gate, _not(self.equals(disc, _EMPTY)))
        for colour, rival in _RIVALS:
            moves = self.equals(mover, colour)
            holds = self.equals(disc, colour if is_own else rival)
            self.require(_not(moves), _not(holds), gate)
            self.require(_not(moves), holds, ~gate)
        return gate
