"""The program that a worker process runs.

It receives pickled jobs one at a time, and answers each with ("started", cpu seconds so far),
then ("built", seconds), then ("done", Attempt, whether it is fit for another job). If it cannot
unpack a job, it answers ("failed", Outcome).
"""

from __future__ import annotations

import fcntl
import os
import pickle
import signal
import sys
import threading
import time
from dataclasses import replace
from multiprocessing.connection import Connection

from ._attempt import attempt_by, failure, measure, prepare
from ._interface import Solver
from ._outcome import Outcome

_BLOAT_MB = 64


def serve(channel: int, lifeline: int) -> None:
    # A solver's own children must not hold these open after the worker has died.
    os.set_inheritable(channel, False)
    os.set_inheritable(lifeline, False)
    _die_with_parent(lifeline)
    parent = Connection(channel)
    memory = _Memory()
    solvers: dict[bytes, tuple[Solver, Outcome | None]] = {}
    settled_mb = 0.0
    while True:
        try:
            job = parent.recv_bytes()
        except (EOFError, OSError):
            return
        try:
            pickled, puzzle, query, limits = pickle.loads(job)
            if pickled not in solvers:
                solver = pickle.loads(pickled)
                solvers[pickled] = solver, prepare(solver)
                settled_mb = memory.read("VmRSS") or 0.0
        except Exception as error:
            parent.send(("failed", failure(error)))
            continue
        solver, refusal = solvers[pickled]
        memory.reset_peak()
        parent.send(("started", time.process_time()))
        if refusal:
            attempt = attempt_by(solver, refusal)
        else:
            attempt = measure(solver, puzzle, query, limits, lambda s: parent.send(("built", s)))
        # Memory that this job left behind must not count against the next.
        fit = (memory.read("VmRSS") or 0.0) < settled_mb + _BLOAT_MB
        parent.send(("done", replace(attempt, peak_mb=memory.read("VmHWM")), fit))


def _die_with_parent(lifeline: int) -> None:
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


class _Memory:
    """This process's memory in MB, from Linux. `ru_maxrss` cannot be reset between jobs."""

    def __init__(self) -> None:
        try:
            self._status = os.open("/proc/self/status", os.O_RDONLY)
            self._reset = os.open("/proc/self/clear_refs", os.O_WRONLY)
            self.reset_peak()
        except OSError:
            self._status = self._reset = None

    def reset_peak(self) -> None:
        if self._reset is not None:
            os.write(self._reset, b"5")

    def read(self, field: str) -> float | None:
        if self._status is None:
            return None
        _, found, rest = os.pread(self._status, 16384, 0).partition(f"{field}:".encode())
        return int(rest.split(maxsplit=1)[0]) / 1024 if found else None
