"""A book's whole check in one run."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Unpack

from ..models import Entry, Inputs, PencilMarks, Puzzle, Solution, Sudoku, Variant, read
from ..models.read_options import ReadOptions
from ..solvers import Budget, Built, Find, Outcome, Solver, Solvers, Stop, Verdict
from ..solvers.backends.deduction.difficulty.rating import Rater
from ..solvers.backends.fast import is_classic
from ..solvers.runner.attempt import Limits, measure
from .diagnosis.oracle import NoAnswer, Oracle, fast_for
from .explaining.rate import _rating
from .givens import Gridded, givens_of, symmetry_of
from .isomorphism.duplicates import Likeness, duplicates
from .solving.answers import DEFAULT_TIME_LIMIT, Answer
from .solving.jobs import for_each, why_it_stopped
from .solving.questions import verify


@dataclass(frozen=True, kw_only=True)
class Audit:
    """All that was found about one row. None means that it does not apply, or is `unsettled`."""

    answer: Answer
    """As from `verify`, with the verdict, the solutions and the check of the answer key."""
    clues: int | None = None
    symmetry: str | None = None
    """The strongest that the pattern of givens has, or "none"."""
    minimal: bool | None = None
    """Whether no given could go. It and the rating are only for a puzzle with one solution."""
    rating: float | None = None
    hardest: str | None = None
    level: str | None = None
    effort: float | None = None
    same_as: str | None = None
    """The `source` of the first puzzle that this one repeats."""
    unsettled: tuple[str, ...] = ()
    """The checks that were cut off or refused, of "minimal", "rating" and "duplicates"."""
    notes: tuple[str, ...] = ()
    """Why, and what else limits a check."""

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
        """Any verdict but `unique`, then "wrong-key", then "duplicate". Empty if it is sound."""
        found = {
            str(self.verdict): self.verdict is not Verdict.UNIQUE,
            "wrong-key": self.answer.answer_key == "wrong",
            "duplicate": self.same_as is not None,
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
    """Check each puzzle's verdict, key, clues, symmetry, minimality, rating and duplicates.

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
    assessor = _Assessor(time_limit, any(is_classic(each.puzzle) for each in subjects))
    # Each of its two checks heeds the limit. This one only stops a worker that does not.
    limits = Limits(time_limit=time_limit and 2 * time_limit + 1, mem_limit=mem_limit, jobs=jobs)

    def tell(entry: Entry, outcome: Outcome) -> Audit:
        return _audit(*next(earlier), outcome)

    return for_each(subjects, lambda entry: entry.puzzle, assessor, limits, tell, on_audit)


def _is_assessed(answer: Answer) -> bool:
    return answer.verdict is Verdict.UNIQUE and _gridded(answer.entry.puzzle) is not None


def _gridded(puzzle: Puzzle | None) -> Gridded | None:
    if isinstance(puzzle, PencilMarks):
        return puzzle.as_variant().simplest()
    return puzzle if isinstance(puzzle, Sudoku | Variant) else None


def _audit(answer: Answer, likeness: Likeness, outcome: Outcome) -> Audit:
    found, grid = Audit(answer=answer, same_as=likeness.same_as), _gridded(answer.entry.puzzle)
    if not answer.entry.puzzle:
        return found
    if grid:
        found = replace(found, clues=len(givens_of(grid)), symmetry=symmetry_of(grid))
    unsettled: dict[str, str] = {}
    notes: list[str] = []
    if _is_assessed(answer):
        rated, stats = _rating(answer.entry, outcome), outcome.stats
        minimal = bool(stats["minimal"]) if "minimal" in stats else None
        found = replace(found, minimal=minimal, rating=rated.rating, hardest=rated.hardest)
        found = replace(found, level=rated.level, effort=rated.effort)
        if minimal is None:
            unsettled["minimal"] = str(stats.get("why not", why_it_stopped(outcome)))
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


@dataclass(frozen=True)
class _Assessor(Solver):
    """Rater, with `minimal` among its stats; or else `why not`."""

    time_limit: float | None = None
    classic: bool = False
    name = "audit"

    def load(self) -> None:
        Rater().load()
        if self.classic:  # or compiling `fast` would count against the first puzzle's limit
            fast_for(Sudoku([0] * 81))

    def _precompile(self) -> None:
        self.load()

    def build(self, puzzle: Puzzle) -> Built:
        return _Assessment(puzzle, self.time_limit)


@dataclass
class _Assessment(Built):
    puzzle: Puzzle
    time_limit: float | None

    def run(self, query: Find, budget: Budget) -> Outcome:
        rated = measure(Rater(), self.puzzle, query, Limits(time_limit=self.time_limit)).outcome
        stats = dict(rated.stats)
        try:
            stats["minimal"] = float(self._is_minimal(next(iter(rated.solutions), None)))
        except TimeoutError:
            stats["why not"] = why_it_stopped(Outcome(Stop.TIMEOUT))
        except NoAnswer as error:
            stats["why not"] = str(error)
        return replace(rated, stats=stats)

    def _is_minimal(self, solution: Solution | None) -> bool:
        from .diagnosis.redundant import spare_givens  # it imports every rule

        grid, oracle = _gridded(self.puzzle), Oracle(Budget(self.time_limit))
        if not grid:
            raise NoAnswer(Stop.UNSUPPORTED, "it has no givens")
        spares = spare_givens(grid, solution or oracle.find(grid)[0], oracle)
        return next(spares, None) is None
