"""The `alphabeta` Solver."""

from __future__ import annotations

from contextlib import closing, suppress
from dataclasses import dataclass

from ....models import Puzzle
from ....models.families.othello import OthelloEndgame
from ...interface import Built, Solver, missing
from ...native.loader import compiling_is_off, load_kernel
from ...outcome import Budget, Find, Outcome
from ..minimax import outcome_of
from .driver import Search
from .kernel import alphabeta_kernel

_REFUSAL = "it takes only Othello endgames"


@dataclass(frozen=True)
class AlphaBeta(Solver):
    """Othello only: alpha-beta with move ordering and a transposition table, compiled by Numba."""

    views = ("game",)

    def unavailable(self) -> str | None:
        if compiling_is_off():
            return "it runs only compiled: unset NUMBA_DISABLE_JIT, or use minimax"
        return missing("numba", "numba")

    def refuses(self, puzzle: Puzzle, query: Find) -> str | None:
        # A subclass may have rules of its own, which the kernel would drop.
        return None if type(puzzle) is OthelloEndgame else _REFUSAL

    def load(self) -> None:
        load_kernel(alphabeta_kernel)

    def build(self, puzzle: Puzzle) -> Built:
        if type(puzzle) is not OthelloEndgame:
            raise ValueError(_REFUSAL)
        return _Endgame(puzzle)

    def _precompile(self) -> None:
        with suppress(ImportError):  # a worker will say why
            if not self.unavailable():
                load_kernel(alphabeta_kernel)

    def _versions(self) -> dict[str, str]:
        from importlib.metadata import version

        return {} if self.unavailable() else {"numba": version("numba")}


@dataclass
class _Endgame(Built):
    puzzle: OthelloEndgame

    def run(self, query: Find, budget: Budget) -> Outcome:
        with closing(Search(self.puzzle, budget)) as search:
            return outcome_of(search.solve, query, search.stats)
