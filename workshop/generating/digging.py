"""Taking givens from a full grid, in a random order, as long as one solution is left."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ...models import Literal, Solution
from ...solvers import Budget, Find, Stop, get_solver
from ...solvers.encodings.simplify import leave_out_givens
from ..givens import Givens, Gridded, with_givens
from .target import Target

if TYPE_CHECKING:
    from ...solvers.native.loader import Kernel

Orbit = tuple[int, ...]
_LARGEST_SEARCHED = 12
"""Above this size, the last few givens of a minimal puzzle take minutes to find."""


class Plan(NamedTuple):
    """An attempt, before any given is taken away."""

    rules: Gridded
    grid: Solution
    order: Sequence[Orbit]
    floor: int
    """No fewer givens than this are left."""


def dig(plan: Plan, target: Target, budget: Budget) -> dict[int, int] | None:
    """The givens; or None if they had to be minimal and are not."""
    with get_solver("sat:incremental=true").build(plan.rules) as built:

        def is_unique(givens: Givens) -> bool:
            found = built.run(Find(2, [Literal(*given) for given in givens.items()]), budget)
            if found.stop is Stop.TIMEOUT:
                raise TimeoutError
            return found.count == 1

        def falls_to_singles(givens: Givens) -> bool:
            budget.check()
            domains = leave_out_givens(with_givens(plan.rules, givens).model(), "true").domains
            return all(len(domain) == 1 for domain in domains)

        demanding = (
            target.minimal or target.technique or target.level not in (None, "easy", "medium")
        )
        givens = dict(enumerate(plan.grid))
        if target.size > _LARGEST_SEARCHED and target.variant != "killer" and not demanding:
            givens = _thin(givens, plan, falls_to_singles)
            if not target.clues or len(givens) in target.clues:
                return givens
        givens = _thin(givens, plan, is_unique)
        if target.minimal and (target.symmetry != "none" or plan.floor):
            fewer = ({c: d for c, d in givens.items() if c != cell} for cell in givens)
            return None if any(map(is_unique, fewer)) else givens
        return givens


def _thin(givens: dict[int, int], plan: Plan, is_sound: Callable[[Givens], bool]) -> dict[int, int]:
    """As if orbit by orbit; but several are tried at once, for as long as that keeps working."""
    waiting = [orbit for orbit in plan.order if orbit[0] in givens]
    stride = len(waiting)
    while waiting:
        gone = {cell for orbit in waiting[:stride] for cell in orbit}
        trial = {cell: digit for cell, digit in givens.items() if cell not in gone}
        if len(trial) >= plan.floor and is_sound(trial):
            givens, waiting = trial, waiting[stride:]
        elif stride > 1:
            stride //= 2
        else:
            waiting = waiting[1:]
    return givens


def dig_together(
    plans: Sequence[Plan], target: Target, kernel: Kernel, budget: Budget
) -> list[dict[int, int] | None]:
    """`dig` for classic 9×9 grids, with the same results. The kernel takes all grids at once."""
    import numpy as np

    from ...solvers.backends.fast.driver import Digits, search_all

    def are_unique(puzzles: Digits) -> np.ndarray:
        budget.check()
        found = search_all(kernel, puzzles, 2, 2**62, budget.check)
        if not (found.passed.all() and found.counts.all()):
            raise RuntimeError("the kernel gave a wrong answer")
        return found.counts == 1

    numbers = {orbit: number for number, orbit in enumerate(target.orbits)}
    cells = np.zeros((len(numbers), 81), np.bool_)
    for orbit, number in numbers.items():
        cells[number, orbit] = True
    puzzles = np.array([plan.grid for plan in plans], np.uint8)
    floors = np.array([plan.floor for plan in plans])
    for turn in np.array([[numbers[orbit] for orbit in plan.order] for plan in plans]).T:
        trials = puzzles * ~cells[turn]
        kept = are_unique(trials) & (np.count_nonzero(trials, axis=1) >= floors)
        puzzles[kept] = trials[kept]
    wanted = np.ones(len(plans), np.bool_)
    if target.minimal and (target.symmetry != "none" or floors.any()):
        for cell in range(81):
            rows = np.flatnonzero(wanted & (puzzles[:, cell] > 0))
            trials = puzzles[rows]
            trials[:, cell] = 0
            wanted[rows] = ~are_unique(trials)
    return [
        {cell: digit for cell, digit in enumerate(digits) if digit} if is_wanted else None
        for digits, is_wanted in zip(puzzles.tolist(), wanted.tolist(), strict=True)
    ]
