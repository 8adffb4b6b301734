import asyncio
import os
import time

import psutil
import pytest

from puzzlebench.models import InputError, read
from puzzlebench.web.workers import Unfinished, Workers
from serving import PATIENCE_S


def with_workers(test, **options):
    async def run():
        workers = Workers(1, **options)
        try:
            await test(workers)
        finally:
            await workers.close()

    asyncio.run(run())


def test_a_worker_is_kept_until_it_overruns():
    async def test(workers):
        first = await workers.call(os.getpid, seconds=PATIENCE_S)
        with pytest.raises(InputError, match="no such file"):
            await workers.call(read, "missing.txt", seconds=PATIENCE_S)
        with pytest.raises(Unfinished, match="ValueError"):
            await workers.call(int, "x", seconds=PATIENCE_S)
        assert await workers.call(os.getpid, seconds=PATIENCE_S) == first
        with pytest.raises(Unfinished, match=r"within 0\.1 s"):
            await workers.call(time.sleep, 3600, seconds=0.1)
        with pytest.raises(Unfinished, match="ended before"):
            await workers.call(os._exit, 1, seconds=PATIENCE_S)
        assert await workers.call(os.getpid, seconds=PATIENCE_S) != first
        assert not psutil.pid_exists(first)

    with_workers(test)


def test_cancelling_ends_the_work_and_frees_its_seat():
    async def test(workers):
        first = await workers.call(os.getpid, seconds=PATIENCE_S)
        slow = asyncio.ensure_future(workers.call(time.sleep, 3600, seconds=3600))
        await asyncio.sleep(0)  # in which it takes the seat
        with pytest.raises(Unfinished, match="busy"):
            await workers.call(os.getpid, seconds=PATIENCE_S)
        slow.cancel()
        await asyncio.wait([slow])
        assert await workers.call(os.getpid, seconds=PATIENCE_S) != first
        assert not psutil.pid_exists(first)

    with_workers(test, most_waiting=0)
