"""Rating a sample of a run's puzzles, once all the timing is over."""

from __future__ import annotations

import hashlib
import math
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from heapq import nsmallest
from typing import Any, Literal

from ...models import Entry, InputError, Puzzle
from ...models.core.registry import ranking_group
from ...solvers import Attempt, Find, Stop
from ...solvers.runner.attempt import Limits
from ...solvers.runner.scheduler import run_tasks
from ...solvers.runner.task_queue import Attempts, Task
from ..storage.reader import RATINGS_FORMAT
from ..storage.run import Run
from ..storage.writer import RunWriter

Rate = int | Literal["auto", "all"]
SAMPLE = 100
# For "auto": the least and most seconds for a puzzle and for all, and its share of the timed work.
_EACH_S = 0.5, 2.0
_TOTAL_S = 10.0, 60.0
_SHARE = 0.1
# Whoever asks for a number of ratings wants them, however short the solvers' limit.
_ASKED_EACH_S = 10.0
_BATCH = 1000

_Line = dict[str, Any]
_Queues = dict[str, deque[tuple[_Line, Puzzle]]]


def check_rate(rate: object) -> None:
    if rate not in ("auto", "all") and not (type(rate) is int and rate >= 0):
        raise InputError(f'rate must be a whole number from 0 up, "all" or "auto", not {rate!r}')


class RatingSample:
    def __init__(
        self, rows: Iterable[tuple[Entry, _Line | None]], rate: Rate, limits: Limits
    ) -> None:
        """The sample is drawn at once, since the run lets each puzzle go when it is done."""
        self.rate = rate
        asked = limits.time_limit or math.inf
        self.each_s = _within(asked, *_EACH_S) if rate == "auto" else max(asked, _ASKED_EACH_S)
        self.limits = replace(limits, time_limit=self.each_s if self.each_s < math.inf else None)
        self.sample = _sample(rows, rate, limits.seed) if rate else []

    def run(
        self, run: Run, folder: RunWriter | None, on_rating: Callable[[int, int], object] | None
    ) -> None:
        """Add to `run.ratings` what is still due."""
        queues: _Queues = defaultdict(deque)
        spent: dict[str, float] = defaultdict(float)
        for line, puzzle in self.sample:
            earlier = run.ratings.get(line["id"])
            spent[line["suite"]] += earlier["seconds"] if earlier else 0
            if not earlier or self._may_get_further(earlier):
                queues[line["suite"]].append((line, puzzle))
        left_s = self._total_s(run) - sum(spent.values())
        if not queues or left_s <= 0:
            return

        from ...solvers.backends.deduction.difficulty.rater import SETS, Rater
        from ...solvers.runner.pool import Pool

        run.info["ratings"] = {"format": RATINGS_FORMAT, "rate": self.rate, "sets": list(SETS)}
        if folder:
            folder.open_ratings(run.info)
        done, due = 0, sum(map(len, queues.values()))

        def deliver(task: Task, attempts: Attempts) -> None:
            nonlocal done, left_s
            line = batch[task.number][0]
            found = _rating(line["id"], attempts[0, 0], SETS, self.limits.time_limit)
            if folder:
                folder.append_rating(found)
            run.ratings[line["id"]] = found
            spent[line["suite"]] += found["seconds"]
            done, left_s = done + 1, left_s - found["seconds"]
            if on_rating:
                on_rating(done, due)

        work = [Rater(reach=True)], Find(2), self.limits
        with closing(Pool(*work)) as pool:
            # A puzzle that was started is finished: to drop it would favour the quick ones.
            while queues and left_s > 0:
                batch = _take(queues, spent, self.limits.jobs if left_s < math.inf else _BATCH)
                tasks = [Task(number, puzzle) for number, (_, puzzle) in enumerate(batch)]
                run_tasks(tasks, *work, deliver, pool=pool)

    def _may_get_further(self, earlier: _Line) -> bool:
        return earlier["stop"] == Stop.TIMEOUT and (earlier["time_limit"] or math.inf) < self.each_s

    def _total_s(self, run: Run) -> float:
        if self.rate != "auto":
            return math.inf
        return _within(_SHARE * sum(r.build_s + r.solve_s for r in run.records), *_TOTAL_S)


def _sample(
    rows: Iterable[tuple[Entry, _Line | None]], rate: Rate, seed: int
) -> list[tuple[_Line, Puzzle]]:
    """In a seeded order, so that each suite's first few are a fair sample too."""

    def lot(row: tuple[_Line, Puzzle]) -> bytes:
        return hashlib.sha256(f"{seed} {row[0].get('original', row[0]['id'])}".encode()).digest()

    suites: dict[str, list[tuple[_Line, Puzzle]]] = defaultdict(list)
    for entry, line in rows:
        # One isomorphic copy speaks for the rest.
        if (
            line
            and entry.puzzle is not None
            and line.get("copy", 1) == 1
            and ranking_group(line) == "sudoku"
        ):
            suites[line["suite"]].append((line, entry.puzzle))
    chosen: list[tuple[_Line, Puzzle]] = []
    for each in suites.values():
        chosen += (
            each if rate == "all" else nsmallest(SAMPLE if rate == "auto" else rate, each, lot)
        )
    return sorted(chosen, key=lot)


def _take(queues: _Queues, spent: dict[str, float], most: int) -> list[tuple[_Line, Puzzle]]:
    """From the suites that have had least time, so that a slow one does not starve the others."""
    suites = nsmallest(most, queues, key=spent.__getitem__)
    batch: list[tuple[_Line, Puzzle]] = []
    for suite in suites:
        queue = queues[suite]
        batch += [queue.popleft() for _ in range(min(len(queue), most // len(suites)))]
        if not queue:
            del queues[suite]
    return batch


def _rating(puzzle: str, attempt: Attempt, sets: Iterable[str], limit: float | None) -> _Line:
    """A line of `ratings.jsonl`."""
    stats = attempt.outcome.stats
    return {
        "puzzle": puzzle,
        "stop": str(attempt.outcome.stop),
        "message": attempt.outcome.message,
        "verdict": str(stats.get("verdict", "unknown")),
        "reach": {name: stats[key] for name in sets if (key := f"reach {name}") in stats},
        **{key: stats.get(key) for key in ("rating", "hardest", "level", "effort")},
        "seconds": attempt.build_s + attempt.solve_s,
        "time_limit": limit,
    }


def _within(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)
