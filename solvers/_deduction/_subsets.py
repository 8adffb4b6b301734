"""Subsets: some cells of a house, and as many digits, that belong to each other."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from .._palette import bits
from ._board import Board, House, Move, union


def naked_subset(board: Board, size: int) -> Move | None:
    """`size` cells have only `size` candidates, so the rest of the house has none of those."""
    candidates = board.candidates
    for house, cells in _open_houses(board, size):
        few = [cell for cell in cells if candidates[cell].bit_count() <= size]
        for subset in combinations(few, size):
            digits = union(candidates, subset)
            if digits.bit_count() == size:
                others = [cell for cell in cells if cell not in subset]
                if move := board.removal(digits, others, house.label):
                    return move
    return None


def hidden_subset(board: Board, size: int) -> Move | None:
    """`size` needed digits have only `size` cells, so those cells hold nothing else."""
    candidates = board.candidates
    for house, cells in _open_houses(board, size):
        places = {
            digit: [cell for cell in cells if candidates[cell] & digit]
            for digit in bits(house.needs & union(candidates, cells))
        }
        few = [digit for digit in places if len(places[digit]) <= size]
        for digits in combinations(few, size):
            subset = sorted({cell for digit in digits for cell in places[digit]})
            if len(subset) == size and (move := board.removal(~sum(digits), subset, house.label)):
                return move
    return None


def _open_houses(board: Board, size: int) -> Iterator[tuple[House, list[int]]]:
    for house in board.layout.houses:
        cells = [cell for cell in house.cells if cell in board.unsolved]
        if len(cells) > size:
            yield house, cells
