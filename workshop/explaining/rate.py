"""Rates how hard each puzzle is."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from ...models import Entry, Inputs, Variant
from ...models.families.sudoku.classic import BoxChoice
from ...solvers import Stop, Verdict
from ...solvers.backends.deduction.difficulty.rating import Difficulty, rater
from ...solvers.runner.analysis import Result
from ...solvers.runner.limits import Limits
from ..jobs import for_each, why_not_unique
from ..solving.answers import DEFAULT_TIME_LIMIT, EntryReport
from ..sudoku_inputs import read_sudoku


@dataclass(frozen=True, kw_only=True)
class Rating(EntryReport):
    """Only a puzzle with exactly one solution is rated; for the others, `message` says why not."""

    verdict: Verdict
    stop: Stop
    """`stuck` if it is too hard for our techniques: it then has a level and an effort only."""
    rating: float | None = None
    """That of the hardest step needed, on Sudoku Explainer's scale."""
    hardest: str | None = None
    level: str | None = None
    """One of easy, medium, hard, expert and extreme."""
    effort: float | None = None
    """It rises with a person's solving time."""
    message: str = ""


def rate(
    inputs: Inputs,
    *,
    box: BoxChoice = "auto",
    symbols: str | None = None,
    encoding: str | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    mem_limit: float | None = None,
    jobs: int = 1,
    on_rating: Callable[[Rating], object] | None = None,
) -> list[Rating]:
    """Rate each puzzle. `on_rating` is called with each Rating, in order, as soon as it is ready.

    The other options are as for `verify`.
    """
    limits = Limits(time_limit=time_limit, mem_limit=mem_limit, jobs=jobs)
    entries = read_sudoku(inputs, box, symbols, encoding)
    return for_each(entries, rater(), limits, to_rating, on_rating)


def to_rating(entry: Entry, result: Result[Difficulty]) -> Rating:
    found = result.value or Difficulty(Verdict.UNKNOWN if entry.puzzle else Verdict.INVALID)
    if found.effort is None:
        message = why_not_unique(found.verdict, result)
        return Rating(entry=entry, verdict=found.verdict, stop=result.stop, message=message)
    rated = found.rating is not None
    beyond = "it needs more than dynamic forcing chains, which reach about 9.3"
    if isinstance(entry.puzzle, Variant):
        beyond = "our techniques do not finish it; a person who knows its rules may find it easier"
    return Rating(
        entry=entry,
        verdict=found.verdict,
        stop=Stop.COMPLETE if rated else Stop.STUCK,
        rating=found.rating,
        hardest=found.hardest or None,
        level=found.level,
        effort=round(found.effort, 1),
        message="" if rated else beyond,
    )
