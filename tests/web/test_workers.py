import asyncio
import os
import signal
import time

import psutil
import pytest

from puzzlebench.models import InputError, read
from puzzlebench.web.workers import Unfinished, Workers
from serving import Server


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
        first = await workers.call(os.getpid, seconds=60)
        with pytest.raises(InputError, match="no such file"):
            await workers.call(read, "missing.txt", seconds=60)
        with pytest.raises(Unfinished, match="ValueError"):
            await workers.call(int, "x", seconds=60)
        assert await workers.call(os.getpid, seconds=60) == first
        with pytest.raises(Unfinished, match=r"within 0\.1 s"):
            await workers.call(time.sleep, 60, seconds=0.1)
        with pytest.raises(Unfinished, match="ended before"):
            await workers.call(os._exit, 1, seconds=60)
        assert await workers.call(os.getpid, seconds=60) != first
        assert not psutil.pid_exists(first)

    with_workers(test)


def test_cancelling_ends_the_work_and_frees_its_seat():
    async def test(workers):
        first = await workers.call(os.getpid, seconds=60)
        slow = asyncio.ensure_future(workers.call(time.sleep, 600, seconds=600))
        await asyncio.sleep(0.05)
        with pytest.raises(Unfinished, match="busy"):
            await workers.call(os.getpid, seconds=60)
        slow.cancel()
        await asyncio.wait([slow])
        assert await workers.call(os.getpid, seconds=60) != first
        assert not psutil.pid_exists(first)

    with_workers(test, most_waiting=0)


@pytest.mark.parametrize("presses", [1, 2])
def test_ctrl_c_just_after_a_room_opens_is_quiet(tmp_path, presses):
    server = Server(tmp_path)
    server.request("/api/othello/rooms", {"name": "Ann"})
    if presses == 2:
        server.process.send_signal(signal.SIGINT)
        time.sleep(0.02)  # or the two would arrive as one
    server.stop()
    assert "Traceback" not in server.log() and "ERROR" not in server.log()
