"""Singles: the techniques that place a digit."""

from __future__ import annotations

from collections.abc import Iterator

from ..board import Board, Move
from ..layout import BOX, members, only


def hidden_single(board: Board) -> Iterator[Move]:
    """A digit that a house needs, with one cell left for it. A house's last cell comes first."""
    say, places, missing = board.say, board.places, board.missing
    for house in board.layout.full_houses:
        if missing[house.number].bit_count() == 1:
            digit = only(missing[house.number])
            if cell := places[digit] & house.cells:
                reason = f"{house.label} has one empty cell, and lacks only {say.digit(digit)}"
                yield Move(reason, (), [[(digit, cell)]], house.label, (only(cell), digit))
    for house in board.layout.full_houses:
        for digit in members(missing[house.number]):
            if (places[digit] & house.cells).bit_count() == 1:
                cell = places[digit] & house.cells
                yield Move(
                    f"{house.label} has only one place left for {say.digit(digit)}",
                    pattern=[[(digit, cell)]],
                    where=house.label,
                    placement=(only(cell), digit),
                    surcharge=0.2 if house.kind == BOX else 0.5,
                )


def naked_single(board: Board) -> Iterator[Move]:
    """A cell with one candidate left."""
    once = twice = 0
    for cells in board.places:
        twice |= once & cells
        once |= cells
    for cell in members(once & ~twice):
        digit = only(board.candidates[cell])
        reason = f"every other digit is ruled out of {board.say.cell(cell)}"
        yield Move(reason, pattern=[[(digit, 1 << cell)]], placement=(cell, digit))
