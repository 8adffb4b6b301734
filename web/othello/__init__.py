"""The routes `/api/othello/…`: games between two browsers, or against the computer.

Other packages use nothing in it.
"""

from __future__ import annotations

import secrets
from dataclasses import asdict

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from ...models import InputError
from ...solvers.backends.alphabeta.player import LEVELS
from ..requests import as_json, field, json_of
from ..site import Site
from .archive import Archive, ArchiveBusy, ArchiveError
from .connection import serve_socket
from .engine import Engine
from .game import COLOURS, Player, opposite
from .room import Lobby


def routes(site: Site) -> list[BaseRoute]:
    archive = Archive(site.data / "othello.sqlite3")
    site.on_close.push_async_callback(archive.close)
    lobby = Lobby(Engine(site.games), archive)

    async def open_room(request: Request) -> Response:
        """From `name`, `colour` and any `level`: the `room`, the seat's secret `key`, `name`."""
        values = await json_of(request)
        name, level = field(values, "name", str), field(values, "level", str, None)
        colour = field(values, "colour", str, "black")
        if colour not in (*COLOURS, "random"):
            raise InputError("colour must be black, white or random")
        if level is not None and level not in LEVELS:
            raise InputError(f"level must be one of {', '.join(LEVELS)}")
        side = colour if colour in COLOURS else secrets.choice(COLOURS)
        try:
            player = Player.person(name)
            room_id, room = lobby.open()
        except InputError as error:
            return as_json({"error": str(error)})
        if level:
            room.seat(opposite(side), Player.computer(level))
        return as_json({"room": room_id, "key": room.seat(side, player), "name": player.name})

    async def enter_room(websocket: WebSocket) -> None:
        """The room's WebSocket. `Room.handle` lists its messages."""
        await serve_socket(websocket, lobby.find(websocket.path_params["room"]))

    async def ranking(request: Request) -> Response:
        """The `ranking`, with the fields of Standing in each row; or an `error`."""
        try:
            standings = await archive.ranking()
        except ArchiveBusy as error:
            return as_json({"error": str(error), "retry": True})
        except ArchiveError as error:
            return as_json({"error": str(error)})
        return as_json({"ranking": [asdict(standing) for standing in standings]})

    return [
        Route("/rooms", open_room, methods=["POST"]),
        WebSocketRoute("/rooms/{room}", enter_room),
        Route("/ranking", ranking),
    ]
