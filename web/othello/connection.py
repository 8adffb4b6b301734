"""Relays messages between one WebSocket and its room, within size and rate limits."""

from __future__ import annotations

import asyncio
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from ...models import InputError
from ..requests import field, object_in
from .room import GONE, PER_SECOND, Room, Visitor

LONGEST_MESSAGE = 1024
_JOINING_S, _CLOSING_S = 10, 2


async def serve_socket(websocket: WebSocket, room: Room | None) -> None:
    """Serve one visitor until either end closes the socket."""
    await websocket.accept()
    visitor = Visitor()
    writing = asyncio.create_task(_write(websocket, visitor))
    tasks = [writing, asyncio.create_task(visitor.dismissed.wait())]
    try:
        if room:
            room.arrive(visitor)
            tasks.append(asyncio.create_task(_read(websocket, visitor, room)))
        else:
            visitor.dismiss("gone", GONE)
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            if room:
                room.leave(visitor)
        for task in done:
            task.result()
        if visitor.dismissed.is_set():
            await asyncio.wait([writing], timeout=_CLOSING_S)
    finally:
        for task in tasks:
            task.cancel()


async def _write(websocket: WebSocket, visitor: Visitor) -> None:
    # Sending on a socket that has just closed is a RuntimeError.
    with suppress(WebSocketDisconnect, RuntimeError):
        while text := await visitor.unsent.get():
            await websocket.send_text(text)
        await websocket.close()


async def _read(websocket: WebSocket, visitor: Visitor, room: Room) -> None:
    def dismiss_if_silent() -> None:
        if not room.has(visitor):
            visitor.dismiss("silent", "the first message must be a join")

    timer = asyncio.get_running_loop().call_later(_JOINING_S, dismiss_if_silent)
    try:
        while not visitor.dismissed.is_set():
            received = await websocket.receive()
            if received["type"] == "websocket.disconnect":
                return
            if not visitor.within_rate_limit():
                visitor.dismiss("flood", f"that is more than {PER_SECOND} messages a second")
            elif not visitor.dismissed.is_set():
                _handle(received.get("text"), visitor, room)
            # Messages that have piled up would otherwise starve the other sockets.
            await asyncio.sleep(0)
    finally:
        timer.cancel()


def _handle(text: str | None, visitor: Visitor, room: Room) -> None:
    try:
        if text is None or len(text) > LONGEST_MESSAGE:
            raise InputError(f"a message must be text of at most {LONGEST_MESSAGE} characters")
        message = object_in(text)
        room.handle(visitor, field(message, "type", str), message)
    except InputError as error:
        visitor.send("error", message=str(error))
