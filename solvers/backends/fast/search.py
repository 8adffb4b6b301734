"""Depth-first search with a position in each lane. A set of lanes is a number, a bit for each."""

from .lanes import count_bits, each, least, load, lowest, store, where
from .memory import (
    ALL_DIGITS,
    BOX_SPARE,
    BUSY,
    CELLS,
    CHOICE,
    COLUMN_SPARE,
    DEPTH,
    LANES,
    NEXT,
    PUZZLE,
    ROW_SPARE,
    SPARE,
    Bytes,
    Masks,
    Numbers,
)
from .propagate import sweep, unsettled

_ALL_LANES = (1 << LANES) - 1


def search(
    board: Masks,
    stack: Masks,
    state: Numbers,
    puzzles: Bytes,
    allowed: Masks,
    counts: Numbers,
    guesses: Numbers,
    solutions: Bytes,
    total: int,
    limit: int,
    keep: int,
    max_guesses: int,
    together: int,
    rounds: int,
) -> int:
    """Resume from `state` for some rounds. Returns 0 once all `total` puzzles are done.

    Each cell starts with its `allowed` digits. A puzzle is done when its search is exhausted, its
    count reaches `limit`, or its guesses pass `max_guesses`. It has room for `keep` solutions.
    If `together`, lanes that find no new puzzle help with the others'.
    """
    for _ in range(rounds):
        _take_puzzles(board, state, puzzles, allowed, total)
        if together:
            _take_waiting_positions(board, stack, state)
        if not state[BUSY]:
            return 0

        changed_by_rows, rows_hold = sweep(board, 1, 9)
        changed_by_columns, columns_hold = sweep(board, 9, 1)
        ended = state[BUSY] & ~(rows_hold & columns_hold)
        stuck = state[BUSY] & ~ended & ~changed_by_columns
        full = stuck & ~unsettled(board) if stuck else 0
        # A full grid is a solution once both sweeps have passed it unchanged.
        solved, stuck = full & ~changed_by_rows, stuck & ~full
        ended |= solved
        if stuck:
            _choose_cells(board)

        while solved:
            lane, solved = lowest(solved), solved & (solved - 1)
            puzzle = state[PUZZLE + lane]
            if counts[puzzle] < keep:
                _write_solution(board, lane, solutions, (puzzle * keep + counts[puzzle]) * CELLS)
            counts[puzzle] += 1
            if counts[puzzle] == limit:
                dropped = _drop(state, puzzle)
                solved, stuck, ended = solved & ~dropped, stuck & ~dropped, ended & ~dropped
        while stuck:
            lane, stuck = lowest(stuck), stuck & (stuck - 1)
            _guess(board, stack, state, lane)
            puzzle = state[PUZZLE + lane]
            guesses[puzzle] += 1
            if guesses[puzzle] > max_guesses:
                dropped = _drop(state, puzzle)
                stuck, ended = stuck & ~dropped, ended & ~dropped
        while ended:
            lane, ended = lowest(ended), ended & (ended - 1)
            if state[DEPTH + lane]:
                _pop(board, stack, state, lane, lane)
            else:
                state[BUSY] &= ~(1 << lane)
    return 1


def _take_puzzles(board: Masks, state: Numbers, puzzles: Bytes, allowed: Masks, total: int) -> None:
    while state[BUSY] != _ALL_LANES and state[NEXT] < total:
        lane, puzzle = lowest(~state[BUSY]), state[NEXT]
        for cell in range(CELLS):
            digit = puzzles[puzzle * CELLS + cell]
            candidates = 1 << (digit - 1) if digit else ALL_DIGITS
            board[cell * LANES + lane] = candidates & allowed[cell]
        _start(state, lane, puzzle)
        state[NEXT] += 1


def _take_waiting_positions(board: Masks, stack: Masks, state: Numbers) -> None:
    for owner in range(LANES):
        while state[BUSY] != _ALL_LANES and state[DEPTH + owner]:
            lane = lowest(~state[BUSY])
            _pop(board, stack, state, owner, lane)
            _start(state, lane, state[PUZZLE + owner])


def _start(state: Numbers, lane: int, puzzle: int) -> None:
    state[PUZZLE + lane] = puzzle
    state[BUSY] |= 1 << lane


def _drop(state: Numbers, puzzle: int) -> int:
    """Free the lanes that are on a puzzle, and return them."""
    dropped = 0
    for lane in range(LANES):
        if state[PUZZLE + lane] == puzzle:
            state[DEPTH + lane] = 0
            dropped |= 1 << lane
    state[BUSY] &= ~dropped
    return dropped


def _top(state: Numbers, lane: int) -> int:
    return (state[DEPTH + lane] * LANES + lane) * CELLS


def _guess(board: Masks, stack: Masks, state: Numbers, lane: int) -> None:
    """Go on with the chosen cell's lowest digit. The position without that digit waits."""
    top, chosen = _top(state, lane), board[CHOICE * LANES + lane]
    for cell in range(CELLS):
        stack[top + cell] = board[cell * LANES + lane]
    digit = 1 << lowest(stack[top + chosen])
    stack[top + chosen] ^= digit
    board[chosen * LANES + lane] = digit
    state[DEPTH + lane] += 1


def _pop(board: Masks, stack: Masks, state: Numbers, owner: int, lane: int) -> None:
    """Put the owner's latest waiting position in a lane."""
    state[DEPTH + owner] -= 1
    top = _top(state, owner)
    for cell in range(CELLS):
        board[cell * LANES + lane] = stack[top + cell]


def _write_solution(board: Masks, lane: int, solutions: Bytes, start: int) -> None:
    for cell in range(CELLS):
        solutions[start + cell] = lowest(board[cell * LANES + lane]) + 1


def _choose_cells(board: Masks) -> None:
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
