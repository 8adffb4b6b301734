"""Solving, counting and verifying; and which backend does it when the user names none."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TYPE_CHECKING, Unpack

from ...models import Entry, InputError, Inputs, Sudoku, read
from ...models.formats.inputs import Part, entries_of
from ...models.formats.long_list import MANY, LongList
from ...models.read_options import ReadOptions
from ...solvers import Find, Optimise, Outcome, Solver, Solvers, Stop, ask, get_solver
from ...solvers.backends.fast import Fast, is_classic
from ...solvers.defaults import favourite, last_resort
from ...solvers.registry import resolve
from ...solvers.runner.attempt import Limits, attempt_by
from .answers import DEFAULT_TIME_LIMIT, Answer, answer_here, answer_in_workers, combine

if TYPE_CHECKING:
    from ..bulk.long_lists import Rows


class _Options(ReadOptions, total=False):
    solvers: Solvers | None
    time_limit: float | None
    mem_limit: float | None
    jobs: int
    seed: int
    on_answer: Callable[[Answer], object] | None


def solve(inputs: Inputs, **options: Unpack[_Options]) -> list[Answer]:
    """Find a solution of each puzzle: the best, if they have costs. Options as for `verify`."""
    return _answer_all(inputs, Optimise(), **options)


def count(inputs: Inputs, *, limit: int | None = None, **options: Unpack[_Options]) -> list[Answer]:
    """Count each puzzle's solutions, up to `limit`. The other options are those of `verify`."""
    return _answer_all(inputs, counting(limit), **options)


def verify(inputs: Inputs, **options: Unpack[_Options]) -> list[Answer]:
    """Say of each puzzle whether it has exactly one solution.

    Options: `solvers` (if several, they must agree; by default `fast` for many 9×9 puzzles, and
    otherwise `sat`), `time_limit` (seconds for each puzzle and solver; 60 by default, None for no
    limit), `mem_limit` (MB), `jobs`, `seed`, those of `read`, and `on_answer`, which is called with
    each Answer, in order, as soon as it is ready.
    """
    return _answer_all(inputs, Find(2), **options)


def counting(limit: int | None) -> Find:
    if limit is not None and limit < 1:
        raise InputError(f"the limit must be at least 1, not {limit}")
    return Find(limit)


def _answer_all(
    inputs: Inputs,
    query: Find,
    *,
    solvers: Solvers | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    mem_limit: float | None = None,
    jobs: int = 1,
    seed: int = 0,
    on_answer: Callable[[Answer], object] | None = None,
    **reading: Unpack[ReadOptions],
) -> list[Answer]:
    limits = Limits(time_limit=time_limit, mem_limit=mem_limit, jobs=jobs, seed=seed)
    question = Question(query, limits, None if solvers is None else resolve(solvers))
    answers: list[Answer] = []

    def keep(answer: Answer) -> None:
        answers.append(answer)
        if on_answer:
            on_answer(answer)

    question.answer([read(inputs, **reading)], keep)
    return answers


def _has_other_family(part: Part) -> bool:
    """Whether it may have a puzzle that one Model does not hold."""
    if isinstance(part, LongList):
        return part.stream.family != Sudoku.family
    return any(entry.puzzle and entry.puzzle.views != ("model",) for entry in part)


@dataclass(frozen=True)
class Question:
    query: Find
    limits: Limits
    solvers: Sequence[Solver] | None = None
    """None leaves the choice to the input."""

    def answer(
        self,
        parts: Sequence[Part],
        on_answer: Callable[[Answer], object],
        on_rows: Callable[[Rows], object] | None = None,
    ) -> None:
        """In input order. `on_rows` takes the puzzles of a LongList that need no message."""
        if any(map(_has_other_family, parts)):
            entries = [entry for part in parts for entry in entries_of(part)]
            return self._answer_families(entries, on_answer)
        if isinstance(self.query, Optimise):
            return replace(self, query=Find(1)).answer(parts, on_answer, on_rows)
        if fast := self._fast_for(parts):
            from ..bulk.long_lists import answer_in_bulk  # it imports NumPy

            return answer_in_bulk(self, fast, parts, on_answer, on_rows)
        entries = [entry for part in parts for entry in entries_of(part)]
        solvers = self.solvers or [get_solver("sat")]
        if self._is_slight(entries):
            return answer_here(entries, solvers[0], self.query, self.limits, on_answer)
        answer_in_workers(entries, solvers, self.query, self.limits, on_answer)

    def _answer_families(self, entries: list[Entry], on_answer: Callable[[Answer], object]) -> None:
        if self.solvers:
            return answer_in_workers(entries, self.solvers, self.query, self.limits, on_answer)

        def with_some_solution(answer: Answer) -> None:
            puzzle, is_cut_off = answer.entry.puzzle, answer.stop is not Stop.COMPLETE
            name = puzzle and is_cut_off and not answer.solutions and last_resort(puzzle)
            # A fault must not be hidden behind another solver's answer.
            if not puzzle or not name or self.query.limit != 1 or answer.stop is Stop.ERROR:
                on_answer(answer)
                return
            first = attempt_by(
                get_solver(favourite(puzzle)), Outcome(answer.stop, bound=answer.bound)
            )
            tries = [first, ask(name, puzzle, self.query)]
            on_answer(combine(answer.entry, puzzle, self.query, tries))

        for name, some in groupby(entries, lambda entry: favourite(entry.puzzle)):
            solvers = [get_solver(name)]
            answer_in_workers(list(some), solvers, self.query, self.limits, with_some_solution)

    def _is_slight(self, entries: Sequence[Entry]) -> bool:
        """Whether it is so little work for `sat` that starting a worker would be most of it."""
        if self.solvers or self.limits.mem_limit or self.is_long_count or len(entries) >= MANY:
            return False
        puzzles = [entry.puzzle for entry in entries if entry.puzzle]
        return all(type(puzzle) is Sudoku and puzzle.size <= 9 for puzzle in puzzles)

    @property
    def is_long_count(self) -> bool:
        """Whether a single puzzle may have many solutions to go through."""
        return self.query.limit is None or self.query.limit >= MANY

    def _fast_for(self, parts: Sequence[Part]) -> Fast | None:
        """`fast`, if it alone was named or would repay its loading, and if it loads."""
        if self.solvers:
            fast = self.solvers[0] if len(self.solvers) == 1 else None
        else:
            classic = sum(
                MANY if isinstance(part, LongList) else sum(is_classic(e.puzzle) for e in part)
                for part in parts
            )
            fast = get_solver("fast") if classic >= (1 if self.is_long_count else MANY) else None
        return fast if isinstance(fast, Fast) and fast._loads() else None
