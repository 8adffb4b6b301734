"""The open rooms: how many there may be, and how long they last."""

from __future__ import annotations

import asyncio
import secrets
import time

from ...models import InputError
from ._archive import Archive
from ._engine import Engine
from ._room import Room

MOST_ROOMS = 200
IDLE_S = 2 * 3600


class Lobby:
    def __init__(self, engine: Engine, archive: Archive) -> None:
        self._engine, self._archive = engine, archive
        self._rooms: dict[str, Room] = {}

    def find(self, room_id: str) -> Room | None:
        return self._rooms.get(room_id)

    def open(self) -> tuple[str, Room]:
        if len(self._rooms) >= MOST_ROOMS:
            spare = [room_id for room_id, room in self._rooms.items() if room.is_spare]
            if not spare:
                raise InputError(f"all {MOST_ROOMS} rooms are in use; try again later")
            self._rooms.pop(min(spare, key=lambda each: self._rooms[each].last_active)).close()
        self._engine.warm()
        room_id = secrets.token_urlsafe(12)
        self._rooms[room_id] = room = Room(self._engine, self._archive)
        asyncio.get_running_loop().call_later(IDLE_S, self._expire, room_id)
        return room_id, room

    def _expire(self, room_id: str) -> None:
        if room := self._rooms.get(room_id):
            if (left := room.last_active + IDLE_S - time.monotonic()) > 0:
                asyncio.get_running_loop().call_later(left, self._expire, room_id)
            else:
                self._rooms.pop(room_id).close()
