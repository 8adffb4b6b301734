"""The open rooms: how many there may be, and how long they last."""

from __future__ import annotations

import asyncio
import secrets
import time

from ...models import InputError
from .archive import Archive
from .engine import Engine
from .room import Room

MOST_ROOMS = 200
IDLE_S = 2 * 3600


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
