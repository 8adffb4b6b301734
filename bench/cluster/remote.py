"""What runs on a Dask worker. It keeps its solvers' processes warm from one batch to the next."""

from __future__ import annotations

import pickle
import threading
import time
from collections import deque
from functools import cache
from typing import Any, NamedTuple

from ...solvers.runner.attempt import Attempts
from ...solvers.runner.measurement import measurements
from ...solvers.runner.pool import Pool
from ...solvers.runner.scheduler import TaskQueue
from ..running.machine import host, machine, versions

SLICE_S = 2.0
"""A batch comes back after the puzzle on which this time runs out."""
# The client may be killed before it can release its pools.
_IDLE_S = 30.0

_lock = threading.Lock()
_idle: dict[threading.Timer, tuple[str, Pool]] = {}
_released: deque[str] = deque(maxlen=1000)
_versions = cache(versions)


class Result(NamedTuple):
    attempts: dict[int, Attempts]
    """By the number of each task that was finished."""
    host: str
    versions: dict[str, str]
    seconds: float


def describe(setup: bytes) -> dict[str, Any]:
    return machine() | {"versions": versions(map(pickle.loads, pickle.loads(setup)[0]))}


def work(token: str, setup: bytes, batch: bytes, runs: int, warmup: int) -> Result:
    start = time.perf_counter()
    pool = _take(token) or _new_pool(setup)
    found: dict[int, Attempts] = {}
    try:
        queue = TaskQueue(pool.operations, pickle.loads(batch), runs, warmup, pool.limits.seed)
        for task, attempts in queue.run(
            pool,
            stop=lambda: (
                token in _released
                or (found and not pool.running and time.perf_counter() > start + SLICE_S)
            ),
        ):
            found[task.number] = attempts
    except BaseException:
        pool.close()
        raise
    _keep(token, pool)
    return Result(found, host(), _versions(), time.perf_counter() - start)


def release(token: str) -> None:
    _released.append(token)
    while pool := _take(token):
        pool.close()


def _new_pool(setup: bytes) -> Pool:
    solvers, query, limits = pickle.loads(setup)
    return Pool(measurements(map(pickle.loads, solvers), query, batches=True), limits)


def _take(token: str) -> Pool | None:
    with _lock:
        for timer, (owner, pool) in _idle.items():
            if owner == token:
                timer.cancel()
                del _idle[timer]
                return pool
    return None


def _keep(token: str, pool: Pool) -> None:
    def expire() -> None:
        with _lock:
            expired = _idle.pop(timer, None)
        if expired:
            pool.close()

    timer = threading.Timer(_IDLE_S, expire)
    timer.daemon = True
    with _lock:
        _idle[timer] = token, pool
    timer.start()
    if token in _released:
        release(token)
