"""The `fast` backend: a compiled depth-first search for classic 9×9 Sudoku.

A vector register holds the same cell of 16 positions, a 9-bit set of candidates in each lane, so
propagation needs no shuffle, table or branch. In each round of `search`, idle lanes take the next
puzzle, and `propagate` sweeps the bands and stacks: singles, pointing, claiming and triples. A lane
that did not change guesses in a cell with the fewest candidates, and one that is solved or refuted
backtracks. No step assumes a unique solution. When a puzzle is searched alone, idle lanes take
positions from the others' stacks. `compiled=false` runs the same code as plain Python.

Other packages may use `driver`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeGuard, cast

from ....models import Puzzle, Sudoku
from ...interface import Built, Solver, missing
from ...outcome import Budget, Find, Outcome, Stop
from .kernel import fast_kernel

if TYPE_CHECKING:
    from ...native.loader import Kernel
    from .driver import Searched

_REFUSAL = "it takes only classic 9×9 Sudoku, with boxes of 3×3"


def is_classic(puzzle: Puzzle | None) -> TypeGuard[Sudoku]:
    # A subclass may have rules of its own, which the kernel would drop.
    return type(puzzle) is Sudoku and puzzle.box == (3, 3)


@dataclass(frozen=True)
class Fast(Solver):
    """Classic 9×9 only: a search in vector lanes, compiled by Numba for this processor."""

    compiled: bool = True

    def unavailable(self) -> str | None:
        return missing("numba", "numba")

    def refuses(self, puzzle: Puzzle, query: Find) -> str | None:
        if rules := puzzle.rule_names():
            return f"{_REFUSAL}, not {', '.join(rules)}"
        return None if is_classic(puzzle) else _REFUSAL

    def _precompile(self) -> None:
        self._loads()

    def _is_ready(self) -> bool:
        from ...native.loader import is_compiled

        return not self.unavailable() and is_compiled(fast_kernel)

    def _loads(self) -> bool:
        """Whether it can run in this process. If not, a worker will say why."""
        try:
            return not self.unavailable() and bool(self._kernel())
        except ImportError:
            return False

    def _kernel(self) -> Kernel:
        from ...native.loader import load_kernel  # slow to import

        return load_kernel(fast_kernel, self.compiled)

    def _versions(self) -> dict[str, str]:
        from importlib.metadata import version

        return {} if self.unavailable() else {"numba": version("numba")}

    def load(self) -> None:
        self.build(Sudoku([1] * 81)).run(Find(2), Budget())
        Fast.run_batch(self, [Sudoku([1] * 81)], Find(2), Budget())

    def build(self, puzzle: Puzzle) -> Built:
        if not is_classic(puzzle):
            raise ValueError(_REFUSAL)
        return _Givens(self._kernel(), puzzle._cells)

    def takes_batch(self, query: Find) -> bool:
        # A batch keeps two solutions of each puzzle.
        return query.limit in (1, 2) and not query.assume and super().takes_batch(query)

    def run_batch(self, puzzles: Sequence[Puzzle], query: Find, budget: Budget) -> Searched:
        from .driver import search_batch

        cells = b"".join([each._cells for each in cast("Sequence[Sudoku]", puzzles)])
        return search_batch(self._kernel(), cells, query, budget)

    def read_batch(self, answers: Searched, query: Find) -> Iterable[Outcome]:
        columns = answers.counts.tolist(), answers.solutions.tolist(), answers.guesses.tolist()
        for count, grids, guesses in zip(*columns, strict=True):
            stop = Stop.LIMIT if query.is_met(count) else Stop.COMPLETE
            kept = grids[: min(count, query.keep)]
            yield Outcome(stop, kept, count=count, stats={"guesses": guesses})


@dataclass
class _Givens(Built):
    kernel: Kernel
    cells: bytes

    def run(self, query: Find, budget: Budget) -> Outcome:
        from .driver import search_one  # it imports NumPy

        return search_one(self.kernel, self.cells, query, budget)
