"""The main loop of a worker process.

It receives pickled jobs one at a time, and answers each with a Reply, or with a Failure if it
cannot unpickle the job. It writes its progress to shared memory, which does not wake the parent.
"""

from __future__ import annotations

import math
import mmap
import os
import pickle
import struct
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from .improvements import Improvements, Journal
from .limits import Failure, Limits, Operation, failure_from
from .process_tree import adopt_orphans, reap_orphans
from .resources import Memory, cpu_clock

_MOST_LEAKED_MB = 64
_PACE_EVERY_S = 0.01
# Waking a worker takes longer than a very quick attempt, so those come several at a time. A batch
# is kept short, and a small part of the run so far, so that solvers stay interleaved.
_BATCH_S = 0.002
_BATCH_SHARE = 1 / 32

PROGRESS = struct.Struct("dddq")
"""When the clock started (0 before that), the processor time until then, `build_s` (or -1), and
the index of the current item."""


class Reply(NamedTuple):
    results: list[Any]
    reusable: bool = True
    """Whether the worker can take another job."""
    next_size: int = 1
    first: int | None = 0
    """The index of the item that the first result is for; None if that is not known."""


def serve(channel: int, shared: int) -> None:
    parent, executor = Connection(channel), _Executor(mmap.mmap(shared, PROGRESS.size))
    Improvements.journal = Journal(shared, PROGRESS.size)
    loaded: dict[int, tuple[Operation[Any, Any], Limits, Failure | None]] = {}
    while True:
        try:
            job = parent.recv_bytes()
        except (EOFError, OSError):
            return
        try:
            key, setup, items, repeat = pickle.loads(job)
            if setup:
                operation = pickle.loads(setup[0])
                if operation.runs_programs:
                    adopt_orphans()
                loaded[key] = operation, setup[1], operation.try_load()
                executor.baseline_mb = executor.memory.read()[0]
        except Exception as error:
            parent.send(failure_from(error))
            continue
        operation, limits, failure = loaded[key]
        limits = replace(limits, seed=limits.seed + repeat) if repeat else limits
        if failure:
            reply = Reply([operation.failed(failure)] * len(items), next_size=100)
        elif operation.first_batch:
            reply = executor.run_batch(operation, items, limits)
        else:
            reply = executor.run_each(key, operation, items, limits)
        parent.send_bytes(pickle.dumps(reply))
        if operation.runs_programs:
            reap_orphans()


class _Executor:
    def __init__(self, progress: mmap.mmap) -> None:
        self.progress = progress
        self.memory = Memory(os.getpid())
        self.baseline_mb = self._pace_s = self._next_pace = 0.0
        self._done = Counter[int]()

    def run_each(
        self, key: int, operation: Operation[Any, Any], items: Sequence[Any], limits: Limits
    ) -> Reply:
        results: list[Any] = []
        spent = 0.0
        for index, item in enumerate(items):
            result, seconds = self._run(operation, item, limits, index)
            resident_mb, peak_mb = self.memory.read()
            peak_mb = max(peak_mb, operation.program_mb(result))
            # A peak between two of the parent's polls counts too, so that luck does not decide.
            memout = peak_mb > (limits.mem_limit or math.inf)
            results.append(operation.finish(result, memout, peak_mb, self._pace()))
            # Memory that this item left behind must not count against the next.
            reusable = not memout and resident_mb < self.baseline_mb + _MOST_LEAKED_MB
            if not reusable or (spent := spent + seconds) > 2 * _BATCH_S:
                return Reply(results, reusable)
        self._done[key] += len(results)
        size = min(_BATCH_S * len(results) / (spent + 1e-9), _BATCH_SHARE * self._done[key], 100)
        return Reply(results, next_size=max(int(size), 1))

    def _run(
        self, operation: Operation[Any, Any], item: Any, limits: Limits, index: int
    ) -> tuple[Any, float]:
        self.progress[:] = PROGRESS.pack(0, 0, -1, index)
        if operation.load_for(item):
            self.baseline_mb = self.memory.read()[0]
        self.memory.reset_peak()
        cpu_s = start = 0.0

        def on_built(build_s: float) -> None:
            nonlocal cpu_s, start
            if build_s < 0:
                cpu_s, start = cpu_clock(), time.perf_counter()
            self.progress[:] = PROGRESS.pack(start, cpu_s, build_s, index)

        on_built(-1)
        return operation.run(item, limits, on_built), time.perf_counter() - start

    def run_batch(
        self, operation: Operation[Any, Any], items: Sequence[Any], limits: Limits
    ) -> Reply:
        if not operation.keeps_limits:
            self.memory.reset_peak()
        start = time.perf_counter()
        self.progress[:] = PROGRESS.pack(start, cpu_clock(), 0, 0)
        try:
            results, size = operation.run_batch(items, limits)
            peak_mb = 0 if operation.keeps_limits else self.memory.read()[1]
            if peak_mb > (limits.mem_limit or math.inf):
                raise MemoryError
        except Exception as error:
            # The next try is in a new worker, where nothing is remembered of this one.
            failed = operation.failed(failure_from(error), solve_s=time.perf_counter() - start)
            return Reply([failed], reusable=False, first=None)
        pace_s = self._pace()
        results = [operation.finish(each, False, peak_mb, pace_s) for each in results]
        return Reply(results, next_size=size)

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
