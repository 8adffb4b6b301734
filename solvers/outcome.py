"""The question put to a backend, and its answer."""

from __future__ import annotations

import math
import operator
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import StrEnum

from ..models import Literal, Puzzle, Solution


@dataclass(frozen=True)
class Find:
    """Find up to `limit` solutions (all, if None) in which the `assume` literals hold.

    Solving is `Find(1)` and checking uniqueness is `Find(2)`. Every solution is counted, and the
    first `keep` are returned.
    """

    limit: int | None = 1
    assume: Sequence[Literal] = ()
    _: KW_ONLY
    keep: int = 1000

    def __post_init__(self) -> None:
        object.__setattr__(self, "assume", tuple(self.assume))
        if (self.limit is not None and not self.limit >= 1) or not self.keep >= 1:
            raise ValueError("limit and keep must be at least 1")

    def is_met(self, count: int) -> bool:
        """Whether `count` solutions are as many as were asked for."""
        return self.limit is not None and count >= self.limit


@dataclass(frozen=True)
class Optimise(Find):
    """Find a best solution, and prove it so. Where there are no costs, any solution is best."""

    limit: int | None = field(default=1, init=False)
    assume: Sequence[Literal] = field(default=(), init=False)


def query_on(puzzle: Puzzle, query: Find) -> Find:
    return Find(1) if isinstance(query, Optimise) and not puzzle.has_cost else query


class Budget:
    """The time that a search may take from now, and the seed for its random choices."""

    _listener: Callable[[Solution, int], object] | None = None

    def __init__(self, seconds: float | None = None, *, seed: int = 0) -> None:
        self.seed = seed
        self._deadline = math.inf if seconds is None else time.perf_counter() + seconds

    def part(self, seconds: float) -> Budget:
        """A Budget for a part of the search, with the same seed and the same listener."""
        part = Budget(seconds, seed=self.seed)
        part._listener = self._listener
        return part

    def improved(self, solution: Sequence[int], cost: int) -> None:
        """Report a better solution as soon as it is found, so that its time is recorded."""
        if self._listener:
            self._listener(_as_solution(solution), operator.index(cost))

    def remaining(self) -> float:
        """Seconds left: never negative, and infinite where there is no limit."""
        return max(self._deadline - time.perf_counter(), 0.0)

    def check(self) -> None:
        """Raise TimeoutError if the time is spent."""
        if time.perf_counter() >= self._deadline:
            raise TimeoutError


class Stop(StrEnum):
    """Why a search ended."""

    COMPLETE = "complete"
    LIMIT = "limit"
    STUCK = "stuck"
    TIMEOUT = "timeout"
    MEMOUT = "memout"
    UNSUPPORTED = "unsupported"
    UNAVAILABLE = "unavailable"
    ERROR = "error"


class Verdict(StrEnum):
    UNIQUE = "unique"
    MULTIPLE = "multiple"
    NONE = "none"
    OPTIMAL = "optimal"
    UNKNOWN = "unknown"
    INVALID = "invalid"
    """A row that could not be read. No Outcome has this verdict."""


@dataclass(frozen=True)
class Step:
    """One deduction. Placements and eliminations are both written `variable = value`."""

    technique: str
    placements: tuple[Literal, ...] = ()
    eliminations: tuple[Literal, ...] = ()
    where: str = ""
    """The label of the house or constraint that holds the pattern, if one does."""
    _: KW_ONLY
    text: str = ""
    """The step in a sentence."""
    pattern: tuple[tuple[Literal, ...], ...] = ()
    """The candidates that it rests on, by their roles: a fish and its fins, or two colours."""
    links: tuple[tuple[Literal, Literal], ...] = ()
    """A chain's inferences: each first literal leads to the second."""


class Stuck(Exception):
    """Raised by a search that has no next step, and does not claim to be exhausted."""


@dataclass(frozen=True)
class Outcome:
    """What a backend claims. Nothing in it has been checked."""

    stop: Stop
    solutions: Sequence[Solution] = ()
    _: KW_ONLY
    count: int = -1
    """How many solutions were found; by default, those in `solutions`."""
    cost: int | None = None
    """In answer to Optimise, that of the first solution. With `complete` it is claimed best."""
    bound: int | None = None
    """In answer to Optimise, a cost that no solution is under (over, if it is maximised)."""
    stats: Mapping[str, int | float | str] = field(default_factory=dict)
    steps: Sequence[Step] = ()
    message: str = ""

    def __post_init__(self) -> None:
        # Plain values only, so that a backend's slip fails here and costs just its own record.
        solutions = tuple(map(_as_solution, self.solutions))
        count = operator.index(self.count)
        object.__setattr__(self, "stop", Stop(self.stop))
        object.__setattr__(self, "solutions", solutions)
        object.__setattr__(self, "count", len(solutions) if count == -1 else count)
        object.__setattr__(self, "stats", {str(k): plain_value(v) for k, v in self.stats.items()})
        for name, value in ("cost", self.cost), ("bound", self.bound):
            object.__setattr__(self, name, None if value is None else operator.index(value))
        object.__setattr__(self, "steps", tuple(self.steps))
        object.__setattr__(self, "message", str(self.message))
        if self.count < len(solutions):
            raise ValueError(f"count is {count}, but there are {len(solutions)} solutions")

    @classmethod
    def collect(
        cls,
        solutions: Iterable[Sequence[int]],
        query: Find,
        budget: Budget,
        stats: Mapping[str, int | float | str] | None = None,
    ) -> Outcome:
        """Draw solutions from a lazy search until `query` is met or `budget` is spent.

        The search yields each solution once, and ends only when there are no more: its end is
        reported as `complete`. To give up, it raises Stuck or, as `budget.check()` does,
        TimeoutError. `stats` is read last, so the search may update it as it goes.
        """
        kept: list[Solution] = []
        count, stop = 0, Stop.COMPLETE
        try:
            budget.check()
            for solution in solutions:
                count += 1
                if count <= query.keep:
                    kept.append(_as_solution(solution))
                if query.is_met(count):
                    stop = Stop.LIMIT
                    break
                budget.check()
        except TimeoutError:
            stop = Stop.TIMEOUT
        except Stuck:
            stop = Stop.STUCK
        return cls(stop, kept, count=count, stats=stats or {})

    @property
    def complete(self) -> bool:
        """Whether `count` is claimed to be all the solutions, or `cost` to be the best."""
        return self.stop is Stop.COMPLETE

    @property
    def verdict(self) -> Verdict:
        if self.cost is not None:
            return Verdict.OPTIMAL if self.complete and self.solutions else Verdict.UNKNOWN
        if self.count >= 2:
            return Verdict.MULTIPLE
        if not self.complete:
            return Verdict.UNKNOWN
        return Verdict.UNIQUE if self.count else Verdict.NONE


def _as_solution(values: Iterable[int]) -> Solution:
    try:
        return tuple(map(operator.index, values))
    except TypeError:
        raise TypeError(
            f"each solution must be a flat sequence of whole numbers, not {values!r:.40}"
        ) from None


def plain_value(value: object) -> int | float | str:
    if hasattr(value, "__index__"):
        return int(value)  # pyright: ignore[reportArgumentType]
    return float(value) if isinstance(value, float) and math.isfinite(value) else str(value)
