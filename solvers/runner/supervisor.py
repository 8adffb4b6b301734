"""The parent's hold on one worker process: it enforces the limits that a solver cannot dodge."""

from __future__ import annotations

import math
import mmap
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from multiprocessing.connection import Pipe
from typing import TYPE_CHECKING

from ..interface import Solver
from ..outcome import Outcome, Stop
from .attempt import Limits, attempt_by
from .batches import BatchSolver
from .process_tree import Family
from .program import how_it_ended
from .resources import cpu_seconds
from .worker import PROGRESS, Done

if TYPE_CHECKING:
    import psutil

# A solver that heeds its budget gets this long to stop by itself, which keeps its counters.
_GRACE_S = 0.25
# Starting Python and loading an engine are not timed, but may not hang for ever.
_LOADING_S = 120.0
# On a busy machine, a channel closes well before its process has a status.
_EXITING_S = 3.0
_MEMORY_POLL_S = 0.02
# Finding descendants means reading every process on the machine, so it is done less often.
_CENSUS_S = 0.2
# With no limit, a worker is ended if it holds this share of memory when this share is left.
_HOG, _SCARCE = 0.25, 0.1

# Not multiprocessing.Process, which would run the user's script again in each worker.
_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[4:];"
    f"from {__package__}.worker import serve; serve(*map(int, sys.argv[1:4]))"
)
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"], "1"
)


class Worker:
    def __init__(self, limits: Limits, *, scratch: bool) -> None:
        self.limits = limits
        self.alive = True
        self.knows: set[int] = set()
        """The solvers that it has been sent."""
        self._family = Family()
        self._members: list[psutil.Process] = []
        self._next_census = 0.0
        environment = _ONE_THREAD | os.environ | {self._family.mark: "1"}
        # A killed program cannot remove its temporary files, so we do.
        self._scratch = tempfile.mkdtemp(prefix="puzzlebench-") if scratch else None
        environment |= {"TMPDIR": self._scratch} if self._scratch else {}
        shared = _shared_file()
        self._progress = mmap.mmap(shared, PROGRESS.size)
        self.channel, theirs = Pipe()
        lifeline, self._lifeline = os.pipe()
        passed = [theirs.fileno(), lifeline, shared]
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-u", "-P", "-c", _PROGRAM, *map(str, passed + sys.path)],
                pass_fds=passed,
                stdin=subprocess.DEVNULL,
                stdout=2,  # whatever a solver prints stays out of the results
                stderr=2,
                env=environment,
                start_new_session=True,  # Ctrl-C reaches only the parent
            )
        finally:
            theirs.close()
            os.close(lifeline)
            os.close(shared)

    def start(self, solver: Solver, job: bytes) -> None:
        self._solver = solver
        self._peak_mb = 0.0
        self._sent = time.perf_counter()
        self._next_poll = self._sent + _MEMORY_POLL_S
        self._allowed_s = (self.limits.time_limit or math.inf) + _GRACE_S
        if isinstance(solver, BatchSolver):
            # It keeps the limit itself, and may need several tries to find a culprit.
            self._allowed_s = 3 * self._allowed_s + _LOADING_S
        self._progress[:] = PROGRESS.pack(0, 0, -1, 0)
        with suppress(OSError):  # if it has died, poll() finds that out
            self.channel.send_bytes(job)

    def poll(self, readable: bool) -> Done | None:
        """The result of the job, once there is one."""
        if readable:
            return self._receive()
        now = time.perf_counter()
        if self._process.poll() is not None and not self.channel.poll():
            return self._crashed()
        started = PROGRESS.unpack(self._progress)[0]
        deadline = started + self._allowed_s if started else self._sent + _LOADING_S
        if now > deadline and not self.channel.poll():
            if not started:
                return self._end(Stop.ERROR, f"it did not load within {_LOADING_S:g} s")
            return self._end(Stop.TIMEOUT)
        if now > self._next_poll:
            self._next_poll = now + _MEMORY_POLL_S
            return self._watch_memory(now)
        return None

    def _receive(self) -> Done:
        try:
            done = self.channel.recv()
        except (EOFError, OSError):
            return self._crashed()
        if isinstance(done, Outcome):
            self.kill()  # it may not have learned its solver
            return Done([attempt_by(self._solver, done)], False, first=None)
        if not done.fit:
            self.kill()
        return done

    def _watch_memory(self, now: float) -> Done | None:
        import psutil

        limit, message = self.limits.mem_limit, ""
        if limit is None:
            memory = psutil.virtual_memory()
            if memory.available > _SCARCE * memory.total:
                return None
            limit, message = _HOG * memory.total / 2**20, "the machine was running out of memory"
        if now > self._next_census:
            self._next_census = now + _CENSUS_S
            self._members = self._family.members(self._pid())
            if isinstance(self._solver, BatchSolver):  # the worker is no part of that program
                self._members = [each for each in self._members if each.pid != self._process.pid]
        self._peak_mb = max(self._peak_mb, _resident_mb(self._members))
        return self._end(Stop.MEMOUT, message) if self._peak_mb > limit else None

    def _crashed(self) -> Done:
        try:
            cause = how_it_ended(self._process.wait(_EXITING_S))
        except subprocess.TimeoutExpired:
            cause = "its process closed the channel that it answers on"
        return self._end(Stop.ERROR, cause)

    def _end(self, stop: Stop, message: str = "") -> Done:
        costs: dict[str, float] = {}
        started, cpu_before, built_s, index = PROGRESS.unpack(self._progress)
        if started:
            elapsed = time.perf_counter() - started
            costs["build_s"] = elapsed if built_s < 0 else built_s
            costs["solve_s"] = max(elapsed - costs["build_s"], 0.0)
        members = self._family.members(self._pid())
        if started and members:
            costs["cpu_s"] = max(cpu_seconds(members) - cpu_before, 0.0)
        if peak_mb := max(self._peak_mb, _resident_mb(members)):
            costs["peak_mb"] = peak_mb
        self.kill()
        attempt = attempt_by(self._solver, Outcome(stop, message=message), **costs)
        return Done(
            [attempt], False, first=None if isinstance(self._solver, BatchSolver) else index
        )

    def _pid(self) -> int | None:
        return self._process.pid if self._process.returncode is None else None

    def kill(self) -> None:
        """End the worker and all that it started."""
        if not self.alive:
            return
        self.alive = False
        self._family.kill(self._pid())
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        os.close(self._lifeline)
        self.channel.close()
        self._process.wait()
        self._progress.close()
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)


def _resident_mb(processes: list[psutil.Process]) -> float:
    """A limit on address space instead would break some engines."""
    import psutil

    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total / 2**20


def _shared_file() -> int:
    if sys.platform == "linux":
        shared = os.memfd_create("progress")
    else:
        shared, path = tempfile.mkstemp()
        os.unlink(path)
    os.ftruncate(shared, PROGRESS.size)
    return shared
