"""The parent's hold on one worker process: it enforces the limits that a solver cannot dodge."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Pipe
from typing import TYPE_CHECKING

from ._attempt import Attempt, Limits, attempt_by
from ._interface import Solver
from ._outcome import Outcome, Stop

if TYPE_CHECKING:
    import psutil

# A solver that heeds its budget gets this long to stop by itself, which keeps its counters.
_GRACE_S = 0.25
# Starting Python and loading an engine are not timed, but may not hang for ever.
_LOADING_S = 120.0
_MEMORY_POLL_S = 0.02
# Finding descendants means reading every process on the machine, so it is done less often.
_CENSUS_S = 0.2

# Not multiprocessing.Process, which would run the user's script again in each worker.
_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[3:];"
    f"from {__package__}._worker import serve; serve(*map(int, sys.argv[1:3]))"
)
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")


class Worker:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.alive = True
        self._family: list[psutil.Process] = []
        self._next_census = 0.0
        # Inherited by all that the worker starts, so that even an orphan can be told for ours.
        self._mark = f"PUZZLEBENCH_WORKER_{os.urandom(8).hex()}"
        self.channel, theirs = Pipe()
        lifeline, self._lifeline = os.pipe()
        passed = [theirs.fileno(), lifeline]
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-u", "-P", "-c", _PROGRAM, *map(str, passed + sys.path)],
                pass_fds=passed,
                stdin=subprocess.DEVNULL,
                stdout=2,  # whatever a solver prints stays out of the results
                stderr=2,
                env=_ONE_THREAD | os.environ | {self._mark: "1"},
                start_new_session=True,  # Ctrl-C reaches only the parent
            )
        finally:
            theirs.close()
            os.close(lifeline)

    def start(self, solver: Solver, job: bytes) -> None:
        self._solver = solver
        self._started: float | None = None
        self._built_s: float | None = None
        self._cpu_before = self._peak_mb = self._next_poll = 0.0
        self._deadline = time.perf_counter() + _LOADING_S
        with suppress(OSError):  # if it has died, poll() finds that out
            self.channel.send_bytes(job)

    def poll(self, readable: bool) -> Attempt | None:
        """The result of the job, once there is one."""
        if readable:
            return self._receive()
        now = time.perf_counter()
        if self._process.poll() is not None and not self.channel.poll():
            return self._crashed()
        if now > self._deadline and not self.channel.poll():
            if self._started is None:
                return self._end(Stop.ERROR, f"it did not load within {_LOADING_S:g} s")
            return self._end(Stop.TIMEOUT)
        if self.limits.mem_limit is not None and now > self._next_poll:
            self._next_poll = now + _MEMORY_POLL_S
            self._peak_mb = max(self._peak_mb, self._resident_mb(now))
            if self._peak_mb > self.limits.mem_limit:
                return self._end(Stop.MEMOUT)
        return None

    def _receive(self) -> Attempt | None:
        try:
            kind, value, *fit = self.channel.recv()
        except (EOFError, OSError):
            return self._crashed()
        if kind == "started":
            self._started, self._cpu_before = time.perf_counter(), value
            self._deadline = self._started + (self.limits.time_limit or float("inf")) + _GRACE_S
        elif kind == "built":
            self._built_s = value
        elif kind == "failed":
            return attempt_by(self._solver, value)
        else:
            # A peak between two polls counts too, so that luck does not decide.
            if (value.peak_mb or 0) > (self.limits.mem_limit or float("inf")):
                self.kill()
                return replace(value, outcome=Outcome(Stop.MEMOUT))
            if not fit[0]:
                self.kill()
            return value
        return None

    def _crashed(self) -> Attempt:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(0.1)
        status = self._process.returncode or 0
        how = f"signal {-status}, {signal.strsignal(-status)}" if status < 0 else f"status {status}"
        return self._end(Stop.ERROR, f"its process ended ({how})")

    def _end(self, stop: Stop, message: str = "") -> Attempt:
        import psutil

        costs = {"peak_mb": self._peak_mb} if self._peak_mb else {}
        if self._started is not None:
            elapsed = time.perf_counter() - self._started
            costs["build_s"] = elapsed if self._built_s is None else self._built_s
            costs["solve_s"] = max(elapsed - costs["build_s"], 0.0)
            with suppress(psutil.Error):
                if self._process.returncode is None:
                    process = psutil.Process(self._process.pid)
                    costs["cpu_s"] = max(sum(process.cpu_times()[:2]) - self._cpu_before, 0.0)
                    costs["peak_mb"] = max(self._peak_mb, process.memory_info().rss / 2**20)
        self.kill()
        return attempt_by(self._solver, Outcome(stop, message=message), **costs)

    def _resident_mb(self, now: float) -> float:
        """Resident memory, with descendants. An address space limit would break some engines."""
        import psutil

        if now > self._next_census:
            self._next_census = now + _CENSUS_S
            self._family = self._census()
        total = 0
        for process in self._family:
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total / 2**20

    def _census(self) -> list[psutil.Process]:
        """The worker and its descendants."""
        import psutil

        with suppress(psutil.Error):
            if self._process.returncode is None:
                root = psutil.Process(self._process.pid)
                return [root, *root.children(recursive=True)]
        return []

    def _orphans(self) -> Iterator[psutil.Process]:
        import psutil

        since = psutil.Process().create_time()
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.create_time() >= since and self._mark in process.environ():
                    yield process

    def kill(self) -> None:
        """End the worker and all that it started."""
        if not self.alive:
            return
        self.alive = False
        import psutil

        for process in {*self._census(), *self._orphans()}:  # some may have left the group
            with suppress(psutil.Error):
                process.kill()
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        os.close(self._lifeline)
        self.channel.close()
        self._process.wait()
