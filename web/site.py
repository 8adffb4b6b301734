"""The settings and worker pools that all routes of one server share."""

from __future__ import annotations

from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path

from starlette.requests import HTTPConnection

from .workers import Workers


@dataclass(frozen=True, kw_only=True)
class Site:
    host: str
    token: str | None
    """Every visitor must present it, unless the server is on loopback."""
    results: Path
    """The folder that holds run folders."""
    data: Path
    """The folder of the game database."""
    # Separate pools, so that no kind of work can queue behind another.
    puzzles: Workers = field(default_factory=lambda: Workers(4))
    races: Workers = field(default_factory=lambda: Workers(1, most_waiting=0))
    games: Workers = field(default_factory=lambda: Workers(2, most_waiting=200, niceness=5))
    on_close: AsyncExitStack = field(default_factory=AsyncExitStack)
    """What routes have left to do when the server stops."""

    async def close(self) -> None:
        for workers in self.puzzles, self.races, self.games:
            await workers.close()
        await self.on_close.aclose()


def site_of(connection: HTTPConnection) -> Site:
    return connection.app.state.site
