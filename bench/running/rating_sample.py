"""Rates a sample of a run's puzzles, once all the timing is over."""

from __future__ import annotations

import hashlib
import math
import sys
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from heapq import nsmallest
from typing import TYPE_CHECKING, Any, Literal

from ...models import Entry, InputError, Puzzle
from ...solvers import Stop
from ...solvers.runner.limits import Limits
from ...solvers.runner.scheduler import apply
from ..storage.reader import RATINGS_FORMAT
from ..storage.run import Run, is_long, is_outdated
from ..storage.writer import RunWriter

if TYPE_CHECKING:
    from ...solvers.backends.deduction.difficulty.rating import Difficulty
    from ...solvers.runner.analysis import Result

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
    """The sample is drawn at the start, since the run drops each puzzle when it is done."""

    def __init__(
        self, rows: Iterable[tuple[Entry, _Line | None]], rate: Rate, limits: Limits
    ) -> None:
        self.rate = rate
        asked = limits.time_limit or math.inf
        self.each_s = _clamp(asked, *_EACH_S) if rate == "auto" else max(asked, _ASKED_EACH_S)
        self.limits = replace(limits, time_limit=self.each_s if self.each_s < math.inf else None)
        self.sample = _sample(rows, rate, limits.seed) if rate else []

    def run(
        self, run: Run, folder: RunWriter | None, on_rating: Callable[[int, int], object] | None
    ) -> None:
        """Rate the sampled puzzles that `run.ratings` lacks, or has on an earlier scale."""
        queues: _Queues = defaultdict(deque)
        spent: dict[str, float] = defaultdict(float)
        for line, puzzle in self.sample:
            earlier = run.ratings.get(line["id"])
            if earlier and is_outdated(earlier, line):
                earlier = None
            spent[line["suite"]] += earlier["seconds"] if earlier else 0
            if not earlier or self._may_get_further(earlier):
                queues[line["suite"]].append((line, puzzle))
        left_s = self._total_s(run) - sum(spent.values())
        if not queues or left_s <= 0:
            return

        from ...solvers.backends.deduction.catalogue import SETS
        from ...solvers.backends.deduction.difficulty.rating import rater
        from ...solvers.runner.pool import Pool

        run.info["ratings"] = {"format": RATINGS_FORMAT, "rate": self.rate, "sets": list(SETS)}
        if folder:
            folder.open_ratings(run.info)
        done, due = 0, sum(map(len, queues.values()))

        def deliver(index: int, results: list[Result[Difficulty]]) -> None:
            nonlocal done, left_s
            line = batch[index][0]
            found = _rating(line["id"], results[0], self.limits.time_limit)
            if folder:
                folder.append_rating(found)
            run.ratings[line["id"]] = found
            spent[line["suite"]] += found["seconds"]
            done, left_s = done + 1, left_s - found["seconds"]
            if on_rating:
                on_rating(done, due)

        raters = [rater(reach=True)]
        with closing(Pool(raters, self.limits, lean=is_long(run))) as pool:
            # A puzzle that was started is finished: to drop it would favour the quick ones.
            while queues and left_s > 0:
                batch = _take(queues, spent, self.limits.jobs if left_s < math.inf else _BATCH)
                apply(raters, [puzzle for _, puzzle in batch], self.limits, deliver, pool=pool)

    def _may_get_further(self, earlier: _Line) -> bool:
        return earlier["stop"] == Stop.TIMEOUT and (earlier["time_limit"] or math.inf) < self.each_s

    def _total_s(self, run: Run) -> float:
        if self.rate != "auto":
            return math.inf
        return _clamp(_SHARE * sum(r.build_s + r.solve_s for r in run.records), *_TOTAL_S)


def _sample(
    rows: Iterable[tuple[Entry, _Line | None]], rate: Rate, seed: int
) -> list[tuple[_Line, Puzzle]]:
    """The puzzles to rate, shuffled by the seed so that each suite's first few are fair too."""
    from ...solvers.backends.deduction.difficulty.rating import can_rate

    def shuffle_key(row: tuple[_Line, Puzzle]) -> bytes:
        return hashlib.sha256(f"{seed} {row[0].get('original', row[0]['id'])}".encode()).digest()

    most = SAMPLE if rate == "auto" else sys.maxsize if rate == "all" else rate
    suites: dict[str, list[tuple[_Line, Puzzle]]] = defaultdict(list)
    for entry, line in rows:
        # One isomorphic copy stands for the rest.
        if line and entry.puzzle and line.get("copy", 1) == 1 and can_rate(entry.puzzle):
            (own := suites[line["suite"]]).append((line, entry.puzzle))
            if len(own) > 2 * most + _BATCH:  # a long list is not all kept
                own[:] = nsmallest(most, own, shuffle_key)
    chosen = [row for own in suites.values() for row in nsmallest(most, own, shuffle_key)]
    return sorted(chosen, key=shuffle_key)


def _take(queues: _Queues, spent: dict[str, float], most: int) -> list[tuple[_Line, Puzzle]]:
    """The next batch, from the suites that have had least time, so that a slow one starves none."""
    suites = nsmallest(most, queues, key=spent.__getitem__)
    batch: list[tuple[_Line, Puzzle]] = []
    for suite in suites:
        queue = queues[suite]
        batch += [queue.popleft() for _ in range(min(len(queue), most // len(suites)))]
        if not queue:
            del queues[suite]
    return batch


def _rating(puzzle: str, result: Result[Difficulty], limit: float | None) -> _Line:
    """A line of `ratings.jsonl`."""
    from ...solvers.backends.deduction.difficulty.rating import SCALE

    found = result.value
    return {
        "puzzle": puzzle,
        "stop": str(result.stop),
        "message": result.message,
        "verdict": str(found.verdict) if found else "unknown",
        "reach": found.reach if found else {},
        **{key: getattr(found, key, None) for key in ("rating", "hardest", "level", "effort")},
        "scale": SCALE,
        "seconds": result.seconds,
        "time_limit": limit,
    }


def _clamp(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)
