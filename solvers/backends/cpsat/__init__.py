"""The `cpsat` backend: OR-Tools CP-SAT.

`model=bool` has a Boolean for each open candidate, with presolve, probing, inprocessing, symmetry
and linearization off. `model=int` has integers, AllDifferent and OR-Tools' defaults. It enumerates
with one worker, since more give wrong counts; with more, it excludes each solution and restarts.

Other packages use nothing in it.
"""

from __future__ import annotations

import typing
from dataclasses import dataclass

from ....models import Minimisation, Model, Puzzle
from ...encodings.bounding import Bounding
from ...encodings.simplify import Propagate
from ...encodings.size_guard import build_guarded
from ...interface import Built, Solver, missing
from ...outcome import Budget, Find


@dataclass(frozen=True)
class CpSat(Solver):
    """OR-Tools CP-SAT, on Booleans or on integers with AllDifferent."""

    model: typing.Literal["bool", "int"] = "bool"
    threads: int = 1
    propagate: Propagate = "auto"

    views = ("model", "bounded")

    def __post_init__(self) -> None:
        if self.threads < 1:
            raise ValueError("threads must be at least 1")

    def unavailable(self) -> str | None:
        return missing("ortools", "ortools")

    def load(self) -> None:
        # The first solve in a process also sets the engine up; no puzzle should pay for that.
        self.build(Model([[0, 1]])).run(Find(2), Budget())

    def build(self, puzzle: Puzzle) -> Built:
        if isinstance(puzzle, Minimisation):
            return Bounding(self, puzzle, learns=True)
        return build_guarded(self._build, puzzle)

    def _build(self, puzzle: Puzzle) -> Built:
        from .search import Search

        return Search(puzzle.model(), self.model == "bool", self.threads, self.propagate)
