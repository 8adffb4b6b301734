"""The processor time and memory of running processes."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import psutil


class Memory:
    """A process's memory in MB, from Linux. `ru_maxrss` cannot be reset between jobs."""

    def __init__(self, pid: int) -> None:
        self._files: list[int] = []
        try:
            self._files.append(os.open(f"/proc/{pid}/status", os.O_RDONLY))
            self._files.append(os.open(f"/proc/{pid}/clear_refs", os.O_WRONLY))
            os.write(self._files[1], b"5")
        except OSError:
            self.close()

    def reset_peak(self) -> None:
        if self._files:
            with suppress(ProcessLookupError):
                os.write(self._files[1], b"5")

    def read(self) -> tuple[float, float]:
        """What is resident now, and the peak; 0 if unknown."""
        with suppress(ProcessLookupError, IndexError):
            words = os.pread(self._files[0], 16384, 0).partition(b"VmHWM:")[2].split(maxsplit=4)
            return int(words[3]) / 1024, int(words[0]) / 1024  # VmRSS is on the next line
        return 0.0, 0.0

    def close(self) -> None:
        while self._files:
            os.close(self._files.pop())


class Usage:
    def __init__(self, processes: Sequence[psutil.Process]) -> None:
        self._processes = processes
        self._memories = [Memory(process.pid) for process in processes]
        self._cpu_before = 0.0

    def start(self) -> None:
        for memory in self._memories:
            memory.reset_peak()
        self._cpu_before = cpu_seconds(self._processes)

    def since_start(self) -> tuple[float, float]:
        """Processor seconds, and the sum of the peaks in MB."""
        cpu_s = max(cpu_seconds(self._processes) - self._cpu_before, 0)
        return cpu_s, sum(memory.read()[1] for memory in self._memories)

    def close(self) -> None:
        for memory in self._memories:
            memory.close()


def cpu_seconds(processes: Sequence[psutil.Process]) -> float:
    """Their processor time, with that of the children that they have waited for."""
    import psutil

    total = 0.0
    for process in processes:
        with suppress(psutil.Error, OSError):
            times = process.cpu_times()
            total += times.children_user + times.children_system
            if sys.platform == "linux":
                # The clock of clock_getcpuclockid(3). psutil counts in ticks of 10 ms.
                total += time.clock_gettime(~process.pid << 3 | 2)
            else:
                total += times.user + times.system
    return total


def resident_mb(processes: Sequence[psutil.Process]) -> float:
    """Their resident memory. Limits are on this, as one on address space breaks some engines."""
    import psutil

    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total / 2**20


def cpu_clock() -> float:
    """The processor time of this process, and of the children that it has waited for."""
    if sys.platform == "win32":
        return time.process_time()
    import resource

    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime
