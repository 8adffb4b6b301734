"""OR-Tools CP-SAT."""

from __future__ import annotations

import importlib
import typing
from dataclasses import dataclass

from ..models import Puzzle
from ._interface import Built, Solver, missing


@dataclass(frozen=True)
class CpSat(Solver):
    """OR-Tools CP-SAT, on Booleans or on integers with AllDifferent."""

    model: typing.Literal["bool", "int"] = "bool"

    def unavailable(self) -> str | None:
        return missing("ortools", "ortools")

    def load(self) -> None:
        importlib.import_module("._cpsat_search", __package__)

    def build(self, puzzle: Puzzle) -> Built:
        from ._cpsat_search import Search

        return Search(puzzle.model(), booleans=self.model == "bool")
