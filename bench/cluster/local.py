"""A Dask scheduler and workers on loopback, which end with this process however that ends."""

from __future__ import annotations

import logging
import os
import shutil
import tempfile
from typing import Any

from ...models import InputError
from ...solvers.runner.launcher import Child
from ..running.machine import usable_cores

_LOOPBACK = "127.0.0.1"


class LocalCluster:
    def __init__(self, count: int) -> None:
        from distributed import Scheduler, SpecCluster

        if count > (most := max(4 * usable_cores(), 16)):  # all start at once
            raise InputError(f"a local cluster on this machine takes at most {most} jobs")
        options = {"host": _LOOPBACK, "port": 0, "dashboard": False}
        options |= {"dashboard_address": f"{_LOOPBACK}:0"}
        self._cluster: Any = SpecCluster(
            scheduler={"cls": Scheduler, "options": options},
            silence_logs=logging.CRITICAL,  # pyright: ignore[reportArgumentType]
        )
        self.address: str = self._cluster.scheduler_address
        self._scratch = tempfile.mkdtemp(prefix="puzzlebench-")
        self._spare = 3 * count
        self._workers = [self._start() for _ in range(count)]

    def _start(self) -> Child:
        # Not Dask's nannies: they use multiprocessing, which would run the user's script again.
        environment = os.environ | {"TMPDIR": self._scratch}
        return Child(_serve, self.address, self._scratch, environment=environment)

    def replace_dead(self) -> None:
        for index, worker in enumerate(self._workers):
            if worker.process.poll() is not None and self._spare:
                self._spare -= 1
                worker.kill()
                self._workers[index] = self._start()

    def close(self) -> None:
        for worker in self._workers:
            worker.kill()
        self._cluster.close()
        shutil.rmtree(self._scratch, ignore_errors=True)


def _serve(address: str, scratch: str) -> None:
    import asyncio

    import dask
    from distributed import Worker

    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    # Its sampling profiler would take time from the solvers.
    dask.config.set({"distributed.worker.profile.enabled": False})  # pyright: ignore

    async def work() -> None:
        async with Worker(
            address,
            nthreads=1,
            host=_LOOPBACK,
            dashboard_address=f"{_LOOPBACK}:0",
            memory_limit=0,
            local_directory=scratch,
        ) as worker:
            await worker.finished()

    asyncio.run(work())
