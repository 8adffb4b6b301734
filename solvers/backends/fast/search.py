"""Depth-first search with a position in each lane. A set of lanes is a number, a bit for each."""

from __future__ import annotations

from .choose import choose_cells
from .lanes import lowest, step
from .memory import (
    ALL_DIGITS,
    BUSY,
    CELLS,
    CHOICE,
    DEPTH,
    LANES,
    NEXT,
    PUZZLE,
    Bytes,
    Masks,
    Numbers,
)
from .propagate import sweep, unsettled

_ALL_LANES = (1 << LANES) - 1


def search(
    board: Masks,
    stack: Masks,
    place: Numbers,
    puzzles: Bytes,
    allowed: Masks,
    counts: Numbers,
    guesses: Numbers,
    solutions: Bytes,
    total: int,
    limit: int,
    keep: int,
    patience: int,
    together: int,
    rounds: int,
) -> int:
    """Go on from `place` for some rounds. Gives 0 once all `total` puzzles are done.

    Each cell starts with its `allowed` digits. A puzzle is done when its search is exhausted, its
    count reaches `limit`, or its guesses pass `patience`. It has room for `keep` solutions.
    If `together`, lanes that find no new puzzle help with the others'.
    """
    for _ in range(rounds):
        _take_puzzles(board, place, puzzles, allowed, total)
        if together:
            _take_waiting_positions(board, stack, place)
        if not place[BUSY]:
            return 0

        changed_by_rows, rows_hold = sweep(board, 1, 9)
        changed_by_columns, columns_hold = sweep(board, 9, 1)
        ended = place[BUSY] & ~(rows_hold & columns_hold)
        stuck = place[BUSY] & ~ended & ~changed_by_columns
        full = stuck & ~unsettled(board) if stuck else 0
        # A full grid is a solution once both sweeps have passed it unchanged.
        solved, stuck = full & ~changed_by_rows, stuck & ~full
        ended |= solved
        if stuck:
            choose_cells(board)

        while solved:
            lane, solved = lowest(solved), solved & (solved - 1)
            puzzle = place[PUZZLE + lane]
            if counts[puzzle] < keep:
                _write_solution(board, lane, solutions, (puzzle * keep + counts[puzzle]) * CELLS)
            counts[puzzle] += 1
            if counts[puzzle] == limit:
                dropped = _drop(place, puzzle)
                solved, stuck, ended = solved & ~dropped, stuck & ~dropped, ended & ~dropped
        while stuck:
            lane, stuck = lowest(stuck), stuck & (stuck - 1)
            _guess(board, stack, place, lane)
            puzzle = place[PUZZLE + lane]
            guesses[puzzle] += 1
            if guesses[puzzle] > patience:
                dropped = _drop(place, puzzle)
                stuck, ended = stuck & ~dropped, ended & ~dropped
        while ended:
            lane, ended = lowest(ended), ended & (ended - 1)
            if place[DEPTH + lane]:
                _pop(board, stack, place, lane, lane)
            else:
                place[BUSY] &= ~(1 << lane)
    return 1


@step
def _take_puzzles(board: Masks, place: Numbers, puzzles: Bytes, allowed: Masks, total: int) -> None:
    while place[BUSY] != _ALL_LANES and place[NEXT] < total:
        lane, puzzle = lowest(~place[BUSY]), place[NEXT]
        for cell in range(CELLS):
            digit = puzzles[puzzle * CELLS + cell]
            candidates = 1 << (digit - 1) if digit else ALL_DIGITS
            board[cell * LANES + lane] = candidates & allowed[cell]
        _start(place, lane, puzzle)
        place[NEXT] += 1


@step
def _take_waiting_positions(board: Masks, stack: Masks, place: Numbers) -> None:
    for owner in range(LANES):
        while place[BUSY] != _ALL_LANES and place[DEPTH + owner]:
            lane = lowest(~place[BUSY])
            _pop(board, stack, place, owner, lane)
            _start(place, lane, place[PUZZLE + owner])


@step
def _start(place: Numbers, lane: int, puzzle: int) -> None:
    place[PUZZLE + lane] = puzzle
    place[BUSY] |= 1 << lane


@step
def _drop(place: Numbers, puzzle: int) -> int:
    """Free the lanes that are on a puzzle, and give them."""
    dropped = 0
    for lane in range(LANES):
        if place[PUZZLE + lane] == puzzle:
            place[DEPTH + lane] = 0
            dropped |= 1 << lane
    place[BUSY] &= ~dropped
    return dropped


@step
def _top(place: Numbers, lane: int) -> int:
    return (place[DEPTH + lane] * LANES + lane) * CELLS


@step
def _guess(board: Masks, stack: Masks, place: Numbers, lane: int) -> None:
    """Go on with the chosen cell's lowest digit. The position without that digit waits."""
    top, chosen = _top(place, lane), board[CHOICE * LANES + lane]
    for cell in range(CELLS):
        stack[top + cell] = board[cell * LANES + lane]
    digit = 1 << lowest(stack[top + chosen])
    stack[top + chosen] ^= digit
    board[chosen * LANES + lane] = digit
    place[DEPTH + lane] += 1


@step
def _pop(board: Masks, stack: Masks, place: Numbers, owner: int, lane: int) -> None:
    """Put the owner's latest waiting position in a lane."""
    place[DEPTH + owner] -= 1
    top = _top(place, owner)
    for cell in range(CELLS):
        board[cell * LANES + lane] = stack[top + cell]


@step
def _write_solution(board: Masks, lane: int, solutions: Bytes, start: int) -> None:
    for cell in range(CELLS):
        solutions[start + cell] = lowest(board[cell * LANES + lane]) + 1
