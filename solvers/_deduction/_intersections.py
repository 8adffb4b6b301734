"""Locked candidates: a digit confined to where two houses meet leaves the rest of the second."""

from __future__ import annotations

from collections.abc import Sequence

from ._board import Board, Move, Overlap, union


def pointing(board: Board) -> Move | None:
    """A box has a digit only along one line."""
    return _locked(board, board.layout.box_overlaps)


def claiming(board: Board) -> Move | None:
    """A line has a digit only within one box."""
    return _locked(board, board.layout.line_overlaps)


def _locked(board: Board, overlaps: Sequence[Overlap]) -> Move | None:
    candidates = board.candidates
    for base, shared, rest_of_base, rest_of_cover in overlaps:
        confined = union(candidates, shared) & ~union(candidates, rest_of_base)
        if digits := confined and confined & union(candidates, rest_of_cover):
            return board.removal(digits & -digits, rest_of_cover, base.label)
    return None
