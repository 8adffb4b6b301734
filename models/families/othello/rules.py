"""Othello's one rule, on bitboards: bit 0 is a1, bit 7 is h1 and bit 63 is h8."""

from __future__ import annotations

from collections.abc import Iterator

PASS = 64
BOARD = 2**64 - 1
_DIRECTIONS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


def _ray(square: int, down: int, right: int) -> tuple[int, ...]:
    places = [(square // 8 + down * n, square % 8 + right * n) for n in range(1, 8)]
    return tuple(1 << 8 * row + column for row, column in places if 0 <= row < 8 > column >= 0)


RAYS = [[ray for way in _DIRECTIONS if (ray := _ray(square, *way))] for square in range(64)]
"""For each square and direction, the bits from its neighbour to the edge."""
NEIGHBOURS = [sum(ray[0] for ray in rays) for rays in RAYS]


def flips(own: int, other: int, square: int) -> int:
    """The discs that one of `own` on this empty square would turn over."""
    flipped = 0
    for ray in RAYS[square]:
        run = 0
        for bit in ray:
            if not bit & other:
                if bit & own:
                    flipped |= run
                break
            run |= bit
    return flipped


def options(own: int, other: int, among: int = BOARD) -> Iterator[tuple[int, int]]:
    """Each legal square, with its flips."""
    for square in squares(among & ~(own | other)):
        if NEIGHBOURS[square] & other and (flipped := flips(own, other, square)):
            yield square, flipped


def can_move(own: int, other: int) -> bool:
    return any(options(own, other))


def final_score(own: int, other: int) -> int:
    """The lead of `own`, with the empty squares going to the winner."""
    ours, theirs = own.bit_count(), other.bit_count()
    return 64 - 2 * theirs if ours > theirs else 2 * ours - 64 if ours < theirs else 0


def squares(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1
