"""SAT, through python-sat."""

from __future__ import annotations

import importlib
import threading
import typing
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from typing import Any

from ..models import Model, Puzzle, Solution
from ._cnf import AtMostOne, Encoding, to_cnf
from ._interface import Built, Solver, missing
from ._outcome import Budget, Find, Outcome

Engine = typing.Literal[
    "glucose4",
    "glucose42",
    "glucose3",
    "cadical103",
    "cadical153",
    "cadical195",
    "cadical300",
    "kissat404",
    "lingeling",
    "maplechrono",
    "maplecm",
    "maplesat",
    "mergesat3",
    "minisat22",
]

# Only ending their process stops these.
_UNINTERRUPTIBLE = ("cadical", "kissat", "lingeling")


@dataclass(frozen=True)
class Sat(Solver):
    """A CNF with a Boolean for each cell and digit, solved through python-sat."""

    engine: Engine = "glucose4"
    encoding: Encoding = "extended"
    amo: AtMostOne = "pairwise"
    simplify: bool = True

    def _backend(self) -> str:
        return "cnf"

    def unavailable(self) -> str | None:
        return missing("pysat", "python-sat")

    def load(self) -> None:
        from pysat import solvers

        try:
            solvers.Solver(name=self.engine).delete()
        except solvers.NoSuchSolverError:
            raise ImportError(f"{self.engine} needs a newer python-sat") from None
        if self.amo != "pairwise":
            importlib.import_module("pysat.card")

    def build(self, puzzle: Puzzle) -> Built:
        return _Formula(puzzle.model(), self)


class _Formula(Built):
    def __init__(self, model: Model, options: Sat) -> None:
        self.name = options.engine
        self.decisions = model.decisions
        self.cnf = to_cnf(model, options.encoding, options.amo, options.simplify)
        # Loading the clauses is part of building. A run spoils the engine, so the next loads anew.
        self._unused: Any = self._load()

    def close(self) -> None:
        if self._unused:
            self._unused.delete()
            self._unused = None

    def run(self, query: Find, budget: Budget) -> Outcome:
        stats = Counter(variables=self.cnf.booleans.count, clauses=len(self.cnf.clauses))
        # Unit clauses, since Kissat would ignore assumptions.
        assumed = [[self.cnf.booleans.of(literal)] for literal in query.assume]
        search = self._one_shot if self.name.startswith("kissat") else self._incremental
        with closing(search(assumed, budget, stats)) as solutions:
            outcome = Outcome.collect(solutions, query, budget)
        return replace(outcome, stats=stats)

    def _load(self) -> Any:
        from pysat.solvers import Solver as Engine

        engine = Engine(name=self.name)
        engine.append_formula(self.cnf.clauses)
        return engine

    def _take_engine(self, extra: Sequence[Sequence[int]]) -> Any:
        engine, self._unused = self._unused or self._load(), None
        engine.append_formula(extra)
        return engine

    def _incremental(
        self, assumed: list[list[int]], budget: Budget, stats: Counter[str]
    ) -> typing.Generator[Solution]:
        interruptible = not self.name.startswith(_UNINTERRUPTIBLE)
        with self._take_engine(assumed) as engine, _alarm(engine, budget, interruptible):
            try:
                while found := (
                    engine.solve_limited(expect_interrupt=True) if interruptible else engine.solve()
                ):
                    solution = self.cnf.booleans.decode(engine.get_model(), self.decisions)
                    yield solution
                    engine.add_clause(list(self.cnf.booleans.excluding(solution)))
                if found is None:
                    raise TimeoutError
            finally:
                stats.update(engine.accum_stats())

    def _one_shot(
        self, assumed: list[list[int]], budget: Budget, stats: Counter[str]
    ) -> typing.Generator[Solution]:
        """Kissat solves once and shows no counters, so each solution takes a new engine."""
        while True:
            with self._take_engine(assumed) as engine:
                if not engine.solve():
                    return
                solution = self.cnf.booleans.decode(engine.get_model(), self.decisions)
            yield solution
            assumed.append(list(self.cnf.booleans.excluding(solution)))


@contextmanager
def _alarm(engine: Any, budget: Budget, interruptible: bool) -> Iterator[None]:
    """Interrupt the engine when the budget is spent."""
    if not interruptible or budget.remaining() > threading.TIMEOUT_MAX:
        yield
        return
    timer = threading.Timer(budget.remaining(), engine.interrupt)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()  # it must not touch the engine once that is freed
