"""The cheapest solution from a backend that only takes Models: one Model for each bound."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace

from ..models import Minimisation
from ._interface import Built, Solver
from ._outcome import Budget, Find, Optimise, Outcome, Stop

_SIZES = ("variables", "clauses", "constraints", "vertices", "edges")


@dataclass
class Bounding(Built):
    """The bound falls from the puzzle's first solution, or else grows from its lower bound."""

    solver: Solver
    puzzle: Minimisation

    def run(self, query: Find, budget: Budget) -> Outcome:
        puzzle, stats = self.puzzle, Counter[str](bounds=0)
        if puzzle.obstacle():
            return Outcome(Stop.COMPLETE)
        optimising = isinstance(query, Optimise)
        low, best = puzzle.lower_bound(), puzzle.first_solution()
        stop = Stop.COMPLETE
        while best is None or (low < puzzle.cost(best) and (optimising or query.limit != 1)):
            bound = low if best is None else puzzle.cost(best) - puzzle.cost_step
            outcome = self._ask(bound, Find(1), budget, stats)
            if outcome.solutions:
                best = outcome.solutions[0]
                if puzzle.cost(best) > bound:
                    raise RuntimeError(f"a solution breaks the bound of {bound}")
            elif outcome.complete:
                low = bound + puzzle.cost_step
            else:
                stop = outcome.stop
                break
        if optimising:
            found, cost = ([], None) if best is None else ([best], puzzle.cost(best))
            return Outcome(stop, found, cost=cost, bound=low, stats=stats)
        if best is None or stop is not Stop.COMPLETE:
            return Outcome(stop, stats=stats)
        if query.limit == 1:
            return Outcome(Stop.LIMIT, [best], stats=stats)
        return replace(self._ask(puzzle.cost(best), query, budget, stats), stats=dict(stats))

    def _ask(self, bound: int, query: Find, budget: Budget, stats: Counter[str]) -> Outcome:
        try:
            budget.check()
            with self.solver.build(self.puzzle.bounded(bound)) as built:
                outcome = built.run(query, budget)
        except TimeoutError:
            return Outcome(Stop.TIMEOUT)
        stats["bounds"] += 1
        for name, value in outcome.stats.items():
            if isinstance(value, int):
                stats[name] = max(stats[name], value) if name in _SIZES else stats[name] + value
        return outcome
