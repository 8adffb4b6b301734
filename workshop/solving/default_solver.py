"""Answers with `auto`, and compiles its kernel only once the job has proved long."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from ...models import Entry
from ...solvers import Find, Stop
from ...solvers.backends.auto import ShortJob
from ...solvers.runner.limits import Limits
from .answers import DEFAULT_TIME_LIMIT, Answer, answer_each

LONG_S = 10.0
"""About what compiling takes, so that a job never loses much by the wrong choice."""


class _ProvedLong(Exception):
    """Ends the part of a job that does without the kernel."""


def answer_by_auto(
    entries: Sequence[Entry], query: Find, limits: Limits, on_answer: Callable[[Answer], object]
) -> None:
    """As `answer_each`."""
    auto, done, start = ShortJob(), 0, time.monotonic()
    lacking = auto._lacking([entry.puzzle for entry in entries])
    last = max((n for n, kernels in enumerate(lacking) if kernels), default=-1)
    # A search is cut short and begun again, unless the user has asked for a quick answer.
    cuts_short = last >= 0 and (limits.time_limit or math.inf) >= DEFAULT_TIME_LIMIT

    def deliver(answer: Answer) -> None:
        nonlocal done
        if cuts_short and answer.stop is Stop.TIMEOUT:
            raise _ProvedLong
        on_answer(answer)
        if (done := done + 1) <= last and time.monotonic() - start > LONG_S:
            raise _ProvedLong

    with suppress(_ProvedLong):
        first = replace(limits, time_limit=LONG_S) if cuts_short else limits
        return answer_each(entries, [auto], query, first, deliver)
    for solver in {solver for kernels in lacking[done:] for solver in kernels}:
        solver._precompile()
    return answer_each(entries[done:], [auto], query, limits, on_answer)
