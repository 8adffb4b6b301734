"""One game: who plays it, its moves, and how it ended."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

from ...models import InputError
from ...models.families.othello import OthelloPosition
from ...models.families.othello.position import Side

COLOURS: tuple[Side, Side] = "black", "white"
LONGEST_NAME = 40
_JOINERS = "\u200c\u200d"
"""Invisible characters that are part of some scripts and emoji."""


def opposite(colour: Side) -> Side:
    return "white" if colour == "black" else "black"


def folded(name: str) -> str:
    """What two names share if they are one player's, in a room and in the ranking."""
    return name.casefold()


@dataclass(frozen=True)
class Player:
    name: str
    level: str | None = None
    """The computer's level, or None for a person."""

    def __str__(self) -> str:
        return f"{self.name} ({self.level})" if self.level else self.name

    @classmethod
    def computer(cls, level: str) -> Player:
        return cls("Computer", level)

    @classmethod
    def person(cls, text: str) -> Player:
        # Cut first, as normalising a long run of accents is slow.
        name = unicodedata.normalize("NFC", " ".join(text[:1000].split()))
        if len(name) > LONGEST_NAME or len(text) > 1000:
            raise InputError(f"a name can have at most {LONGEST_NAME} characters")
        kinds = {unicodedata.category(sign) for sign in name if sign not in _JOINERS}
        if kinds & {"Cc", "Cf", "Cs"}:
            raise InputError("a name cannot hold control characters")
        if not any(kind[0] not in "MZ" for kind in kinds):
            raise InputError("enter a name first")
        if re.fullmatch(r"computer(\W.*)?", unicodedata.normalize("NFKC", name).casefold()):
            raise InputError("that is the computer's name; choose another")
        return cls(name)


@dataclass
class Game:
    """The state of one game. A method that raises InputError has changed nothing."""

    players: dict[Side, Player] = field(default_factory=dict)
    position: OthelloPosition = field(default_factory=OthelloPosition.start)
    moves: list[str] = field(default_factory=list)
    """The moves so far, passes included."""
    flipped: tuple[int, ...] = ()
    consulted: set[str] = field(default_factory=set)
    """Who has been shown exact scores: "black", "white" or "watcher"."""
    started: datetime | None = None
    ended: datetime | None = None
    ending: Literal["played out", "resigned"] | None = None
    winner: Side | None = None

    @property
    def phase(self) -> Literal["waiting", "playing", "over"]:
        return "over" if self.ended else "playing" if self.started else "waiting"

    @property
    def to_move(self) -> Side | None:
        return self.position.to_move if self.phase == "playing" else None

    def add(self, colour: Side, player: Player) -> None:
        if any(folded(other.name) == folded(player.name) for other in self.players.values()):
            raise InputError("the other player has that name; choose another")
        self.players[colour] = player
        if len(self.players) == len(COLOURS):
            self.started = datetime.now(UTC)

    def play(self, colour: Side, square: int | str) -> None:
        """Play a move, and then pass for a side that is left without one."""
        self._expect_playing()
        if colour != self.to_move:
            raise InputError(f"it is {self.to_move}'s turn")
        try:
            move = OthelloPosition.move_number(square) if isinstance(square, str) else square
            after = self.position.play(move)
        except ValueError as error:
            raise InputError(str(error)) from None
        self.flipped, self.position = self.position.flips(move), after
        self.moves.append(after.move_name(move))
        replies = after.legal_moves()
        if replies == (after.PASS,):
            self.position = after.play(after.PASS)
            self.moves.append(after.move_name(after.PASS))
        elif not replies:
            lead = after.score("black")
            self._end("played out", "black" if lead > 0 else "white" if lead < 0 else None)

    def resign(self, colour: Side) -> None:
        self._expect_playing()
        self._end("resigned", opposite(colour))

    def _end(self, ending: Literal["played out", "resigned"], winner: Side | None) -> None:
        self.ending, self.winner, self.ended = ending, winner, datetime.now(UTC)

    def _expect_playing(self) -> None:
        if self.phase == "over":
            raise InputError("the game is over")
        if self.phase == "waiting":
            raise InputError("the game starts when both seats are taken")
