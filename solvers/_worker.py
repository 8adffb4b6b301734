"""The program that a worker process runs.

It receives pickled jobs one at a time, and answers each with a Done, or with an Outcome if it
cannot unpack the job. Meanwhile it notes its progress in shared memory, which wakes nobody.
"""

from __future__ import annotations

import fcntl
import mmap
import os
import pickle
import signal
import struct
import sys
import threading
import time
from collections.abc import Sequence
from dataclasses import replace
from multiprocessing.connection import Connection
from typing import NamedTuple

from ..models import Puzzle
from ._attempt import Attempt, Limits, attempt_by, cpu_clock, failure, measure, prepare
from ._batches import BatchSolver, Session
from ._interface import Solver
from ._outcome import Find, Outcome
from ._usage import Memory

_BLOAT_MB = 64
_PACE_EVERY_S = 0.01

PROGRESS = struct.Struct("ddd")
"""When the clock started (0 before that), the processor time until then, and `build_s` (or -1)."""


class Done(NamedTuple):
    attempts: list[Attempt]
    fit: bool = True
    """Whether the worker can take another job."""
    next_size: int = 1


def serve(channel: int, lifeline: int, shared: int) -> None:
    # A solver's own children must not hold these open after the worker has died.
    for stream in channel, lifeline, shared:
        os.set_inheritable(stream, False)
    die_with_parent(lifeline)
    parent, progress = Connection(channel), mmap.mmap(shared, PROGRESS.size)
    seats: dict[int, _Seat] = {}
    memory = Memory(os.getpid())
    settled_mb = 0.0
    while True:
        try:
            job = parent.recv_bytes()
        except (EOFError, OSError):
            return
        try:
            key, introduction, puzzles = pickle.loads(job)
            if introduction:
                pickled, query, limits = introduction
                seats[key] = _Seat(pickle.loads(pickled), query, limits)
                settled_mb = memory.read()[0]
        except Exception as error:
            parent.send(failure(error))
            continue
        done = seats[key].work(puzzles, progress, memory)
        # Memory that this job left behind must not count against the next.
        parent.send(done._replace(fit=done.fit and memory.read()[0] < settled_mb + _BLOAT_MB))


class _Seat:
    """One solver, loaded."""

    def __init__(self, solver: Solver, query: Find, limits: Limits) -> None:
        self.solver, self.query, self.limits = solver, query, limits
        self.refusal: Outcome | None = prepare(solver)
        self.session: Session | None = None
        self._pace_s = self._next_pace = 0.0
        if isinstance(solver, BatchSolver) and not self.refusal:
            self.session = solver._open(query, limits)

    def work(self, puzzles: Sequence[Puzzle], progress: mmap.mmap, memory: Memory) -> Done:
        memory.reset_peak()
        started = time.perf_counter(), cpu_clock()
        PROGRESS.pack_into(progress, 0, *started, 0 if self.session else -1)
        if self.refusal:
            return Done([attempt_by(self.solver, self.refusal)])
        if self.session:
            try:
                attempts = self.session.answer(puzzles)
            except Exception as error:
                return Done([attempt_by(self.solver, failure(error))], fit=False, next_size=0)
            pace_s = self._pace()
            return Done([replace(a, pace_s=pace_s) for a in attempts], next_size=self.session.size)

        def on_built(seconds: float) -> None:
            progress[16:24] = struct.pack("d", seconds)

        attempt = measure(self.solver, puzzles[0], self.query, self.limits, on_built)
        program_mb = attempt.outcome.stats.get("program_mb") if self.solver._runs_programs else 0
        peak_mb = max(memory.read()[1], float(program_mb or 0)) or None
        return Done([replace(attempt, peak_mb=peak_mb, pace_s=self._pace())])

    def _pace(self) -> float:
        if time.perf_counter() > self._next_pace:
            self._pace_s = min(_fixed_loop(), _fixed_loop())
            self._next_pace = time.perf_counter() + _PACE_EVERY_S
        return self._pace_s


def _fixed_loop() -> float:
    """Stored runs are compared by this, so it must never change."""
    start, table = time.perf_counter(), {}
    for n in range(400):
        table[n & 255] = n * n, n
    return time.perf_counter() - start


def die_with_parent(lifeline: int) -> None:
    """End this process group when the parent's end of the pipe closes, even after `kill -9`."""
    if sys.platform == "linux":
        # The kernel sends the signal itself, so this holds inside a C call that keeps the GIL.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
        try:
            os.read(lifeline, 1)
        except BlockingIOError:
            return
        sys.exit()  # the parent had gone already

    def watch() -> None:
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()
