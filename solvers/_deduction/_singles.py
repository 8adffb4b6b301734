"""Singles: the techniques that place a digit."""

from __future__ import annotations

from .._propagation import Contradiction
from ._board import Board, Move


def naked_single(board: Board) -> Move | None:
    """A cell with one candidate left."""
    candidates = board.candidates
    for cell in board.unsolved:
        if candidates[cell].bit_count() == 1:
            return Move(placement=(cell, candidates[cell]))
    return None


def hidden_single(board: Board) -> Move | None:
    """A digit that a house needs, with one cell left for it."""
    candidates, unsolved = board.candidates, board.unsolved
    for house in board.layout.houses:
        once = twice = 0
        for cell in house.cells:
            twice |= once & candidates[cell]
            once |= candidates[cell]
        if house.needs & ~once:
            raise Contradiction
        if lone := house.needs & ~twice:
            for cell in house.cells:
                if cell in unsolved and (digits := candidates[cell] & lone):
                    return Move(placement=(cell, digits & -digits), where=house.label)
    return None
