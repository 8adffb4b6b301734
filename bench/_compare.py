"""Running a comparison."""

from __future__ import annotations

import hashlib
import json
import math
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ..models import Entry, InputError, Inputs, Puzzle, read
from ..models._sudoku import BoxChoice
from ..solvers import Find, Solvers, judge
from ..solvers._attempt import Limits
from ..solvers._registry import resolve
from ..solvers._schedule import Attempts, run_all
from ._machine import machine, versions
from ._run import Record, Run
from ._store import FORMAT, append_records, create_folder

DEFAULT_SOLVERS = "deduction,deduction:guess=true,backtrack,cpsat,sat,colouring"
DEFAULT_TIME_LIMIT = 10.0
_STORED_SOLUTIONS = 10


def compare(
    inputs: Inputs,
    solvers: Solvers = DEFAULT_SOLVERS,
    *,
    box: BoxChoice = "auto",
    task: str = "solve",
    limit: int | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    mem_limit: float | None = None,
    jobs: int = 1,
    seed: int = 0,
    runs: int = 1,
    warmup: int = 0,
    out: str | os.PathLike[str] | None = None,
    on_puzzle: Callable[[Entry, Sequence[Record]], object] | None = None,
) -> Run:
    """Give every puzzle to every solver, each in a worker process, and judge the answers.

    `task` is "solve", "unique" or "count" (up to `limit`). Each solver runs `warmup` unrecorded
    and `runs` recorded times on each puzzle. The run is saved as it goes in the folder `out`, if
    there is one. `on_puzzle` is called with each entry and its records, in input order.
    """
    query = _query(task, limit)
    limits = Limits(time_limit=time_limit, mem_limit=mem_limit, jobs=jobs, seed=seed)
    if runs < 1 or warmup < 0:
        raise InputError("runs must be at least 1, and warmup at least 0")
    chosen = resolve(solvers)
    entries = read(inputs, box=box)
    puzzles = dict(_describe(entries))
    options = {"task": task, "limit": query.limit, "runs": runs, "warmup": warmup}
    # JSON has no infinity.
    options |= {key: None if value == math.inf else value for key, value in asdict(limits).items()}
    info = {
        "format": FORMAT,
        "started": datetime.now(UTC).isoformat(timespec="seconds"),
        "options": {"solvers": list(map(str, chosen)), **options},
        "machine": machine(),
        "versions": versions(),
        "invalid": [{"source": e.source, "message": e.error} for e in entries if e.puzzle is None],
    }
    run = Run(info=info, puzzles=list(puzzles.values()), folder=None if out is None else Path(out))
    if run.folder:
        create_folder(run.folder, run)

    def deliver(index: int, attempts: Attempts) -> None:
        entry, records = entries[index], []
        if entry.puzzle is not None:
            records = list(_judged(entry, entry.puzzle, puzzles[index]["id"], query, attempts))
        run.records.extend(records)
        if run.folder:
            append_records(run.folder, records)
        if on_puzzle:
            on_puzzle(entry, records)

    run_all(entries, chosen, query, limits, deliver, runs=runs, warmup=warmup)
    return run


def _query(task: str, limit: int | None) -> Find:
    limits = {"solve": 1, "unique": 2, "count": limit}
    if task == "optimise":
        raise InputError("these puzzles have no cost to optimise; try solve, unique or count")
    if task not in limits:
        raise InputError(f"the task cannot be {task!r}; choose from {', '.join(limits)}")
    if limit is not None and (task != "count" or limit < 1):
        raise InputError("a limit must be at least 1, and goes with the task count")
    return Find(limits[task])


def _describe(entries: Sequence[Entry]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each puzzle's index and line of `puzzles.jsonl`. Its id depends on the puzzle alone."""
    seen: Counter[str] = Counter()
    for index, entry in enumerate(entries):
        if entry.puzzle is not None:
            content = entry.puzzle.to_dict()
            digest = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]
            seen[digest] += 1
            place = {
                "id": digest if seen[digest] == 1 else f"{digest}-{seen[digest]}",
                "suite": entry.suite,
                "source": entry.source,
                "name": entry.name,
            }
            known = {
                "known_count": entry.known_count,
                "known_solutions": list(map(entry.puzzle.format, entry.known_solutions)),
            }
            yield index, place | content | known


def _judged(
    entry: Entry, puzzle: Puzzle, puzzle_id: str, query: Find, attempts: Attempts
) -> Iterator[Record]:
    rulings = judge(
        puzzle,
        query,
        list(attempts.values()),
        known_solutions=entry.known_solutions,
        known_count=entry.known_count,
    )
    for ((_, repeat), attempt), ruling in zip(attempts.items(), rulings, strict=True):
        outcome = attempt.outcome
        yield Record(
            puzzle=puzzle_id,
            solver=attempt.solver,
            repeat=repeat,
            stop=outcome.stop,
            verdict=outcome.verdict,
            judgement=ruling.judgement,
            disputed=ruling.disputed,
            message=ruling.reason or outcome.message,
            count=outcome.count,
            solutions=list(map(puzzle.format, outcome.solutions[:_STORED_SOLUTIONS])),
            build_s=round(attempt.build_s, 9),
            solve_s=round(attempt.solve_s, 9),
            cpu_s=round(attempt.cpu_s, 9),
            peak_mb=attempt.peak_mb and round(attempt.peak_mb, 1),
            stats=outcome.stats,
        )
