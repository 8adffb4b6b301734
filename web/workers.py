"""Work that could take long, done in other processes under limits. The server stays quick."""

from __future__ import annotations

import asyncio
import os
import pickle
import signal
import sys
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from typing import Any, TypeVar

import psutil

from ..models import InputError
from .child import LENGTH, Kind

_T = TypeVar("_T")
_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[3:];"
    f"from {__package__}.child import work; work(*map(int, sys.argv[1:3]))"
)
_MOST_MB = 3000
_POLL_S = 0.25


class Unfinished(Exception):
    """The work was turned away or cut off. That is never a verdict."""


class Workers:
    """Functions must be at the top of a module. One that raises InputError raises it here."""

    def __init__(self, size: int, *, most_waiting: int = 16, niceness: int = 10) -> None:
        self._seats = asyncio.Semaphore(size)
        self._room, self._niceness = size + most_waiting, niceness
        self._idle: list[_Child] = []
        self._all: set[_Child] = set()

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
        await asyncio.gather(*(child.end() for child in self._all))

    async def _run(
        self, function: Callable[..., Any], arguments: Any, streams: bool, seconds: float
    ) -> AsyncGenerator[Any]:
        if not self._room:
            raise Unfinished("the server is busy with other work; try again when that ends")
        self._room -= 1
        try:
            async with self._seats:
                child, kind, value = await self._child(), "event", None
                try:
                    call = pickle.dumps((function, arguments, streams))
                    async with aclosing(child.replies(call, seconds)) as replies:
                        async for kind, value in replies:
                            if kind == "event":
                                yield value
                finally:
                    if kind == "event":
                        self._all.discard(child)
                        child.kill()
                    else:
                        self._idle.append(child)
        finally:
            self._room += 1
        if kind == "refusal":
            raise InputError(value)
        if kind == "failure":
            raise Unfinished(f"the work failed ({value}); the server's terminal says more")
        yield value

    async def _child(self) -> _Child:
        while self._idle:
            if (child := self._idle.pop()).process.returncode is None:
                return child
            self._all.discard(child)
            child.kill()
        child = await _Child.start(self._niceness)
        self._all.add(child)
        return child


class _Child:
    def __init__(self, process: asyncio.subprocess.Process, lifeline: int) -> None:
        self.process, self._lifeline = process, lifeline

    @classmethod
    async def start(cls, niceness: int) -> _Child:
        theirs, lifeline = os.pipe()
        try:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-c", _PROGRAM, str(theirs), str(niceness), *sys.path),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                pass_fds=[theirs],
                # Not a session: Linux shares time between those whatever their niceness.
                process_group=0,
            )
        except BaseException:
            os.close(lifeline)
            raise
        finally:
            os.close(theirs)
        return cls(process, lifeline)

    async def replies(self, call: bytes, seconds: float) -> AsyncGenerator[tuple[Kind, Any]]:
        assert self.process.stdin
        self.process.stdin.write(LENGTH.pack(len(call)) + call)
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

    async def _reply(self) -> tuple[Kind, Any]:
        stream = self.process.stdout
        assert stream
        try:
            [length] = LENGTH.unpack(await stream.readexactly(LENGTH.size))
            return pickle.loads(await stream.readexactly(length))
        except asyncio.IncompleteReadError:
            raise Unfinished("the worker ended before the work did") from None

    def _resident_mb(self) -> float:
        with suppress(psutil.Error):
            root = psutil.Process(self.process.pid)
            return sum(each.memory_info().rss for each in [root, *root.children(True)]) / 2**20
        return 0

    def kill(self) -> None:
        """The solvers' own workers end with it, as their lifelines close."""
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
        if self._lifeline >= 0:
            os.close(self._lifeline)
            self._lifeline = -1

    async def end(self) -> None:
        self.kill()
        await self.process.communicate()
