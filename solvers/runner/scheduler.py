"""Applies operations to items: in order or as they finish, in this process or in workers."""

from __future__ import annotations

import hashlib
import heapq
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing, nullcontext
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from .interrupt import deferred_interrupt
from .limits import Limits, Operation

if TYPE_CHECKING:
    from .pool import Pool
    from .worker import Reply

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_SMALLEST_GROUP = 5  # smaller neighbours are batched together, or a batch could not be timed

Results = dict[tuple[int, int], _Result]
"""The results for one item, by (the operation's index, repeat)."""


class Task(NamedTuple):
    number: int
    """The caller's number for it, which also seeds its order of operations."""
    item: Any
    made: Collection[tuple[int, int]] = ()
    """The keys of the results that the caller has already."""
    group: str = ""
    """Tasks that are reported together. A batch shares its time, so it keeps to one group."""


def apply(
    operations: Sequence[Operation[_Item, _Result]],
    items: Sequence[_Item | None],
    limits: Limits,
    deliver: Callable[[int, list[_Result]], object],
    *,
    in_process: bool = False,
    pool: Pool | None = None,
) -> None:
    """Call `deliver` with each item's index and results, in order. An item of None has no results.

    With `in_process`, memory is not limited, and time only as far as the operations heed it.
    Otherwise Ctrl-C may leave an item with fewer results than operations, or skip it.
    """
    tasks = [Task(index, item) for index, item in enumerate(items) if item is not None]
    if in_process:
        streams = [run_here(each, [task.item for task in tasks], limits) for each in operations]
        for index, item in enumerate(items):
            results = [] if item is None else list(map(next, streams))
            with deferred_interrupt():
                deliver(index, results)
        return
    with closing(InOrder(deliver)) as ordered:
        for index, item in enumerate(items):
            if item is None:
                ordered.put(index, [])

        def put(task: Task, results: Results[_Result]) -> None:
            ordered.put(task.number, list(results.values()))

        run_tasks(tasks, operations, limits, put, pool=pool)


def run_here(
    operation: Operation[_Item, _Result], items: Sequence[_Item], limits: Limits
) -> Iterator[_Result]:
    """The result for each item, computed in this process."""
    if not (failure := operation.try_load()):
        operation.warm_cache(items)
    for item in items:
        if failure:
            yield operation.failed(failure)
        else:
            operation.load_for(item)
            yield operation.run(item, limits, lambda seconds: None)


def run_tasks(
    tasks: Iterable[Task],
    operations: Sequence[Operation[Any, _Result]],
    limits: Limits,
    deliver: Callable[[Task, Results[_Result]], object],
    *,
    runs: int = 1,
    warmup: int = 0,
    pool: Pool | None = None,
) -> None:
    """Run the tasks in workers, and call `deliver` with each as soon as it has all its results.

    On Ctrl-C every finished result is delivered, even if its task lacks others, and then
    KeyboardInterrupt is raised. A `pool` of the same operations is left open.
    """
    from .pool import Pool  # not needed for work in this process

    queue = TaskQueue(operations, tasks, runs, warmup, limits.seed)
    with deferred_interrupt() as interrupts:
        with nullcontext(pool) if pool else closing(Pool(operations, limits)) as workers:
            for task, results in queue.run(workers, stop=lambda: interrupts):
                deliver(task, results)
        for task, results in queue.unfinished():
            deliver(task, results)


class _Job(NamedTuple):
    """One operation and repeat, on the tasks from `start` up to `end`. The least goes first."""

    start: int
    repeat: int
    shuffle_key: bytes
    operation: int
    end: int
    alone: bool = False
    """Whether each task must go by itself."""


class TaskQueue:
    """Hands out work item by item and repeat by repeat, with the operations shuffled."""

    def __init__(
        self,
        operations: Sequence[Operation[Any, Any]],
        tasks: Iterable[Task],
        runs: int,
        warmup: int,
        seed: int,
    ) -> None:
        self._runs, self._seed = runs, seed
        # A finished task is dropped, to free its memory.
        self._tasks = dict(enumerate(tasks))
        sizes = Counter(task.group for task in self._tasks.values())
        self._groups = [
            task.group if sizes[task.group] >= _SMALLEST_GROUP else ""
            for task in self._tasks.values()
        ]
        self._jobs: list[_Job] = []
        self._results: dict[int, Results[Any]] = {}
        self._warm_ups: dict[int, dict[int, Any]] = {}
        for index, operation in enumerate(operations):
            operation.warm_cache(task.item for task in self._tasks.values())
            for repeat in range(-warmup, runs):
                self._add(0, len(self._tasks), repeat, index)

    def run(self, pool: Pool, stop: Callable[[], object]) -> Iterator[tuple[Task, Results[Any]]]:
        """Each task, as soon as it has all its results. It ends early once `stop()` is true."""
        wanted = self._runs * len(pool.operations)
        # A warm-up that was overtaken is waited for, as the pool may be used again.
        while (self._tasks or pool.running) and not stop():
            while pool.running < pool.limits.jobs and self._jobs:
                self._submit(pool, heapq.heappop(self._jobs))
            for (job, positions), reply in pool.finished():
                for position in self._record(pool, job, positions, reply):
                    if len(self._results[position]) + len(self._tasks[position].made) == wanted:
                        yield self._take(position)

    def unfinished(self) -> list[tuple[Task, Results[Any]]]:
        return [self._take(position) for position in sorted(self._results)]

    def _take(self, position: int) -> tuple[Task, Results[Any]]:
        self._warm_ups.pop(position, None)
        return self._tasks.pop(position), dict(sorted(self._results.pop(position).items()))

    def _is_due(self, position: int, repeat: int, operation: int) -> bool:
        if position not in self._tasks:  # a warm-up can be overtaken
            return False
        made = self._tasks[position].made
        repeats = range(self._runs) if repeat < 0 else [repeat]
        return not made or any((operation, each) not in made for each in repeats)

    def _add(self, start: int, end: int, repeat: int, operation: int, alone: bool = False) -> None:
        while start < end and not self._is_due(start, repeat, operation):
            start += 1
        if start < end:
            # A new order each round, so that no solver always follows the same one.
            text = f"{self._seed} {self._tasks[start].number} {repeat} {operation}"
            key = hashlib.sha256(text.encode()).digest()
            heapq.heappush(self._jobs, _Job(start, repeat, key, operation, end, alone))

    def _submit(self, pool: Pool, job: _Job) -> None:
        end = min(job.end, job.start + (1 if job.alone else pool.batch_size[job.operation]))
        group = self._groups[job.start]
        end = next((p for p in range(job.start, end) if self._groups[p] != group), end)
        positions = [p for p in range(job.start, end) if self._is_due(p, job.repeat, job.operation)]
        self._add(end, job.end, job.repeat, job.operation, job.alone)
        if positions:
            items = [self._tasks[p].item for p in positions]
            pool.submit((job, positions), job.operation, items, max(job.repeat, 0))

    def _record(self, pool: Pool, job: _Job, positions: list[int], reply: Reply) -> list[int]:
        """Keep a job's results, and queue the rest again. Returns the tasks that gained one."""
        results, first, size = reply.results, reply.first, reply.next_size
        operation, alone = pool.operations[job.operation], False
        if first is None:
            first = len(positions) // 2
            if first:  # an item is blamed for a lost batch only once it fails alone
                results, size = [], first
                # Halving would cost a new worker and perhaps the time limit at every step.
                alone = bool(operation.first_batch) and not operation.keeps_limits
        pool.batch_size[job.operation] = size
        last = first + len(results)
        for rest in positions[:first], positions[last:]:
            if rest:
                self._add(rest[0], rest[-1] + 1, job.repeat, job.operation, alone)
        for position, result in zip(positions[first:last], results, strict=True):
            if job.repeat < 0:
                self._warm_ups.setdefault(position, {}).setdefault(job.operation, result)
                continue
            if warm_up := self._warm_ups.get(position, {}).get(job.operation):
                result = operation.after_warm_up(result, warm_up)
            self._results.setdefault(position, {})[job.operation, job.repeat] = result
        return [] if job.repeat < 0 else positions[first:last]


class InOrder(Generic[_Result]):
    """Delivers numbered values in order from 0. Closing it delivers any that wait behind a gap."""

    def __init__(self, deliver: Callable[[int, _Result], object]) -> None:
        self._deliver = deliver
        self._waiting: dict[int, _Result] = {}
        self._next = 0
        self._failed = False

    def put(self, number: int, value: _Result) -> None:
        self._waiting[number] = value
        self._failed = True
        while self._next in self._waiting:
            self._next += 1
            self._deliver(self._next - 1, self._waiting.pop(self._next - 1))
        self._failed = False

    def close(self) -> None:
        for number in [] if self._failed else sorted(self._waiting):
            self._deliver(number, self._waiting.pop(number))
