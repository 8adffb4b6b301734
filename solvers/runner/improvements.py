"""Records the better solutions that a search reports, so that they outlast a killed worker."""

from __future__ import annotations

import json
import os
import time
from contextlib import suppress
from dataclasses import replace
from typing import ClassVar, NamedTuple

from ...models import Solution
from ..outcome import Outcome, Stop


class Journal(NamedTuple):
    """The end of a file that a worker shares with its supervisor. It has a line for each report."""

    file: int
    start: int

    def append(self, *report: object) -> None:
        with suppress(OSError):  # with a full disk, only a killed worker loses anything
            os.pwrite(self.file, f"{json.dumps(report)}\n".encode(), os.fstat(self.file).st_size)

    def clear(self) -> None:
        os.ftruncate(self.file, self.start)

    def read(self, until_s: float) -> Improvements:
        found = Improvements()
        text = os.pread(self.file, os.fstat(self.file).st_size, self.start)
        with suppress(ValueError):  # the last line may be cut short
            for seconds, cost, solution in map(json.loads, text.splitlines()):
                if seconds <= until_s:
                    found.costs.append((seconds, cost))
                    found.solution = tuple(solution)
        return found


class Improvements:
    """The listener of one attempt's Budget."""

    journal: ClassVar[Journal | None] = None
    """It is set in a worker."""

    def __init__(self) -> None:
        self.costs: list[tuple[float, int]] = []
        self.solution: Solution | None = None
        self._start = time.perf_counter()

    def __call__(self, solution: Solution, cost: int) -> None:
        self.costs.append((round(time.perf_counter() - self._start, 6), cost))
        self.solution = solution
        if self.journal:
            self.journal.append(*self.costs[-1], solution)

    def close(self) -> None:
        if self.journal and self.costs:
            self.journal.clear()

    def salvaged(self, outcome: Outcome) -> Outcome:
        """The outcome of a search that a limit cut off, with the last solution that it reported."""
        is_lost = not outcome.solutions and outcome.stop in (Stop.TIMEOUT, Stop.MEMOUT)
        if self.solution is None or not is_lost:
            return outcome
        return replace(outcome, solutions=[self.solution], count=1, cost=self.costs[-1][1])
