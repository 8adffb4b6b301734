"""A comparison that tells of each step. This runs in a worker."""

from __future__ import annotations

import os
import signal
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from ...bench import Record, _compare, load_run
from ...bench._families import Families
from ...bench._reports._findings import correctness
from ...bench._reports._headlines import finding
from ...bench._times import is_solved, result_of
from ...models import Entry, InputError, Puzzle
from ...solvers import Find, Solver
from ...solvers._agenda import Task
from ...solvers._attempt import Limits
from ...solvers._pool import Pool
from ...solvers._schedule import run_tasks
from ...solvers._worker import Done
from ._entrants import entries_for, tasks_for
from ._order import Order
from ._verdicts import verdict_of

Event = dict[str, Any]
Emit = Callable[[Event], object]
_MEMORY_MB = 1000


def race(emit: Emit, order: Order, folder: Path) -> Event:
    """After the event "interruptible", SIGINT ends it as Ctrl-C ends `compare`."""
    entries = entries_for(order.question)
    tasks = tasks_for([entry.puzzle for entry in entries if entry.puzzle])
    if (task := order.question.task or tasks[0]) not in tasks:
        raise InputError(f"for these puzzles, task must be one of {', '.join(tasks)}")
    numbers = {id(entry): number for number, entry in enumerate(entries)}
    puzzles = [{"source": e.source, "name": e.name, "warning": e.warning} for e in entries]
    emit({"event": "planned", "solvers": order.solvers, "puzzles": puzzles})

    def on_puzzle(entry: Entry, records: Sequence[Record]) -> None:
        assert entry.puzzle
        emit(
            {"event": "judged", "puzzle": numbers[id(entry)]}
            | verdict_of(entry.puzzle, task, records)
            | {"attempts": list(map(_attempt, records))}
        )

    with suppress(KeyboardInterrupt), _interruptible(), _watched(emit):
        _compare.compare(
            entries,
            order.solvers,
            task=task,
            time_limit=order.time_limit,
            mem_limit=_MEMORY_MB,
            rate=0,
            out=folder,
            on_puzzle=on_puzzle,
        )
    return _ending(Families(load_run(folder)))


def _attempt(record: Record) -> Event:
    return {
        "solver": record.solver,
        "result": result_of(record),
        "solved": is_solved(record),
        "seconds": record.build_s + record.solve_s,
        "message": record.message,
    }


def _ending(families: Families) -> Event:
    standings = () if families.several else families.parts[0].standings
    return {
        "event": "ended",
        "finished": len(families.run.records) == families.whole.planned,
        "finding": finding(families),
        "correctness": correctness(families),
        "ok": families.run.ok,
        "ranking": [{"solver": each.solver, "rank": each.rank} for each in standings],
    }


@contextmanager
def _interruptible() -> Generator[None]:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        # One that comes too late must not end the worker.
        signal.signal(signal.SIGINT, signal.SIG_IGN)


@contextmanager
def _watched(emit: Emit) -> Generator[None]:
    """`compare` tells only of whole puzzles, so it is lent a pool that tells of each attempt."""

    def run_watched(
        tasks: Iterable[Task],
        solvers: Sequence[Solver],
        query: Find,
        limits: Limits,
        *others: Any,
        **options: Any,
    ) -> None:
        tasks = list(tasks)
        with closing(_WatchedPool(solvers, query, limits, tasks, emit)) as pool:
            run_tasks(tasks, solvers, query, limits, *others, **options, pool=pool)

    _compare.run_tasks = run_watched  # pyright: ignore[reportPrivateImportUsage]
    try:
        yield
    finally:
        _compare.run_tasks = run_tasks  # pyright: ignore[reportPrivateImportUsage]


class _WatchedPool(Pool):
    def __init__(
        self, solvers: Sequence[Solver], query: Find, limits: Limits, tasks: list[Task], emit: Emit
    ) -> None:
        super().__init__(solvers, query, limits)
        self.emit, self.has_begun = emit, False
        self.numbers = {id(task.puzzle): task.number for task in tasks}

    def submit(self, tag: Any, place: int, puzzles: Sequence[Puzzle]) -> None:
        if not self.has_begun:
            self.has_begun = True
            self.emit({"event": "interruptible", "process": os.getpid()})
        solver, numbers = str(self.solvers[place]), [self.numbers[id(each)] for each in puzzles]
        self.emit({"event": "started", "solver": solver, "puzzle": numbers[0]})
        super().submit((tag, solver, numbers), place, puzzles)

    def finished(self) -> list[tuple[Any, Done]]:
        jobs = super().finished()
        for (_, solver, numbers), done in jobs:
            made = [] if done.first is None else numbers[done.first :]
            for number, attempt in zip(made, done.attempts, strict=False):
                seconds = attempt.build_s + attempt.solve_s
                self.emit(
                    {"event": "stopped", "solver": solver, "puzzle": number, "seconds": seconds}
                )
        return [(tag, done) for (tag, _, _), done in jobs]
