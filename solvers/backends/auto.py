"""The `auto` backend: runs whichever of the others suits the puzzle. The registry has the choices.

Where propagation usually wins, `cp` goes first for a fixed number of conflicts, so that the choice
is repeatable; then the favourite starts afresh. A kernel is compiled before a run, never within
one: where it is missing, the favourite works alone.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from ...models import Puzzle
from ..choices import AUTO, note_solvers
from ..defaults import favourite, first_tries
from ..encodings.size_guard import collector_paused
from ..interface import Built, Solver, load_or_raise
from ..outcome import Budget, Find, Outcome, Stop
from ..registry import get_solver
from ..runner.limits import NoAnswer

_MOST_CONSTRAINTS = 3000
"""A larger Model is mostly clauses, which call for clause learning."""
_CONFLICTS_A_SOLUTION = 200
"""If `cp` finds solutions this often, it is left to finish the count: `sat` slows with each one."""

_named = cache(get_solver)
_loaded: dict[str, bool] = {}
"""For each solver that this process has tried to load, whether that worked."""


@dataclass(frozen=True)
class Auto(Solver):
    """What solve, count and verify use: a short search by cp, then sat; or a specialist."""

    views = ("model", "objective", "bounded", "path", "game")

    def _backend(self) -> str:
        return AUTO

    def unavailable(self) -> str | None:
        return _named(favourite(None)).unavailable()

    def refuses(self, puzzle: Puzzle, query: Find) -> str | None:
        return _named(favourite(puzzle)).refuses(puzzle, query)

    def _first_tries(self, puzzle: Puzzle) -> list[str]:
        return [name for name in first_tries(puzzle) if not _named(name).refuses(puzzle, Find())]

    def _to_compile(self, puzzle: Puzzle) -> list[str]:
        return [*self._first_tries(puzzle)[:1], favourite(puzzle)]

    def _warm_cache(self, puzzles: Iterable[Puzzle]) -> None:
        wanted: dict[str, list[Puzzle]] = {}
        for puzzle in puzzles:
            for name in self._to_compile(puzzle):
                wanted.setdefault(name, []).append(puzzle)
        for name, some in wanted.items():
            _named(name)._precompile()
            _named(name)._warm_cache(some)
        for name in [name for name, loads in _loaded.items() if not loads]:
            del _loaded[name]  # it may be compiled by now

    def _load_tables(self, puzzle: Puzzle) -> bool:
        before, last = len(_loaded), favourite(puzzle)
        any(map(_loads, self._first_tries(puzzle)))
        _loads(last)
        return _named(last)._load_tables(puzzle) or len(_loaded) > before

    def build(self, puzzle: Puzzle) -> Built:
        with collector_paused():
            return _Stages(puzzle, filter(_loads, self._first_tries(puzzle)))


@dataclass(frozen=True)
class ShortJob(Auto):
    """As it starts a job: it compiles no kernel for a first try, and leaves lists to the caller."""

    def __str__(self) -> str:
        return AUTO

    def _first_tries(self, puzzle: Puzzle) -> list[str]:
        # A solver that takes batches needs a long list to repay its loading.
        return [n for n in super()._first_tries(puzzle) if not _named(n).takes_batch(Find())]

    def _to_compile(self, puzzle: Puzzle) -> list[str]:
        return [favourite(puzzle)]

    def _lacking(self, puzzles: Sequence[Puzzle | None]) -> list[list[Solver]]:
        """For each puzzle, the solvers that it would try first if they were compiled."""
        tries = [self._first_tries(puzzle) if puzzle else [] for puzzle in puzzles]
        missing = {name for name in set[str]().union(*tries) if not _named(name)._is_ready()}
        return [[_named(name) for name in names if name in missing] for names in tries]


def _loads(name: str) -> bool:
    """Load the solver, unless it would have to be compiled."""
    if name not in _loaded:
        _loaded[name] = False
        with suppress(ImportError):
            if _named(name)._is_ready():
                load_or_raise(_named(name))
                _loaded[name] = True
    return _loaded[name]


class _Stages(Built):
    """A first try, if there is one, and then the favourite. Each is built when it is needed."""

    def __init__(self, puzzle: Puzzle, tries: Iterable[str]) -> None:
        self.puzzle, self.last = puzzle, favourite(puzzle)
        self.built: dict[str, Built] = {}
        self.first = next(filter(self._builds, tries), self.last)
        self._build(self.first)

    def _builds(self, name: str) -> bool:
        if ":" in name and len(self.puzzle.full_model().constraints) > _MOST_CONSTRAINTS:
            return False
        with suppress(NoAnswer):
            return bool(self._build(name))
        return False

    def _build(self, name: str) -> Built:
        if name not in self.built:
            self.built[name] = _named(name).build(self.puzzle)
            note_solvers(each.partition(":")[0] for each in self.built)
        return self.built[name]

    def run(self, query: Find, budget: Budget) -> Outcome:
        if self.first == self.last:
            return self._build(self.last).run(query, budget)
        try:
            tried = self._build(self.first).run(query, budget)
        except NoAnswer:
            tried = Outcome(Stop.STUCK)
        if tried.stop is not Stop.STUCK:
            return tried
        conflicts = int(tried.stats.get("conflicts", 0))
        is_counting = tried.count > max(2, conflicts / _CONFLICTS_A_SOLUTION)
        name = self.first.partition(":")[0] if is_counting else self.last
        outcome = self._build(name).run(query, budget)
        if outcome.stop is Stop.TIMEOUT and outcome.count < tried.count:
            return replace(tried, stop=Stop.TIMEOUT)
        return outcome

    def close(self) -> None:
        for each in self.built.values():
            each.close()
