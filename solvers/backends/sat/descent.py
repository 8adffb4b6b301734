"""Minimises by tightening a bound in one live SAT engine."""

from __future__ import annotations

from ....models import Puzzle
from ....models.core.constraints import span
from ...encodings.booleans import TRUE
from ...encodings.cnf import Cnf
from ...encodings.optimising import Incumbent, Optimiser, loss_terms
from ...interface import Solver
from ...outcome import Budget, Stop
from .engine import SatEngine


class Descent(Optimiser):
    """Asks for a better solution by a step that doubles, and is 1 again after a refusal."""

    def __init__(self, solver: Solver, puzzle: Puzzle, cnf: Cnf, engine: str) -> None:
        super().__init__(solver, puzzle)
        self.cnf, self.terms = cnf, loss_terms(cnf.model)
        self.fixed, self.total = cnf.sums.total(self.terms)
        self.engine, self._is_used = SatEngine(engine, cnf), False

    def close(self) -> None:
        self.engine.close()

    def minimise(self, best: Incumbent, budget: Budget) -> Stop:
        if self._is_used:
            self.engine.reset()
        self._is_used, booleans = True, self.cnf.booleans
        try:
            self._descend(best, budget)
        finally:
            best.stats |= {"variables": booleans.count, "clauses": len(self.cnf)}
            best.stats |= self.engine.counters()
        return Stop.COMPLETE

    def _descend(self, best: Incumbent, budget: Budget) -> None:
        model, booleans = self.cnf.model, self.cnf.booleans
        best.floor = floor = span(self.terms, model.domains)[0]
        assignment, step, switch = self.engine.solve(budget), 1, booleans.count
        while True:
            if assignment:
                # The objective's terms name the bits of a wide variable themselves.
                values = booleans.decode(assignment, len(model.domains))
                loss = sum(
                    w * (model.domains[x][0] if x in booleans.bits else values[x])
                    for w, x in self.terms
                )
                best.offer(values[: model.decisions], loss)
                self._bound(loss - 1, [])
            if best.loss is None or floor >= best.loss:
                return
            target, switch = max(best.loss - step, floor), switch + 1
            assumed = [switch] * (target < best.loss - 1)
            if assumed:
                self._bound(target, [-switch])
            if assignment := self.engine.solve(budget, assumed):
                step *= 2
            else:
                best.floor = floor = target + 1
                step = 1
            self.engine.add([-switch])

    def _bound(self, loss: int, unless: list[int]) -> None:
        for clause in self.total.at_most(loss - self.fixed):
            self.engine.add([*clause, *unless, -TRUE])
