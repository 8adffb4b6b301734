"""Holding a dug puzzle to its level and technique."""

from __future__ import annotations

from bisect import bisect_left

from ...solvers import Budget
from ...solvers.backends.deduction.board import Board
from ...solvers.backends.deduction.catalogue import CATALOGUE
from ...solvers.backends.deduction.difficulty.rating import LEVELS, level_of
from ...solvers.backends.deduction.engine import Engine
from ..givens import Givens, Gridded, with_givens
from .digging import Plan
from .target import Target


def aimed(plan: Plan, givens: Givens, target: Target, budget: Budget) -> Gridded | None:
    """The puzzle, if it meets the target; one that is too hard may get givens back to do so."""
    puzzle = with_givens(plan.rules, givens)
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
                    LEVELS.index(level_of(with_givens(plan.rules, eased(count)), budget)) <= wanted
                )

            more = eased(bisect_left(range(len(gone)), True, 1, key=is_easy_enough))
            if target.clues and len(more) not in target.clues:
                return None
            puzzle = with_givens(plan.rules, more)
            level = LEVELS.index(level_of(puzzle, budget))
        if level != wanted:
            return None
    return puzzle if not target.technique or _needs_technique(puzzle, target, budget) else None


def _needs_technique(puzzle: Gridded, target: Target, budget: Budget) -> bool:
    """Whether `explain` uses it; and, unless a level says how hard to be, nothing harder."""
    tiers = Engine(CATALOGUE, unique=True).tiers
    last = max(n for n, tier in enumerate(tiers) if any(r.name in target.techniques for r in tier))
    board = Board(puzzle)
    board.budget, board.explains = budget, False
    engine = Engine([finder for tier in tiers[: last + 1] for finder in tier], unique=True)
    used = {finder.name for finder, _ in engine.deduce(board)}
    return not used.isdisjoint(target.techniques) and bool(target.level or not board.open)
