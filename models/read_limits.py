"""Limits on reading one problem, since a few lines can state more than any machine can translate.

A command sets them with `read_limits`. `limited` applies them to one entry, whose reader calls
`check` as it goes. Time is CPU time, so that a busy machine reads what an idle one does.
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Generator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from typing import TYPE_CHECKING, BinaryIO

from .core.entry import Entry

if TYPE_CHECKING:
    from pathlib import Path
    from subprocess import Popen

LEAST_SECONDS, LEAST_MB = 10.0, 1024
"""A short limit that is meant for the solvers must not lose an ordinary problem."""
_POLL_S = 0.05
_STRETCH = 20
"""The wall clock has this many times as long: a program may block, or leave its work to a child."""
_DEFAULT_LIMITS = 120.0, 4096.0
_limits: ContextVar[tuple[float, float] | None] = ContextVar("limits", default=None)
_meter: ContextVar[_Meter | None] = ContextVar("meter", default=None)


@contextmanager
def read_limits(time_limit: float | None, mem_limit: float | None) -> Generator[None]:
    """Within it, each problem is read under a solver's limits, or the least ones above."""
    megabytes = max(mem_limit, LEAST_MB) if mem_limit else _DEFAULT_LIMITS[1]
    token = _limits.set((max(time_limit or math.inf, LEAST_SECONDS), megabytes))
    try:
        yield
    finally:
        _limits.reset(token)


def limited(read: Callable[[], list[Entry]], unread: Entry) -> list[Entry]:
    """What `read` gives; if it passes a limit, just `unread`, with the reason."""
    token = _meter.set(_Meter(*(_limits.get() or _DEFAULT_LIMITS)))
    try:
        return read()
    except _OverLimit as error:
        stop, amount, advice = error.args
        cause = f"reading it takes over {amount}" + f"; try a {advice}" * bool(_limits.get())
        return [replace(unread, error=cause, _read_stop=stop)]
    finally:
        _meter.reset(token)


def check() -> None:
    """End the reading if it has passed a limit. It is cheap, and outside `limited` does nothing."""
    if (meter := _meter.get()) and time.monotonic() > meter.due:
        meter.check()


def run_program(
    command: list[str],
    output: Path,
    errors: Path,
    stdin: BinaryIO | None = None,
    watch: Callable[[], object] = lambda: None,
) -> int:
    """Run a program in the folder of `output`, counting it toward the limits. Gives its status."""
    from subprocess import DEVNULL, Popen

    with (
        output.open("wb") as out,
        errors.open("wb") as err,
        Popen(command, cwd=output.parent, stdin=stdin or DEVNULL, stdout=out, stderr=err) as child,
    ):
        _wait_for(child, watch)
    return child.returncode


def _wait_for(program: Popen[bytes], watch: Callable[[], object]) -> None:
    """The program is killed if anything is raised."""
    from subprocess import TimeoutExpired

    import psutil

    meter, seconds, megabytes = _meter.get(), 0.0, 0.0
    try:
        while program.returncode is None:
            with suppress(psutil.Error):
                process = psutil.Process(program.pid)
                seconds, megabytes = sum(process.cpu_times()[:2]), process.memory_info().rss / 2**20
            if meter:
                meter.check(seconds, megabytes)
            with suppress(TimeoutExpired):
                program.wait(_POLL_S)
            watch()
    finally:
        program.kill()
    if meter:
        meter.seconds_of_programs += seconds


class _OverLimit(Exception):
    """It is no ValueError, so that readers do not take it for a fault in the input."""


class _Meter:
    """What one reading has used."""

    def __init__(self, seconds: float, megabytes: float) -> None:
        self._seconds, self._megabytes = seconds, megabytes
        self._started, self._mb_at_first = time.thread_time(), math.inf
        self._began = time.monotonic()
        self.seconds_of_programs, self.due = 0.0, self._began + _POLL_S

    def check(self, program_s: float = 0.0, program_mb: float = 0.0) -> None:
        import psutil

        self.due = time.monotonic() + _POLL_S
        own_s = time.thread_time() - self._started
        wall_s = time.monotonic() - self._began
        if max(own_s + self.seconds_of_programs + program_s, wall_s / _STRETCH) > self._seconds:
            raise _OverLimit("timeout", f"{self._seconds:g} s", "longer --time-limit")
        own_mb = psutil.Process().memory_info().rss / 2**20
        self._mb_at_first = min(self._mb_at_first, own_mb)
        if own_mb - self._mb_at_first + program_mb > self._megabytes:
            raise _OverLimit("memout", f"{self._megabytes:g} MB", "larger --mem-limit")
