"""The `alphabeta` Solver: finds the exact score and a best line by null-window searches."""

from __future__ import annotations

import ctypes
import mmap
from contextlib import closing, suppress
from dataclasses import dataclass

from ....models import Puzzle
from ....models.families.othello import OthelloEndgame
from ...interface import Built, Solver, missing
from ...native.loader import compiling_is_off, load_kernel
from ...outcome import Budget, Find, Outcome
from ..minimax import outcome_of
from .kernel import alphabeta_kernel
from .memory import BETA, BUCKET_SIZE, MOVE, NODES, OTHER, OWN, ROOT, STATE_SIZE, TOP, UNFINISHED

_REFUSAL = "it takes only Othello endgames"
_SLICE = 200_000
"""Nodes between looks at the clock and at Ctrl-C: a few milliseconds."""
_MOST_BUCKETS = 2**20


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


class Search:
    """One attempt at an Othello endgame, with its own transposition table."""

    def __init__(self, game: OthelloEndgame, budget: Budget) -> None:
        self.stats = {"nodes": 0, "searches": 0}
        self._game, self._budget = game, budget
        self._start = game.start()
        self._search = load_kernel(alphabeta_kernel).search
        self._state = (ctypes.c_int64 * STATE_SIZE)()
        empties = 64 - sum(discs.bit_count() for discs in self._start)
        self._buckets = min(2 ** max(empties - 2, 6), _MOST_BUCKETS)
        # Mapped memory comes cleared and aligned, and all of it goes back to the system.
        self._table = mmap.mmap(-1, 8 * BUCKET_SIZE * self._buckets, access=mmap.ACCESS_COPY)
        with suppress(AttributeError, OSError):
            self._table.madvise(mmap.MADV_HUGEPAGE)
        self._address = ctypes.addressof(ctypes.c_char.from_buffer(self._table))

    def close(self) -> None:
        self._table.close()

    def solve(self) -> tuple[int, tuple[int, ...]]:
        """The exact score and a best line. Raises TimeoutError."""
        score = self._score()
        state, value, line = self._start, score, []
        while successors := dict(self._game.successors(state)):
            move = next(iter(successors))
            if len(successors) > 1:
                # No move beats the value, so one that is proved to reach it is a best move.
                self._test(state, value - 1)
                move = self._state[ROOT + MOVE]
            line.append(move)
            state, value = successors[move], -value
        return score, tuple(line)

    def _score(self) -> int:
        low, high, beta, run = -64, 64, -1, 0
        while low < high:
            bound = self._test(self._start, beta)
            # Most scores are near a draw, so the steps start small. They double in a long run.
            if bound > beta:
                low, run = bound, max(run, 0) + 1
                beta = min(low + _step(run), high) - 1
            else:
                high, run = bound, min(run, 0) - 1
                beta = max(high - _step(-run), low) + 1
        return low

    def _test(self, position: tuple[int, int], beta: int) -> int:
        """A bound on the score, on the same side of the odd number `beta` as the score is."""
        state = self._state
        state[ROOT + OWN], state[ROOT + OTHER] = position
        state[ROOT + BETA], state[TOP] = beta, ROOT
        self.stats["searches"] += 1
        bound = UNFINISHED
        while bound == UNFINISHED:
            self._budget.check()
            bound = self._search(state, self._address, self._buckets, state[NODES] + _SLICE)
            self.stats["nodes"] = state[NODES]
        return bound


def _step(run: int) -> int:
    return 2 << max(run - 3, 0)
