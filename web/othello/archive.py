"""Finished games in SQLite, and the ranking that follows from them."""

from __future__ import annotations

import asyncio
import sqlite3
import sys
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from .game import COLOURS, Game, folded

_T = TypeVar("_T")
VERSION = 1
MOST_STANDINGS = 500
_WAITING_S, _PAUSE_S = 5, 1
_SCHEMA = """
CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    black_name TEXT NOT NULL,
    black_level TEXT,  -- the computer's; NULL for a person
    black_discs INTEGER NOT NULL,
    black_consulted INTEGER NOT NULL,  -- 1 if shown exact scores
    white_name TEXT NOT NULL,
    white_level TEXT,
    white_discs INTEGER NOT NULL,
    white_consulted INTEGER NOT NULL,
    moves TEXT NOT NULL,  -- such as 'f5 d6 pass c3'
    result TEXT NOT NULL CHECK (result IN ('black', 'white', 'draw')),
    ending TEXT NOT NULL,  -- 'played out' or 'resigned'
    started TEXT NOT NULL,  -- ISO 8601, in UTC
    ended TEXT NOT NULL
)
"""
# With min(), SQLite takes a name as it was spelled in the first game.
_RANKING = """
SELECT CAST(name AS TEXT), CAST(level AS TEXT), count(*) AS played, sum(won), sum(drawn),
    sum(NOT won AND NOT drawn), avg(won + drawn / 2.0) AS rate, min(id)
FROM (
    SELECT id, black_name AS name, black_level AS level, result = 'black' AS won,
        result = 'draw' AS drawn FROM games
    UNION ALL
    SELECT id, white_name, white_level, result = 'white', result = 'draw' FROM games
)
GROUP BY folded(CAST(name AS TEXT)), level
ORDER BY rate DESC, played DESC, name, level
LIMIT ?
"""


class ArchiveError(Exception):
    """The file cannot be used, and has been left as it was."""


class ArchiveBusy(ArchiveError):
    """Another program has the file locked."""


@dataclass(frozen=True)
class Standing:
    name: str
    level: str | None
    games: int
    wins: int
    draws: int
    losses: int
    win_rate: float
    """A draw counts as half a win."""


class Archive:
    """The game database. It is opened for each use, so repairing or moving it needs no restart."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._thread = ThreadPoolExecutor(1, "archive")
        self._saving: set[asyncio.Task[None]] = set()
        self._closing = asyncio.Event()

    def save(self, game: Game, on_busy: Callable[[], object] = tuple) -> asyncio.Task[None]:
        """Save the game. While the file is busy it is tried again, until `close`."""
        assert game.started and game.ended
        row: dict[str, Any] = {
            "moves": " ".join(game.moves),
            "result": game.winner or "draw",
            "ending": game.ending,
            "started": game.started.isoformat(timespec="seconds"),
            "ended": game.ended.isoformat(timespec="seconds"),
        }
        for colour, discs in zip(COLOURS, game.position.counts, strict=True):
            row[f"{colour}_name"] = game.players[colour].name
            row[f"{colour}_level"] = game.players[colour].level
            row[f"{colour}_discs"] = discs
            row[f"{colour}_consulted"] = colour in game.consulted
        summary = (
            f"{game.players['black']} against {game.players['white']}, "
            f"result {row['result']}, moves {row['moves'] or 'none'}"
        )

        async def until_saved(attempt: asyncio.Future[None]) -> None:
            is_last = False
            while True:
                try:
                    return await asyncio.shield(attempt)
                except ArchiveError as error:
                    if is_last or not isinstance(error, ArchiveBusy):
                        print(f"puzzlebench: {error}; not saved: {summary}", file=sys.stderr)
                        raise
                on_busy()
                with suppress(TimeoutError):
                    is_last = await asyncio.wait_for(self._closing.wait(), _PAUSE_S)
                attempt = self._queue(lambda: self._insert(row))

        task = asyncio.create_task(until_saved(self._queue(lambda: self._insert(row))))
        self._saving.add(task)  # the event loop holds tasks only weakly
        task.add_done_callback(self._saving.discard)
        return task

    async def close(self) -> None:
        """Give each game that is still waiting a last try."""
        self._closing.set()
        await asyncio.gather(*self._saving, return_exceptions=True)

    async def ranking(self) -> list[Standing]:
        return await self._queue(self._standings)

    def _queue(self, work: Callable[[], _T]) -> asyncio.Future[_T]:
        def guarded() -> _T:
            try:
                return work()
            except (sqlite3.Error, OSError) as error:
                if type(error) is sqlite3.DatabaseError:
                    raise self._unusable(f"is damaged ({error})") from None
                if getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
                    raise ArchiveBusy(f"the game database {self.path} is busy") from None
                cause = getattr(error, "strerror", error)
                raise ArchiveError(f"the game database {self.path} failed: {cause}") from None

        return asyncio.wrap_future(self._thread.submit(guarded))

    def _insert(self, row: dict[str, Any]) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._transaction("IMMEDIATE") as database:
            if self._is_new(database):
                database.execute(_SCHEMA)
                database.execute(f"PRAGMA user_version = {VERSION}")
            columns, places = ", ".join(row), ", ".join(f":{column}" for column in row)
            database.execute(f"INSERT INTO games ({columns}) VALUES ({places})", row)

    def _standings(self) -> list[Standing]:
        if not self.path.exists():
            return []
        with self._transaction("DEFERRED") as database:
            if self._is_new(database):
                return []
            database.create_function("folded", 1, folded)
            return [Standing(*row[:-1]) for row in database.execute(_RANKING, [MOST_STANDINGS])]

    @contextmanager
    def _transaction(self, kind: str) -> Generator[sqlite3.Connection]:
        # SQLite would take a file of one byte for an empty one, and write over it.
        if self.path.exists() and self.path.stat().st_size == 1:
            raise self._unusable("is damaged")
        database = sqlite3.connect(self.path, _WAITING_S, isolation_level=None)
        with closing(database), database:
            database.execute(f"BEGIN {kind}")
            yield database

    def _is_new(self, database: sqlite3.Connection) -> bool:
        """Whether the database is empty. A damaged or foreign one raises ArchiveError."""
        [version] = database.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise ArchiveError(
                f"the game database {self.path} has version {version}, and this puzzlebench knows "
                f"only up to {VERSION}; upgrade it, or choose another folder with --data"
            )
        if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise self._unusable("is damaged")
        tables = {name for [name] in database.execute("SELECT name FROM sqlite_master")}
        if version == 0 and not tables:
            return True
        if version != VERSION or "games" not in tables:
            raise self._unusable("was not made by puzzlebench")
        return False

    def _unusable(self, fault: str) -> ArchiveError:
        return ArchiveError(f"the game database {self.path} {fault}; move it away to start anew")
