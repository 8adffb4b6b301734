"""The tuned kernel for classic 9×9 Sudoku. docs/fast.md says how it works."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeGuard

from ....models import Puzzle, Sudoku, Variant
from ...interface import Built, Solver, missing
from ...outcome import Budget, Find, Outcome

if TYPE_CHECKING:
    from .kernel import Kernel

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
        if isinstance(puzzle, Variant) and (rules := puzzle.rule_names()):
            return f"{_REFUSAL}, not {', '.join(rules)}"
        return None if is_classic(puzzle) else _REFUSAL

    def _precompile(self) -> None:
        self._loads()

    def _loads(self) -> bool:
        """Whether it can run in this process. If not, a worker will say why."""
        try:
            return not self.unavailable() and bool(self._kernel())
        except ImportError:
            return False

    def _kernel(self) -> Kernel:
        from .kernel import load_kernel

        return load_kernel(self.compiled)

    def _versions(self) -> dict[str, str]:
        from importlib.metadata import version

        return {} if self.unavailable() else {"numba": version("numba")}

    def load(self) -> None:
        self.build(Sudoku([1] * 81)).run(Find(2), Budget())

    def build(self, puzzle: Puzzle) -> Built:
        if not is_classic(puzzle):
            raise ValueError(_REFUSAL)
        return _Givens(self._kernel(), puzzle._cells)


@dataclass
class _Givens(Built):
    kernel: Kernel
    cells: bytes

    def run(self, query: Find, budget: Budget) -> Outcome:
        from .driver import search_one  # it imports NumPy

        return search_one(self.kernel, self.cells, query, budget)
