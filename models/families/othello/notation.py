"""Moves as text."""

from __future__ import annotations

import re
from collections.abc import Iterable

from .rules import PASS

_NAMES = [*(column + row for row in "12345678" for column in "abcdefgh"), "pass"]
_NUMBERS = {name: move for move, name in enumerate(_NAMES)} | dict.fromkeys(
    ["pa", "ps", "--"], PASS
)
# A word, or else what lies between words: move numbers, spaces and punctuation.
_TOKEN = re.compile(r"([a-h][1-8](?!\d(?![\d.)]))|pass|pa|ps|--|[a-z]+\d*)|\d+|[-\s.,;:)|]|(.)")


def move_name(move: int) -> str:
    return _NAMES[move] if 0 <= move <= PASS else str(move)


def move_number(name: str) -> int:
    if (move := _NUMBERS.get(name.strip().lower())) is None:
        raise ValueError(f"{name[:20]!r} is neither a square from a1 to h8 nor a pass")
    return move


def words_in(transcript: str) -> list[str]:
    return [word or stray for word, stray in _TOKEN.findall(transcript.lower()) if word or stray]


def moves_in(transcript: str) -> tuple[int, ...]:
    """Only the spelling is checked."""
    moves: list[int] = []
    for word in words_in(transcript):
        try:
            moves.append(move_number(word))
        except ValueError as error:
            raise ValueError(f"move {len(moves) - moves.count(PASS) + 1}: {error}") from None
    return tuple(moves)


def spell(moves: Iterable[int]) -> str:
    return " ".join(map(move_name, moves))
