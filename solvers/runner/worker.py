"""The program that a worker process runs.

It receives pickled jobs one at a time, and answers each with a Done, or with an Outcome if it
cannot unpack the job. Meanwhile it notes its progress in shared memory, which wakes nobody.
"""

from __future__ import annotations

import fcntl
import math
import mmap
import os
import pickle
import signal
import struct
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from typing import NamedTuple

from ...models import Puzzle
from ..interface import Solver
from ..outcome import Find, Outcome, Stop
from .attempt import Attempt, Limits, attempt_by, cpu_clock, failure, measure, prepare
from .batches import BatchSolver, Session
from .process_tree import adopt_orphans, bury_orphans
from .resources import Memory

_BLOAT_MB = 64
_PACE_EVERY_S = 0.01
# Waking a worker takes longer than a very quick attempt, so those come several at a time. A batch
# is kept short, and a small part of the run so far, so that solvers stay interleaved.
_BATCH_S = 0.002
_BATCH_SHARE = 1 / 32

PROGRESS = struct.Struct("dddq")
"""When the clock started (0 before that), the processor time until then, `build_s` (or -1), and
which of the job's puzzles is in hand."""


class Done(NamedTuple):
    attempts: list[Attempt]
    fit: bool = True
    """Whether the worker can take another job."""
    next_size: int = 1
    first: int | None = 0
    """Which of the job's puzzles the first attempt was on; None if that is not known."""


def serve(channel: int, lifeline: int, shared: int) -> None:
    # A solver's own children must not hold these open after the worker has died.
    for stream in channel, lifeline, shared:
        os.set_inheritable(stream, False)
    die_with_parent(lifeline)
    parent, bench = Connection(channel), _Bench(mmap.mmap(shared, PROGRESS.size))
    seats: dict[int, _Seat] = {}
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
                bench.settled_mb = bench.memory.read()[0]
        except Exception as error:
            parent.send(failure(error))
            continue
        parent.send_bytes(pickle.dumps(bench.work(seats[key], puzzles)))
        if seats[key].solver._runs_programs:
            bury_orphans()


class _Seat:
    """One solver, loaded."""

    def __init__(self, solver: Solver, query: Find, limits: Limits) -> None:
        self.solver, self.query, self.limits = solver, query, limits
        if solver._runs_programs:
            adopt_orphans()
        self.refusal: Outcome | None = prepare(solver)
        self.session: Session | None = None
        self.attempts = 0
        if isinstance(solver, BatchSolver) and not self.refusal:
            self.session = solver._open(query, limits)


class _Bench:
    def __init__(self, progress: mmap.mmap) -> None:
        self.progress = progress
        self.memory = Memory(os.getpid())
        self.settled_mb = self._pace_s = self._next_pace = 0.0

    def work(self, seat: _Seat, puzzles: Sequence[Puzzle]) -> Done:
        if seat.refusal:
            return Done([attempt_by(seat.solver, seat.refusal)] * len(puzzles), next_size=100)
        if seat.session:
            return self._in_session(seat.solver, seat.session, puzzles)
        attempts: list[Attempt] = []
        spent = 0.0
        for index, puzzle in enumerate(puzzles):
            attempt, fit = self._attempt(seat, puzzle, index)
            attempts.append(attempt)
            spent += attempt.build_s + attempt.solve_s
            if not fit or spent > 2 * _BATCH_S:
                return Done(attempts, fit)
        seat.attempts += len(attempts)
        size = min(_BATCH_S * len(attempts) / (spent + 1e-9), _BATCH_SHARE * seat.attempts, 100)
        return Done(attempts, next_size=max(int(size), 1))

    def _in_session(self, solver: Solver, session: Session, puzzles: Sequence[Puzzle]) -> Done:
        self.progress[:] = PROGRESS.pack(time.perf_counter(), cpu_clock(), 0, 0)
        try:
            attempts = session.answer(puzzles)
        except Exception as error:
            return Done([attempt_by(solver, failure(error))], fit=False, first=None)
        pace_s = self._pace()
        return Done([replace(each, pace_s=pace_s) for each in attempts], next_size=session.size)

    def _attempt(self, seat: _Seat, puzzle: Puzzle, index: int) -> tuple[Attempt, bool]:
        """And whether this process is fit for another."""
        if seat.solver.views != Solver.views:
            self.progress[:] = PROGRESS.pack(0, 0, -1, index)
            with suppress(Exception):  # building fails alike, and that is reported
                if seat.solver._load_tables(puzzle):
                    self.settled_mb = self.memory.read()[0]
        self.memory.reset_peak()
        started = time.perf_counter(), cpu_clock()

        def note(build_s: float) -> None:
            self.progress[:] = PROGRESS.pack(*started, build_s, index)

        note(-1)
        attempt = measure(seat.solver, puzzle, seat.query, seat.limits, note)
        outcome, (resident_mb, peak_mb) = attempt.outcome, self.memory.read()
        if seat.solver._runs_programs:
            peak_mb = max(peak_mb, float(outcome.stats.get("program_mb", 0)))
        # A peak between two of the parent's polls counts too, so that luck does not decide.
        if is_over := peak_mb > (seat.limits.mem_limit or math.inf):
            outcome = Outcome(Stop.MEMOUT)
        if outcome.steps and not seat.limits.steps:
            outcome = replace(outcome, steps=())
        attempt = replace(attempt, outcome=outcome, peak_mb=peak_mb or None, pace_s=self._pace())
        # Memory that this attempt left behind must not count against the next.
        return attempt, not is_over and resident_mb < self.settled_mb + _BLOAT_MB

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
