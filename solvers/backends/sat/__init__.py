"""SAT, through python-sat."""

from __future__ import annotations

import importlib
import threading
import typing
import weakref
from collections import Counter
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace

from ....models import Literal, Minimisation, Model, Puzzle, Solution
from ....models.families.colouring import GraphColouring
from ...encodings.bounding import Bounding
from ...encodings.cnf import AtMostOne, Cnf, Encoding, to_cnf
from ...encodings.simplify import Propagate, split_givens
from ...encodings.size_guard import sparingly
from ...interface import Built, Solver, missing
from ...outcome import Budget, Find, Outcome
from .engine import COUNTING, SatEngine

Engine = typing.Literal[
    "auto",
    "gluecard4",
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

# A live engine slows down as it gathers clauses that served earlier puzzles.
_MOST_RUNS, _MOST_SOLUTIONS = 200, 2000


@dataclass(frozen=True)
class Sat(Solver):
    """A CNF with a Boolean for each cell and digit, solved through python-sat."""

    engine: Engine = "auto"
    encoding: Encoding = "extended"
    amo: typing.Literal["auto", AtMostOne] = "auto"
    simplify: bool = True
    propagate: Propagate = "auto"
    incremental: bool = False

    views = ("model", "bounded")

    def __post_init__(self) -> None:
        if self.incremental and self.engine.startswith("kissat"):
            raise ValueError("Kissat solves only once, so it cannot be incremental")

    def _backend(self) -> str:
        return "cnf"

    def unavailable(self) -> str | None:
        return missing("pysat", "python-sat")

    def load(self) -> None:
        from pysat import solvers

        try:
            SatEngine(self.engine, self._encode(Model([]))).close()
        except solvers.NoSuchSolverError:
            raise ImportError(f"{self.engine} needs a newer python-sat") from None
        if self.amo not in ("auto", "pairwise"):
            importlib.import_module("pysat.card")

    def build(self, puzzle: Puzzle) -> Built:
        if isinstance(puzzle, Minimisation):
            return Bounding(self, puzzle, learns=True)
        return sparingly(self._build, puzzle)

    def _build(self, puzzle: Puzzle) -> Built:
        # Gluecard heeds its budget only when it restarts, and on a graph it may never.
        is_graph = self.engine == "auto" and isinstance(puzzle, GraphColouring)
        options = replace(self, engine="cadical195") if is_graph else self
        return (_Assumed if self.incremental else _Formula)(puzzle.model(), options)

    def _encode(self, model: Model) -> Cnf:
        simplest = "native" if self.engine in COUNTING else "pairwise"
        amo = simplest if self.amo == "auto" else self.amo
        return to_cnf(model, self.encoding, amo, self.simplify, self.propagate)


def _collect(
    search: Generator[Solution], query: Find, budget: Budget, stats: Counter[str]
) -> Outcome:
    with closing(search):
        outcome = Outcome.collect(search, query, budget)
    # The engine's counters are read as the search is closed.
    object.__setattr__(outcome, "stats", dict(stats))
    return outcome


def _sizes(cnf: Cnf) -> Counter[str]:
    whole = {"constraints": len(cnf.at_most_ones)} if cnf.at_most_ones else {}
    return Counter(variables=cnf.booleans.count, clauses=len(cnf.clauses), **whole)


class _Formula(Built):
    """A formula and an engine for one puzzle."""

    def __init__(self, model: Model, options: Sat) -> None:
        self.name = options.engine
        self.decisions = model.decisions
        self.cnf = options._encode(model)
        # Loading the clauses is part of building. A run spoils the engine, so the next loads anew.
        self._unused: SatEngine | None = SatEngine(self.name, self.cnf)

    def close(self) -> None:
        if self._unused:
            self._unused.close()
            self._unused = None

    def run(self, query: Find, budget: Budget) -> Outcome:
        stats = _sizes(self.cnf)
        return _collect(self._solutions(query, budget, stats), query, budget, stats)

    def _solutions(self, query: Find, budget: Budget, stats: Counter[str]) -> Generator[Solution]:
        booleans = self.cnf.booleans
        engine, self._unused = self._unused or SatEngine(self.name, self.cnf), None
        with closing(engine):
            for literal in query.assume:
                engine.add([booleans.of(literal)])
            try:
                while assignment := engine.solve(budget):
                    yield (solution := booleans.decode(assignment, self.decisions))
                    engine.add(list(booleans.excluding(solution)))
            finally:
                stats.update(engine.counters())


class _Live:
    """The rules that successive puzzles share, in an engine that keeps what it learns."""

    def __init__(self, rules: Model, options: Sat) -> None:
        self.key = rules, options
        self.cnf = options._encode(rules)
        self.engine = SatEngine(options.engine, self.cnf)
        self.runs = self.solutions = 0
        # At exit too, while python-sat can still free it.
        weakref.finalize(self, self.engine.close)

    def is_worn(self) -> bool:
        return self.runs >= _MOST_RUNS or self.solutions >= _MOST_SOLUTIONS


class _Latest(threading.local):
    live: _Live | None = None


_latest = _Latest()


class _Assumed(Built):
    """One puzzle's givens, as assumptions on a live engine."""

    def __init__(self, model: Model, options: Sat) -> None:
        self.givens, others = split_givens(model)
        self.key = model._with(others), options
        self._live()

    def _live(self) -> _Live:
        live = _latest.live
        if live is None or live.is_worn() or live.key != self.key:
            live = _latest.live = _Live(*self.key)
        return live

    def run(self, query: Find, budget: Budget) -> Outcome:
        live = self._live()
        stats = _sizes(live.cnf)
        search = self._solutions(live, [*self.givens, *query.assume], budget, stats)
        return _collect(search, query, budget, stats)

    def _solutions(
        self, live: _Live, literals: list[Literal], budget: Budget, stats: Counter[str]
    ) -> Generator[Solution]:
        booleans, engine = live.cnf.booleans, live.engine
        live.runs += 1
        # The clauses against this run's solutions bind only while this Boolean is assumed.
        this_run = booleans.count + live.runs
        assumed, before = [*map(booleans.of, literals), this_run], engine.counters()
        try:
            while assignment := engine.solve(budget, assumed):
                live.solutions += 1
                yield (solution := booleans.decode(assignment, self.key[0].decisions))
                engine.add([*booleans.excluding(solution), -this_run])
        finally:
            engine.add([-this_run])
            stats.update({name: n - before[name] for name, n in engine.counters().items()})
