"""Audits a book of puzzles: every check in one run."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Unpack

from ..models import BaseSudoku, Entry, Inputs, Puzzle, Solution, read
from ..models.read_options import ReadOptions
from ..solvers import Budget, Solvers, Stop, Verdict
from ..solvers.backends.deduction.difficulty.rating import Difficulty, rater
from ..solvers.runner.analysis import Analysis, Result
from ..solvers.runner.limits import Limits
from .diagnosis.oracle import Oracle, editable, oracle_setup
from .explaining.rate import to_rating
from .isomorphism.duplicates import Likeness, duplicates
from .isomorphism.solutions import SolutionIndex
from .jobs import for_each, why_it_stopped
from .solving.answers import DEFAULT_TIME_LIMIT, Answer
from .solving.questions import verify
from .symmetry import symmetry_of

_Checks = tuple[Result[Difficulty], Result[bool]]
"""The rating of a puzzle, and whether it is minimal."""


@dataclass(frozen=True, kw_only=True)
class Audit:
    """All that was found about one row. None means that it does not apply, or is `unsettled`."""

    answer: Answer
    """As from `verify`, with the verdict, the solutions and the check of the answer key."""
    clues: int | None = None
    symmetry: str | None = None
    """The strongest symmetry that the pattern of givens has, or "none"."""
    minimal: bool | None = None
    """Whether no given could go. It and the rating are only for a puzzle with one solution."""
    rating: float | None = None
    hardest: str | None = None
    level: str | None = None
    effort: float | None = None
    same_as: str | None = None
    """The `source` of the first puzzle that this one repeats."""
    same_solution_as: str | None = None
    """The `source` of the first puzzle with this very solution, unless this one is a repeat."""
    isomorphic_solution_as: str | None = None
    """Failing that, the first whose solution is this one in disguise. From 8×8 up."""
    unsettled: tuple[str, ...] = ()
    """The checks that were cut off or refused, of "minimal", "rating" and "duplicates"."""
    notes: tuple[str, ...] = ()
    """The reasons for `unsettled`, and any other caveat."""

    @property
    def entry(self) -> Entry:
        return self.answer.entry

    @property
    def source(self) -> str:
        return self.entry.source

    @property
    def verdict(self) -> Verdict:
        return self.answer.verdict

    @property
    def faults(self) -> tuple[str, ...]:
        """Any verdict but `unique`, then "wrong-key", "duplicate" and "same-solution"."""
        found = {
            str(self.verdict): self.verdict is not Verdict.UNIQUE,
            "wrong-key": self.answer.answer_key == "wrong",
            "duplicate": self.same_as is not None,
            "same-solution": self.same_solution_as is not None,
        }
        return tuple(fault for fault, is_so in found.items() if is_so)


def audit(
    inputs: Inputs,
    *,
    solvers: Solvers | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    mem_limit: float | None = None,
    jobs: int = 1,
    seed: int = 0,
    on_audit: Callable[[Audit], object] | None = None,
    **reading: Unpack[ReadOptions],
) -> list[Audit]:
    """Check each puzzle's verdict, key, clues, symmetry, minimality, rating and repeats.

    `time_limit` is for each check of each puzzle, and `solvers` give the verdict. `on_audit` is
    called with each Audit, in order. The other options are as for `verify`.
    """
    entries = read(inputs, **reading)
    answers = verify(
        entries, solvers=solvers, time_limit=time_limit, mem_limit=mem_limit, jobs=jobs, seed=seed
    )
    earlier = zip(answers, duplicates(entries, time_limit=time_limit), strict=True)
    # Only the puzzles that are proved unique are assessed; the others keep their places.
    subjects = [
        each.entry if _is_assessed(each) else replace(each.entry, puzzle=None) for each in answers
    ]
    load_oracle = oracle_setup(
        each.puzzle.as_variant().simplest()
        for each in subjects
        if isinstance(each.puzzle, BaseSudoku)
    )
    checks = partial(_run_checks, Limits(time_limit=time_limit))
    analysis = Analysis(checks, lambda: (rater().load(), load_oracle()))
    # Each of the two checks heeds the limit. This one only stops a worker that does not.
    limits = Limits(time_limit=time_limit and 2 * time_limit + 1, mem_limit=mem_limit, jobs=jobs)
    solutions = SolutionIndex()

    def report(_: Entry, result: Result[_Checks]) -> Audit:
        return _compare_solution(_audit(*next(earlier), result), solutions, Budget(time_limit))

    return for_each(subjects, analysis, limits, report, on_audit)


def _compare_solution(found: Audit, earlier: SolutionIndex, budget: Budget) -> Audit:
    puzzle, solution = found.entry.puzzle, found.answer.solution
    if not (found.verdict is Verdict.UNIQUE and isinstance(puzzle, BaseSudoku) and solution):
        return found
    same = earlier.same(found.source, puzzle, solution)
    if same is not None:
        return replace(found, same_solution_as=same) if found.same_as is None else found
    try:
        alike = earlier.isomorphic(found.source, puzzle, solution, budget)
    except TimeoutError:
        note = "duplicates unknown: out of time, so no isomorphic solution was sought"
        unsettled = tuple(dict.fromkeys([*found.unsettled, "duplicates"]))
        return replace(found, unsettled=unsettled, notes=(*found.notes, note))
    if alike is None or found.same_as is not None:
        return found
    note = f"its solution is that of {alike}, relabelled or rearranged"
    return replace(found, isomorphic_solution_as=alike, notes=(*found.notes, note))


def _is_assessed(answer: Answer) -> bool:
    return answer.verdict is Verdict.UNIQUE and isinstance(answer.entry.puzzle, BaseSudoku)


def _run_checks(limits: Limits, puzzle: Puzzle, budget: Budget) -> Result[_Checks]:
    rated = rater().run(puzzle, limits)
    is_minimal = Analysis(partial(_is_minimal, rated.value and rated.value.solution))
    return Result(Stop.COMPLETE, (rated, is_minimal.run(puzzle, limits)))


def _is_minimal(solution: Solution | None, puzzle: Puzzle, budget: Budget) -> Result[bool]:
    from .diagnosis.redundant import spare_givens  # it imports every rule

    grid, oracle = editable(puzzle).as_variant().simplest(), Oracle(budget)
    spares = spare_givens(grid, solution or oracle.find(grid)[0], oracle)
    return Result(Stop.COMPLETE, next(spares, None) is None)


def _audit(answer: Answer, likeness: Likeness, result: Result[_Checks]) -> Audit:
    found, puzzle = Audit(answer=answer, same_as=likeness.same_as), answer.entry.puzzle
    if not puzzle:
        return found
    if isinstance(puzzle, BaseSudoku):
        found = replace(found, clues=len(puzzle.given_digits()), symmetry=symmetry_of(puzzle))
    unsettled: dict[str, str] = {}
    notes: list[str] = []
    if _is_assessed(answer):
        failed: Result[Any] = result
        difficulty, minimal = result.value or (failed, failed)
        rated = to_rating(answer.entry, difficulty)
        found = replace(found, minimal=minimal.value, rating=rated.rating, hardest=rated.hardest)
        found = replace(found, level=rated.level, effort=rated.effort)
        if minimal.value is None:
            unsettled["minimal"] = why_it_stopped(minimal)
        if rated.level is None:
            unsettled["rating"] = rated.message
        elif rated.message:
            notes.append(f"rating: {rated.message}")
    if likeness.stop is not Stop.COMPLETE and likeness.same_as is None:
        unsettled["duplicates"] = likeness.message
    elif likeness.message:
        notes.append(f"duplicates: {likeness.message}")
    notes[:0] = [f"{check} unknown: {why}" for check, why in unsettled.items()]
    return replace(found, unsettled=tuple(unsettled), notes=tuple(notes))
