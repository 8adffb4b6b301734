"""Alpha-beta search with a null window: is the score above `beta`? It can pause and resume."""

from .bitboards import count, final_score, flips, inlined, lowest, moves, odd_quadrants
from .last_squares import FEW, last_few, stability_bound
from .memory import (
    BEST,
    BETA,
    FRAME_SIZE,
    LEFT,
    MOVE,
    MOVES,
    NO_MOVE,
    NODES,
    OTHER,
    OWN,
    ROOT,
    TOP,
    TRIED,
    UNFINISHED,
    Numbers,
)
from .ordering import priority
from .transposition import look_up, store, unpack

_STORED_FROM = 8
"""With fewer empty squares, a search is quicker than a visit to the table."""
_REPLIES_FROM = 12
"""From here the table is also asked about each move, before any is searched."""
_FIRST = 2**30


def search(state: Numbers, table: Numbers, buckets: int, most_nodes: int) -> int:
    """A bound on the root's score, or UNFINISHED. Above beta, the root's MOVE reaches it."""
    at = state[TOP]
    while state[NODES] < most_nodes:
        bound = _open(state, table, buckets, at)
        while bound != UNFINISHED:
            if at == ROOT:
                return bound
            at -= FRAME_SIZE
            bound = _back_up(state, table, buckets, at, -bound)
        _descend(state, at)
        at += FRAME_SIZE
    state[TOP] = at
    return UNFINISHED


@inlined
def _open(state: Numbers, table: Numbers, buckets: int, at: int) -> int:
    """A bound that needs no more frames; or UNFINISHED, with the frame's moves listed."""
    own: int = state[at + OWN]
    other, beta = state[at + OTHER], state[at + BETA]
    empty = ~(own | other)
    empties, odd, table_move = count(empty), odd_quadrants(empty), NO_MOVE
    # The root takes no short cut, as it must name a move.
    if at != ROOT and empties == FEW:
        return last_few(state, own, other, beta, odd)
    state[NODES] += 1
    most = stability_bound(own, other, beta, empties)
    if at != ROOT and most < beta:
        return most
    if empties >= _STORED_FROM:
        low, high, table_move = unpack(look_up(table, buckets, own, other))
        if at != ROOT and (low > beta or high < beta):
            return low if low > beta else high
    state[at + BEST], end, left = -65, at + MOVES, moves(own, other)
    if not left:
        if not moves(other, own):
            return final_score(own, other)
        state[end], state[end + 1], state[at + LEFT] = NO_MOVE, 0, 1
        return UNFINISHED
    state[at + LEFT] = choices = count(left)
    while left:
        square = lowest(left)
        left &= left - 1
        flipped = flips(own, other, square)
        ours, theirs = own | flipped | 1 << square, other ^ flipped
        if empties >= _REPLIES_FROM:
            least = -unpack(look_up(table, buckets, theirs, ours))[1]
            if least > beta:
                state[at + MOVE] = square
                return least
        value = _FIRST
        if square != table_move and theirs and choices > 1:
            value = priority(state, ours, theirs, square, empties, odd)
        state[end], state[end + 1] = value << 7 | square, flipped
        end += 2
    return UNFINISHED


@inlined
def _descend(state: Numbers, at: int) -> None:
    """Take the most promising move that is left, and start the next frame with its position."""
    state[at + LEFT] -= 1
    chosen = last = at + MOVES + 2 * state[at + LEFT]
    key = state[last]
    for entry in range(at + MOVES, last, 2):
        if state[entry] > key:
            chosen, key = entry, state[entry]
    square, flipped = key & 127, state[chosen + 1]
    state[chosen], state[chosen + 1], state[at + TRIED] = state[last], state[last + 1], square
    state[at + FRAME_SIZE + OWN] = state[at + OTHER] ^ flipped
    state[at + FRAME_SIZE + OTHER] = state[at + OWN] | (flipped | 1 << square if flipped else 0)
    state[at + FRAME_SIZE + BETA] = -state[at + BETA]


@inlined
def _back_up(state: Numbers, table: Numbers, buckets: int, at: int, bound: int) -> int:
    """Record the bound of the move just tried. Returns the frame's own bound, or UNFINISHED."""
    if bound > state[at + BEST]:
        state[at + BEST], state[at + MOVE] = bound, state[at + TRIED]
    own, other, beta, best = state[at + OWN], state[at + OTHER], state[at + BETA], state[at + BEST]
    if best < beta and state[at + LEFT]:
        return UNFINISHED
    empties = count(~(own | other))
    if empties >= _STORED_FROM:
        store(table, buckets, own, other, empties, beta, best, state[at + MOVE])
    return best


def perft(state: Numbers, own: int, other: int, depth: int) -> int:
    """Count the lines of so many plies, to test `moves` and `flips` against published counts."""
    lines = waiting = 0
    while True:
        left = moves(own, other)
        if depth == 0 or not (left or moves(other, own)):
            lines += 1
        elif not left:
            own, other, depth = other, own, depth - 1
            continue
        while left and depth:
            square = lowest(left)
            left &= left - 1
            flipped = flips(own, other, square)
            state[waiting], state[waiting + 1] = other ^ flipped, own | flipped | 1 << square
            state[waiting + 2] = depth - 1
            waiting += 3
        if not waiting:
            return lines
        waiting -= 3
        own, other, depth = state[waiting], state[waiting + 1], state[waiting + 2]
