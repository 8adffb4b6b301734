"""`solve`, `count` and `verify`, and the choice of backend when the user names none."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, Unpack

from ...models import Entry, Inputs, read
from ...models.formats.inputs import Part, entries_of
from ...models.formats.long_list import MANY
from ...models.read_limits import read_limits
from ...models.read_options import ReadOptions
from ...solvers import Find, Optimise, Outcome, Solvers, Stop, ask, get_solver
from ...solvers.choices import AUTO
from ...solvers.defaults import favourite, first_tries, last_resort
from ...solvers.registry import resolve
from ...solvers.runner.attempt import attempt_by
from ...solvers.runner.limits import Limits, check_count
from .answers import DEFAULT_TIME_LIMIT, Answer, Question, answer_each, combine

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

    Options: `solvers` (if several, they must agree; by default `auto`), `time_limit` (seconds for
    each puzzle and solver; 60 by default, None for no limit), `mem_limit` (MB), `jobs`, `seed`,
    those of `read`, and `on_answer`, which is called with each Answer, in order, when it is ready.
    """
    return _answer_all(inputs, Find(2), **options)


def counting(limit: int | None) -> Find:
    if limit is not None and limit != math.inf:
        check_count("the limit", limit, 1)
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

    with read_limits(time_limit, mem_limit):
        entries = read(inputs, **reading)
    answer_parts(question, [entries], keep)
    return answers


def answer_parts(
    question: Question,
    parts: Sequence[Part],
    on_answer: Callable[[Answer], object],
    on_rows: Callable[[Rows], object] | None = None,
) -> None:
    """Answer in input order. `on_rows` takes the puzzles of a long list that need no message."""
    if question.solvers and [each._spec for each in question.solvers] == [AUTO]:
        question = replace(question, solvers=None)
    lists = [part for part in parts if isinstance(part, list)]
    listed = [entry for part in lists for entry in part]
    # Where each puzzle is one Model there are no costs, so any solution is best.
    plain = replace(question, query=Find(1)) if isinstance(question.query, Optimise) else question
    in_process = len(lists) == len(parts) and _is_lightweight(question, listed)
    if not in_process and _are_models(listed):
        from ..bulk.choice import bulk_solver

        if fast := bulk_solver(plain, parts):
            from ..bulk.long_lists import answer_in_bulk  # it imports NumPy

            return answer_in_bulk(plain, fast, parts, on_answer, on_rows)
    entries = [entry for part in parts for entry in entries_of(part)]
    if not _are_models(entries):
        return _answer_by_view(question, entries, on_answer)
    if not (question.solvers or in_process):
        from .default_solver import answer_by_auto

        return answer_by_auto(entries, plain.query, question.limits, on_answer)
    solvers = question.solvers or [get_solver(favourite(None))]  # it loads sooner than a kernel
    answer_each(entries, solvers, plain.query, question.limits, on_answer, in_process=in_process)


def _are_models(entries: Sequence[Entry]) -> bool:
    return all(entry.puzzle.views == ("model",) for entry in entries if entry.puzzle)


def _is_lightweight(question: Question, entries: Sequence[Entry]) -> bool:
    """Whether starting a worker would take longer than the work."""
    if question.solvers or question.limits.mem_limit or question.is_long_count:
        return False
    return len(entries) < MANY and all(e.puzzle._is_lightweight() for e in entries if e.puzzle)


def _answer_by_view(
    question: Question, entries: list[Entry], on_answer: Callable[[Answer], object]
) -> None:
    """For an input in which some puzzle is more than one Model, such as a path or a game."""
    query, limits = question.query, question.limits
    if question.solvers:
        return answer_each(entries, question.solvers, query, limits, on_answer)

    def with_fallback(answer: Answer) -> None:
        puzzle, is_cut_off = answer.entry.puzzle, answer.stop is not Stop.COMPLETE
        name = puzzle and is_cut_off and not answer.solutions and last_resort(puzzle)
        # A fault must not be hidden behind another solver's answer.
        if puzzle and name and query.limit == 1 and answer.stop is not Stop.ERROR:
            outcome = Outcome(answer.stop, bound=answer.bound)
            first = attempt_by(get_solver(favourite(puzzle)), outcome)
            answer = combine(answer.entry, puzzle, query, [first, ask(name, puzzle, query)])
        on_answer(answer)

    def solver_for(entry: Entry) -> str:
        return AUTO if entry.puzzle and first_tries(entry.puzzle) else favourite(entry.puzzle)

    from .default_solver import answer_by_auto

    for name, some in groupby(entries, solver_for):
        if name == AUTO:
            answer_by_auto(list(some), query, limits, on_answer)
        else:
            answer_each(list(some), [get_solver(name)], query, limits, with_fallback)
