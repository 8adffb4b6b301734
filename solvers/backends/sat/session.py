"""Enumerates solutions on a SAT engine: once, or in an incremental session."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from ....models import Literal, Model, Solution
from ...encodings.cnf import Cnf, to_cnf
from ...interface import Built
from ...outcome import Budget, Find, Outcome
from .engine import SatEngine


class SatSession(Built):
    """One engine that answers many queries about a Model, and keeps the clauses that it learns.

    Old clauses slow an engine down, so it is reset after `most_runs` runs or `most_solutions`.
    """

    def __init__(
        self,
        model: Model,
        cnf: Cnf | None = None,
        engine: str = "auto",
        most_runs: int = 1000,
        most_solutions: float = math.inf,
    ) -> None:
        self.cnf = to_cnf(model, lazy=True) if cnf is None else cnf
        self.engine = SatEngine(engine, self.cnf)
        self._decisions, self._runs, self._solutions = model.decisions, 0, 0
        self._most_runs, self._most_solutions = most_runs, most_solutions

    def close(self) -> None:
        self.engine.close()

    def reset_if_due(self) -> None:
        if self._runs >= self._most_runs or self._solutions >= self._most_solutions:
            self.engine.reset()
            self._runs = self._solutions = 0

    def decode(self, assignment: Sequence[int]) -> Solution:
        return self.cnf.booleans.decode(assignment, self._decisions)

    def run(self, query: Find, budget: Budget) -> Outcome:
        self.reset_if_due()
        self._runs += 1
        # An activation literal: this run's blocking clauses bind only while it is assumed.
        active, before = self.cnf.booleans.count + self._runs, self.engine.counters()
        assumed = [active, *dict.fromkeys(map(self.cnf.booleans.of, query.assume))]
        try:
            outcome = self._enumerate(query, budget, assumed, before)
        finally:
            self.engine.add([-active])
        self._solutions += outcome.count
        return outcome

    def core(self, facts: Sequence[Literal], budget: Budget) -> list[Literal] | None:
        """Some of the facts that cannot all hold, or None if all can. Raises TimeoutError."""
        assumed = list(map(self.cnf.booleans.of, facts))
        if self.engine.solve(budget, list(dict.fromkeys(assumed))):
            return None
        # If the engine gives no core, all the facts are one.
        used = set(self.engine.core() or assumed)
        return [fact for fact, boolean in zip(facts, assumed, strict=True) if boolean in used]

    def _enumerate(
        self, query: Find, budget: Budget, assumed: list[int], before: dict[str, int]
    ) -> Outcome:
        """The first of `assumed`, if any, is the activation literal."""
        cnf, inactive = self.cnf, [-active for active in assumed[:1]]

        def solutions() -> Iterator[Solution]:
            while assignment := self.engine.solve(budget, assumed):
                yield (solution := self.decode(assignment))
                self.engine.add([*cnf.booleans.excluding(solution), *inactive])

        outcome = Outcome.collect(solutions(), query, budget)
        stats = {"variables": cnf.booleans.count, "clauses": len(cnf)}
        stats |= {"constraints": len(cnf.at_most_ones)} if cnf.at_most_ones else {}
        stats |= {name: n - before.get(name, 0) for name, n in self.engine.counters().items()}
        object.__setattr__(outcome, "stats", stats)  # replace() would copy every solution
        return outcome


class SingleUse(SatSession):
    """Takes assumptions as unit clauses, which every engine can, and so resets after each run."""

    def run(self, query: Find, budget: Budget) -> Outcome:
        if self._runs:
            self.engine.reset()
        self._runs = 1
        for literal in query.assume:
            self.engine.add([self.cnf.booleans.of(literal)])
        return self._enumerate(query, budget, [], {})
