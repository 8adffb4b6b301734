"""Finds and kills a process and its descendants, even those that have detached themselves."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import psutil


_PR_SET_CHILD_SUBREAPER = 36


def adopt_orphans() -> None:
    """Keep all descendants in this process's tree, even those that clear their environment."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def reap_orphans() -> None:
    """Wait for any children that have ended, or they would fill the process table."""
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


class ProcessTree:
    def __init__(self) -> None:
        self.mark = f"PUZZLEBENCH_PROCESS_{os.urandom(8).hex()}"
        """Set this in the root's environment. It is inherited, so it identifies orphans."""

    def members(self, root: int | None) -> list[psutil.Process]:
        """`root` is None once that process has been waited for: its number may be another's."""
        import psutil

        found: list[psutil.Process] = []
        children: dict[int, list[psutil.Process]] = {}
        # Unlike process_iter, this shares no cache with other threads.
        since = psutil.Process().create_time()
        for pid in psutil.pids():
            with suppress(psutil.Error):
                process = psutil.Process(pid)
                if process.create_time() >= since:
                    children.setdefault(process.ppid(), []).append(process)
                    if pid == root or self.mark in process.environ():
                        found.append(process)
        for process in found:  # it grows as we go
            found += children.pop(process.pid, ())
        return list(dict.fromkeys(found))

    def kill(self, root: int | None) -> None:
        import psutil

        killed: set[psutil.Process] = set()
        # One may have started another since they were listed.
        while fresh := set(self.members(root)) - killed:
            for process in fresh:
                with suppress(psutil.Error):
                    process.kill()
            killed |= fresh
