"""A comparison that tells of each step. This runs in a worker."""

from __future__ import annotations

import os
import signal
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ...bench import Record, compare, load_run
from ...bench.reports.findings import correctness
from ...bench.reports.headlines import finding
from ...bench.stats.by_family import Families
from ...bench.stats.times import is_solved, result_of
from ...models import Entry, InputError
from .entrants import entries_for, tasks_for
from .request import Order
from .verdicts import verdict_of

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

    has_begun = False

    def on_attempt(puzzle: int, solver: str, seconds: float | None) -> None:
        nonlocal has_begun
        if not has_begun:
            has_begun = True
            emit({"event": "interruptible", "process": os.getpid()})
        how = {"event": "started"} if seconds is None else {"event": "stopped", "seconds": seconds}
        emit(how | {"solver": solver, "puzzle": puzzle})

    with suppress(KeyboardInterrupt), _interruptible():
        compare(
            entries,
            order.solvers,
            task=task,
            time_limit=order.time_limit,
            mem_limit=_MEMORY_MB,
            rate=0,
            out=folder,
            on_puzzle=on_puzzle,
            _on_attempt=on_attempt,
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
