"""Time and memory limits, and the Operation: anything that the runner applies under them."""

from __future__ import annotations

import errno
import math
import os
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from ...models import InputError
from ...models.python.files import users_line
from ..outcome import Stop
from .improvements import Improvements

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

FINISHED = Stop.COMPLETE, Stop.LIMIT, Stop.STUCK
"""The stops that become a time-out if they come after the time limit."""
MOST_JOBS = 1024
NO_ROOM = "no room for a temporary file"
"""How the message begins when the disk is at fault, not the solver."""
CLOCKS = "wall", "cpu"
MOST_STRETCH = 5
"""A limit on CPU time also ends after this many times as long on the wall clock."""
_SOLVERS_FOLDER = os.path.dirname(os.path.dirname(__file__)) + os.sep


@dataclass(frozen=True, kw_only=True)
class Limits:
    time_limit: float | None = None
    mem_limit: float | None = None
    jobs: int = 1
    seed: int = 0
    clock: str = "wall"

    def __post_init__(self) -> None:
        for name, limit in ("time", self.time_limit), ("memory", self.mem_limit):
            if limit is not None and not limit > 0:
                raise InputError(f"the {name} limit must be above 0, not {limit:g}")
        check_count("jobs", self.jobs, 1, MOST_JOBS)
        check_clock(self.clock)

    @property
    def wall_limit(self) -> float:
        """The longest that an attempt may last."""
        return (self.time_limit or math.inf) * (MOST_STRETCH if self.clock == "cpu" else 1)

    def is_late(self, wall_s: float, cpu_s: float) -> bool:
        on_clock = cpu_s if self.clock == "cpu" else wall_s
        return on_clock > (self.time_limit or math.inf) or wall_s > self.wall_limit


def check_count(name: str, value: int, least: int, most: int | None = None) -> None:
    """Raise InputError unless the value is a whole number in this range."""
    if not value >= least:
        raise InputError(f"{name} must be at least {least}, not {value}")
    if most is not None and value > most:
        raise InputError(f"{name} must be at most {most:,}, not {value}")
    if value % 1 != 0:
        raise InputError(f"{name} must be a whole number, not {value}")


def check_clock(clock: str) -> None:
    if clock not in CLOCKS:
        raise InputError(f"the clock cannot be {clock!r}; choose from {', '.join(CLOCKS)}")


class Failure(NamedTuple):
    stop: Stop
    message: str = ""


class NoAnswer(Exception):
    """An expected failure, such as a refusal. Its message is shown as it is."""

    def __init__(self, stop: Stop, message: str) -> None:
        super().__init__(message)
        self.stop = stop


def failure_from(error: Exception) -> Failure:
    """An exception as a value. The message names the innermost frame outside this package."""
    if isinstance(error, TimeoutError):
        return Failure(Stop.TIMEOUT)
    if isinstance(error, MemoryError):
        return Failure(Stop.MEMOUT)
    if isinstance(error, NoAnswer):
        return Failure(error.stop, str(error))
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return Failure(Stop.UNAVAILABLE, f"{NO_ROOM}: {error.strerror}")
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith(_SOLVERS_FOLDER)
        and (frame.filename, frame.name) != ("<string>", "__init__")  # generated for a dataclass
    ]
    where = f" (in {frames[-1].name}, line {frames[-1].lineno})" if frames else ""
    where = users_line(error) or where
    return Failure(Stop.ERROR, f"{type(error).__name__}: {error}{where}")


class Operation(ABC, Generic[_Item, _Result]):
    """A function from an item to a result, with its set-up. It is pickled to reach a worker."""

    runs_programs = False
    first_batch = 0
    """If above 0, it is given that many items through `run_batch`."""
    keeps_limits = False
    """Whether `run_batch` enforces the limits itself, on programs that it runs."""

    def worker_kind(self) -> object:
        """Operations of one kind may share a worker process."""
        return type(self)

    def precompile(self) -> None:
        """Fill caches on disk before any worker starts."""

    def warm_cache(self, items: Iterable[_Item]) -> None:
        """Fill the caches on disk that these items need."""

    @abstractmethod
    def load(self) -> None:
        """Set up, once in each process and untimed. ImportError means that it is unavailable."""

    def try_load(self) -> Failure | None:
        try:
            return self.load()
        except ImportError as error:
            return Failure(Stop.UNAVAILABLE, str(error))
        except Exception as error:
            return failure_from(error)

    def load_for(self, item: _Item) -> bool:
        """Load what one item needs, untimed. True if that took more memory."""
        return False

    @abstractmethod
    def run(self, item: _Item, limits: Limits, on_built: Callable[[float], object]) -> _Result:
        """Apply the function; a failure is a result too. `on_built` takes any encoding time.

        Given -1, it starts the supervisor's clock again.
        """

    def run_batch(self, items: Sequence[_Item], limits: Limits) -> tuple[list[_Result], int]:
        """Results for the first few items, and the size of the next batch.

        If it raises, the worker is replaced, and the items are tried in smaller batches.
        """
        raise NotImplementedError

    def after_warm_up(self, result: _Result, warm_up: _Result) -> _Result:
        """The result, given that of the first unrecorded run on its item."""
        return result

    @abstractmethod
    def failed(self, failure: Failure, **costs: float) -> _Result:
        """The result where it could not run or was killed. `costs` are named as in Attempt."""

    def salvage(self, result: _Result, found: Improvements) -> _Result:
        """The result of a killed worker, given the solutions that it had reported."""
        return result

    def program_mb(self, result: _Result) -> float:
        """The peak memory of the programs that it ran for this result."""
        return 0.0

    @abstractmethod
    def finish(self, result: _Result, memout: bool, peak_mb: float, pace_s: float) -> _Result:
        """The result as a worker sends it back, given what the worker measured."""
