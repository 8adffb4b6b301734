"""Answers with `auto`, and compiles its kernel only once the job has proved long."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from ...models import Entry
from ...solvers import Find, Solver, Stop
from ...solvers.backends.auto import FewPuzzles, ShortJob
from ...solvers.runner.limits import Limits
from .answers import DEFAULT_TIME_LIMIT, Answer, Question, answer_each

_FEW = 10
LONG_S = 10.0
"""About what compiling takes, so that a job never loses much by the wrong choice."""


class _ProvedLong(Exception):
    """Ends the part of a job that does without the kernel."""


def answer_by_auto(
    entries: Sequence[Entry], query: Find, limits: Limits, on_answer: Callable[[Answer], object]
) -> None:
    """As `answer_each`."""
    is_count = Question(query, limits).is_long_count
    auto = FewPuzzles() if len(entries) <= _FEW and not is_count else ShortJob()
    done, start = 0, time.monotonic()

    def lacking() -> list[Solver]:
        return auto._lacking(entry.puzzle for entry in entries[done:] if entry.puzzle)

    # A count is cut short and begun again, unless the user has asked for a quick answer.
    is_patient = (limits.time_limit or math.inf) >= DEFAULT_TIME_LIMIT
    cuts_short = is_count and is_patient and bool(lacking())

    def deliver(answer: Answer) -> None:
        nonlocal done, start
        if cuts_short and answer.stop is Stop.TIMEOUT:
            raise _ProvedLong
        on_answer(answer)
        done += 1
        if time.monotonic() - start > LONG_S:
            start = math.inf
            if lacking():
                raise _ProvedLong

    with suppress(_ProvedLong):
        first = replace(limits, time_limit=LONG_S) if cuts_short else limits
        return answer_each(entries, [auto], query, first, deliver)
    for solver in lacking():
        solver._precompile()
    return answer_each(entries[done:], [auto], query, limits, on_answer)
