"""Runs a race in a worker: a comparison that emits an event at each step."""

from __future__ import annotations

import os
import signal
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ...bench import Record, Run, compare, load_run
from ...bench.storage.run import is_solved, result_of
from ...models import Entry, Game, InputError, Puzzle
from ...solvers import Judgement
from ..wording import for_the_page
from .request import RaceRequest, entries_for, invalid_rows, tasks_for

Event = dict[str, Any]
Emit = Callable[[Event], object]
_MEMORY_MB = 1000


def race(emit: Emit, request: RaceRequest, folder: Path) -> Event:
    """Run the race. After the event "interruptible", SIGINT ends it as Ctrl-C ends `compare`."""
    entries = entries_for(request.selection)
    tasks = tasks_for([entry.puzzle for entry in entries if entry.puzzle])
    if (task := request.selection.task or tasks[0]) not in tasks:
        raise InputError(f"for these puzzles, task must be one of {', '.join(tasks)}")
    valid = [entry for entry in entries if entry.puzzle]
    numbers = {id(entry): number for number, entry in enumerate(valid)}
    puzzles = [{"source": e.source, "name": e.name, "warning": e.warning} for e in valid]
    plan = {"solvers": request.solvers, "puzzles": puzzles, "invalid": invalid_rows(entries)}
    emit({"event": "planned"} | plan)
    told: dict[int, int] = {}

    def on_puzzle(entry: Entry, records: Sequence[Record]) -> None:
        if entry.puzzle and len(records) > told.get(id(entry), 0):
            emit(
                {"event": "judged", "puzzle": numbers[id(entry)]}
                | verdict_of(entry.puzzle, task, records)
                | {"attempts": list(map(_attempt, records))}
            )
            told[id(entry)] = len(records)

    has_begun = False

    def on_attempt(row: int, solver: str, seconds: float | None) -> None:
        nonlocal has_begun
        if not has_begun:
            has_begun = True
            emit({"event": "interruptible", "process": os.getpid()})
        how = {"event": "started"} if seconds is None else {"event": "stopped", "seconds": seconds}
        emit(how | {"solver": solver, "puzzle": numbers[id(entries[row])]})

    with suppress(KeyboardInterrupt), _interruptible():
        compare(
            entries,
            request.solvers,
            task=task,
            time_limit=request.time_limit,
            mem_limit=_MEMORY_MB,
            rate=0,
            out=folder,
            on_puzzle=on_puzzle,
            on_attempt=on_attempt,
        )
    # An interruption may come between saving a record and telling of it.
    run = load_run(folder)
    for entry, line in zip(valid, run.puzzles, strict=True):
        on_puzzle(entry, [record for record in run.records if record.puzzle == line["id"]])
    return _ending(run)


def _attempt(record: Record) -> Event:
    return {
        "solver": record.solver,
        "result": result_of(record),
        "solved": is_solved(record),
        "seconds": record.build_s + record.solve_s,
        "message": record.message,
    }


def _ending(run: Run) -> Event:
    # Only the worker should pay for importing numpy.
    from ...bench.reports.cautions import cautions
    from ...bench.reports.findings import correctness, finding, lead, standing_of
    from ...bench.stats.summary import FamilySummaries

    families = FamilySummaries(run)
    standings = () if families.several else families.parts[0].standings
    first = None if families.several else lead(families.parts[0])
    is_ranked = first and first.kind != "withheld"
    solved, tried = Counter[str](), Counter[str]()
    for part in families.parts:
        solved.update({each.solver: each.solved for each in part.standings})
        tried.update({each.solver: len(part.times.puzzles) for each in part.standings})
    return {
        "event": "ended",
        "finished": len(run.records) == families.whole.planned,
        "finding": for_the_page(finding(families)),
        "correctness": correctness(families),
        "cautions": list(map(for_the_page, cautions(families.whole))),
        "ok": run.ok,
        "standing": standing_of(families),
        "ranking": [{"solver": s.solver, "rank": s.rank if is_ranked else None} for s in standings],
        "winner": first.best.solver if first and first.kind in ("more", "faster") else None,
        # As in the report, these count only the puzzles that every solver tried.
        "compared": sum(len(part.times.puzzles) for part in families.parts),
        "solved": solved,
        "tried": tried,  # less the families that the solver does not take
    }


@contextmanager
def _interruptible() -> Generator[None]:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        # One that comes too late must not end the worker.
        signal.signal(signal.SIGINT, signal.SIG_IGN)


def verdict_of(puzzle: Puzzle, task: str, records: Sequence[Record]) -> dict[str, str]:
    """The `verdict`, and its `standing`: confirmed, unconfirmed, disputed or unknown."""
    if any(record.disputed for record in records):
        return {"verdict": "disputed", "standing": "disputed"}
    answers = list(filter(is_solved, records))
    if confirmed := [each for each in answers if each.judgement is Judgement.CORRECT]:
        return {"verdict": _answer(puzzle, task, confirmed[0]), "standing": "confirmed"}
    if answers:
        claim = _answer(puzzle, task, answers[0])
        return {"verdict": f"{claim} (unconfirmed)", "standing": "unconfirmed"}
    return {"verdict": "unknown", "standing": "unknown"}


def _answer(puzzle: Puzzle, task: str, record: Record) -> str:
    """The answer in words. It covers only what the task asked, as nothing else was judged."""
    if not record.count:
        return "no solution"
    if task == "optimise" and record.cost is not None:
        return f"{'score' if isinstance(puzzle, Game) else 'best cost'} {record.cost}"
    if task == "unique":
        return str(record.verdict)
    if task == "count":
        return f"{puzzle.counted or 'solutions'}: {record.count:,}"
    return "solved"
