"""Which move to try first. Nothing here can change a score, only the time that it takes."""

from __future__ import annotations

from .bitboards import CORNERS, around, count, flips, inlined, lowest, moves, stable
from .memory import DEEPEST_GLANCE, GLANCE_SIZE, GLANCES, NODES, Numbers

# The weights of a move (a corner counts twice), an empty square beside a disc, and so on.
_REPLY, _OPENING, _TAKES_CORNER, _PARITY, _STABLE = 16, 4, 16, 6, 4
_OPTION, _FRONTIER, _CORNER, _RISK = 10, 3, 32, 26

_GLANCE_FROM = 13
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
def _standing(own: int, other: int) -> int:
    empty = ~(own | other)
    worth = _OPTION * _mobility(moves(own, other)) + _FRONTIER * count(around(other) & empty)
    worth += _CORNER * count(own & CORNERS) - _RISK * count(own & _risky(empty))
    return worth + _STABLE * _anchored(own, empty)


@inlined
def _glance(state: Numbers, own: int, other: int, depth: int) -> int:
    """A rough worth for the side to move, by a shallow alpha-beta search."""
    at, leaf, low, high = GLANCES, GLANCES + depth * GLANCE_SIZE, -_INFINITE, _INFINITE
    while True:
        state[NODES] += 1
        if at < leaf:
            left = moves(own, other)
            state[at + _OWN], state[at + _OTHER], state[at + _LEFT] = own, other, left
            state[at + _LOW], state[at + _HIGH] = low, high
            if not left:
                own, other, low, high, at = other, own, -high, -low, at + GLANCE_SIZE
                continue
        else:
            worth = _standing(own, other) - _standing(other, own)
            while True:
                if at == GLANCES:
                    return worth
                at -= GLANCE_SIZE
                worth = state[at + _LOW] = max(state[at + _LOW], -worth)
                if state[at + _LEFT] and worth < state[at + _HIGH]:
                    break
        own, other, left = state[at + _OWN], state[at + _OTHER], state[at + _LEFT]
        square = lowest(left & CORNERS or left & ~_DIAGONALS or left)
        state[at + _LEFT] = left ^ 1 << square
        flipped = flips(own, other, square)
        own, other = other ^ flipped, own | flipped | 1 << square
        low, high, at = -state[at + _HIGH], -state[at + _LOW], at + GLANCE_SIZE


@inlined
def promise(state: Numbers, ours: int, theirs: int, square: int, empties: int, odd: int) -> int:
    """Of the move that led to these discs. One that leaves few replies is soonest proved."""
    empty = ~(ours | theirs)
    worth = -_REPLY * _mobility(moves(theirs, ours)) - _OPENING * count(around(ours) & empty)
    worth += _TAKES_CORNER * ((CORNERS >> square & 1) - (_risky(empty) >> square & 1))
    if empties < _GLANCE_FROM:
        return worth + _PARITY * (odd >> square & 1) + _STABLE * _anchored(ours, empty)
    return worth - _glance(state, theirs, ours, min((empties - _GLANCE_FROM) // 2, DEEPEST_GLANCE))
