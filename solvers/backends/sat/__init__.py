"""The `sat` backend: the CNF of `solvers/encodings/cnf/`, solved through python-sat.

Each further solution is found by adding a clause against the last. `engine=auto` starts with
Gluecard, which loads soonest and has native at-most-one, and moves to CaDiCaL after 2,000
conflicts. `simplify` leaves out the givens and adds implied sums, which `engine=auto` does without
for its first 300 conflicts; `propagate` also places singles first, by default from 256 variables
up. `incremental=true` keeps one engine for the rules that successive puzzles share, and passes the
givens as assumptions, so times depend on the order.
`shuffle` renumbers and reorders the formula by the seed, so that each repeat is another search.
`connectivity=lazy` adds cuts against each assignment that breaks a Connected or a SingleLoop, and
`full` encodes them at the start. An objective is bounded ever tighter in one engine.

Other packages may use `session`.
"""

from __future__ import annotations

import importlib
import threading
import typing
import weakref
from copy import copy
from dataclasses import dataclass, replace

from ....models import Minimisation, Model, Puzzle
from ....models.core.puzzle import LargeModel
from ...choices import note_choice
from ...encodings.bounding import Bounding
from ...encodings.cnf import AtMostOne, Cnf, Encoding, to_cnf
from ...encodings.simplify import Propagate, split_givens
from ...encodings.size_guard import build_guarded
from ...interface import Built, Solver, missing
from ...outcome import Budget, Find, Outcome
from .descent import Descent
from .engine import NATIVE_AT_MOST_ONE, SatEngine
from .session import SatSession, SingleUse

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


@dataclass(frozen=True)
class Sat(Solver):
    """A CNF with a Boolean for each cell and digit, solved through python-sat."""

    engine: Engine = "auto"
    encoding: Encoding = "extended"
    amo: typing.Literal["auto", AtMostOne] = "auto"
    simplify: bool = True
    propagate: Propagate = "auto"
    incremental: bool = False
    shuffle: bool = False
    connectivity: typing.Literal["lazy", "full"] = "lazy"

    views = ("model", "objective", "bounded")
    _seed = 0

    def __post_init__(self) -> None:
        if self.incremental and self.engine.startswith("kissat"):
            raise ValueError("Kissat solves only once, so it cannot be incremental")
        if self.incremental and self.shuffle:
            raise ValueError("an incremental engine keeps its formula, so it cannot shuffle")

    def _seeded(self, seed: int) -> Sat:
        if not self.shuffle:
            return self
        object.__setattr__(seeded := copy(self), "_seed", seed)
        return seeded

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
        return build_guarded(self._build, puzzle)

    def _build(self, puzzle: Puzzle) -> Built:
        # Gluecard checks its budget only when it restarts, and in a long search it may never.
        is_long = self.engine == "auto" and isinstance(puzzle, LargeModel)
        options = replace(self, engine="cadical195") if is_long else self
        if is_long:
            note_choice("engine", options.engine)
        model = puzzle.full_model()
        if self.incremental and not model.objective:
            return _Incremental(model, options)
        # Late Booleans would escape a shuffle, and clash with a descent's own.
        is_plain = not (self.shuffle or model.objective)
        cnf = options._encode(model, defer=is_plain and options.engine == "auto")
        if self.shuffle:
            cnf.shuffle(self._seed)
        if model.objective:
            return Descent(self, puzzle, cnf, options.engine)
        return SingleUse(model, cnf, options.engine)

    def _encode(self, model: Model, defer: bool = False) -> Cnf:
        simplest = "native" if self.engine in NATIVE_AT_MOST_ONE else "pairwise"
        amo = simplest if self.amo == "auto" else self.amo
        if self.amo == "auto":
            note_choice("amo", amo)
        lazy = self.connectivity == "lazy"
        return to_cnf(
            model, self.encoding, amo, self.simplify, self.propagate, lazy=lazy, defer=defer
        )


class _Latest(threading.local):
    key: tuple[Model, Sat] | None = None
    session: SatSession


_latest = _Latest()


class _Incremental(Built):
    """A puzzle's givens, as assumptions on the session that it shares with the puzzles before."""

    def __init__(self, model: Model, options: Sat) -> None:
        self.givens, others = split_givens(model)
        self.key = model._with(others), options
        self._session().reset_if_due()

    def _session(self) -> SatSession:
        if _latest.key != self.key:
            rules, options = self.key
            cnf = options._encode(rules)
            session = SatSession(rules, cnf, options.engine, most_runs=200, most_solutions=2000)
            # At exit too, while python-sat can still free it.
            weakref.finalize(session, session.engine.close)
            _latest.key, _latest.session = self.key, session
        return _latest.session

    def run(self, query: Find, budget: Budget) -> Outcome:
        assuming = Find(query.limit, [*self.givens, *query.assume], keep=query.keep)
        return self._session().run(assuming, budget)
