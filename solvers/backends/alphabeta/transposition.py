"""The transposition table. It holds whole positions, so no clash of hashes can spoil a score.

A bucket has two entries: the position with most empty squares, and the latest of the others. An
entry is the two bitboards and a record, whose bytes are 64 + the lower bound, 64 - the upper bound,
64 - the best move, and the number of empty squares. So a record of zero says nothing.
"""

from .bitboards import inlined
from .memory import BUCKET_SIZE, NO_MOVE, Numbers

_SECOND = BUCKET_SIZE // 2


@inlined
def bucket_of(own: int, other: int, buckets: int) -> int:
    mixed = (own ^ own >> 29) * 0x2545F4914F6CDD1D + (other ^ other >> 31) * 0x5851F42D4C957F2D
    return (mixed >> 38 & buckets - 1) * BUCKET_SIZE


@inlined
def look_up(table: Numbers, buckets: int, own: int, other: int) -> int:
    at = bucket_of(own, other, buckets)
    first = (table[at] == own) & (table[at + 1] == other)
    second = (table[at + _SECOND] == own) & (table[at + _SECOND + 1] == other)
    return table[at + 2] & -int(first) | table[at + _SECOND + 2] & -int(second)


@inlined
def unpack(record: int) -> tuple[int, int, int]:
    """The lower and the upper bound, and a move that reaches the lower."""
    return (record & 255) - 64, 64 - (record >> 8 & 255), NO_MOVE - (record >> 16 & 255)


@inlined
def store(
    table: Numbers,
    buckets: int,
    own: int,
    other: int,
    empties: int,
    beta: int,
    best: int,
    move: int,
) -> None:
    at = bucket_of(own, other, buckets)
    low, high, known = unpack(look_up(table, buckets, own, other))
    if best < beta:
        high = min(high, best)
    elif best >= low:
        low, known = best, move
    if table[at] != own or table[at + 1] != other:
        if table[at + 2] >> 24 > empties:
            at += _SECOND
        else:
            for field in range(3):
                table[at + _SECOND + field] = table[at + field]
    table[at], table[at + 1] = own, other
    table[at + 2] = low + 64 | 64 - high << 8 | NO_MOVE - known << 16 | empties << 24
