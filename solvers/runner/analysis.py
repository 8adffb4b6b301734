"""Any `function(item, budget)` as an Operation, so that it runs under limits as solvers do."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from ..outcome import Budget, Stop
from .limits import FINISHED, Failure, Limits, Operation, failure_from

_Item = TypeVar("_Item")
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Result(Generic[_Value]):
    stop: Stop
    value: _Value | None = None
    """What was found, perhaps in part. None if the function raised or was killed."""
    message: str = ""
    seconds: float = 0.0


@dataclass
class Analysis(Operation[_Item, Result[_Value]]):
    """`function` should heed its budget, and may return a partial value when that is spent."""

    function: Callable[[_Item, Budget], Result[_Value]]
    setup: Callable[[], object] = lambda: None
    """Imports and compiles, untimed. It is also called before workers start, to fill caches."""

    def __str__(self) -> str:
        return "the analysis"

    def precompile(self) -> None:
        self.try_load()  # a worker will report any failure

    def load(self) -> None:
        self.setup()

    def run(self, item: _Item, limits: Limits, on_built: object = None) -> Result[_Value]:
        start = time.perf_counter()
        try:
            result = self.function(item, Budget(limits.time_limit, seed=limits.seed))
        except Exception as error:
            result = self.failed(failure_from(error))
        seconds = time.perf_counter() - start
        is_late = seconds > (limits.time_limit or math.inf) and result.stop in FINISHED
        return replace(result, stop=Stop.TIMEOUT if is_late else result.stop, seconds=seconds)

    def failed(self, failure: Failure, **costs: float) -> Result[_Value]:
        seconds = costs.get("build_s", 0.0) + costs.get("solve_s", 0.0)
        return Result(failure.stop, message=failure.message, seconds=seconds)

    def finish(
        self, result: Result[_Value], memout: bool, peak_mb: float, pace_s: float
    ) -> Result[_Value]:
        return Result(Stop.MEMOUT, seconds=result.seconds) if memout else result
