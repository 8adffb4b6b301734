"""Putting a query on many puzzles to many solvers, with the results in input order."""

from __future__ import annotations

import random
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager

from ..models import Entry, InputError, Puzzle
from ._attempt import Attempt, Limits, attempt_by, measure, prepare
from ._interface import Solver
from ._outcome import Find
from ._registry import get_solver

_WIND_UP_S = 0.7

Attempts = dict[tuple[int, int], Attempt]
"""The attempts on one puzzle, by (the solver's place in the list, repeat)."""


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
    it does. With neither, it runs in this process.
    """
    solver = get_solver(solver) if isinstance(solver, str) else solver
    limits = Limits(time_limit=time_limit, mem_limit=mem_limit, seed=seed)
    if query.assume:
        variables = range(len(puzzle.model().domains))
        if strays := [literal for literal in query.assume if literal.variable not in variables]:
            raise InputError(f"{strays[0]} names a variable that the puzzle does not have")
    if time_limit is None and mem_limit is None:
        refusal = prepare(solver)
        return attempt_by(solver, refusal) if refusal else measure(solver, puzzle, query, limits)
    results: Attempts = {}
    entry = Entry(source="", puzzle=puzzle)
    run_all([entry], [solver], query, limits, lambda _, attempts: results.update(attempts))
    return results[0, 0]


def run_all(
    entries: Sequence[Entry],
    solvers: Sequence[Solver],
    query: Find,
    limits: Limits,
    deliver: Callable[[int, Attempts], object],
    *,
    runs: int = 1,
    warmup: int = 0,
) -> None:
    """Call `deliver` with each entry's index and attempts, in order. An invalid row has none.

    On Ctrl-C, every attempt that has finished is delivered, even if others on its puzzle have
    not, and then KeyboardInterrupt is raised.
    """
    from ._pool import Pool  # not needed for work in this process

    def jobs() -> Iterator[tuple[int, int, int, Puzzle]]:
        shuffler = random.Random(limits.seed)
        for index, entry in enumerate(entries):
            if entry.puzzle is not None:
                # A new order each round, so that no solver always follows the same one.
                for repeat in range(-warmup, runs):
                    for place in shuffler.sample(range(len(solvers)), len(solvers)):
                        yield index, place, repeat, entry.puzzle

    waiting: dict[int, Attempts] = {}

    def is_done(index: int) -> bool:
        return entries[index].puzzle is None or len(waiting.get(index, ())) == runs * len(solvers)

    def hand_over(index: int) -> None:
        deliver(index, dict(sorted(waiting.pop(index, {}).items())))

    delivered = 0
    queue = jobs()
    pool: Pool[tuple[int, int, int]] = Pool(limits)
    with _deferred_interrupt() as interrupts:
        with closing(pool):
            for solver in solvers:
                pool.admit(solver)
            while delivered < len(entries) and not interrupts:
                if is_done(delivered):
                    hand_over(delivered)
                    delivered += 1
                    continue
                while pool.running < limits.jobs and (job := next(queue, None)):
                    pool.submit(job[:3], solvers[job[1]], job[3], query)
                for (index, place, repeat), attempt in pool.finished():
                    if repeat >= 0:
                        waiting.setdefault(index, {})[place, repeat] = attempt
        for index in sorted(waiting):
            hand_over(index)


@contextmanager
def _deferred_interrupt() -> Iterator[list[int]]:
    """Note a first Ctrl-C and raise it on leaving, so that it cannot tear a record in two."""
    interrupts: list[int] = []
    ours = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not ours or threading.current_thread() is not threading.main_thread():
        yield interrupts
        return

    def note(number: int, frame: object) -> None:
        interrupts.append(number)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        # A slow check or a blocked pipe must not put it off for long.
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, _WIND_UP_S)

    alarm_handler = signal.getsignal(signal.SIGALRM)
    signal.signal(signal.SIGINT, note)
    try:
        yield interrupts
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if interrupts:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, alarm_handler or signal.SIG_DFL)
    if interrupts:
        raise KeyboardInterrupt
