"""Chooses the cell to branch on, in all lanes at once."""

from __future__ import annotations

from .lanes import count_bits, each, least, load, store, where
from .memory import BOX_SPARE, CHOICE, COLUMN_SPARE, ROW_SPARE, SPARE, Masks


def choose_cells(board: Masks) -> None:
    """Write each lane's cell in the row CHOICE.

    Of the cells with the fewest candidates, it takes the one whose row, column and box have the
    most, since a digit there removes the most.
    """
    _tally(board)
    best, choice = each(0xFFFF), each(0)
    for row in range(9):
        for column in range(9):
            cell, box = 9 * row + column, row // 3 * 3 + column // 3
            crowd = load(board, ROW_SPARE + row) + load(board, BOX_SPARE + box)
            crowd = crowd + load(board, COLUMN_SPARE + column)  # at most 216
            # A settled cell has none spare, so its rank wraps round to the worst.
            rank = least(best, (load(board, SPARE + cell) << 8) - 1 - crowd)
            best, choice = rank, where(rank ^ best, cell, choice)
    store(board, CHOICE, choice)


def _tally(board: Masks) -> None:
    """Count the spare candidates of each cell, row, column and box."""
    for house in range(COLUMN_SPARE, ROW_SPARE):
        store(board, house, each(0))
    for row in range(9):
        in_row = each(0)
        for stack in range(3):
            in_triad = each(0)
            for column in range(3 * stack, 3 * stack + 3):
                spare = count_bits(load(board, 9 * row + column)) - 1
                store(board, SPARE + 9 * row + column, spare)
                store(board, COLUMN_SPARE + column, load(board, COLUMN_SPARE + column) + spare)
                in_triad = in_triad + spare
            box = BOX_SPARE + row // 3 * 3 + stack
            store(board, box, load(board, box) + in_triad)
            in_row = in_row + in_triad
        store(board, ROW_SPARE + row, in_row)
