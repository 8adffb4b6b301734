"""Runs an external program: writes its input, reads its lines with a deadline, and kills it."""

from __future__ import annotations

import os
import selectors
import signal
import subprocess
import sys
import time
import tty
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, Self

from ..outcome import Budget
from .process_tree import ProcessTree

_ERRORS_KEPT = 2000
_LONGEST_LINE = 2**24
# How often to look whether it has ended, when something that it started keeps its output open.
_POLL_S = 0.05


class Line(NamedTuple):
    text: str
    arrived: float


class Flood(Exception):
    """The program prints more than it was asked for."""


class Program:
    """A running program. With `terminal` its output is a pty, so most runtimes flush each line."""

    def __init__(
        self, command: Sequence[str], *, folder: str | None = None, terminal: bool = False
    ) -> None:
        self.tree = ProcessTree()
        self.status: int | None = None
        self.cpu_s = self.peak_mb = 0.0
        self.torn = False
        """Whether its output ended in mid-line."""
        self._partial = self._errors = b""
        self._unsent = memoryview(b"")
        self._last_input = False
        stdin, self._input = os.pipe()
        self._output, stdout = _terminal() if terminal else os.pipe()
        self._error, stderr = os.pipe()
        self._open = {self._input, self._output, self._error}
        self._selector = selectors.DefaultSelector()
        plain = {self.tree.mark: "1", "NO_COLOR": "1", "TERM": "dumb"}
        try:
            self._process = subprocess.Popen(
                command,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                cwd=folder,
                env=os.environ | plain,
            )
        except BaseException:
            self._close_all()
            raise
        finally:
            for theirs in stdin, stdout, stderr:
                os.close(theirs)
        os.set_blocking(self._input, False)
        for ours in self._output, self._error:
            self._selector.register(ours, selectors.EVENT_READ)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def pid(self) -> int | None:
        return self._process.pid if self.status is None else None

    def send(self, data: bytes, *, last: bool = False) -> None:
        """Write to its input. What does not fit in the pipe is sent while `read` waits."""
        self._unsent, self._last_input = memoryview(bytes(self._unsent) + data), last
        self._write()

    def read(self, deadline: float, longest: int = _LONGEST_LINE) -> list[Line] | None:
        """The next lines that are not blank, or None at the end. Raises TimeoutError or Flood."""
        while self._output in self._open:
            wait = min(max(deadline - time.perf_counter(), 0), _POLL_S)
            ready = [key.fd for key, _ in self._selector.select(wait)]
            now = time.perf_counter()
            if self._input in ready:
                self._write()
            if self._error in ready:
                self._errors = (self._errors + self._take(self._error))[-_ERRORS_KEPT:]
            if self._output in ready:
                data = self._take(self._output)
                *whole, self._partial = (self._partial + data).split(b"\n")
                if lines := _lines(whole, now):
                    return lines
                if (longest := longest - len(data)) < 0:
                    raise Flood
            elif not ready and self._reap() and not self._selector.select(0):
                self._close(self._output)
            if now > deadline and self._output in self._open:
                raise TimeoutError
        rest, self._partial = self._partial, b""
        self.torn = self.torn or bool(rest.strip())
        return _lines([rest], time.perf_counter()) or None

    def lines(self, budget: Budget) -> Iterator[str]:
        """All that it prints, until it has ended or the budget is spent."""
        deadline = time.perf_counter() + budget.remaining()
        while lines := self.read(deadline):
            yield from (line.text for line in lines)
            budget.check()
        if not self.wait(budget.remaining()):
            raise TimeoutError

    def wait(self, seconds: float) -> bool:
        """Whether it ends within that time."""
        deadline, pause = time.perf_counter() + seconds, 2e-5
        while not self._reap() and time.perf_counter() < deadline:
            time.sleep(pause := min(pause * 1.5, _POLL_S))
        return self.status is not None

    def ending(self) -> str:
        """How it exited, with the last line of its standard error."""
        if self._error in self._open:
            os.set_blocking(self._error, False)
            self._errors += self._take(self._error)
        said = self._errors.decode(errors="replace").strip().rpartition("\n")[2][-200:]
        how = "it closed its output" if self.status is None else describe_exit(self.status)
        return f"{how}: {said}" if said else how

    def close(self, *, search: bool = True) -> None:
        """Kill it and all that it started. Without `search`, that is skipped if it has ended."""
        if search or not self._reap():
            self.tree.kill(self.pid)
            self._reap(block=True)
        self._close_all()

    def _write(self) -> None:
        if self._input not in self._open:
            return
        try:
            with suppress(BlockingIOError):
                self._unsent = self._unsent[os.write(self._input, self._unsent) :]
        except BrokenPipeError:
            return self._close(self._input)
        watched = self._input in self._selector.get_map()
        if self._unsent and not watched:
            self._selector.register(self._input, selectors.EVENT_WRITE)
        elif not self._unsent and self._last_input:
            self._close(self._input)
        elif not self._unsent and watched:
            self._selector.unregister(self._input)

    def _take(self, stream: int) -> bytes:
        try:
            data = os.read(stream, 2**16)
        except OSError:  # how a pseudo-terminal ends
            data = b""
        if not data:
            self._close(stream)
        return data

    def _reap(self, block: bool = False) -> bool:
        if self.status is None:
            try:
                pid, status, usage = os.wait4(self._process.pid, 0 if block else os.WNOHANG)
            except ChildProcessError:  # it ended between jobs, and went with the orphans
                self.status = self._process.returncode = 0
                return True
            if pid:
                self.status = self._process.returncode = os.waitstatus_to_exitcode(status)
                self.cpu_s = usage.ru_utime + usage.ru_stime
                self.peak_mb = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return self.status is not None

    def _close(self, stream: int) -> None:
        self._open.remove(stream)
        if stream in self._selector.get_map():
            self._selector.unregister(stream)
        os.close(stream)

    def _close_all(self) -> None:
        for stream in list(self._open):
            self._close(stream)
        self._selector.close()


def describe_exit(status: int) -> str:
    how = f"signal {-status}, {signal.strsignal(-status)}" if status < 0 else f"status {status}"
    return f"its process ended ({how})"


def version_of(program: str) -> str:
    """The first line of `program --version`."""
    with suppress(OSError, TimeoutError, Flood), Program([program, "--version"]) as running:
        running.send(b"", last=True)
        lines = list(running.lines(Budget(5)))
        if lines and running.status == 0:
            return lines[0][:100]
    return "unknown"


def _lines(parts: list[bytes], arrived: float) -> list[Line]:
    texts = (part.decode(errors="replace").strip() for part in parts)
    return [Line(text, arrived) for text in texts if text]


def _terminal() -> tuple[int, int]:
    try:
        ours, theirs = os.openpty()
    except OSError:  # some containers have none
        return os.pipe()
    tty.setraw(theirs)
    return ours, theirs
