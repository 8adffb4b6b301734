"""`verify_many` and `count_many`: many classic 9×9 puzzles at once, from and to arrays."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ...solvers import Find
from ...solvers.runner.limits import Limits
from ..solving.answers import DEFAULT_TIME_LIMIT, Question
from ..solving.questions import counting

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, kw_only=True, eq=False)
class Answers:
    """NumPy arrays with a row for each puzzle, in order."""

    verdicts: NDArray[np.str_]
    counts: NDArray[np.int64]
    complete: NDArray[np.bool_]
    """Whether the count is all the solutions."""
    solutions: NDArray[np.uint8]
    """81 digits that have passed the check, or zeros."""
    others: NDArray[np.uint8]
    """A second solution, or zeros."""
    messages: Mapping[int, str]
    """By row: why it is invalid, or why its search did not end."""

    def __len__(self) -> int:
        return len(self.verdicts)


def verify_many(
    puzzles: Iterable[Any], *, time_limit: float | None = DEFAULT_TIME_LIMIT, jobs: int = 1
) -> Answers:
    """Say of each classic 9×9 puzzle whether it has exactly one solution.

    `puzzles` is an array of n×81 or n×9×9 digits, with 0 for a blank; or a list of texts, of
    Sudokus or of such rows. `time_limit` is for each puzzle.
    """
    return _answer(puzzles, Find(2), time_limit, jobs)


def count_many(
    puzzles: Iterable[Any],
    *,
    limit: int | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    jobs: int = 1,
) -> Answers:
    """Count each puzzle's solutions, up to `limit`. The rest is as for `verify_many`."""
    return _answer(puzzles, counting(limit), time_limit, jobs)


def _answer(puzzles: Iterable[Any], query: Find, time_limit: float | None, jobs: int) -> Answers:
    from .arrays import answer_rows  # it imports NumPy

    question = Question(query, Limits(time_limit=time_limit, jobs=jobs))
    return Answers(**answer_rows(question, puzzles))
