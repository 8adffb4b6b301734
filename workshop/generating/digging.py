"""Digging: removes givens from a full grid while one solution is left, then meets the target."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ...models import Literal, Solution, Sudoku, Variant
from ...solvers import Budget, Find, Stop, get_solver
from ...solvers.backends.deduction.board import Board
from ...solvers.backends.deduction.catalogue import CATALOGUE, Finder
from ...solvers.backends.deduction.difficulty.rating import LEVELS, level_of
from ...solvers.backends.deduction.engine import Engine
from ...solvers.encodings.simplify import leave_out_givens
from .target import Target

if TYPE_CHECKING:
    from ...solvers.native.loader import Kernel

Givens = Mapping[int, int]
"""Digits, by the numbers of their cells."""
Orbit = tuple[int, ...]
_LARGEST_SEARCHED = 12
"""Above this size, the last few givens of a minimal puzzle take minutes to find."""


class Plan(NamedTuple):
    """One attempt: a full grid, and the order in which to remove its givens."""

    rules: Sudoku | Variant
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
            domains = leave_out_givens(plan.rules.with_givens(givens).model(), "true").domains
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
    """Remove givens orbit by orbit. Several are tried at once, for as long as that works."""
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


def dig_batch(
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


def fit_to_target(
    plan: Plan, givens: Givens, target: Target, budget: Budget
) -> Sudoku | Variant | None:
    """The puzzle, if it meets the target; one that is too hard may get givens back to do so."""
    puzzle = plan.rules.with_givens(givens)
    if target.clues and len(givens) not in target.clues:
        return None
    if target.level:
        wanted = LEVELS.index(target.level)
        level = LEVELS.index(level_of(puzzle, budget))
        if level > wanted and not target.minimal:
            gone = [orbit for orbit in reversed(plan.order) if orbit[0] not in givens]

            def eased(count: int) -> Givens:
                return {**givens, **{c: plan.grid[c] for orbit in gone[:count] for c in orbit}}

            def is_easy_enough(count: int) -> bool:
                return (
                    LEVELS.index(level_of(plan.rules.with_givens(eased(count)), budget)) <= wanted
                )

            more = eased(bisect_left(range(len(gone)), True, 1, key=is_easy_enough))
            if target.clues and len(more) not in target.clues:
                return None
            puzzle = plan.rules.with_givens(more)
            level = LEVELS.index(level_of(puzzle, budget))
        if level != wanted:
            return None
    return puzzle if not target.technique or _needs_technique(puzzle, target, budget) else None


def finders_for(target: Target) -> list[Finder]:
    """The techniques of `explain`, as far as the one that the target asks for."""
    tiers = Engine(CATALOGUE, unique=True).tiers
    last = max(n for n, tier in enumerate(tiers) if any(r.name in target.techniques for r in tier))
    return [finder for tier in tiers[: last + 1] for finder in tier]


def _needs_technique(puzzle: Sudoku | Variant, target: Target, budget: Budget) -> bool:
    """Whether `explain` uses it; and, unless a level says how hard to be, nothing harder."""
    board = Board(puzzle)
    board.budget, board.explains = budget, False
    used = {finder.name for finder, _ in Engine(finders_for(target), unique=True).deduce(board)}
    return not used.isdisjoint(target.techniques) and bool(target.level or not board.open)
