"""Locked candidates: a digit confined to where two houses meet leaves the rest of the second."""

from __future__ import annotations

from collections.abc import Iterator

from ..board import Board, Move, per_position
from ..layout import BOX, House, only


def locked(board: Board, from_box: bool) -> Iterator[Move]:
    """Pointing, where the digit is confined within a box; claiming, within any other house."""
    for base, cover, digit, cells in _locks(board):
        if (base.kind == BOX) == from_box:
            yield _move(board, base, cover, digit, cells)


def direct_locked(board: Board, from_box: bool) -> Iterator[Move]:
    """Locked candidates that leave one place in a house like the first: seen without marks."""
    for base, cover, digit, cells in _locks(board):
        for house in board.layout.crossings[cover.number] if (base.kind == BOX) == from_box else ():
            left = board.places[digit] & house.cells & ~(cover.cells & ~base.cells)
            needed = board.missing[house.number] >> digit & 1
            if house.kind == base.kind and needed and left.bit_count() == 1:
                move = _move(board, base, cover, digit, cells)
                reason = f"{move.reason}, which leaves it one place in {house.label}"
                yield move._replace(reason=reason, eliminations=(), placement=(only(left), digit))


@per_position
def _locks(board: Board) -> list[tuple[House, House, int, int]]:
    houses_of, places = board.layout.houses_of, board.places
    return [
        (base, cover, digit, cells)
        for base, digit, cells in board.homes()
        if cells & (cells - 1)
        for cover in houses_of[cells.bit_length() - 1]
        if not cells & ~cover.cells and places[digit] & cover.cells != cells
    ]


def _move(board: Board, base: House, cover: House, digit: int, cells: int) -> Move:
    say = board.say
    return Move(
        f"{base.label} must have its {say.digit(digit)} in {say.cells(cells, 'or')}, "
        f"and that will also be the {say.digit(digit)} of {cover.label}",
        board.mark(digit, cover.cells & ~cells),
        [[(digit, cells)]],
        base.label,
    )
