"""Decides whether a job goes through the kernel in bulk. Unlike the rest, it needs no NumPy."""

from __future__ import annotations

from collections.abc import Sequence

from ...models import Sudoku
from ...models.formats.inputs import Part
from ...models.formats.long_list import MANY, LongList
from ...solvers import get_solver
from ...solvers.backends.fast import Fast, is_classic
from ..solving.answers import Question


def bulk_solver(question: Question, parts: Sequence[Part]) -> Fast | None:
    """`fast`, if it alone was named or would repay its loading, and if it loads."""
    if any(isinstance(part, LongList) and part.stream.family != Sudoku.family for part in parts):
        return None
    if question.solvers:
        fast = question.solvers[0] if len(question.solvers) == 1 else None
    else:
        classic = sum(
            sum(is_classic(entry.puzzle) for entry in part) if isinstance(part, list) else MANY
            for part in parts
        )
        fast = get_solver("fast") if classic >= (1 if question.is_long_count else MANY) else None
    return fast if isinstance(fast, Fast) and fast._loads() else None
