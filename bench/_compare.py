"""Running a comparison."""

from __future__ import annotations

import math
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ..models import Entry, InputError, Inputs, read
from ..models._sudoku import BoxChoice
from ..solvers import Find, Solver, Solvers
from ..solvers._agenda import Attempts, Task
from ..solvers._attempt import Limits
from ..solvers._registry import resolve
from ..solvers._schedule import InOrder, run_tasks
from ._folder import Folder
from ._judging import judged
from ._machine import host, machine, versions
from ._plan import input_hashes, puzzles_hash, query_for, rows_for
from ._run import Record, Run
from ._store import FORMAT

DEFAULT_SOLVERS = "deduction,deduction:guess=true,backtrack,cpsat,sat,colouring"
DEFAULT_TIME_LIMIT = 10.0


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
    permute: int = 0,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    cluster: str | None = None,
    on_puzzle: Callable[[Entry, Sequence[Record]], object] | None = None,
) -> Run:
    """Give every puzzle to every solver, each in a worker process, and judge the answers.

    `task` is "solve", "unique" or "count" (up to `limit`). Each solver runs `warmup` unrecorded
    and `runs` recorded times on each puzzle, or on each of `permute` isomorphic copies of it. The
    run is saved as it goes in the folder `out`, if there is one; `resume` continues what is there.
    `cluster` is the address of a Dask scheduler, or "local" to start one with `jobs` workers.
    `on_puzzle` is called with each entry and its records, in input order.
    """
    query = query_for(task, limit)
    limits = Limits(time_limit=time_limit, mem_limit=mem_limit, jobs=jobs, seed=seed)
    if runs < 1 or warmup < 0 or permute < 0:
        raise InputError("runs must be at least 1, and warmup and permute at least 0")
    if resume and out is None:
        raise InputError("to resume a run, name its folder with --out")
    chosen = resolve(solvers)
    entries = read(inputs, box=box)
    rows = list(rows_for(entries, permute, seed))
    puzzles = [line for _, line in rows if line]
    options = {"task": task, "limit": query.limit, "runs": runs, "warmup": warmup}
    # JSON has no infinity.
    options |= {key: None if value == math.inf else value for key, value in asdict(limits).items()}
    info = {
        "format": FORMAT,
        "started": datetime.now(UTC).isoformat(timespec="seconds"),
        "options": {"solvers": list(map(str, chosen)), **options, "permute": permute},
        "definitions": {str(solver): solver._definition() for solver in chosen},
        "machine": machine(),
        "versions": versions(chosen),
        "inputs": input_hashes(entries),
        "puzzles_sha256": puzzles_hash(puzzles),
        "invalid": [{"source": e.source, "message": e.error} for e in entries if e.puzzle is None],
    }
    run = Run(info=info, puzzles=puzzles, folder=None if out is None else Path(out))
    with ExitStack() as stack:
        remote = None
        if cluster is not None:
            from ._cluster import Cluster

            remote = stack.enter_context(closing(Cluster(cluster, chosen, query, limits)))
            info["cluster"] = remote.machines()
        folder = run.folder and stack.enter_context(closing(Folder(run.folder, run, resume)))
        ledger = _Ledger(run, folder, rows, chosen, query, on_puzzle)
        tasks = stack.enter_context(closing(ledger)).open_tasks()
        if remote:
            remote.run(tasks, ledger.deliver, runs=runs, warmup=warmup)
        else:
            run_tasks(tasks, chosen, query, limits, ledger.deliver, runs=runs, warmup=warmup)
        ledger.put_in_order()
    return run


class _Ledger:
    """Judges and saves each puzzle's attempts as they come, in whatever order."""

    def __init__(
        self,
        run: Run,
        folder: Folder | None,
        rows: Sequence[tuple[Entry, dict[str, Any] | None]],
        solvers: Sequence[Solver],
        query: Find,
        on_puzzle: Callable[[Entry, Sequence[Record]], object] | None,
    ) -> None:
        self.run, self.folder, self.rows = run, folder, rows
        self.solvers, self.query = solvers, query
        self.host = host()
        self.place = {str(solver): place for place, solver in enumerate(solvers)}
        self.shown: InOrder[list[Record]] = InOrder(
            lambda number, records: on_puzzle and on_puzzle(rows[number][0], records)
        )
        self.earlier: dict[str, list[Record]] = defaultdict(list)
        for record in run.records:
            self.earlier[record.puzzle].append(record)

    def open_tasks(self) -> list[Task]:
        """What is still to do. The rest is shown."""
        tasks: list[Task] = []
        each = len(self.solvers) * self.run.info["options"]["runs"]
        for number, (entry, line) in enumerate(self.rows):
            earlier = self.earlier.get(line["id"], []) if line else []
            if entry.puzzle is None or len(earlier) == each:
                self.shown.put(number, sorted(earlier, key=self._turn))
            else:
                tasks.append(Task(number, entry.puzzle, tuple(map(self._turn, earlier))))
        return tasks

    def deliver(self, task: Task, attempts: Attempts, host: str = "") -> None:
        entry, line = self.rows[task.number]
        assert line
        before = self.earlier.pop(line["id"], [])
        earlier = [(self.solvers[self.place[record.solver]], record) for record in before]
        where = host or self.host
        old, new = judged(entry, task.puzzle, line["id"], self.query, attempts, where, earlier)
        # A record that is judged anew goes in again; the later one stands.
        added = [*(record for record in old if record not in before), *new]
        if self.folder:
            self.folder.append(added)
        self.run.records.extend(added)
        self.shown.put(task.number, sorted([*old, *new], key=self._turn) if old else new)

    def put_in_order(self) -> None:
        """Input order, with each record once."""
        number = {puzzle["id"]: number for number, puzzle in enumerate(self.run.puzzles)}
        runs, records = self.run.info["options"]["runs"], self.run.records
        each = len(self.solvers) * runs
        slots: list[Any] = [None] * (len(number) * each)
        for record in records:
            slot = number[record.puzzle] * each + self.place[record.solver] * runs + record.repeat
            slots[slot] = record
        moved, records[:] = slots != records, slots
        if self.folder and (moved or self.folder.has_repeats):
            self.folder.rewrite(records)

    def close(self) -> None:
        self.shown.close()

    def _turn(self, record: Record) -> tuple[int, int]:
        return self.place[record.solver], record.repeat
