"""One checked answer for each puzzle, from one solver or several."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypedDict, Unpack

from ..models import Entry, InputError, Inputs, Puzzle, Solution, Sudoku, read
from ..models._sudoku import BoxChoice
from ..solvers import Attempt, Find, Judgement, Outcome, Solvers, Stop, Verdict, judge
from ..solvers._agenda import Attempts
from ..solvers._attempt import Limits
from ..solvers._registry import resolve
from ..solvers._schedule import run_all

DEFAULT_SOLVER = "sat"
DEFAULT_TIME_LIMIT = 60.0


@dataclass(frozen=True, kw_only=True)
class Answer:
    """What is known about one entry."""

    entry: Entry
    verdict: Verdict
    stop: Stop
    solutions: Sequence[Solution] = ()
    """Each has passed the puzzle's own check. A long count keeps the first 1,000."""
    count: int = 0
    message: str = ""
    disputed: bool = False
    """Whether a solver was wrong, or solvers disagreed."""

    @property
    def source(self) -> str:
        return self.entry.source

    @property
    def complete(self) -> bool:
        """Whether `count` is all the solutions."""
        return self.stop is Stop.COMPLETE

    @property
    def solution(self) -> Solution | None:
        return self.solutions[0] if self.solutions else None


class _Options(TypedDict, total=False):
    solvers: Solvers
    box: BoxChoice
    time_limit: float | None
    mem_limit: float | None
    jobs: int
    seed: int
    on_answer: Callable[[Answer], object] | None


def solve(inputs: Inputs, **options: Unpack[_Options]) -> list[Answer]:
    """Find one solution of each puzzle. The options are those of `verify`."""
    return _answer_all(inputs, Find(1), **options)


def count(inputs: Inputs, *, limit: int | None = None, **options: Unpack[_Options]) -> list[Answer]:
    """Count each puzzle's solutions, up to `limit`. The other options are those of `verify`."""
    if limit is not None and limit < 1:
        raise InputError(f"the limit must be at least 1, not {limit}")
    return _answer_all(inputs, Find(limit), **options)


def verify(inputs: Inputs, **options: Unpack[_Options]) -> list[Answer]:
    """Say of each puzzle whether it has exactly one solution.

    Options: `solvers` (if several, they must agree), `time_limit` (seconds for each puzzle and
    solver; 60 by default, None for no limit), `mem_limit` (MB), `jobs`, `seed`, `box` (as for
    `read`), and `on_answer`, which is called with each Answer, in order, as soon as it is ready.
    """
    return _answer_all(inputs, Find(2), **options)


def _answer_all(
    inputs: Inputs,
    query: Find,
    *,
    solvers: Solvers = DEFAULT_SOLVER,
    box: BoxChoice = "auto",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    mem_limit: float | None = None,
    jobs: int = 1,
    seed: int = 0,
    on_answer: Callable[[Answer], object] | None = None,
) -> list[Answer]:
    limits = Limits(time_limit=time_limit, mem_limit=mem_limit, jobs=jobs, seed=seed)
    chosen = resolve(solvers)
    entries = read(inputs, box=box)
    answers: list[Answer] = []

    def deliver(index: int, attempts: Attempts) -> None:
        entry = entries[index]
        if entry.puzzle is None:
            answer = Answer(
                entry=entry, verdict=Verdict.INVALID, stop=Stop.ERROR, message=entry.error
            )
        elif len(attempts) == len(chosen):
            answer = _combine(entry, entry.puzzle, query, list(attempts.values()))
        else:
            return  # interrupted before every solver had its say
        answers.append(answer)
        if on_answer:
            on_answer(answer)

    run_all(entries, chosen, query, limits, deliver)
    return answers


def _combine(entry: Entry, puzzle: Puzzle, query: Find, attempts: list[Attempt]) -> Answer:
    rulings = judge(puzzle, query, attempts, known_solutions=entry.known_solutions)
    notes: list[str] = []
    answered: list[Outcome] = []
    disputed = False
    for attempt, ruling in zip(attempts, rulings, strict=True):
        outcome = attempt.outcome
        if ruling.judgement is Judgement.WRONG:
            notes.append(f"{attempt.solver} is wrong: {ruling.reason}")
            disputed = True
        elif ruling.disputed:
            notes.append(ruling.reason)
            disputed = True
        elif ruling.judgement is Judgement.NO_ANSWER:
            notes.append(f"{attempt.solver} {_why_no_answer(outcome)}")
        elif _is_bare_count(outcome):
            notes.append(f"{attempt.solver} counts solutions that it does not show")
        else:
            answered.append(outcome)

    if answered and not disputed:
        best = max(answered, key=lambda outcome: outcome.complete)
    elif disputed:
        # Nobody's word counts now: only solutions that pass the check.
        offered = [each for attempt in attempts for each in attempt.outcome.solutions]
        solutions = filter(puzzle.check, dict.fromkeys([*offered, *entry.known_solutions]))
        best = Outcome(Stop.ERROR, list(solutions)[: query.limit])
    else:
        best = max((attempt.outcome for attempt in attempts), key=lambda outcome: outcome.count)
        if best.stop in (Stop.COMPLETE, Stop.LIMIT) or _is_bare_count(best):
            best = replace(best, stop=Stop.ERROR, count=len(best.solutions))

    key_faults = [fault for key in entry.known_solutions if (fault := puzzle.fault(key))]
    notes += [f"the solution given with it is wrong: {fault}" for fault in key_faults]
    return Answer(
        entry=entry,
        verdict=best.verdict,
        stop=best.stop,
        solutions=best.solutions,
        count=best.count,
        message="; ".join(filter(None, [_finding(puzzle, query, best), *notes])),
        disputed=disputed,
    )


def _is_bare_count(outcome: Outcome) -> bool:
    """Whether it shows fewer solutions than its verdict rests on."""
    return len(outcome.solutions) < min(outcome.count, 2)


def _why_no_answer(outcome: Outcome) -> str:
    what = {
        Stop.STUCK: "is stuck; try another --solver",
        Stop.TIMEOUT: "ran out of time; try a longer --time-limit",
        Stop.MEMOUT: "ran out of memory; try a larger --mem-limit",
        Stop.UNSUPPORTED: "refuses it",
        Stop.UNAVAILABLE: "is unavailable",
        Stop.ERROR: "failed",
    }.get(outcome.stop, "stopped with no answer")
    return f"{what}: {outcome.message}" if outcome.message else what


def _finding(puzzle: Puzzle, query: Find, outcome: Outcome) -> str:
    if query.limit == 2 and len(outcome.solutions) >= 2:
        pairs = enumerate(zip(*outcome.solutions[:2], strict=True))
        cells = [puzzle.variable_name(cell) for cell, (one, other) in pairs if one != other]
        return f"two solutions differ at {' '.join(cells)}"
    if outcome.verdict is not Verdict.NONE:
        return ""
    if isinstance(puzzle, Sudoku):
        clash = puzzle.clash()
        finding = f"the givens clash: {clash}" if clash else "no solution fits the givens"
        if puzzle.box and puzzle.box[0] != puzzle.box[1]:
            return f"{finding} (with boxes of {puzzle.box[0]}×{puzzle.box[1]}; --box sets others)"
        return finding
    return "there is no solution"
