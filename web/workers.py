"""Runs slow calls in worker processes under limits, so that the server stays responsive."""

from __future__ import annotations

import asyncio
import os
import pickle
import signal
import socket
import struct
import traceback
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from typing import Any, Literal, TypeVar

from ..models import InputError
from ..solvers.runner.launcher import Child
from ..solvers.runner.resources import resident_mb

_T = TypeVar("_T")
_Kind = Literal["event", "result", "refusal", "failure"]
_LENGTH = struct.Struct("!I")
_MOST_MB = 3000
_POLL_S = 0.25


class Unfinished(Exception):
    """The work was refused or cut off. That is never a verdict."""


class Interrupted(Unfinished):
    """The cause was not in the work itself, so another try may succeed."""


class Workers:
    """A pool that calls top-level functions. An InputError in a worker is raised again here."""

    def __init__(self, size: int, *, most_waiting: int = 16, niceness: int = 10) -> None:
        self._slots = asyncio.Semaphore(size)
        self._capacity, self._niceness = size + most_waiting, niceness
        self._idle: list[_Worker] = []
        self._all: set[_Worker] = set()

    async def call(self, function: Callable[..., _T], *arguments: Any, seconds: float) -> _T:
        """Cancelling the call ends the work."""
        [result] = [each async for each in self._run(function, arguments, False, seconds)]
        return result

    def stream(
        self, function: Callable[..., object], *arguments: Any, seconds: float
    ) -> AsyncGenerator[Any]:
        """What `function(emit, *arguments)` emits, then its result. Closing this ends the work."""
        return self._run(function, arguments, True, seconds)

    async def close(self) -> None:
        await asyncio.gather(*(worker.kill() for worker in self._all))

    async def _run(
        self, function: Callable[..., Any], arguments: Any, streams: bool, seconds: float
    ) -> AsyncGenerator[Any]:
        if not self._capacity:
            raise Interrupted("the server is busy with other work; try again when that ends")
        self._capacity -= 1
        try:
            async with self._slots:
                worker, kind, value = await self._worker(), "event", None
                try:
                    call = pickle.dumps((function, arguments, streams))
                    async with aclosing(worker.replies(call, seconds)) as replies:
                        async for kind, value in replies:
                            if kind == "event":
                                yield value
                finally:
                    if kind == "event":
                        self._all.discard(worker)
                        # Awaited, so that it writes nothing once its caller has tidied up.
                        await asyncio.shield(worker.kill())
                    else:
                        self._idle.append(worker)
        finally:
            self._capacity += 1
        if kind == "refusal":
            raise InputError(value)
        if kind == "failure":
            raise Unfinished(f"the work failed ({value}); the server's terminal says more")
        yield value

    async def _worker(self) -> _Worker:
        while self._idle:
            if (worker := self._idle.pop()).child.process.poll() is None:
                return worker
            self._all.discard(worker)
            worker.kill()
        worker = await _Worker.start(self._niceness)
        self._all.add(worker)
        return worker


class _Worker:
    def __init__(
        self, child: Child, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self.child, self._reader, self._writer = child, reader, writer
        self._killing: asyncio.Future[None] | None = None

    @classmethod
    async def start(cls, niceness: int) -> _Worker:
        ours, theirs = socket.socketpair()
        with theirs:
            streams, fd = await asyncio.open_connection(sock=ours), theirs.fileno()
            # Not a session: Linux shares time between those whatever their niceness.
            return cls(Child(_serve, fd, niceness, fds=[fd], new_session=False), *streams)

    async def replies(self, call: bytes, seconds: float) -> AsyncGenerator[tuple[_Kind, Any]]:
        self._writer.write(_LENGTH.pack(len(call)) + call)
        clock = asyncio.get_running_loop().time
        deadline, kind = clock() + seconds, "event"
        while kind == "event":
            reply = asyncio.ensure_future(self._reply())
            try:
                while not (await asyncio.wait([reply], timeout=_POLL_S))[0] and clock() < deadline:
                    if await asyncio.to_thread(self._resident_mb) > _MOST_MB:
                        raise Unfinished(f"the work needed more than {_MOST_MB} MB")
                if not reply.done() or (clock() > deadline and reply.result()[0] == "event"):
                    raise Unfinished(f"the work did not end within {seconds:g} s")
            finally:
                reply.cancel()
            kind, value = reply.result()
            yield kind, value

    async def _reply(self) -> tuple[_Kind, Any]:
        try:
            [length] = _LENGTH.unpack(await self._reader.readexactly(_LENGTH.size))
            return pickle.loads(await self._reader.readexactly(length))
        except (asyncio.IncompleteReadError, ConnectionError):
            raise Interrupted("the worker ended before the work did") from None

    def _resident_mb(self) -> float:
        return resident_mb(self.child.tree.members(self.child.pid))

    def kill(self) -> asyncio.Future[None]:
        """Kill it in a thread, since that takes a while. Awaiting the result is optional."""
        if not self._killing:
            self._writer.transport.abort()
            self._killing = asyncio.get_running_loop().run_in_executor(None, self.child.kill)
        return self._killing


def _serve(channel: int, niceness: int) -> None:
    """The main loop of a worker: one call at a time, pickled both ways."""
    os.nice(niceness)
    calls, replies = os.fdopen(channel, "rb"), os.fdopen(os.dup(channel), "wb")

    def send(kind: _Kind, value: Any) -> None:
        message = pickle.dumps((kind, value))
        try:
            replies.write(_LENGTH.pack(len(message)) + message)
            replies.flush()
        except ConnectionError:  # the call was cancelled, and this process is about to be killed
            signal.pause()

    def receive() -> bytes | None:
        """The next call, or None once the server has hung up, even in mid-message."""
        with suppress(ConnectionError, struct.error):
            [length] = _LENGTH.unpack(calls.read(_LENGTH.size))
            if len(call := calls.read(length)) == length:
                return call
        return None

    while call := receive():
        try:
            function, arguments, streams = pickle.loads(call)
            emit = [lambda event: send("event", event)] if streams else []
            send("result", function(*emit, *arguments))
        except InputError as error:
            send("refusal", str(error))
        except Exception as error:
            traceback.print_exc()
            send("failure", type(error).__name__)
