"""One SAT engine that takes many questions about a puzzle, and keeps what it learns."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from contextlib import closing

from ...models import Literal, Model, Solution
from ...solvers import Budget, Built, Find, Outcome
from ...solvers.backends.sat.engine import SatEngine
from ...solvers.encodings.cnf import to_cnf

# The clauses that served earlier questions slow an engine down.
_MOST_RUNS = 1000


class Session(Built):
    def __init__(self, model: Model) -> None:
        self.cnf = to_cnf(model, "extended", "native", True, "auto")
        self.engine = SatEngine("auto", self.cnf)
        self._decisions, self._runs = model.decisions, 0

    def close(self) -> None:
        self.engine.close()

    def decode(self, assignment: Sequence[int]) -> Solution:
        return self.cnf.booleans.decode(assignment, self._decisions)

    def run(self, query: Find, budget: Budget) -> Outcome:
        with closing(self._solutions(query.assume, budget)) as search:
            return Outcome.collect(search, query, budget)

    def _solutions(self, assume: Sequence[Literal], budget: Budget) -> Generator[Solution]:
        booleans = self.cnf.booleans
        if self._runs >= _MOST_RUNS:
            self.engine.close()
            self.engine, self._runs = SatEngine("auto", self.cnf), 0
        self._runs += 1
        # The clauses against this run's solutions bind only while this Boolean is assumed.
        this_run = booleans.count + self._runs
        assumed = [this_run, *dict.fromkeys(map(booleans.of, assume))]
        try:
            while assignment := self.engine.solve(budget, assumed):
                yield (solution := self.decode(assignment))
                self.engine.add([*booleans.excluding(solution), -this_run])
        finally:
            self.engine.add([-this_run])

    def core(self, facts: Sequence[Literal], budget: Budget) -> list[Literal] | None:
        """Some of the facts that cannot all hold, or None if all can. Raises TimeoutError."""
        assumed = list(map(self.cnf.booleans.of, facts))
        if self.engine.solve(budget, list(dict.fromkeys(assumed))):
            return None
        # With no core to go by, all of them is the answer that is sure to be right.
        used = set(self.engine._engine.get_core() or assumed)
        return [fact for fact, boolean in zip(facts, assumed, strict=True) if boolean in used]
