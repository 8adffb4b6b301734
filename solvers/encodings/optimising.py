"""Answers every query about a puzzle with an objective, given a backend's way of improving."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ...models import Model, Objective, Puzzle, Solution
from ..interface import Built, Solver
from ..outcome import Budget, Find, Optimise, Outcome, Stop


@dataclass
class Incumbent:
    """The best solution so far. Engines always minimise the `loss`: see `loss_terms`."""

    objective: Objective
    budget: Budget
    solution: Solution | None = None
    loss: int | None = None
    floor: int | None = None
    """A loss that no solution is under, once one is proved."""
    stats: dict[str, float] = field(default_factory=dict)

    def offer(self, solution: Sequence[int], loss: int) -> None:
        if self.loss is None or loss < self.loss:
            self.solution, self.loss = tuple(solution), loss
            self.budget.improved(self.solution, self.cost(loss))

    def cost(self, loss: int) -> int:
        return self.objective.offset + (-loss if self.objective.maximise else loss)


def loss_terms(model: Model) -> list[tuple[int, int]]:
    """The sum to minimise: the objective with no offset, negated if it is to be maximised."""
    goal = model.objective or Objective([])
    return [(-weight if goal.maximise else weight, variable) for weight, variable in goal.terms]


class Optimiser(Built):
    """A subclass finds the best solution. Other queries go to the solver, with no objective."""

    def __init__(self, solver: Solver, puzzle: Puzzle) -> None:
        self.solver, self.puzzle, self.model = solver, puzzle, puzzle.full_model()

    @abstractmethod
    def minimise(self, best: Incumbent, budget: Budget) -> Stop:
        """Offer solutions to `best`. COMPLETE means that none is better. Raises TimeoutError."""

    def run(self, query: Find, budget: Budget) -> Outcome:
        model, objective = self.model, self.model.objective
        assert objective
        if query.assume:
            return Outcome(Stop.UNSUPPORTED, message="it takes no assumptions with an objective")
        rules = list(model.constraints)
        if isinstance(query, Optimise) or query.limit != 1:
            outcome = self._optimum(Incumbent(objective, budget), budget)
            if isinstance(query, Optimise):
                return outcome
            if not outcome.complete or outcome.cost is None:
                return Outcome(outcome.stop, stats=outcome.stats)
            rules.append(objective._as_good_as(outcome.cost))
        with self.solver.build(model._with(rules, objective=None)) as built:
            return built.run(query, budget)

    def _optimum(self, best: Incumbent, budget: Budget) -> Outcome:
        try:
            budget.check()
            stop = self.minimise(best, budget)
        except TimeoutError:
            stop = Stop.TIMEOUT
        floor = best.loss if stop is Stop.COMPLETE else best.floor
        outcome = Outcome(stop, bound=None if floor is None else best.cost(floor), stats=best.stats)
        if best.solution is None or best.loss is None:
            return outcome
        # Short of the optimum, auxiliary variables in the objective may have slack.
        is_exact = outcome.complete or all(x < self.model.decisions for x in best.objective.scope)
        cost = best.cost(best.loss)
        if not is_exact and self.puzzle.check(best.solution):
            cost = self.puzzle.cost(best.solution)
        return replace(outcome, solutions=[best.solution], count=1, cost=cost)
