"""Starts a function in a fresh interpreter that has this one's `sys.path`.

multiprocessing is not used, because it would run the user's script again in each process.
"""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from importlib import import_module

from .process_tree import ProcessTree


def python_command(function: Callable[..., object], *arguments: object) -> list[str]:
    """The command line that calls a module's top-level function. The arguments are literals."""
    code = (
        "import sys; sys.path[:] = sys.argv[1:];"
        f"from {function.__module__} import {function.__name__} as main; main(*{arguments!a})"
    )
    return [sys.executable, "-P", "-c", code, *sys.path]


class Child:
    """A function in a process of its own, which dies with this one.

    It inherits the file descriptors `fds`. Ctrl-C does not reach it, and it prints to our stderr.
    """

    def __init__(
        self,
        function: Callable[..., object],
        *arguments: object,
        fds: Sequence[int] = (),
        environment: Mapping[str, str] = os.environ,
        new_session: bool = True,
    ) -> None:
        self.tree, self.killed = ProcessTree(), False
        lifeline, self._lifeline = os.pipe()
        fds = [lifeline, *fds]
        python, *options = python_command(
            _main, fds, function.__module__, function.__name__, arguments
        )
        try:
            self.process = subprocess.Popen(
                [python, "-u", *options],
                pass_fds=fds,
                stdin=subprocess.DEVNULL,
                stdout=2,
                stderr=2,
                env={**environment, self.tree.mark: "1"},
                start_new_session=new_session,
                process_group=None if new_session else 0,
            )
        except BaseException:
            os.close(self._lifeline)
            raise
        finally:
            os.close(lifeline)

    @property
    def pid(self) -> int | None:
        """None once it has been waited for, since the number may then be reused."""
        return self.process.pid if self.process.returncode is None else None

    def kill(self) -> None:
        """Kill it and all that it started, and wait for it."""
        if self.killed:
            return
        self.killed = True
        self.tree.kill(self.pid)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        os.close(self._lifeline)
        self.process.wait()


def _main(fds: Sequence[int], module: str, name: str, arguments: Sequence[object]) -> None:
    for fd in fds:  # its own children must not hold these open after it has died
        os.set_inheritable(fd, False)
    _die_with_parent(fds[0])
    getattr(import_module(module), name)(*arguments)


def _die_with_parent(lifeline: int) -> None:
    """End this process group when the parent's end of the pipe closes, even after `kill -9`."""
    if sys.platform == "linux":
        import fcntl

        # The kernel sends the signal itself, so this holds inside a C call that keeps the GIL.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
        try:
            os.read(lifeline, 1)
        except BlockingIOError:
            return
        sys.exit()  # the parent had gone already

    def watch() -> None:
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()
