"""Move ordering. Nothing here can change a score, only the time that it takes."""

from .bitboards import CORNERS, around, count, flips, inlined, lowest, moves, stable
from .memory import LOOK_AHEAD, MOST_PLIES, NODES, PLY_SIZE, Numbers

# The weights of a move (a corner counts twice), an empty square beside a disc, and so on.
_REPLY, _OPENING, _TAKES_CORNER, _PARITY, _STABLE = 16, 4, 16, 6, 4
_OPTION, _FRONTIER, _CORNER, _RISK = 10, 3, 32, 26

_LOOK_AHEAD_FROM = 13
"""From this many empty squares a look ahead pays, and a ply deeper for each two more."""
_INFINITE = 2**20
_OWN, _OTHER, _LOW, _HIGH, _LEFT = range(5)
_DIAGONALS = 0x0042000000004200


@inlined
def _mobility(options: int) -> int:
    return count(options) + count(options & CORNERS)


@inlined
def _risky(empty: int) -> int:
    """The squares that are diagonally next to an empty corner."""
    free = empty & CORNERS
    return (free << 9 | free << 7 | free >> 7 & 1 << 49 | free >> 9 & 1 << 54) & _DIAGONALS


@inlined
def _anchored(discs: int, empty: int) -> int:
    return count(stable(discs, empty)) if discs & CORNERS else 0


@inlined
def _evaluate(own: int, other: int) -> int:
    empty = ~(own | other)
    value = _OPTION * _mobility(moves(own, other)) + _FRONTIER * count(around(other) & empty)
    value += _CORNER * count(own & CORNERS) - _RISK * count(own & _risky(empty))
    return value + _STABLE * _anchored(own, empty)


@inlined
def _look_ahead(state: Numbers, own: int, other: int, depth: int) -> int:
    """A heuristic value for the side to move, by a shallow alpha-beta search."""
    at, leaf, low, high = LOOK_AHEAD, LOOK_AHEAD + depth * PLY_SIZE, -_INFINITE, _INFINITE
    while True:
        state[NODES] += 1
        if at < leaf:
            left = moves(own, other)
            state[at + _OWN], state[at + _OTHER], state[at + _LEFT] = own, other, left
            state[at + _LOW], state[at + _HIGH] = low, high
            if not left:
                own, other, low, high, at = other, own, -high, -low, at + PLY_SIZE
                continue
        else:
            value = _evaluate(own, other) - _evaluate(other, own)
            while True:
                if at == LOOK_AHEAD:
                    return value
                at -= PLY_SIZE
                value = state[at + _LOW] = max(state[at + _LOW], -value)
                if state[at + _LEFT] and value < state[at + _HIGH]:
                    break
        own, other, left = state[at + _OWN], state[at + _OTHER], state[at + _LEFT]
        square = lowest(left & CORNERS or left & ~_DIAGONALS or left)
        state[at + _LEFT] = left ^ 1 << square
        flipped = flips(own, other, square)
        own, other = other ^ flipped, own | flipped | 1 << square
        low, high, at = -state[at + _HIGH], -state[at + _LOW], at + PLY_SIZE


@inlined
def priority(state: Numbers, ours: int, theirs: int, square: int, empties: int, odd: int) -> int:
    """The rank of the move that led to these discs. One that leaves few replies ranks high."""
    empty = ~(ours | theirs)
    value = -_REPLY * _mobility(moves(theirs, ours)) - _OPENING * count(around(ours) & empty)
    value += _TAKES_CORNER * ((CORNERS >> square & 1) - (_risky(empty) >> square & 1))
    if empties < _LOOK_AHEAD_FROM:
        return value + _PARITY * (odd >> square & 1) + _STABLE * _anchored(ours, empty)
    return value - _look_ahead(
        state, theirs, ours, min((empties - _LOOK_AHEAD_FROM) // 2, MOST_PLIES)
    )
