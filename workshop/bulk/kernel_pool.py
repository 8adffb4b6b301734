"""Runs the kernel on blocks of puzzles in threads, and passes hard puzzles to workers."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, TypeVar

from ...models import Entry
from ...solvers import Outcome, Solver, Stop, get_solver
from ...solvers.backends.auto import ShortJob
from ...solvers.backends.fast import Fast, is_classic
from ...solvers.backends.fast.driver import Digits, Searched, search_all
from ...solvers.runner.attempt import attempt_by
from ...solvers.runner.interrupt import deferred_interrupt
from ...solvers.runner.measurement import measurements
from ..solving.answers import Answer, Question, answer_each, combine

if TYPE_CHECKING:
    from ...solvers.runner.pool import Pool

_In = TypeVar("_In")
_Out = TypeVar("_Out")

# A puzzle that needs more guesses leaves the block for a worker, where the clock holds its limit.
_MAX_GUESSES = 4096
_GUESS_S = 5e-6


@contextmanager
def kernel_work(question: Question, fast: Fast, keep: int) -> Iterator[KernelWork]:
    """Open a KernelWork. `keep` is how many solutions an answer must show."""
    with deferred_interrupt() as interrupts, ExitStack() as resources:
        yield KernelWork(question, fast, keep, interrupts, resources)


class KernelWork:
    def __init__(
        self, question: Question, fast: Fast, keep: int, interrupts: list[int], resources: ExitStack
    ) -> None:
        self.question, self.fast = question, fast
        self.query = replace(question.query, keep=keep)
        self.kernel = fast._kernel()
        seconds = min(question.limits.time_limit or 1, 1)
        self._max_guesses = min(int(seconds / _GUESS_S) - 1, _MAX_GUESSES)
        self._interrupts, self._resources = interrupts, resources
        self._sat = get_solver("sat")
        self._pools: dict[Solver, Pool] = {}
        self._cores = min(question.limits.jobs, os.cpu_count() or 1)
        self._threads = resources.enter_context(ThreadPoolExecutor(self._cores))
        self._closed = False
        resources.callback(setattr, self, "_closed", True)

    def map(self, work: Callable[[_In], _Out], blocks: Iterable[_In]) -> Iterator[_Out]:
        """Apply `work` in order, running only a few blocks ahead."""
        ahead: deque[Future[_Out]] = deque()
        for block in blocks:
            self._check_interrupt()
            if self._cores == 1:
                yield work(block)
                continue
            ahead.append(self._threads.submit(work, block))
            if len(ahead) > 2 * self._cores:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()

    def search(self, puzzles: Digits) -> Searched:
        self._check_interrupt()
        return search_all(
            self.kernel, puzzles, self.query.limit, self._max_guesses, self._check_interrupt
        )

    def answer(self, entry: Entry, searched: Searched, row: int) -> Answer | None:
        """The kernel's result, through the ordinary judge. None if a worker must go on with it."""
        assert entry.puzzle
        count = int(searched.counts[row])
        if not searched.finished[row] or min(count, self.query.keep) > 2:
            return None
        stop = Stop.LIMIT if self.query.is_met(count) else Stop.COMPLETE
        outcome = Outcome(stop, searched.solutions[row, :count].tolist(), count=count)
        return combine(entry, entry.puzzle, self.query, [attempt_by(self.fast, outcome)])

    def hand_over(self, entries: Sequence[Entry], on_answer: Callable[[Answer], object]) -> None:
        """Answer in workers, which stay warm for the next time."""
        for solver, group in groupby(entries, self._solver_for):
            from ...solvers.runner.pool import Pool

            setting = [solver], self.query if solver is self.fast else self.question.query
            if solver not in self._pools:
                pool = Pool(measurements(*setting), self.question.limits)
                self._pools[solver] = self._resources.enter_context(closing(pool))
            answer_each(
                list(group), *setting, self.question.limits, on_answer, pool=self._pools[solver]
            )

    def _solver_for(self, entry: Entry) -> Solver:
        # Where plain search is slow to find a solution or two, learning clauses is the cure.
        counts_well = is_classic(entry.puzzle) and self.question.is_long_count
        if self.question.solvers or counts_well:
            return self.fast
        return self._sat if is_classic(entry.puzzle) else ShortJob()

    def _check_interrupt(self) -> None:
        if self._interrupts or self._closed:
            raise KeyboardInterrupt
