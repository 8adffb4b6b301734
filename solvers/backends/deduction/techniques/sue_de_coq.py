"""Sue de Coq: cells of two crossing houses that need every one of their candidates."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from ..board import Board, Move
from ..layout import House, members, set_of
from .subsets import cell_items, choices

_LARGEST_SIDE = 4
_MOST_SPARE = 5


class _Side(NamedTuple):
    cells: int
    digits: int
    gain: int
    """How many more cells it brings than new digits."""


def sue_de_coq(board: Board) -> Iterator[Move]:
    narrow = set_of(
        cell
        for cell in members(board.open)
        if board.candidates[cell].bit_count() <= 3 + _MOST_SPARE
    )
    moves = [
        move
        for one in board.layout.houses
        for other in board.layout.crossings[one.number]
        if one.number < other.number
        for size in (2, 3)
        for cells in combinations(members(one.cells & other.cells & narrow), size)
        for move in _around(board, one, other, set_of(cells))
    ]
    yield from sorted(moves, key=lambda move: move.length)


def _around(board: Board, one: House, other: House, core: int) -> Iterator[Move]:
    say, digits = board.say, board.digits_in(core)
    spare = digits.bit_count() - core.bit_count()
    if not 2 <= spare <= _MOST_SPARE:
        return
    board.budget.check()
    firsts = _sides(board, one.cells & ~core, digits)
    seconds = _sides(board, other.cells & ~core, digits) if firsts else []
    for first in firsts:
        board.budget.check()
        for second in seconds:
            if first.gain + second.gain != spare or first.digits & second.digits & digits:
                continue
            cells = core | first.cells | second.cells
            ones, others = (
                side.digits | digits & ~far.digits
                for side, far in ((first, second), (second, first))
            )
            lost = [
                *board.marks(ones, one.cells & ~core & ~first.cells),
                *board.marks(others, other.cells & ~core & ~second.cells),
            ]
            if lost and not first.cells & second.cells:
                shared = first.digits & second.digits
                twice = f" ({say.digits(shared)} once in each house)" if shared else ""
                yield Move(
                    f"take {say.holding(core, digits)} where {one.label} meets {other.label}, "
                    f"with {say.holding(first.cells, first.digits)} in {one.label} and "
                    f"{say.holding(second.cells, second.digits)} in {other.label}; these "
                    f"{cells.bit_count()} cells can take each of their digits only once{twice}, "
                    f"and need them all: {say.digits(ones)} in {one.label}, and "
                    f"{say.digits(others)} in {other.label}",
                    lost,
                    [board.whole(part) for part in (core, first.cells, second.cells)],
                    length=cells.bit_count(),
                )


def _sides(board: Board, cells: int, core_digits: int) -> list[_Side]:
    items = cell_items(board, cells)
    return [
        _Side(chosen, digits, gain)
        for size in range(1, _LARGEST_SIDE + 1)
        for chosen, digits in choices(items, size, size + core_digits.bit_count() - 3)
        if (gain := size - (digits & ~core_digits).bit_count()) > 0
    ]
