"""How hard each puzzle is."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter

from ...models import Entry, Inputs, Variant
from ...models.families.sudoku.classic import BoxChoice
from ...solvers import Outcome, Stop, Verdict
from ...solvers.backends.deduction.difficulty.rating import Rater
from ...solvers.runner.attempt import Limits
from ..solving.answers import DEFAULT_TIME_LIMIT
from ..solving.jobs import for_each, why_it_stopped
from ..sudoku_inputs import read_sudoku


@dataclass(frozen=True, kw_only=True)
class Rating:
    """Only a puzzle with exactly one solution is rated; for the others, `message` says why not."""

    entry: Entry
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

    @property
    def source(self) -> str:
        return self.entry.source


def rate(
    inputs: Inputs,
    *,
    box: BoxChoice = "auto",
    symbols: str | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    mem_limit: float | None = None,
    jobs: int = 1,
    on_rating: Callable[[Rating], object] | None = None,
) -> list[Rating]:
    """Rate each puzzle. `on_rating` is called with each Rating, in order, as soon as it is ready.

    The other options are as for `verify`.
    """
    limits = Limits(time_limit=time_limit, mem_limit=mem_limit, jobs=jobs)
    entries = read_sudoku(inputs, box, symbols)
    return for_each(entries, attrgetter("puzzle"), Rater(), limits, _rating, on_rating)


def _rating(entry: Entry, outcome: Outcome) -> Rating:
    if not entry.puzzle:
        return Rating(entry=entry, verdict=Verdict.INVALID, stop=Stop.ERROR, message=entry.error)
    stats = outcome.stats
    verdict = Verdict(stats.get("verdict", Verdict.UNKNOWN))
    if "level" not in stats:
        message = {
            Verdict.MULTIPLE: "it has several solutions",
            Verdict.NONE: "it has no solution",
        }.get(verdict) or why_it_stopped(outcome)
        return Rating(entry=entry, verdict=verdict, stop=outcome.stop, message=message)
    rated = "rating" in stats
    beyond = "it needs more than dynamic forcing chains, which reach about 9.3"
    if isinstance(entry.puzzle, Variant):
        beyond = "our techniques do not finish it; a person who knows its rules may find it easier"
    return Rating(
        entry=entry,
        verdict=verdict,
        stop=Stop.COMPLETE if rated else Stop.STUCK,
        rating=float(stats["rating"]) if rated else None,
        hardest=str(stats.get("hardest", "")) or None,
        level=str(stats["level"]),
        effort=round(float(stats["effort"]), 1),
        message="" if rated else beyond,
    )
