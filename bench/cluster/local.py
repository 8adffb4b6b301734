"""A Dask scheduler and workers on loopback, which end with this process however that ends."""

from __future__ import annotations

import logging
import os
import shutil
import subprocess
import sys
import tempfile
from typing import Any

_LOOPBACK = "127.0.0.1"
# Not Dask's nannies: they use multiprocessing, which would run the user's script again.
_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[4:];"
    f"from {__package__}.local import serve; serve(*sys.argv[1:4])"
)


class LocalWorkers:
    def __init__(self, count: int) -> None:
        from distributed import Scheduler, SpecCluster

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

    def _start(self) -> tuple[subprocess.Popen[bytes], int]:
        theirs, lifeline = os.pipe()
        words = [self.address, self._scratch, str(theirs), *sys.path]
        try:
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", _PROGRAM, *words],
                pass_fds=[theirs],
                stdin=subprocess.DEVNULL,
                stdout=2,
                env=os.environ | {"TMPDIR": self._scratch},
                start_new_session=True,  # Ctrl-C reaches only the parent
            )
        finally:
            os.close(theirs)
        return process, lifeline

    def replace_dead(self) -> None:
        for index, (process, lifeline) in enumerate(self._workers):
            if process.poll() is not None and self._spare:
                self._spare -= 1
                self._workers[index] = self._start()
                os.close(lifeline)

    def close(self) -> None:
        for process, lifeline in self._workers:
            process.kill()
            process.wait()
            os.close(lifeline)
        self._cluster.close()
        shutil.rmtree(self._scratch, ignore_errors=True)


def serve(address: str, scratch: str, lifeline: str) -> None:
    from ...solvers.runner.worker import die_with_parent

    die_with_parent(int(lifeline))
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
