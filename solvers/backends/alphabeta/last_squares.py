"""The last few empty squares, where sorting moves or keeping them costs more than it saves.

As everywhere in the kernel, `beta` is odd and scores are even. A result above beta is a lower
bound on the score, and one below it an upper bound.
"""

from collections.abc import Callable

from .bitboards import count, final_score, flips, inlined, lowest, moves, quadrant, stable
from .memory import NODES, Numbers

FEW = 5


@inlined
def stability_bound(own: int, other: int, beta: int, empties: int) -> int:
    """An upper bound from the other side's stable discs, where that may be under beta."""
    if beta < 2 * empties - 8 or 64 - 2 * count(other) > beta:
        return 64
    return 64 - 2 * count(stable(other, ~(own | other)))


@inlined
def _last_one(state: Numbers, own: int, other: int, beta: int, odd: int) -> int:
    state[NODES] += 1
    square, lead = lowest(~(own | other)), 2 * count(own) - 63
    flipped = flips(own, other, square)
    if flipped:
        return lead + 1 + 2 * count(flipped)
    flipped = flips(other, own, square)
    if flipped:
        return lead - 1 - 2 * count(flipped)
    return lead + 1 if lead > 0 else lead - 1


def _unrolled(deeper: Callable[..., int], empties: int) -> Callable[..., int]:
    """Compiled code cannot recurse, so each number of empty squares has a function."""

    def search(state: Numbers, own: int, other: int, beta: int, odd: int) -> int:
        state[NODES] += 1
        if empties >= 4:
            most = stability_bound(own, other, beta, empties)
            if most < beta:
                return most
        left, sign = moves(own, other), 1
        if not left:
            own, other, beta, sign = other, own, -beta, -1
            left = moves(own, other)
            if not left:
                return -final_score(own, other)
        best = -64
        while left:
            # A move in a quadrant with an odd number of empty squares tends to be its last.
            square = lowest(left & odd if empties > 2 and left & odd else left)
            left ^= 1 << square
            flipped = flips(own, other, square)
            ours = own | flipped | 1 << square
            best = max(best, -deeper(state, other ^ flipped, ours, -beta, odd ^ quadrant(square)))
            if best > beta:
                break
        return sign * best

    search.__qualname__ = f"last_{empties}"
    return inlined(search)


last_few = _last_one
"""For exactly `FEW` empty squares."""
for _empties in range(2, FEW + 1):
    last_few = _unrolled(last_few, _empties)
