"""The result of `diff`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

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
