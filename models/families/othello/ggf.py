"""Parses a game in GGF, the Generic Game Format of the online Othello servers."""

from __future__ import annotations

import re
from typing import NamedTuple

from .position import OthelloPosition
from .rules import PASS, move_number

START = re.compile(r"\(;\s*GM\[Othello\]", re.IGNORECASE)
GAME = re.compile(rf"{START.pattern}(?:(?!\(;)[^\[)]|\[[^\]\n]*+\]?)*+\)?", re.IGNORECASE)
_TAG = re.compile(r"([A-Z]+)\[([^\]]*)\]")


class Game(NamedTuple):
    start: OthelloPosition
    end: OthelloPosition
    moves: tuple[int, ...]
    """Without the passes."""
    name: str
    warning: str


def parse_game(text: str) -> Game:
    if not re.fullmatch(r"\(;\s*;\s*\)", _TAG.sub("", text)):
        raise ValueError("the game in GGF is damaged or cut short; it is (;TAG[VALUE]...;)")
    pairs = _TAG.findall(text)
    tags = dict(pairs)
    size, _, board = " ".join(tags.get("BO", "").split()).partition(" ")
    if size != "8":
        raise ValueError("only a game with an 8×8 board, BO[8 ...], can be read")
    if "a" in (kind := tags.get("TY", "").lower()):
        raise ValueError("it is anti-Othello, in which the fewest discs win")
    position = start = OthelloPosition.parse(board)
    moves: list[int] = []
    for number, (tag, value) in enumerate((pair for pair in pairs if pair[0] in ("B", "W")), 1):
        word = value.partition("/")[0].strip().lower()
        try:
            move = PASS if word in ("pa", "pass") else move_number(word)
            if position.must_pass and position.to_move[0] != tag.lower():
                position = position.play(PASS)
            if position.is_over and move == PASS:
                continue
            if position.to_move[0] != tag.lower():
                raise ValueError(f"it is {position.to_move}'s turn")
            position = position.play(move)
        except ValueError as error:
            raise ValueError(f"move {number}: {error}") from None
        moves += [move] * (move != PASS)
    name = " - ".join(filter(None, [tags.get("PB"), tags.get("PW")]))
    return Game(start, position, tuple(moves), name, "its komi is not counted" * ("k" in kind))
