"""Serves one race over a WebSocket. The first message starts it; another, or leaving, cancels.

That message has a Selection's keys, `solvers` and `time_limit`. Each reply has an `event`:
`planned`; `started` and `stopped` for an attempt; `judged` for a puzzle; and last `ended`, with
`finished`, the id of the `run`, and any `error`.
"""

from __future__ import annotations

import asyncio
import json
import os
import shutil
import signal
from contextlib import aclosing, suppress
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from ...bench.storage.writer import new_run_name
from ...models import InputError
from ..requests import object_in
from ..site import Site
from ..wording import for_the_page
from ..workers import Unfinished
from .comparison import race
from .request import RaceRequest, parse_race
from .saved_runs import id_of

_MOST_S = 1800
_STOPPING_S = 10


class LiveRace:
    def __init__(self, site: Site, socket: WebSocket) -> None:
        self.site, self.socket = site, socket
        self.folder = site.results / new_run_name()
        self.process: int | None = None
        """The worker's process id, once it has work that is worth saving."""
        self.ending: dict[str, Any] = {"event": "ended", "finished": False}

    async def serve(self) -> None:
        await self.socket.accept()
        try:
            await self._run(parse_race(object_in((await self.socket.receive()).get("text") or "")))
        except (InputError, Unfinished) as error:
            self.ending["error"] = for_the_page(str(error))
        await self._send(self.ending | {"run": self._saved_run()})
        with suppress(WebSocketDisconnect, RuntimeError):
            await self.socket.close()

    def _saved_run(self) -> str | None:
        """The run's id. A folder with no record is removed."""
        with suppress(OSError):
            if (self.folder / "records.jsonl").stat().st_size:
                return id_of(self.folder)
        shutil.rmtree(self.folder, ignore_errors=True)
        return None

    async def _run(self, request: RaceRequest) -> None:
        racing = asyncio.ensure_future(self._relay(request))
        cancelling = asyncio.ensure_future(self.socket.receive())
        try:
            await asyncio.wait([racing, cancelling], return_when=asyncio.FIRST_COMPLETED)
            if not racing.done() and self.process:
                # SIGINT first, so that the attempts on a half-done puzzle are judged and saved.
                with suppress(ProcessLookupError):
                    os.kill(self.process, signal.SIGINT)
                await asyncio.wait([racing], timeout=_STOPPING_S)
        finally:
            racing.cancel()
            cancelling.cancel()
        await asyncio.wait([racing])
        if not racing.cancelled():
            racing.result()

    async def _relay(self, request: RaceRequest) -> None:
        events = self.site.races.stream(race, request, self.folder, seconds=_MOST_S)
        async with aclosing(events):
            async for event in events:
                if event["event"] == "interruptible":
                    self.process = event["process"]
                elif event["event"] == "ended":
                    self.ending = event
                else:
                    await self._send(event)

    async def _send(self, event: dict[str, Any]) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # the visitor has left
            await self.socket.send_text(json.dumps(event))
