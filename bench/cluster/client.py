"""Runs the tasks on a Dask cluster. All solvers of a puzzle go to one worker."""

from __future__ import annotations

import logging
import os
import queue
import re
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from typing import Any

from ...models import InputError
from ...solvers import Find, Solver
from ...solvers.runner.attempt import Attempts
from ...solvers.runner.interrupt import deferred_interrupt
from ...solvers.runner.limits import Limits
from ...solvers.runner.pickling import dumps, dumps_or_refuse
from ...solvers.runner.scheduler import Task
from ..running.machine import versions
from . import remote
from .local import LocalCluster

_CONNECT_S = 10
_WORKERS_S = 60
_MOST_PUZZLES = 500
_RESUME = "the finished records are kept, and --resume goes on from them"


class Cluster:
    def __init__(
        self, address: str, solvers: Sequence[Solver], query: Find, limits: Limits
    ) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                "a cluster needs Dask: install puzzlebench with its extra, pip install '.[cluster]'"
            ) from None
        self.address, self.solvers = address, solvers
        self._setup = dumps((list(map(dumps_or_refuse, solvers)), query, replace(limits, jobs=1)))
        self._token = os.urandom(8).hex()
        self._local: LocalCluster | None = None
        with ExitStack() as stack:
            # Dask logs tracebacks for what we report in a sentence, or recover from.
            for logger in map(logging.getLogger, ["distributed", "distributed.client"]):
                stack.callback(logger.setLevel, logger.level)
                logger.setLevel(logging.CRITICAL)
            if address == "local":
                self._local = stack.enter_context(closing(LocalCluster(limits.jobs)))
                address = self._local.address
            self.client = _connect(distributed.Client, address)
            stack.callback(self._disconnect)
            try:
                self.client.wait_for_workers(limits.jobs if self._local else 1, _WORKERS_S)
            except TimeoutError:
                raise InputError(
                    f"{address}: no worker has joined; start one with `dask worker {address}`"
                ) from None
            self._versions = versions()
            self._stack = stack.pop_all()

    def machines(self) -> list[dict[str, Any]]:
        """A description of each machine that has a worker now."""
        self._check_pythons()
        try:
            found = self.client.run(remote.describe, self._setup)
        except Exception as error:
            raise InputError(
                f"{self.address}: a worker cannot run this comparison ({error}); "
                "install the same puzzlebench on every machine"
            ) from None
        for each in found.values():
            self._check(each["host"], each["versions"])
        return list({each["host"]: each for each in found.values()}.values())

    def run(
        self,
        tasks: Iterable[Task],
        deliver: Callable[[Task, Attempts, str], object],
        *,
        runs: int,
        warmup: int,
    ) -> None:
        waiting, size = deque(tasks), 1
        # A future's callback runs in another thread.
        ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
        out: dict[Any, list[Task]] = {}
        slots, next_check, last_seen = 0, 0.0, time.monotonic()
        with deferred_interrupt() as interrupts:
            while (waiting or out) and not (interrupts and ended.empty()):
                if time.monotonic() > next_check:
                    slots, next_check = self._slots(), time.monotonic() + 1
                    last_seen = time.monotonic() if slots else last_seen
                    if time.monotonic() > last_seen + _WORKERS_S:
                        raise InputError(f"{self.address}: no worker is left; {_RESUME}")
                while waiting and len(out) < slots and not interrupts:
                    # Towards the end, batches shrink so that no worker stands idle.
                    count = min(size, -(-len(waiting) // slots))
                    batch = [waiting.popleft() for _ in range(count)]
                    job = self._token, self._setup, dumps(batch), runs, warmup
                    future = self.client.submit(remote.work, *job, pure=False)
                    out[future] = batch
                    future.add_done_callback(ended.put)
                with suppress(queue.Empty):
                    future = ended.get(timeout=0.1)
                    batch, result = out.pop(future), self._result(future)
                    for task in batch:
                        if task.number in result.attempts:
                            deliver(task, result.attempts[task.number], result.host)
                    waiting.extendleft(t for t in batch[::-1] if t.number not in result.attempts)
                    each_s = result.seconds / max(len(result.attempts), 1)
                    size = max(min(int(remote.SLICE_S / 2 / each_s), 4 * size, _MOST_PUZZLES), 1)

    def close(self) -> None:
        self._stack.close()

    def _slots(self) -> int:
        if self._local:
            self._local.replace_dead()
        try:
            if self.client.status == "running":
                return sum(self.client.nthreads().values())
        except (OSError, RuntimeError):
            pass
        raise InputError(f"{self.address}: the scheduler has gone; {_RESUME}")

    def _result(self, future: Any) -> remote.Result:
        from distributed import KilledWorker

        try:
            result = future.result(timeout=_CONNECT_S)
        except TimeoutError:
            # Its worker died before we fetched it. Dask would wait for another without end.
            future.cancel()
            return remote.Result({}, "", {}, remote.SLICE_S)
        except KilledWorker:
            self._check_pythons()
            raise InputError(f"{self.address}: its workers keep dying; {_RESUME}") from None
        except Exception as error:
            self._slots()
            self._check_pythons()  # a worker may have joined late
            raise InputError(
                f"{self.address}: {type(error).__name__}: {error}; {_RESUME}"
            ) from None
        self._check(result.host, result.versions)
        return result

    def _check_pythons(self) -> None:
        """Ask Dask itself, as code that one Python has pickled can crash another."""
        try:
            workers = self.client.get_versions()["workers"]
        except OSError:
            raise InputError(f"{self.address}: the scheduler has gone; {_RESUME}") from None
        for address, versions_there in workers.items():
            self._check(f"the worker {address}", {"python": versions_there["host"]["python"]})

    def _check(self, host: str, theirs: dict[str, str]) -> None:
        for package, version in self._versions.items():
            other = theirs.get(package, version)
            if package == "python":  # a bug-fix release keeps its bytecode
                package = "Python"
                version, other = (".".join(each.split(".")[:2]) for each in (version, other))
            if other != version:
                raise InputError(
                    f"{self.address}: {host} has {package} {other}, but this machine has "
                    f"{version}; install the same on both"
                )

    def _disconnect(self) -> None:
        with suppress(Exception):  # the scheduler may have gone
            if not self._local and self.client.status == "running":
                self.client.run(remote.release, self._token, on_error="ignore", callback_timeout=2)
        with suppress(Exception):
            self.client.close(timeout=2)


def _connect(kind: Any, address: str) -> Any:
    if not re.fullmatch(r"((tcp|tls)://)?[^/\s]+:\d{1,5}", address):
        raise InputError(f"{address!r} is neither local nor an address such as tcp://HOST:8786")
    client = kind.__new__(kind)
    try:
        with warnings.catch_warnings():  # we check the versions that matter, and say so briefly
            warnings.filterwarnings("ignore", "Mismatched versions")
            client.__init__(address, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        client.status = "closed"  # or it may hang for 20 s as it is destroyed
        raise InputError(f"{address}: cannot reach a Dask scheduler there ({error})") from None
    return client
