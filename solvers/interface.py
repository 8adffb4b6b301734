"""The interface that every backend implements."""

from __future__ import annotations

import dataclasses
import importlib.util
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Self

from ..models import Puzzle
from .outcome import Budget, Find, Outcome


class Built(ABC):
    """A puzzle in one backend's encoding. It may be run many times, with any queries."""

    _own_s: float | None = None
    """The part of the last run that was the solver's own, where the rest was our wrapper's."""

    @abstractmethod
    def run(self, query: Find, budget: Budget) -> Outcome:
        """Search. A spent budget is `Stop.TIMEOUT`, never `Stop.COMPLETE`."""

    def close(self) -> None:  # noqa: B027
        """Free what the engine holds."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class Solver(ABC):
    """One way of solving puzzles. If it is a dataclass, its fields are its options.

    A Solver is copied to a worker process, so it should hold its options and little else.
    """

    name: str = ""
    """What tables call it; by default, the name of the class and any changed options."""
    views: ClassVar[tuple[str, ...]] = ("model",)
    """It is given only puzzles that offer one of these."""
    _spec = ""
    _sources: Mapping[str, str] = {}
    """For `file.py:Class`, the start of each source file's hash. Runs record them as versions."""
    _folder: str | None = None
    """Where the path in `_spec` starts, if not in the working folder."""
    _runs_programs = False
    _other_options = ""
    """The field, if any, that takes the options that are not fields, as (name, text) pairs."""

    def __str__(self) -> str:
        options = dataclasses.fields(self) if dataclasses.is_dataclass(self) else ()
        changed = [
            f"{option.name}={option_text(getattr(self, option.name))}"
            for option in options
            if getattr(self, option.name) != option.default
        ]
        return self.name or ":".join([type(self).__name__, *changed])

    def unavailable(self) -> str | None:
        """Why it cannot run on this machine, and what to install; or None."""
        return None

    def refuses(self, puzzle: Puzzle, query: Find) -> str | None:
        """Why it cannot take this puzzle or query, or None."""
        return None

    def load(self) -> None:  # noqa: B027
        """Import or compile the engine. A worker calls this once, before any clock starts."""

    @abstractmethod
    def build(self, puzzle: Puzzle) -> Built:
        """Encode the puzzle. This is timed apart from the search."""

    def _seeded(self, seed: int) -> Solver:
        """The solver for one attempt, where the encoding too depends on the seed."""
        return self

    def run_batch(self, puzzles: Sequence[Puzzle], query: Find, budget: Budget) -> Any:
        """Answer many puzzles in one call. Define it if a call costs much of a puzzle's time.

        `compare` then uses it in place of `build`, and shares its time among the puzzles. It may
        give a short batch again as copies. Return an Outcome for each puzzle in order, or anything
        that `read_batch` takes. `budget` is for the whole batch: if it raises, as `budget.check()`
        does, each puzzle is tried alone.
        """
        raise NotImplementedError

    def read_batch(self, answers: Any, query: Find) -> Iterable[Outcome]:
        """Convert what `run_batch` returned. It is timed only if it takes longer than parsing."""
        return answers

    def takes_batch(self, query: Find) -> bool:
        """Whether `run_batch` answers this query."""
        # An inherited batch path would go round a subclass's own `build` or `solutions`.
        paths = {"run_batch", "build", "solutions"}
        latest = next(kind for kind in type(self).__mro__ if paths & vars(kind).keys())
        return latest is not Solver and "run_batch" in vars(latest)

    def _precompile(self) -> None:  # noqa: B027
        """Fill any cache on disk, so that no worker has to under its limits."""

    def _is_ready(self) -> bool:
        """Whether it can start without waiting for a compiler."""
        return True

    def _warm_cache(self, puzzles: Iterable[Puzzle]) -> None:  # noqa: B027
        """Put on disk the tables that these puzzles need. Some may be puzzles that it refuses."""

    def _load_tables(self, puzzle: Puzzle) -> bool:
        """Load such tables in a worker, before the clock starts. True if any was new."""
        return False

    def _backend(self) -> str:
        """Its engine's name. Solvers that share an engine are no check on each other."""
        return f"{type(self).__module__}.{type(self).__qualname__}"

    def _versions(self) -> dict[str, str]:
        """The versions of the programs that it runs."""
        return {}

    def _definition(self) -> dict[str, str]:
        """How a command line asks for it, or else its class."""
        if not self._spec:
            return {"class": type(self).__qualname__}
        return {"solver": self._spec} | ({"folder": self._folder} if self._folder else {})


class SimpleSolver(Solver):
    """A Solver written as one generator, with no separate encoding step."""

    @abstractmethod
    def solutions(self, puzzle: Puzzle, budget: Budget) -> Iterable[Sequence[int]]:
        """Yield each solution once. To end is to claim that there are no more; Stuck gives up.

        Calling `budget.check()` now and then is optional: it saves restarting the worker.
        """

    def refuses(self, puzzle: Puzzle, query: Find) -> str | None:
        if query.assume and max(x.variable for x in query.assume) >= puzzle.full_model().decisions:
            return "it takes assumptions on decision variables only"
        return None

    def build(self, puzzle: Puzzle) -> Built:
        return _Enumeration(self, puzzle)


@dataclasses.dataclass
class _Enumeration(Built):
    solver: SimpleSolver
    puzzle: Puzzle

    def run(self, query: Find, budget: Budget) -> Outcome:
        def assumed() -> Iterable[Sequence[int]]:
            for solution in self._timed(budget):
                if all(literal.holds(solution) for literal in query.assume):
                    yield solution
                else:
                    budget.check()

        return Outcome.collect(assumed(), query, budget)

    def _timed(self, budget: Budget) -> Iterator[Sequence[int]]:
        """Its solutions, with a clock that stops while we convert and count each."""
        own_s, start = 0.0, time.perf_counter()
        try:
            for solution in self.solver.solutions(self.puzzle, budget):
                self._own_s = own_s = own_s + time.perf_counter() - start
                yield solution
                start = time.perf_counter()
        except Exception:
            self._own_s = None
            raise
        self._own_s = own_s + time.perf_counter() - start


def load_or_raise(solver: Solver) -> None:
    """Load the solver. If it is unavailable, raise ImportError with the reason."""
    if reason := solver.unavailable():
        raise ImportError(reason)
    solver.load()


def option_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def missing(module: str, package: str) -> str | None:
    """The reason for `Solver.unavailable` if `module` is absent. It imports nothing."""
    if importlib.util.find_spec(module) is None:
        return f"{package} is not installed: pip install {package}"
    return None
