"""`compare`: runs every solver on every puzzle."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Unpack

from ...models import Entry, InputError, Inputs
from ...models.formats.inputs import read_each
from ...models.read_limits import read_limits
from ...models.read_options import ReadOptions
from ...solvers import Solvers
from ...solvers.registry import resolve
from ...solvers.runner.limits import Limits, check_count
from ...solvers.runner.measurement import measurements
from ...solvers.runner.pool import Pool
from ...solvers.runner.scheduler import Task, run_tasks
from ..storage.extending import all_rows, all_solvers
from ..storage.reader import FORMAT, read_info
from ..storage.run import Record, Run, is_long
from ..storage.spill import Entries, Spill, new_list
from ..storage.writer import RunWriter, puzzles_hash
from .machine import machine, other_work, versions
from .plan import query_for, rows_for, sources_of, stored_options, task_and_solvers
from .progress import ProgressPool
from .rating_sample import Rate, RatingSample, check_rate
from .recorder import Recorder
from .repeats import is_few, more_runs
from .rows import Rows

DEFAULT_TIME_LIMIT = 10.0
MOST_REPEATS = 100_000
_ATTEMPTS_AT_ONCE = 20_000


def compare(
    inputs: Inputs,
    solvers: Solvers | None = None,
    *,
    task: str | None = None,
    limit: int | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    mem_limit: float | None = None,
    jobs: int = 1,
    seed: int = 0,
    clock: str = "wall",
    runs: int = 1,
    repeat: bool = False,
    warmup: int = 0,
    permute: int = 0,
    rate: Rate = "auto",
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    extend: bool = False,
    compact: bool = False,
    cluster: str | None = None,
    on_puzzle: Callable[[Entry, Sequence[Record]], object] | None = None,
    on_rating: Callable[[int, int], object] | None = None,
    on_attempt: Callable[[int, str, float | None], object] | None = None,
    **reading: Unpack[ReadOptions],
) -> Run:
    """Give every puzzle to every solver, each in a worker process, and judge the answers.

    `solvers` are by default those that suit the puzzles. `task` is "solve", "unique", "count" (up
    to `limit`) or "optimise"; by default the last if any puzzle has a cost, and else the first.
    Each solver runs `warmup` unrecorded and `runs` recorded times on each puzzle, or on each of
    `permute` isomorphic copies of it. The run is saved as it goes in the folder `out`, if there is
    one; `resume` continues what is there. Further keywords are those of `read`.
    With `repeat`, a new run of a few puzzles gets more runs until its order is clear, for a few
    seconds at most; no callback hears of those. `clock`, "wall" or "cpu", is limited and ranked.
    `extend` adds these solvers, puzzles and repeats to the run there, under the same limits.
    `compact` holds the run as `load_run` does with that keyword.
    `cluster` is the address of a Dask scheduler, or "local" to start one with `jobs` workers.
    `on_puzzle` is called with each entry and its records, in input order. Except on a cluster,
    `on_attempt` gets a row's index, a solver, and None as an attempt starts or seconds as it ends.

    After the timing, `rate` puzzles of each suite are rated: a number, "all", or "auto" for as many
    of 100 as fit in 10 to 60 s. `on_rating` is told how many are done, and of how many at most.
    """
    limits = Limits(time_limit=time_limit, mem_limit=mem_limit, jobs=jobs, seed=seed, clock=clock)
    check_count("runs", runs, 1, MOST_REPEATS)
    check_count("warmup", warmup, 0, MOST_REPEATS)
    check_count("permute", permute, 0, MOST_REPEATS)
    check_rate(rate)
    if (resume or extend) and out is None:
        raise InputError(f"to {'extend' if extend else 'resume'} a run, name its folder with --out")
    path = None if out is None else Path(out)
    stored = stored_options(path) if resume or extend else {}
    with read_limits(time_limit, mem_limit):
        is_read = isinstance(inputs, Entries)
        entries = inputs if is_read else Entries(read_each(inputs, reading, compact), compact)
    if entries and not (resume or extend or any(entry.puzzle for entry in entries)):
        path = None  # there is nothing to save
    planned, sources = rows_for(entries, permute, seed, path is not None), sources_of(entries)
    if path and (extend or (stored and not entries)):
        planned, old = all_rows(path, planned), read_info(path)
        sources = sources if extend else {key: old.get(key, []) for key in sources}
    rows = Rows(planned, spill := Spill() if compact else None)
    puzzles = rows.lines
    if path and extend:
        task, runs = task or str(stored["task"]), max(runs, stored["runs"])
        chosen = all_solvers(path, resolve(solvers) if solvers else [], runs * len(puzzles))
    else:
        runs = stored["runs"] if repeat and stored.get("repeated") else runs
        task, chosen = task_and_solvers(task, solvers, rows, stored)
    query = query_for(task, limit)
    options = {"task": task, "limit": query.limit, "runs": runs, "warmup": warmup, "clock": clock}
    # JSON has no infinity.
    bounds = {"time_limit": time_limit, "mem_limit": mem_limit, "jobs": jobs, "seed": seed}
    options |= {key: None if value == math.inf else value for key, value in bounds.items()}
    info = {
        "format": FORMAT,
        "started": datetime.now(UTC).isoformat(timespec="seconds"),
        "options": {"solvers": list(map(str, chosen)), **options, "permute": permute},
        "definitions": {str(solver): solver._definition() for solver in chosen},
        "machine": machine(),
        "versions": versions(chosen),
        "puzzles_sha256": puzzles_hash(puzzles),
        **sources,
    }
    if cluster is None and (tasks_beside := other_work(jobs)):
        info["other_work"] = tasks_beside
    run = Run(info=info, puzzles=puzzles, records=new_list(spill), folder=path)
    with ExitStack() as stack:
        remote = None
        if cluster is not None:
            from ..cluster.client import Cluster

            remote = stack.enter_context(closing(Cluster(cluster, chosen, query, limits)))
            info["cluster"] = remote.machines()
        folder = run.folder and stack.enter_context(
            closing(RunWriter(run.folder, run, resume, extend))
        )
        sample = RatingSample(rows, rate, limits)
        again = list(rows) if repeat and not stored and is_few(run) else []
        recorder = Recorder(run, folder, rows, chosen, query, on_puzzle)
        tasks = stack.enter_context(closing(recorder)).pending_tasks()
        if remote:
            remote.run(tasks, recorder.deliver, runs=runs, warmup=warmup)
        else:
            operations = measurements(chosen, query, batches=True)
            if on_attempt:
                tasks = list(tasks)
                pool = ProgressPool(operations, limits, tasks, on_attempt)
            else:
                pool = Pool(operations, limits, lean=is_long(run))
            stack.callback(pool.close)
            deliver = recorder.deliver
            for some in _parts(tasks, runs * len(chosen)):
                run_tasks(some, operations, limits, deliver, runs=runs, warmup=warmup, pool=pool)
            for more in more_runs(run, folder) if again else ():
                recorder = Recorder(run, folder, Rows(again, None), chosen, query, None)
                tasks, deliver = recorder.pending_tasks(), recorder.deliver
                run_tasks(tasks, operations, limits, deliver, runs=more, pool=pool)
            pool.close()
        recorder.sort_records()
        if remote:
            remote.close()
        sample.run(run, folder, on_rating)
    return run


def _parts(tasks: Iterable[Task], attempts_each: int) -> Iterator[list[Task]]:
    """The tasks, a part at a time, since each is in memory until it has all its attempts."""
    left = iter(tasks)
    return iter(lambda: list(islice(left, max(_ATTEMPTS_AT_ONCE // attempts_each, 1))), [])
