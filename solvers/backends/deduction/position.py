"""The public view of a position, and the Technique class by which users add their own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass

from ....models import AllDifferent, Literal, Puzzle
from ...outcome import Step
from .board import Board, Marks, Move
from .layout import members, only


class Position:
    """A puzzle part-way through its solve. It never changes. A cell is a variable of the Model."""

    def __init__(self, puzzle: Puzzle) -> None:
        """The start: the givens are filled, and their digits are gone from their peers."""
        self._board = Board(puzzle)

    @classmethod
    def _of(cls, board: Board) -> Position:
        position = object.__new__(cls)
        position._board = board
        return position

    @property
    def puzzle(self) -> Puzzle:
        return self._board.puzzle

    @property
    def open_cells(self) -> tuple[int, ...]:
        """Those not yet filled. One of them may have a single candidate."""
        return tuple(members(self._board.open))

    @property
    def houses(self) -> tuple[AllDifferent, ...]:
        houses = self._board.layout.houses
        return tuple(AllDifferent(members(house.cells), label=house.label) for house in houses)

    def value(self, cell: int) -> int | None:
        """What a filled cell holds."""
        return None if self._board.open >> cell & 1 else self.candidates(cell)[0]

    def candidates(self, cell: int) -> tuple[int, ...]:
        """A filled cell's one candidate is its value."""
        return self._board.layout.codec.domain(self._board.candidates[cell])

    def peers(self, cell: int) -> tuple[int, ...]:
        return tuple(members(self._board.layout.peers[cell]))

    def after(self, step: Step) -> Position:
        """A placed value also leaves its cell's peers."""
        board = self._board.copy()
        for move in moves_in(board, step):
            board.play(move)
        return Position._of(board)


@dataclass(frozen=True)
class Technique:
    """A technique of your own. `find` gives the steps that it sees in a position, simplest first.

    It is tried just after the built-in technique, family or set that `after` names.
    """

    name: str
    find: Callable[[Position], Iterable[Step]]
    _: KW_ONLY
    after: str = "basic"
    assumes_unique: bool = False
    """If so, it runs only on a puzzle that is proved to have one solution."""

    def _moves(self, board: Board) -> Iterator[Move]:
        for step in self.find(Position._of(board.copy())):
            if not isinstance(step, Step):
                raise TypeError(f"the technique {self.name} gave {step!r:.40}, not a Step")
            yield from moves_in(board, step)


def moves_in(board: Board, step: Step) -> Iterator[Move]:
    """A move for each placement, or one for the eliminations. What is done already is left out."""
    bits = board.layout.codec.bits

    def marks(literals: Iterable[Literal]) -> Marks:
        known = [(cell, bits[value]) for cell, value, _ in literals if value in bits]
        return [mark for cell, bit in known for mark in board.marks(bit, 1 << cell)]

    for cell, value, _ in step.placements:
        if not board.candidates[cell] & bits.get(value, 0):
            name = board.say.cell(cell)
            raise ValueError(f"{step.technique} places {value} in {name}, where it is no candidate")
    move = Move(
        step.text.rstrip("."), marks(step.eliminations), list(map(marks, step.pattern)), step.where
    )
    placed = [
        move._replace(placement=(only(cell), digit)) for digit, cell in marks(step.placements)
    ]
    yield from placed or [move] * bool(move.eliminations)
