"""Warm workers, each replaced when a limit or a crash ends it."""

from __future__ import annotations

import pickle
import sys
from multiprocessing.connection import wait
from typing import Generic, TypeVar

from ..models import InputError, Puzzle
from ._attempt import Attempt, Limits
from ._interface import Solver
from ._outcome import Find
from ._pickling import dumps
from ._process import Worker

Tag = TypeVar("Tag")
_POLL_S = 0.02


class Pool(Generic[Tag]):
    """Runs up to `limits.jobs` jobs at once.

    A worker serves one backend only, so that no backend is charged for another's memory.
    """

    def __init__(self, limits: Limits) -> None:
        if sys.platform == "win32":
            raise InputError("worker processes need Linux or macOS; on Windows, use WSL")
        self.limits = limits
        self._idle: dict[type[Solver], list[Worker]] = {}
        self._busy: dict[Worker, tuple[Tag, Solver]] = {}
        self._pickles: dict[int, bytes] = {}

    @property
    def running(self) -> int:
        return len(self._busy)

    def admit(self, solver: Solver) -> None:
        """Make ready a solver for `submit`."""
        try:
            self._pickles[id(solver)] = dumps(solver)
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(
                f"{solver} cannot be copied to a worker process ({error}); "
                "make such things in its load() method"
            ) from error

    def submit(self, tag: Tag, solver: Solver, puzzle: Puzzle, query: Find) -> None:
        job = dumps((self._pickles[id(solver)], puzzle, query, self.limits))
        idle = self._idle.setdefault(type(solver), [])
        while idle and idle[-1].channel.poll():  # it has died since its last job
            idle.pop().kill()
        worker = idle.pop() if idle else Worker(self.limits)
        self._busy[worker] = tag, solver
        worker.start(solver, job)

    def finished(self) -> list[tuple[Tag, Attempt]]:
        """The jobs that end within the next moment, if any."""
        readable = wait([worker.channel for worker in self._busy], _POLL_S)
        results: list[tuple[Tag, Attempt]] = []
        for worker, (tag, solver) in list(self._busy.items()):
            if attempt := worker.poll(worker.channel in readable):
                results.append((tag, attempt))
                if worker.alive:
                    self._idle[type(solver)].append(worker)
                del self._busy[worker]
        return results

    def close(self) -> None:
        for workers in self._busy, *self._idle.values():
            for worker in workers:
                worker.kill()
