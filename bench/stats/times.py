"""A run's times (build plus solve) as arrays, over the puzzles that every solver finished."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import compress, count
from typing import Any, NamedTuple

import numpy as np

from ..storage.run import Record, Run, is_solved, result_of, stat
from ..storage.spill import list_like

Array = np.ndarray[Any, Any]

CALL_S = 1e-4
"""The most that a call adds to a time, in a worker that has just woken."""
# A solver is taken to remember answers if most of its repeats are this many times as fast.
_REMEMBERED = 10
# Wall time beyond this many times CPU time, and by this many seconds in all, is waiting.
_WAITING, _WAITING_S = 1.25, 0.01


class Sample(NamedTuple):
    """Times by puzzle, column and repeat, with the bounds that their measurement allows."""

    seconds: Array
    least: Array
    most: Array
    batch: Array
    """How many puzzles shared the time; 0 for a call of `build` and `run`."""


def middle(seconds: Array) -> Array:
    """The median over the repeats. Of one repeat it is a view, to save memory."""
    return seconds[:, :, 0] if seconds.shape[2] == 1 else np.median(seconds, axis=2)


def clock_of(run: Run) -> str:
    """What is ranked: "wall" or "cpu"."""
    options = run.info["options"]
    return options.get("ranked_by", options.get("clock", "wall"))


def _of_program(record: Record, key: str) -> float:
    # Another backend's counter may have such a name, but only a program has a start-up.
    return stat(record, key) if "startup_s" in record.stats else 0


class RecordGrid:
    """Records by puzzle, solver and repeat. It is indexed as an array is, and iterates flat."""

    def __init__(self, records: list[Record], places: Array) -> None:
        self._records, self._places, self.shape = records, places, places.shape

    def __getitem__(self, key: Any) -> RecordGrid:
        return RecordGrid(self._records, self._places[key])

    def __iter__(self) -> Iterator[Record]:
        return map(self._records.__getitem__, self._places.ravel().data)


def _finished(run: Run) -> tuple[list[dict[str, Any]], RecordGrid]:
    """The puzzles that have all their records, and those records."""
    solvers, runs = run.info["options"]["solvers"], run.info["options"]["runs"]
    row = {puzzle["id"]: index for index, puzzle in enumerate(run.puzzles)}
    column = {name: index for index, name in enumerate(solvers)}
    places = np.full((len(run.puzzles), len(column), runs), -1, np.int32)
    for place, record in enumerate(run.records):
        places[row[record.puzzle], column[record.solver], record.repeat] = place
    is_whole: Any = (places >= 0).all(axis=(1, 2))
    puzzles = list_like(run.puzzles, compress(run.puzzles, is_whole))
    return puzzles, RecordGrid(run.records, places[is_whole])


def _batch(record: Record) -> float:
    return stat(record, "shared_by") or _of_program(record, "batch") or "startup_s" in record.stats


class Times:
    """Arrays are indexed by puzzle, solver and, where they have a third axis, repeat."""

    def __init__(self, run: Run) -> None:
        options = run.info["options"]
        self.solvers: list[str] = options["solvers"]
        self.puzzles, self.records = _finished(run)

        # A clock's step may make a time 0, which no ratio can take.
        self.wall = np.maximum(self.of(lambda r: r.build_s + r.solve_s), 1e-9)
        self.cpu = self.of(lambda r: r.cpu_s)
        self.error = self.of(lambda r: _of_program(r, "error_s"))
        """How far a program's time may be off."""
        self.batch = self.of(_batch)
        self.solved = self.of(is_solved).astype(bool)
        self.clock = clock_of(run)
        self.measured = self.wall if self.clock == "wall" else self._cpu_times()
        self.remembering: list[int] = []
        """The columns that gain from having seen a puzzle, and are charged its first time."""
        self.spent = self.measured
        for column, first in enumerate(self._first_times()):
            if self._remembers(first, column):
                self.remembering.append(column)
                self.spent = self.spent.copy()
                self.spent[:, column] = np.fmax(first, self.measured[:, column])
        self.limit_s: float = options["time_limit"] or self.spent.max(initial=0)
        """With no time limit, the longest attempt stands in for it."""
        self.penalised = self._if_solved(self.spent, 2 * self.limit_s)
        self.seconds = middle(self._if_solved(self.spent, np.inf))
        """The median over the repeats; infinite unless most of them solved it."""
        # Copies and repeats of one puzzle are not independent of each other.
        self.groups: Array = self._first_rows("original")

    def _first_rows(self, key: str) -> Array:
        """For each puzzle, the first row with the same "id" or "original", repeats aside."""
        ids = (str(p.get(key, p["id"])).partition("-")[0] for p in self.puzzles)
        keys = (id + p.get("state_sha256", "") for id, p in zip(ids, self.puzzles, strict=True))
        return np.fromiter(map(dict[str, int]().setdefault, keys, count()), np.int32)

    def _if_solved(self, seconds: Array, otherwise: Array | float) -> Array:
        """As `np.where`, but with no copy where all is solved."""
        return seconds if self.solved.all() else np.where(self.solved, seconds, otherwise)

    def _cpu_times(self, part: Any = ...) -> Array:
        cpu, wall = self.cpu[part], self.wall[part]
        # The CPU clock is read outside the wall clock, so a small excess is our own work.
        cpu = np.where(cpu < wall + CALL_S, np.minimum(cpu, wall), cpu)
        # Taking off a program's start-up may leave nothing.
        return np.where(cpu > 0, cpu, np.clip(self.error[part], 1e-9, wall))

    def _first_times(self) -> Iterator[Array]:
        """By column, the first time of each attempt whose puzzle was solved before; or NaN."""
        earliest, warm_ups = self._first_rows("id"), self.of(lambda r: stat(r, "warmup_s"))
        new = earliest == np.arange(len(earliest))
        for column in range(len(self.solvers)):
            warm_up, solved = warm_ups[:, column], self.solved[:, column]
            first = np.where(warm_up, warm_up, self.measured[:, column])[earliest, :1]
            first = np.where(solved & solved[earliest, :1], first, np.nan)
            first[new, 0] = np.where(warm_up[new, 0], first[new, 0], np.nan)
            yield first

    def _remembers(self, first: Array, column: int) -> bool:
        noise = self.error[:, column] + 2 * CALL_S / np.maximum(self.batch[:, column], 1)
        fell = first > _REMEMBERED * self.measured[:, column] + noise
        return 2 * fell.sum() > np.isfinite(first).sum()

    @cached_property
    def sample(self) -> Sample:
        """What each attempt spent, and what it may really have needed."""
        first = self.of(lambda r: stat(r, "first_s"))
        # Copies drown the cost of a call, but may gain from a cache too small to detect.
        is_cold = (self.batch > 0) & (first == 0) & (self.error == 0)
        least, most = np.empty_like(self.spent), np.empty_like(self.spent)
        for n in (np.s_[:, column] for column in range(len(self.solvers))):  # to save memory
            below = self.error[n] + is_cold[n] * CALL_S / np.maximum(self.batch[n], 1)
            least[n] = np.maximum(self.measured[n] - below, self.measured[n] / 100)
            most[n] = np.maximum(self.spent[n] + self.error[n], first[n])
        least, most = (self._if_solved(each, self.spent) for each in (least, most))
        return Sample(self.spent, least, most, self.batch)

    @cached_property
    def waiting(self) -> dict[int, float]:
        """Wall time over CPU time, for each column in which that is notable."""
        # The CPU time of a crash, or of a program that was killed, may be lost.
        is_whole = self.solved | ((self.batch == 0) & (self.of(lambda r: r.stop == "error") == 0))
        wall, cpu = ((each * is_whole).sum(axis=(0, 2)) for each in (self.wall, self.cpu))
        notable = (cpu > 0) & (wall > _WAITING * cpu) & (wall > cpu + _WAITING_S)
        return {int(s): float(wall[s] / cpu[s]) for s in np.flatnonzero(notable)}

    def working(self, columns: list[int]) -> Array:
        """These columns' times, less any waiting."""
        return np.minimum(self._cpu_times(np.s_[:, columns]), self.spent[:, columns])

    def of(self, measure: Any) -> Array:
        values = np.fromiter(map(measure, self.records), float, math.prod(self.records.shape))
        if not values.any():  # as most runs' errors are: no memory is then needed
            return np.broadcast_to(0.0, self.records.shape)
        return values.reshape(self.records.shape)

    def why_unsolved(self, puzzle: int, solver: int) -> str:
        results = [result_of(r) for r in self.records[puzzle, solver] if not is_solved(r)]
        return max(results, key=results.count)
