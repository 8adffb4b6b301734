"""Othello's moves on bitboards (bit 0 is a1, bit 7 is h1, bit 63 is h8), and their notation."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

PASS = 64
BOARD = 2**64 - 1
_DIRECTIONS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]
_NAMES = [*(column + row for row in "12345678" for column in "abcdefgh"), "pass"]
_NUMBERS = {name: move for move, name in enumerate(_NAMES)} | {"pa": PASS, "ps": PASS, "--": PASS}
# A word, or else what lies between words: move numbers, spaces and punctuation.
_TOKEN = re.compile(r"([a-h][1-8](?!\d(?![\d.)]))|pass|pa|ps|--|[a-z]+\d*)|\d+|[-\s.,;:)|]|(.)")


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


def legal_moves(own: int, other: int, among: int = BOARD) -> Iterator[tuple[int, int]]:
    """Each legal square, with its flips."""
    for square in squares(among & ~(own | other)):
        if NEIGHBOURS[square] & other and (flipped := flips(own, other, square)):
            yield square, flipped


def can_move(own: int, other: int) -> bool:
    return any(legal_moves(own, other))


def final_score(own: int, other: int) -> int:
    """The lead of `own`, with the empty squares going to the winner."""
    ours, theirs = own.bit_count(), other.bit_count()
    return 64 - 2 * theirs if ours > theirs else 2 * ours - 64 if ours < theirs else 0


def squares(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1


def move_name(move: int) -> str:
    return _NAMES[move] if 0 <= move <= PASS else str(move)


def move_number(name: str) -> int:
    if (move := _NUMBERS.get(name.strip().lower())) is None:
        raise ValueError(f"{name[:20]!r} is neither a square from a1 to h8 nor a pass")
    return move


def words_in(transcript: str) -> list[str]:
    return [word or stray for word, stray in _TOKEN.findall(transcript.lower()) if word or stray]


def moves_in(transcript: str) -> tuple[int, ...]:
    """Parse a transcript. The notation is checked, but not whether the moves are legal."""
    moves: list[int] = []
    for word in words_in(transcript):
        try:
            moves.append(move_number(word))
        except ValueError as error:
            raise ValueError(f"move {len(moves) - moves.count(PASS) + 1}: {error}") from None
    return tuple(moves)


def transcript_of(moves: Iterable[int]) -> str:
    return " ".join(map(move_name, moves))
