"""What `diff` yields."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ...models import InputError
from ..storage.run import Run

DEFAULT_TOLERANCE = 0.3


@dataclass(frozen=True, kw_only=True)
class Change:
    kind: str
    """The regressions answer, lost, worse, slower and missing; or fixed, better, faster or note."""
    solver: str = ""
    source: str = ""
    """The puzzle or suite, if it is about one."""
    message: str
    ratio: float | None = None
    """The new time over the old."""

    @property
    def regression(self) -> bool:
        return self.kind in ("answer", "lost", "worse", "slower", "missing")


@dataclass(frozen=True, kw_only=True)
class Diff:
    changes: Sequence[Change]
    compared: int
    """The pairs of a puzzle and a solver that both runs have."""

    @property
    def ok(self) -> bool:
        return not any(change.regression for change in self.changes)


def diff(old: Run, new: Run, *, tolerance: float = DEFAULT_TOLERANCE) -> Diff:
    """Changed answers, and changes of speed that are clear and more than `tolerance` (0.3 is 30%).

    Puzzles are matched by id and solvers by name.
    """
    from .run_diff import compare_runs  # it needs numpy

    if not tolerance >= 0:
        raise InputError(f"the tolerance must be from 0 up, not {tolerance}")
    return compare_runs(old, new, tolerance)
