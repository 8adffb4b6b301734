"""The pool of warm workers, and the supervisor that enforces the limits on each from outside."""

from __future__ import annotations

import math
import mmap
import os
import pickle
import select
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Pipe
from typing import TYPE_CHECKING, Any

from ...models import InputError
from ...models.formats.atomic import as_input_error
from ..outcome import Stop
from .improvements import Journal
from .launcher import Child
from .limits import Failure, Limits, Operation
from .pickling import dumps, dumps_or_refuse
from .program import describe_exit
from .resources import cpu_seconds, resident_mb
from .worker import PROGRESS, Reply, serve

if TYPE_CHECKING:
    import psutil

_POLL_MS = 20
# A solver that heeds its budget gets this long to stop by itself, which keeps its counters.
_GRACE_S = 0.25
# Starting Python and loading an engine are not timed, but may not hang for ever.
_LOADING_S = 120.0
# On a busy machine, a channel closes well before its process has a status.
_EXITING_S = 3.0
_MEMORY_POLL_S = 0.02
# Finding descendants means reading every process on the machine, so it is done less often.
_CENSUS_S = 0.2
# With no limit, a worker is killed if it holds this share of memory when this share is left.
_HOG, _SCARCE = 0.25, 0.1
_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"], "1"
)


class Pool:
    """Runs operations, which it knows by index. A worker that is killed or crashes is replaced."""

    def __init__(
        self, operations: Sequence[Operation[Any, Any]], limits: Limits, *, lean: bool = False
    ) -> None:
        """With `lean`, another process fills the caches: slower, but this one loads no compiler."""
        if sys.platform == "win32":
            raise InputError("worker processes need Linux or macOS; on Windows, use WSL")
        self.operations, self.limits = operations, limits
        self.batch_size = [each.first_batch or 1 for each in operations]
        self._setups = [(dumps_or_refuse(each), limits) for each in operations]
        if lean:
            _precompile_apart([setup for setup, _ in self._setups])
        else:
            for operation in operations:
                operation.precompile()
        idle: dict[object, list[_Supervisor]] = {}
        self._idle = [idle.setdefault(each.worker_kind(), []) for each in operations]
        self._busy: dict[_Supervisor, tuple[Any, int]] = {}

    @property
    def running(self) -> int:
        return len(self._busy)

    def submit(self, tag: Any, index: int, items: Sequence[Any], repeat: int = 0) -> None:
        """Start a job. Its seed is that of the limits, plus `repeat`."""
        operation, idle = self.operations[index], self._idle[index]
        while idle and _readable(idle[-1:], 0):  # it has died since its last job
            idle.pop().kill()
        worker = idle.pop() if idle else _Supervisor(self.limits, scratch=operation.runs_programs)
        self._busy[worker] = tag, index
        setup = None if index in worker.loaded else self._setups[index]
        worker.loaded.add(index)
        worker.start(operation, dumps((index, setup, items, repeat)))

    def finished(self) -> list[tuple[Any, Reply]]:
        """The tag and reply of each job that ends within one polling interval."""
        readable = _readable(list(self._busy), _POLL_MS)
        replies: list[tuple[Any, Reply]] = []
        for worker, (tag, index) in list(self._busy.items()):
            if reply := worker.poll(worker.channel.fileno() in readable):
                replies.append((tag, reply))
                if reply.reusable:
                    self._idle[index].append(worker)
                else:
                    worker.kill()
                del self._busy[worker]
        return replies

    def close(self) -> None:
        for workers in self._busy, *self._idle:
            for worker in workers:
                worker.kill()
            workers.clear()


class _Supervisor:
    """Supervises one worker process."""

    def __init__(self, limits: Limits, *, scratch: bool) -> None:
        self.limits = limits
        self.loaded: set[int] = set()
        """The operations that it has been sent."""
        self._members: list[psutil.Process] = []
        self._next_census = 0.0
        environment = _ONE_THREAD | os.environ
        # A killed program cannot remove its temporary files, so we do.
        self._scratch = tempfile.mkdtemp(prefix="puzzlebench-") if scratch else None
        environment |= {"TMPDIR": self._scratch} if self._scratch else {}
        with as_input_error("a worker's temporary file"):
            shared = _shared_file()
        self._progress = mmap.mmap(shared, PROGRESS.size)
        self._journal = Journal(os.dup(shared), PROGRESS.size)
        self.channel, theirs = Pipe()
        try:
            fds = theirs.fileno(), shared
            self._child = Child(serve, *fds, fds=fds, environment=environment)
        finally:
            theirs.close()
            os.close(shared)

    def start(self, operation: Operation[Any, Any], job: bytes) -> None:
        self._operation = operation
        self._peak_mb = 0.0
        self._sent = time.perf_counter()
        self._next_poll = self._sent + _MEMORY_POLL_S
        self._allowed_s = self.limits.wall_limit + _GRACE_S
        if operation.keeps_limits:
            # It keeps the limit itself, and may need several tries to find the item at fault.
            self._allowed_s = 3 * self._allowed_s + _LOADING_S
        self._progress[:] = PROGRESS.pack(0, 0, -1, 0)
        with suppress(OSError):  # if it has died, poll() finds that out
            self.channel.send_bytes(job)

    def poll(self, readable: bool) -> Reply | None:
        """The job's reply, once there is one. Unless it is `reusable`, kill the worker."""
        if readable:
            return self._receive()
        now = time.perf_counter()
        if self._child.process.poll() is not None and not self.channel.poll():
            return self._crashed()
        started = PROGRESS.unpack(self._progress)[0]
        deadline = started + self._allowed_s if started else self._sent + _LOADING_S
        if now > deadline and not self.channel.poll():
            if not started:
                return self._failed(Stop.ERROR, f"it did not load within {_LOADING_S:g} s")
            return self._failed(Stop.TIMEOUT)
        if now > self._next_poll:
            self._next_poll = now + _MEMORY_POLL_S
            if started and self._is_out_of_cpu(now - started):
                return self._failed(Stop.TIMEOUT)
            return self._check_memory(now)
        return None

    def _is_out_of_cpu(self, elapsed: float) -> bool:
        allowed_s = (self.limits.time_limit or math.inf) + _GRACE_S
        if self.limits.clock != "cpu" or self._operation.keeps_limits or elapsed < allowed_s:
            return False
        cpu_s = cpu_seconds(self._child.tree.members(self._child.pid))
        return cpu_s - PROGRESS.unpack(self._progress)[1] > allowed_s and not self.channel.poll()

    def _receive(self) -> Reply:
        try:
            reply = self.channel.recv()
        except (EOFError, OSError):
            return self._crashed()
        if isinstance(reply, Failure):
            return Reply([self._operation.failed(reply)], reusable=False, first=None)
        return reply

    def _check_memory(self, now: float) -> Reply | None:
        import psutil

        limit, message = self.limits.mem_limit, ""
        if limit is None:
            memory = psutil.virtual_memory()
            if memory.available > _SCARCE * memory.total:
                return None
            limit, message = _HOG * memory.total / 2**20, "the machine was running out of memory"
        if now > self._next_census:
            self._next_census = now + _CENSUS_S
            self._members = self._child.tree.members(self._child.pid)
            if self._operation.keeps_limits:  # only the program that the worker runs is charged
                self._members = [each for each in self._members if each.pid != self._child.pid]
        self._peak_mb = max(self._peak_mb, resident_mb(self._members))
        return self._failed(Stop.MEMOUT, message) if self._peak_mb > limit else None

    def _crashed(self) -> Reply:
        try:
            cause = describe_exit(self._child.process.wait(_EXITING_S))
        except subprocess.TimeoutExpired:
            cause = "its process closed the channel that it answers on"
        return self._failed(Stop.ERROR, cause)

    def _failed(self, stop: Stop, message: str = "") -> Reply:
        costs: dict[str, float] = {}
        started, cpu_before, built_s, index = PROGRESS.unpack(self._progress)
        if started:
            elapsed = time.perf_counter() - started
            costs["build_s"] = elapsed if built_s < 0 else built_s
            costs["solve_s"] = max(elapsed - costs["build_s"], 0.0)
        members = self._child.tree.members(self._child.pid)
        if started and members:
            costs["cpu_s"] = max(cpu_seconds(members) - cpu_before, 0.0)
        if peak_mb := max(self._peak_mb, resident_mb(members)):
            costs["peak_mb"] = peak_mb
        result = self._operation.failed(Failure(stop, message), **costs)
        result = self._operation.salvage(result, self._journal.read(self.limits.wall_limit))
        return Reply([result], reusable=False, first=None if self._operation.first_batch else index)

    def kill(self) -> None:
        self._child.kill()
        self.channel.close()
        if not self._progress.closed:
            os.close(self._journal.file)
        self._progress.close()
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)


def _precompile_apart(pickles: list[bytes]) -> None:
    with as_input_error("a worker's temporary file"), tempfile.TemporaryFile() as file:
        pickle.dump(pickles, file)
        file.seek(0)
        child = Child(_precompile, file.fileno(), fds=[file.fileno()])
    try:
        child.process.wait()
    finally:
        child.kill()


def _precompile(stream: int) -> None:
    with open(stream, "rb") as file:
        for each in pickle.load(file):
            with suppress(Exception):  # a worker will say why
                pickle.loads(each).precompile()


def _readable(workers: list[_Supervisor], milliseconds: int) -> list[int]:
    poller = select.poll()
    for worker in workers:
        poller.register(worker.channel, select.POLLIN)
    return [stream for stream, _ in poller.poll(milliseconds)]


def _shared_file() -> int:
    if hasattr(os, "memfd_create"):  # not on macOS, nor in conda-forge's Python
        shared = os.memfd_create("progress")
    else:
        shared, path = tempfile.mkstemp()
        os.unlink(path)
    os.write(shared, bytes(PROGRESS.size))  # with a hole instead, a full disk would be a SIGBUS
    return shared
