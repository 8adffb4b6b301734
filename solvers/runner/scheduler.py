"""Putting a query on many puzzles to many solvers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, nullcontext
from typing import TYPE_CHECKING, Generic, TypeVar

from ...models import Entry, InputError, Puzzle
from ..interface import Solver
from ..outcome import Find
from ..registry import get_solver
from .attempt import Attempt, Limits, attempt_by, measure, prepare
from .batches import BatchSolver
from .interrupt import deferred_interrupt
from .task_queue import Agenda, Attempts, Task

if TYPE_CHECKING:
    from .pool import Pool

_T = TypeVar("_T")


def ask(
    solver: Solver | str,
    puzzle: Puzzle,
    query: Find,
    *,
    time_limit: float | None = None,
    mem_limit: float | None = None,
    seed: int = 0,
) -> Attempt:
    """Put one query to one solver. The answer is not checked: `judge` does that.

    With a limit (seconds, MB) the solver runs in a worker process, where the limit holds whatever
    it does. With neither, it runs in this process, unless it is External.
    """
    solver = get_solver(solver) if isinstance(solver, str) else solver
    limits = Limits(time_limit=time_limit, mem_limit=mem_limit, seed=seed, steps=True)
    if query.assume and "model" in puzzle.views:
        variables = range(len(puzzle.model().domains))
        if strays := [literal for literal in query.assume if literal.variable not in variables]:
            raise InputError(f"{strays[0]} names a variable that the puzzle does not have")
    if time_limit is None and mem_limit is None and not isinstance(solver, BatchSolver):
        refusal = prepare(solver)
        if not refusal:
            solver._warm_cache([puzzle])
            solver._load_tables(puzzle)
        return attempt_by(solver, refusal) if refusal else measure(solver, puzzle, query, limits)
    results: Attempts = {}
    entry = Entry(source="", puzzle=puzzle)
    run_all([entry], [solver], query, limits, lambda _, attempts: results.update(attempts))
    return results[0, 0]


def run_tasks(
    tasks: Iterable[Task],
    solvers: Sequence[Solver],
    query: Find,
    limits: Limits,
    deliver: Callable[[Task, Attempts], object],
    *,
    runs: int = 1,
    warmup: int = 0,
    pool: Pool | None = None,
) -> None:
    """Call `deliver` with each task and its attempts, as soon as they are all made.

    On Ctrl-C, every attempt that has finished is delivered, even if others on its puzzle have
    not, and then KeyboardInterrupt is raised. A `pool` of the same solvers is left open.
    """
    from .pool import Pool  # not needed for work in this process

    tasks = stocked(solvers, list(tasks))
    with deferred_interrupt() as interrupts:
        with nullcontext(pool) if pool else closing(Pool(solvers, query, limits)) as workers:
            agenda = Agenda(workers, tasks, runs, warmup)
            for task, attempts in agenda.completed(stop=lambda: interrupts):
                deliver(task, attempts)
        for task, attempts in agenda.unfinished():
            deliver(task, attempts)


def stocked(solvers: Sequence[Solver], tasks: list[Task]) -> Iterator[Task]:
    """The tasks, once the tables that they need are on disk. It lets go of each in turn."""
    for solver in solvers:
        solver._warm_cache(task.puzzle for task in tasks)
    tasks.reverse()
    return (tasks.pop() for _ in range(len(tasks)))


def run_all(
    entries: Sequence[Entry],
    solvers: Sequence[Solver],
    query: Find,
    limits: Limits,
    deliver: Callable[[int, Attempts], object],
    pool: Pool | None = None,
) -> None:
    """`run_tasks`, with each entry's index and attempts in input order. An invalid row has none."""
    tasks = [Task(index, e.puzzle) for index, e in enumerate(entries) if e.puzzle is not None]
    with closing(InOrder(deliver)) as results:
        for index, entry in enumerate(entries):
            if entry.puzzle is None:
                results.put(index, {})
        run_tasks(
            tasks,
            solvers,
            query,
            limits,
            lambda task, made: results.put(task.number, made),
            pool=pool,
        )


class InOrder(Generic[_T]):
    """Hands on numbered values from 0 up, holding back those that come early until it is closed."""

    def __init__(self, deliver: Callable[[int, _T], object]) -> None:
        self._deliver = deliver
        self._waiting: dict[int, _T] = {}
        self._next = 0
        self._failed = False

    def put(self, number: int, value: _T) -> None:
        self._waiting[number] = value
        self._failed = True
        while self._next in self._waiting:
            self._next += 1
            self._deliver(self._next - 1, self._waiting.pop(self._next - 1))
        self._failed = False

    def close(self) -> None:
        for number in [] if self._failed else sorted(self._waiting):
            self._deliver(number, self._waiting.pop(number))
