"""Warm workers, each replaced when a limit or a crash ends it."""

from __future__ import annotations

import pickle
import select
import sys
from collections.abc import Sequence
from typing import Any

from ...models import InputError, Puzzle
from ..interface import Solver
from ..outcome import Find
from .attempt import Limits
from .batches import FIRST_BATCH, BatchSolver
from .pickling import dumps
from .supervisor import Worker
from .worker import Done

_POLL_MS = 20


class Pool:
    """Puts one query to the solvers, which it knows by their places in the list.

    A worker serves one backend only, so that no backend is charged for another's memory.
    """

    def __init__(self, solvers: Sequence[Solver], query: Find, limits: Limits) -> None:
        if sys.platform == "win32":
            raise InputError("worker processes need Linux or macOS; on Windows, use WSL")
        self.solvers, self.limits = solvers, limits
        for solver in solvers:
            solver._precompile()
        batched = [isinstance(solver, BatchSolver) for solver in solvers]
        self.batch_size = [FIRST_BATCH if each else 1 for each in batched]
        self._introductions = [(pickled(solver), query, limits) for solver in solvers]
        # A program stays running in its worker, so each has workers of its own.
        kinds = [p if batched[p] else type(each) for p, each in enumerate(solvers)]
        idle: dict[object, list[Worker]] = {}
        self._idle = [idle.setdefault(kind, []) for kind in kinds]
        self._busy: dict[Worker, tuple[Any, int]] = {}

    @property
    def running(self) -> int:
        return len(self._busy)

    def submit(self, tag: Any, place: int, puzzles: Sequence[Puzzle]) -> None:
        solver, idle = self.solvers[place], self._idle[place]
        while idle and _readable(idle[-1:], 0):  # it has died since its last job
            idle.pop().kill()
        worker = idle.pop() if idle else Worker(self.limits, scratch=solver._runs_programs)
        self._busy[worker] = tag, place
        introduction = None if place in worker.knows else self._introductions[place]
        worker.knows.add(place)
        worker.start(solver, dumps((place, introduction, puzzles)))

    def finished(self) -> list[tuple[Any, Done]]:
        """The jobs that end within the next moment, if any."""
        readable = _readable(list(self._busy), _POLL_MS)
        results: list[tuple[Any, Done]] = []
        for worker, (tag, place) in list(self._busy.items()):
            if done := worker.poll(worker.channel.fileno() in readable):
                results.append((tag, done))
                if worker.alive:
                    self._idle[place].append(worker)
                del self._busy[worker]
        return results

    def close(self) -> None:
        for workers in self._busy, *self._idle:
            for worker in workers:
                worker.kill()


def pickled(solver: Solver) -> bytes:
    try:
        return dumps(solver)
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(
            f"{solver} cannot be copied to a worker process ({error}); "
            "make such things in its load() method"
        ) from error


def _readable(workers: list[Worker], milliseconds: int) -> list[int]:
    poller = select.poll()
    for worker in workers:
        poller.register(worker.channel, select.POLLIN)
    return [stream for stream, _ in poller.poll(milliseconds)]
