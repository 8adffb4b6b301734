"""The rooms: their seats and visitors, what each may do to the game, and how long they last."""

from __future__ import annotations

import asyncio
import json
import secrets
import time
from collections.abc import Mapping
from typing import Any

from ...models import InputError
from ...models.families.othello import OthelloPosition
from ...models.families.othello.position import Side
from ...solvers.backends.alphabeta.player import EXACT_FROM
from ..requests import field
from .archive import Archive
from .engine import Engine
from .game import COLOURS, Game, Player, opposite

MOST_WATCHERS = MOST_ARRIVING = 16
MOST_UNSENT = 64
BURST, PER_SECOND = 100, 20
GONE = "the server was restarted, or the room stood idle too long; finished games are kept"
_Message = Mapping[str, Any]
MOST_ROOMS = 200
IDLE_S = 2 * 3600


class Visitor:
    """One connection to a room. Sending only queues, so a slow socket holds up nobody else."""

    def __init__(self) -> None:
        self.key: str | None = None
        """The key of its seat, or None for a watcher."""
        self.wants_scores = False
        self.unsent: asyncio.Queue[str | None] = asyncio.Queue()
        self.dismissed = asyncio.Event()
        self._allowance, self._last_message = float(BURST), time.monotonic()

    def send(self, kind: str, **values: Any) -> None:
        if self.unsent.qsize() >= MOST_UNSENT:
            self.dismiss("slow", "this connection has fallen too far behind")
        if not self.dismissed.is_set():
            self.unsent.put_nowait(json.dumps({"type": kind, **values}))

    def dismiss(self, reason: str, message: str) -> None:
        if not self.dismissed.is_set():
            self.dismissed.set()
            closing = {"type": "closed", "reason": reason, "message": message}
            self.unsent.put_nowait(json.dumps(closing))
            self.unsent.put_nowait(None)

    def within_rate_limit(self) -> bool:
        now = time.monotonic()
        self._allowance = min(self._allowance + (now - self._last_message) * PER_SECOND, BURST) - 1
        self._last_message = now
        return self._allowance >= 0


class Room:
    """Two seats and their watchers. No change spans an await, and each ends in `_changed`."""

    def __init__(self, engine: Engine, archive: Archive) -> None:
        self._engine, self._archive = engine, archive
        self._seats: dict[str | None, Side] = {}
        """Each seat's colour, by its secret key."""
        self._arriving: list[Visitor] = []
        self._visitors: list[Visitor] = []
        self._replying: asyncio.Task[None] | None = None
        self._scoring: asyncio.Task[None] | None = None
        self._scored: tuple[OthelloPosition, dict[int, int], str | None] | None = None
        self._is_closed = False
        self.last_active = time.monotonic()
        self._new_game()

    @property
    def is_spare(self) -> bool:
        """Whether closing it would cost nobody a game."""
        return not self._visitors and not (self._game.to_move and self._game.moves)

    def seat(self, colour: Side, player: Player) -> str:
        """Seat a player, and return the seat's secret key."""
        self._game.add(colour, player)
        self._seats[key := secrets.token_urlsafe(18)] = colour
        return key

    def arrive(self, visitor: Visitor) -> None:
        if self._is_closed:
            return visitor.dismiss("gone", GONE)
        self._arriving.append(visitor)
        # The oldest gives way, so that silent sockets cannot keep a player from a seat.
        if len(self._arriving) > MOST_ARRIVING:
            self._arriving.pop(0).dismiss("silent", "the first message must be a join")

    def has(self, visitor: Visitor) -> bool:
        return visitor in self._visitors

    def leave(self, visitor: Visitor) -> None:
        if visitor in self._arriving:
            self._arriving.remove(visitor)
        elif visitor in self._visitors:
            self._visitors.remove(visitor)
            self._rematchers -= {self._seats.get(visitor.key)}
            self._changed()

    def close(self) -> None:
        for visitor in self._arriving + self._visitors:
            visitor.dismiss("gone", GONE)
        self._arriving, self._visitors, self._is_closed = [], [], True
        self._changed()

    def handle(self, visitor: Visitor, kind: str, message: _Message) -> None:
        """Act on a message of the `type` `kind`. A refusal is an InputError, and changes nothing.

        A visitor sends `join` first, with a `key` or none to watch; then `sit` (`name`), `move`
        (`square`; optionally `colour`, and `ply`, the number of moves that it has seen), `resign`,
        `rematch` or `scores` (`show`). The server sends `seat` (`key`, `name`), `state` after each
        change (`you`, `scores` and the keys of `_state`), `error` (`message`), and `closed`
        (`message`, and a `reason`: gone, replaced, full, flood, slow or silent).
        """
        actions = {
            "join": self._join,
            "sit": self._sit,
            "move": self._move,
            "resign": self._resign,
            "rematch": self._rematch,
            "scores": self._switch_scores,
        }
        if kind not in actions:
            raise InputError(f"type must be one of {', '.join(actions)}")
        if (kind == "join") == self.has(visitor):
            raise InputError("join must be the first message, and is sent only once")
        actions[kind](visitor, message)
        self.last_active = time.monotonic()
        self._changed()

    def _join(self, visitor: Visitor, message: _Message) -> None:
        key = field(message, "key", str, None)
        if key is not None and key not in self._seats:
            raise InputError("that key fits no seat in this room")
        alike = [other for other in self._visitors if other.key == key]
        if key:
            # A dropped socket can look alive for a while, so the newer one always wins.
            for other in alike:
                self._visitors.remove(other)
                other.dismiss("replaced", "your seat is now open in another tab or window")
        elif len(alike) >= MOST_WATCHERS:
            return visitor.dismiss("full", f"this room has {MOST_WATCHERS} watchers already")
        visitor.key = key
        self._arriving.remove(visitor)
        self._visitors.append(visitor)

    def _sit(self, visitor: Visitor, message: _Message) -> None:
        if visitor.key:
            raise InputError("you have a seat already")
        free: list[Side] = [colour for colour in COLOURS if colour not in self._game.players]
        if not free:
            raise InputError("both seats are taken")
        player = Player.person(field(message, "name", str))
        visitor.key = self.seat(free[0], player)
        visitor.send("seat", key=visitor.key, name=player.name)

    def _move(self, visitor: Visitor, message: _Message) -> None:
        colour = self._colour_of(visitor, message)
        if field(message, "ply", int, len(self._game.moves)) != len(self._game.moves):
            raise InputError("that move was chosen before the last one showed, and was not played")
        self._play(colour, field(message, "square", str))

    def _resign(self, visitor: Visitor, message: _Message) -> None:
        self._game.resign(self._colour_of(visitor, message))
        self._save()

    def _rematch(self, visitor: Visitor, message: _Message) -> None:
        colour, players = self._colour_of(visitor, message), self._game.players
        if self._game.phase != "over":
            raise InputError("a rematch can be offered once the game is over")
        self._rematchers.add(colour)
        if all(side in self._rematchers or players[side].level for side in COLOURS):
            self._new_game()
            self._seats = {key: opposite(side) for key, side in self._seats.items()}
            for side, player in players.items():
                self._game.add(opposite(side), player)

    def _switch_scores(self, visitor: Visitor, message: _Message) -> None:
        visitor.wants_scores = field(message, "show", bool)

    def _colour_of(self, visitor: Visitor, message: _Message) -> Side:
        if not (colour := self._seats.get(visitor.key)):
            raise InputError("you are only watching this game")
        if field(message, "colour", str, colour) != colour:
            raise InputError(f"you play {colour}, and cannot act for the other seat")
        return colour

    def _new_game(self) -> None:
        self._game = Game()
        self._rematchers: set[Side] = set()
        self._saved: bool | None = None
        self._warning: str | None = None

    def _play(self, colour: Side, square: int | str, warning: str | None = None) -> None:
        self._game.play(colour, square)
        self._warning = warning
        if self._game.phase == "over":
            self._save()

    def _save(self) -> None:
        game = self._game

        def tell(saving: asyncio.Future[None]) -> None:
            if saving.cancelled():  # the server is stopping
                return
            error = saving.exception()
            if game is self._game:
                self._saved = not error
                self._warning = error and f"this game was not saved: {error}"
                self._changed()
            elif error:
                self._warning = f"the last game was not saved: {error}"
                self._changed()

        def tell_busy() -> None:
            if game is self._game:
                self._warning = "this game is not saved yet, as the database is busy; trying again"
                self._changed()

        self._archive.save(game, tell_busy).add_done_callback(tell)

    def _changed(self) -> None:
        """Start or stop the workers as the game now needs, and tell everyone how it stands."""
        game = self._game
        level = game.players[game.to_move].level if game.to_move and self._visitors else None
        if level and not self._replying:
            self._replying = asyncio.create_task(self._reply(level))
        elif self._replying and not level:
            self._replying.cancel()
            self._replying = None
        if self._scoring and not self._visitors:
            self._scoring.cancel()
            self._scoring = None
        # Before the state is drawn up, as that says who has been shown scores.
        scores = [self._show_scores(visitor) for visitor in self._visitors]
        state = self._state()
        for visitor, shown in zip(self._visitors, scores, strict=True):
            visitor.send("state", you=self._seats.get(visitor.key), **state, scores=shown)

    async def _reply(self, level: str) -> None:
        position = self._game.position
        move, is_considered = await self._engine.move(position, level)
        self._replying = None
        warning = "the computer had no worker to think in, so it played a quick move"
        self._play(position.to_move, move, None if is_considered else warning)
        self._changed()

    def _show_scores(self, visitor: Visitor) -> dict[str, Any] | None:
        """The exact scores to send: to a player on their own turn, and to a watcher always."""
        game, colour = self._game, self._seats.get(visitor.key)
        if not visitor.wants_scores or not game.to_move or colour not in (None, game.to_move):
            return None
        if game.position.empties > EXACT_FROM:
            return None
        if not self._scored or self._scored[0] != game.position:
            # One that is still at an earlier position is left to end: a new worker costs more.
            self._scoring = self._scoring or asyncio.create_task(self._score(game.position))
            return {"pending": True, "moves": {}, "message": None}
        _, scores, message = self._scored
        if scores:
            game.consulted.add(colour or "watcher")
        moves = {OthelloPosition.move_name(move): score for move, score in scores.items()}
        return {"pending": False, "moves": moves, "message": message}

    async def _score(self, position: OthelloPosition) -> None:
        self._scored = position, *await self._engine.scores(position)
        self._scoring = None
        self._changed()

    def _state(self) -> dict[str, Any]:
        game, position = self._game, self._game.position
        present = [self._seats.get(visitor.key) for visitor in self._visitors]
        players = {
            colour: {
                "name": player.name,
                "level": player.level,
                "present": bool(player.level) or colour in present,
                "rematch": colour in self._rematchers,
            }
            for colour, player in game.players.items()
        }
        result = {"winner": game.winner, "ending": game.ending, "saved": self._saved}
        return {
            "phase": game.phase,
            "players": players,
            "watchers": present.count(None),
            "board": str(position)[:64],
            "discs": dict(zip(COLOURS, position.counts, strict=True)),
            "to_move": game.to_move,
            "legal": [*map(position.move_name, position.legal_moves() if game.to_move else ())],
            "moves": game.moves,
            "flipped": [*map(position.move_name, game.flipped)],
            "scores_from": EXACT_FROM,
            "consulted": sorted(game.consulted),
            "result": result if game.ending else None,
            "warning": self._warning,
        }


class Lobby:
    def __init__(self, engine: Engine, archive: Archive) -> None:
        self._engine, self._archive = engine, archive
        self._rooms: dict[str, Room] = {}
        self._timers: dict[str, asyncio.TimerHandle] = {}

    def find(self, room_id: str) -> Room | None:
        return self._rooms.get(room_id)

    def open(self) -> tuple[str, Room]:
        if len(self._rooms) >= MOST_ROOMS:
            spare = [room_id for room_id, room in self._rooms.items() if room.is_spare]
            if not spare:
                raise InputError(f"all {MOST_ROOMS} rooms are in use; try again later")
            self._close(min(spare, key=lambda each: self._rooms[each].last_active))
        self._engine.warm()
        room_id = secrets.token_urlsafe(12)
        self._rooms[room_id] = room = Room(self._engine, self._archive)
        self._expire_after(IDLE_S, room_id)
        return room_id, room

    def _expire_after(self, seconds: float, room_id: str) -> None:
        def check() -> None:
            if (left := self._rooms[room_id].last_active + IDLE_S - time.monotonic()) > 0:
                self._expire_after(left, room_id)
            else:
                self._close(room_id)

        self._timers[room_id] = asyncio.get_running_loop().call_later(seconds, check)

    def _close(self, room_id: str) -> None:
        self._timers.pop(room_id).cancel()
        self._rooms.pop(room_id).close()
