"""What a puzzle with one solution could do without."""

from __future__ import annotations

from collections.abc import Iterator

from ..models import Literal, Solution
from ..solvers import Budget
from ._givens import Gridded, givens_of, with_givens
from ._oracle import Oracle


def redundant_givens(puzzle: Gridded, solution: Solution, budget: Budget) -> list[int]:
    """The cells whose givens could go, one at a time. `solution` must be the only one.

    Raises TimeoutError.
    """
    return list(spare_givens(puzzle, solution, Oracle(budget)))


def spare_givens(puzzle: Gridded, solution: Solution, oracle: Oracle) -> Iterator[int]:
    givens = givens_of(puzzle)
    for cell in givens:
        rest = with_givens(puzzle, {at: digit for at, digit in givens.items() if at != cell})
        # Any second solution would have to differ in this very cell.
        if not oracle.find(rest, 1, [~Literal(cell, solution[cell])]):
            yield cell
