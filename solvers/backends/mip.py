"""The `mip` backend: a 0-1 program in SCIP, solved again with a new row for each solution."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ...models import Linear, Model, Puzzle, Solution
from ..encodings.inequalities import Inequalities, Row, row
from ..encodings.simplify import leave_out_givens
from ..interface import Built, Solver, missing
from ..outcome import Budget, Find, Outcome

# SCIP works in floating point, and takes a row to hold if it does to one part in a million.
_LARGEST_SUM = 10**5


@dataclass(frozen=True)
class Mip(Solver):
    """A 0-1 integer program, solved by the SCIP in OR-Tools."""

    def unavailable(self) -> str | None:
        return missing("ortools", "ortools")

    def refuses(self, puzzle: Puzzle, query: Find) -> str | None:
        model = puzzle.model()
        for rule in model.constraints:
            if isinstance(rule, Linear):
                reach = sum(abs(w * value) for w, x in rule.terms for value in model.domains[x])
                if max(reach, abs(rule.at_least or 0), abs(rule.at_most or 0)) > _LARGEST_SUM:
                    return f"the numbers in {rule.label or 'a Linear'} are too large for it"
        return None

    def load(self) -> None:
        self.build(Model([[0, 1]])).run(Find(2), Budget())

    def build(self, puzzle: Puzzle) -> Built:
        return _Program(puzzle.model())


class _Program(Built):
    def __init__(self, model: Model) -> None:
        self.decisions = model.decisions
        self.program = Inequalities(*leave_out_givens(model).simplified())
        # Loading the rows is part of building. A run adds to them, so the next loads anew.
        self._unused: _Scip | None = _Scip(self.program)

    def run(self, query: Find, budget: Budget) -> Outcome:
        scip, self._unused = self._unused or _Scip(self.program), None
        booleans = self.program.booleans
        stats = Counter(variables=booleans.count - 1, constraints=len(self.program.rows), nodes=0)
        for literal in query.assume:
            scip.add(row([(1, booleans.of(literal))], ">=", 1))

        def solutions() -> Iterator[Solution]:
            while values := scip.solve(budget, stats):
                solution = booleans.decode(values, self.decisions)
                yield solution
                scip.add(row([(1, boolean) for boolean in booleans.excluding(solution)], ">=", 1))

        return Outcome.collect(solutions(), query, budget, stats)


class _Scip:
    def __init__(self, program: Inequalities) -> None:
        from ortools.linear_solver import pywraplp

        self.engine: Any = pywraplp.Solver.CreateSolver("SCIP")
        if self.engine is None:
            raise ImportError("this build of ortools has no SCIP: pip install --upgrade ortools")
        self.variables = [self.engine.BoolVar("") for _ in range(program.booleans.count)]
        self.variables[0].SetLb(1)
        for each in program.rows:
            self.add(each)

    def add(self, row: Row) -> None:
        low = -math.inf if row.sense == "<=" else row.bound
        constraint = self.engine.Constraint(low, math.inf if row.sense == ">=" else row.bound)
        for boolean, coefficient in row.terms.items():
            constraint.SetCoefficient(self.variables[boolean - 1], coefficient)

    def solve(self, budget: Budget, stats: Counter[str]) -> list[int] | None:
        engine, seconds = self.engine, min(budget.remaining(), 1e9)
        engine.SetTimeLimit(math.ceil(seconds * 1000) + 1)
        engine.SetSolverSpecificParametersAsString(
            f"misc/catchctrlc = FALSE\nrandomization/randomseedshift = {budget.seed % 2**31}"
        )
        status = engine.Solve()
        if status in (engine.OPTIMAL, engine.FEASIBLE):
            stats["nodes"] += engine.nodes()
            return [round(variable.solution_value()) for variable in self.variables]
        if status == engine.INFEASIBLE:
            return None
        if status == engine.NOT_SOLVED:
            raise TimeoutError
        budget.check()
        raise RuntimeError(f"SCIP gave up, with status {status}")
