"""The `auto` backend: runs whichever of the others suits the puzzle. The registry has the choices.

Where propagation usually wins, `cp` goes first. If that gives up, `sat` has a short turn, `cp` a
long one, and then `sat` the rest; on a graph, `sat` has the rest at once. Each turn starts afresh
and is so many conflicts, so the choice is repeatable. A kernel is compiled before a run, never
within one: where it is missing, the favourite works alone.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import cache

from ...models import Connected, Minimisation, Model, Puzzle, Solution
from ...models.core.puzzle import LargeModel
from ..choices import AUTO, note_solvers
from ..defaults import favourite, first_tries
from ..encodings.size_guard import collector_paused
from ..interface import Built, Solver, load_or_raise
from ..outcome import Budget, Find, Outcome, Stop
from ..registry import get_solver
from ..runner.limits import NoAnswer
from .sat.session import SatSession

_MOST_CONSTRAINTS = 3000
"""A larger Model is mostly clauses, which call for clause learning."""
_MOST_AREAS = 4
"""So do more connected areas. There, what Gluecard has learned is worth more than a new engine."""
_LONG_TURN = 150_000
_CONFLICTS_A_SOLUTION = 200
"""If `cp` finds solutions this often, it is left to finish the count: `sat` slows with each one."""

_ANY = Find()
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
        return [name for name in first_tries(puzzle) if self._tries(name, puzzle)]

    def _tries(self, name: str, puzzle: Puzzle) -> bool:
        return not _named(name).refuses(puzzle, _ANY)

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
        for name in first_tries(puzzle):
            if self._tries(name, puzzle) and _loads(name):
                if ":" not in name:  # it has no budget, so it never gives up
                    return _alone(name, puzzle)
                with collector_paused():
                    return _Turns(puzzle, name)
        return _alone(favourite(puzzle), puzzle)


@dataclass(frozen=True)
class ShortJob(Auto):
    """As it starts a job: it compiles no kernel for a first try, and leaves lists to the caller."""

    def __str__(self) -> str:
        return AUTO

    def _tries(self, name: str, puzzle: Puzzle) -> bool:
        # A solver that takes batches needs a long list to repay its loading.
        return not _named(name).takes_batch(_ANY) and super()._tries(name, puzzle)

    def _to_compile(self, puzzle: Puzzle) -> list[str]:
        return [favourite(puzzle)]

    def _lacking(self, puzzles: Iterable[Puzzle]) -> list[Solver]:
        """The solvers that it would try first on them, if they were compiled."""
        # Before a long optimisation, so short a try is not worth a compiler.
        names = {name for each in puzzles if not each.has_cost for name in self._first_tries(each)}
        return [_named(name) for name in names if not _named(name)._is_ready()]


@dataclass(frozen=True)
class FewPuzzles(ShortJob):
    """The favourite goes first, as it loads sooner. A kernel is loaded only if that gives up."""

    def _load_tables(self, puzzle: Puzzle) -> bool:
        is_new = (name := favourite(puzzle)) not in _loaded
        return _loads(name) and is_new

    def build(self, puzzle: Puzzle) -> Built:
        if not (names := self._first_tries(puzzle)):
            return _alone(favourite(puzzle), puzzle)
        with collector_paused():
            return _Turns(puzzle, names[0], skips_first=True)


def _alone(name: str, puzzle: Puzzle) -> Built:
    note_solvers([name])
    return _named(name).build(puzzle)


def _loads(name: str) -> bool:
    """Load the solver, unless it would have to be compiled."""
    if name not in _loaded:
        _loaded[name] = False
        with suppress(ImportError):
            if _named(name)._is_ready():
                load_or_raise(_named(name))
                _loaded[name] = True
    return _loaded[name]


def _suits_propagation(model: Model) -> bool:
    # On a wide domain, bounds can creep for ages with no conflict.
    return len(model.constraints) <= _MOST_CONSTRAINTS and range not in map(type, model.domains)


class _Turns(Built):
    """A first try and the favourite. Each is built when it is needed."""

    def __init__(self, puzzle: Puzzle, first: str, skips_first: bool = False) -> None:
        self.puzzle, self.first, self.last = puzzle, first, favourite(puzzle)
        self.skips_first = skips_first
        self.built: dict[str, Built] = {}
        self.has_model = not isinstance(puzzle, Minimisation | LargeModel)
        """If not, each backend makes Models of its own, and has one turn."""
        if self.has_model:
            model = puzzle.full_model()
            self.puzzle = puzzle if model.objective else model  # so that it is made only once
            if (
                self.last == "sat"
                and sum(type(x) is Connected for x in model.globals) > _MOST_AREAS
            ):
                first = self.last = "sat:engine=gluecard4"
            self.first = first if _suits_propagation(model) else self.last
        try:
            self._build(self.last if skips_first else self.first)
        except NoAnswer:
            if self.first == self.last:  # otherwise the next turn may do
                raise

    def _build(self, name: str) -> Built:
        if name not in self.built:
            self.built[name] = _named(name).build(self.puzzle)
        return self.built[name]

    def run(self, query: Find, budget: Budget) -> Outcome:
        used: list[str] = []
        tried: list[Outcome] = []
        budget = self._only_improving(budget) if budget._listener else budget
        for name, may_give_up in self._turns(tried):
            used.append(name.partition(":")[0])
            note_solvers(used)
            try:
                if isinstance(built := self._build(name), SatSession):
                    built.engine.gives_up = may_give_up
                tried.append(built.run(query, budget))
            except NoAnswer:
                if not may_give_up:
                    raise
                tried.append(Outcome(Stop.STUCK))
            if tried[-1].stop is not Stop.STUCK or not may_give_up:
                break
        if (last := tried[-1]).stop not in (Stop.TIMEOUT, Stop.STUCK):
            return last
        sign = 1 if self.puzzle.maximises else -1
        best = max(tried[::-1], key=lambda o: (o.count, sign * (o.cost or 0)))
        bounds = [each.bound for each in tried if each.bound is not None]
        bound = min(bounds, key=lambda each: sign * each, default=None)
        return replace(best, stop=last.stop, bound=bound)

    def _only_improving(self, budget: Budget) -> Budget:
        """The Budget, but deaf to a solution that is no better than one of an earlier turn."""
        part, costs = copy(budget), list[int]()

        def hear(solution: Solution, cost: int) -> None:
            if not costs or (cost > costs[-1] if self.puzzle.maximises else cost < costs[-1]):
                costs.append(cost)
                budget.improved(solution, cost)

        part._listener = hear
        return part

    def _turns(self, tried: list[Outcome]) -> Iterator[tuple[str, bool]]:
        """Each solver in turn, and whether it may give up. `tried` grows as they do."""
        engine = self.first.partition(":")[0]
        if self.first != self.last and not self.skips_first:
            yield self.first, True
            conflicts = int(tried[0].stats.get("conflicts", 0))
            if tried[0].count > max(2, conflicts / _CONFLICTS_A_SOLUTION):
                yield engine, False
        if self.first != self.last and self.has_model:
            yield self.last, True
            model = self.puzzle.full_model()
            is_plain = model.decisions == len(model.domains)  # auxiliaries call for learning too
            if is_plain and _loads(self.first):
                yield f"{engine}:conflicts={_LONG_TURN}", True
        yield self.last, False

    def close(self) -> None:
        for each in self.built.values():
            each.close()
