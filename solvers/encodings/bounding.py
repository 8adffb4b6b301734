"""Minimises with a backend that takes only Models, by solving a Model for each bound."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass, replace

from ...models import Minimisation, Solution
from ...models.core.puzzle import LargeModel
from ..interface import Built, Solver
from ..outcome import Budget, Find, Optimise, Outcome, Stop
from .size_guard import MOST_CLAUSES

_SIZES = ("variables", "clauses", "constraints", "vertices", "edges")
_RISING_SHARE = 0.85
_SAFE_SHARE = 0.95
"""A worker that overruns its limit is ended, and its bounds are lost with it."""
_CLAUSE_S = 5e-6
"""Ample time to encode a clause and load it, neither of which can be interrupted."""


@dataclass
class _Gap:
    """No solution is cheaper than `low`, and `best` is the cheapest so far."""

    low: int
    best: Solution | None = None
    high: float = math.inf


@dataclass
class Bounding(Built):
    """Raises the bound from the puzzle's lower bound, until there is a solution.

    That is cheapest: a proof needs the last two bounds anyway, and earlier ones are far easier.
    If it stalls, the rest of the time goes to improving on the puzzle's first solution.
    """

    solver: Solver
    puzzle: Minimisation
    learns: bool = False
    """Whether the solver learns clauses, and so is tied to no order of the variables."""

    def run(self, query: Find, budget: Budget) -> Outcome:
        puzzle, stats = self.puzzle, Counter[str](bounds=0)
        if puzzle.obstacle():
            return Outcome(Stop.COMPLETE)
        optimising, first = isinstance(query, Optimise), puzzle.first_solution()
        if first is not None and not optimising and query.limit == 1:
            return Outcome(Stop.LIMIT, [first], stats=stats)
        gap = _Gap(puzzle.lower_bound(), first, math.inf if first is None else puzzle.cost(first))
        if optimising and first is not None:
            budget.improved(first, int(gap.high))
            budget = budget.part(budget.remaining() * _SAFE_SHARE)
        rising, stop = budget.part(budget.remaining() * _RISING_SHARE), None
        while not stop and gap.low < gap.high:
            may_fall = optimising and gap.low + puzzle.cost_step < gap.high < math.inf
            stop = self._narrow(gap, gap.low, rising if may_fall else budget, stats)
        if optimising:
            while gap.low < gap.high < math.inf:
                if self._narrow(gap, int(gap.high) - puzzle.cost_step, budget, stats):
                    break
            found, cost = ([], None) if gap.best is None else ([gap.best], int(gap.high))
            stop = stop if stop and gap.low < gap.high else Stop.COMPLETE
            return Outcome(stop, found, cost=cost, bound=gap.low, stats=stats)
        if stop or gap.best is None:
            return Outcome(stop or Stop.ERROR, stats=stats)
        if query.limit == 1:
            return Outcome(Stop.LIMIT, [gap.best], stats=stats)
        return replace(self._ask(gap.low, query, budget, stats), stats=dict(stats))

    def _narrow(self, gap: _Gap, bound: int, budget: Budget, stats: Counter[str]) -> Stop | None:
        """Decide whether a solution costs at most `bound`. Returns the Stop if that fails."""
        outcome = self._ask(bound, Find(1), budget, stats)
        if outcome.solutions:
            gap.best = outcome.solutions[0]
            gap.high = self.puzzle.cost(gap.best)
            if not gap.low <= gap.high <= bound:
                raise RuntimeError(f"a solution costs {gap.high}, not {gap.low} to {bound}")
            budget.improved(gap.best, gap.high)
        elif outcome.complete:
            gap.low = bound + self.puzzle.cost_step
        else:
            return outcome.stop
        return None

    def _ask(self, bound: int, query: Find, budget: Budget, stats: Counter[str]) -> Outcome:
        try:
            budget.check()
            outcome = self._search(bound, query, budget)
        except TimeoutError:
            return Outcome(Stop.TIMEOUT)
        stats["bounds"] += bool(outcome.stats)
        for name, value in outcome.stats.items():
            if isinstance(value, int):
                stats[name] = max(stats[name], value) if name in _SIZES else stats[name] + value
        return outcome

    def _search(self, bound: int, query: Find, budget: Budget) -> Outcome:
        puzzle = self.puzzle.bounded(bound)
        if isinstance(puzzle, LargeModel):
            clauses = puzzle._estimated_clauses()
            puzzle = puzzle._for_clause_learning() if self.learns else puzzle
            if clauses > MOST_CLAUSES:
                return Outcome(Stop.STUCK)
            if clauses * _CLAUSE_S > budget.remaining():
                return Outcome(Stop.TIMEOUT)
            budget = budget.part(budget.remaining() - clauses * _CLAUSE_S / 2)
        with self.solver.build(puzzle) as built:
            return built.run(query, budget)
