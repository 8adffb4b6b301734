"""Describes the machine and the software versions of a run."""

from __future__ import annotations

import os
import platform
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...solvers import Solver
from ...solvers.registry import ENGINES

_LOOKS, _BETWEEN_LOOKS_S = 4, 0.02


def machine() -> dict[str, Any]:
    import psutil

    return {
        "host": host(),
        "processor": _processor(),
        "cores": os.cpu_count(),
        "memory_mb": psutil.virtual_memory().total // 2**20,
        "system": f"{platform.system()} {platform.machine()}",
    }


def host() -> str:
    return os.environ.get("PUZZLEBENCH_HOST") or platform.node()


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def other_work(jobs: int) -> int:
    """How many other tasks want a core, if they leave none for our jobs; else 0. Linux only.

    The scheduler may still give a worker a whole core, so that its two clocks show nothing.
    """
    seen: list[int] = []
    for _ in range(_LOOKS):
        seen.append(_running_tasks() - 1)
        if seen[-1] <= 0 or seen[-1] + jobs <= (os.cpu_count() or 1):
            return 0
        time.sleep(_BETWEEN_LOOKS_S)
    return min(seen)


def _running_tasks() -> int:
    with suppress(OSError):
        return int(Path("/proc/loadavg").read_text().split()[3].partition("/")[0])
    return 0


def versions(solvers: Iterable[Solver] = ()) -> dict[str, str]:
    from importlib import metadata  # slow to import, and `compare --help` comes this way

    found = {"python": platform.python_version()}
    for package in "puzzlebench", *ENGINES:
        with suppress(metadata.PackageNotFoundError):
            found[package] = metadata.version(package)
    for solver in solvers:
        found |= {**solver._versions(), **solver._sources}
    return found


def _processor() -> str:
    with suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor()
