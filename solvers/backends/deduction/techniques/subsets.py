"""Subsets: some cells of a house, and as many digits, that belong to each other."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..board import Board, Move, per_position
from ..layout import House, members, only
from ..wording import labels, number

Item = tuple[int, int]
"""A set that stands for a thing, and the set of what that thing can take."""


def choices(items: Sequence[Item], size: int, most: int, taken: int = 0) -> list[Item]:
    """Each choice of `size` items that, with `taken`, can take at most `most` between them."""
    items = [item for item in items if item[1].bit_count() <= most]
    partial = [(0, taken, 0)] if len(items) >= size else []
    for left in range(size - 1, -1, -1):
        partial = [
            (chosen | items[index][0], union, index + 1)
            for chosen, so_far, start in partial
            for index in range(start, len(items) - left)
            if (union := so_far | items[index][1]).bit_count() <= most
        ]
    return [(chosen, union) for chosen, union, _ in partial]


def cell_items(board: Board, cells: int) -> list[Item]:
    """Those of the cells that are open and have several candidates, with their candidates."""
    items = [(1 << cell, board.candidates[cell]) for cell in members(cells & board.open)]
    return [item for item in items if item[1] & (item[1] - 1)]


@per_position
def open_houses(board: Board) -> list[tuple[House, list[Item]]]:
    return [(house, cell_items(board, house.cells)) for house in board.layout.houses]


def naked_subset(board: Board, size: int) -> Iterator[Move]:
    """`size` cells have only `size` candidates, so the rest of their houses has none of those."""
    say = board.say
    for house, items in open_houses(board):
        # A house of just these cells has nothing to remove, but another that holds them may.
        if (house.cells & board.open).bit_count() <= size:
            continue
        for cells, digits in choices(items, size, size):
            if digits.bit_count() == size and board.marks(digits, house.cells & ~cells):
                houses = [
                    each
                    for each in board.layout.holding(cells)
                    if board.marks(digits, each.cells & ~cells)
                ]
                yield Move(
                    f"{say.cells(cells)} have only the {number(size)} candidates "
                    f"{say.digits(digits)}, and use them up in {labels(houses)}",
                    board.marks(digits, rest_of(houses, cells)),
                    [board.whole(cells)],
                    house.label,
                )


def rest_of(houses: Sequence[House], cells: int) -> int:
    rest = 0
    for house in houses:
        rest |= house.cells & ~cells
    return rest


def hidden_subset(board: Board, size: int) -> Iterator[Move]:
    """`size` needed digits have only `size` cells, so those cells hold nothing else."""
    for house, digits, cells in _hidden(board, size):
        yield _hidden_move(board, house, digits, cells)


def direct_hidden_subset(board: Board, size: int) -> Iterator[Move]:
    """A hidden subset that leaves one place for another digit: seen without pencil marks."""
    for house, digits, cells in _hidden(board, size):
        for digit in members(board.missing[house.number] & ~digits):
            left = board.places[digit] & house.cells & ~cells
            if left.bit_count() == 1 and board.places[digit] & cells:
                move = _hidden_move(board, house, digits, cells)
                reason = f"{move.reason}, which leaves {board.say.digit(digit)} one place there"
                yield move._replace(reason=reason, eliminations=(), placement=(only(left), digit))


@per_position
def _needed_digits(board: Board) -> dict[House, list[Item]]:
    needed: dict[House, list[Item]] = {}
    places = board.places
    for house in board.layout.full_houses:
        if (missing := board.missing[house.number]).bit_count() > 2:
            items = [(1 << digit, places[digit] & house.cells) for digit in members(missing)]
            needed[house] = [item for item in items if item[1] & (item[1] - 1)]
    return needed


@per_position
def _hidden(board: Board, size: int) -> list[tuple[House, int, int]]:
    return [
        (house, digits, cells)
        for house, items in _needed_digits(board).items()
        if board.missing[house.number].bit_count() > size
        for digits, cells in choices(items, size, size)
        if cells.bit_count() == size and board.digits_in(cells) != digits
    ]


def _hidden_move(board: Board, house: House, digits: int, cells: int) -> Move:
    say = board.say
    return Move(
        f"{house.label} has room for {say.digits(digits)} only in {say.cells(cells)}, "
        "and they fill those cells",
        board.marks(board.digits_in(cells) & ~digits, cells),
        [board.marks(digits, cells)],
        house.label,
    )
