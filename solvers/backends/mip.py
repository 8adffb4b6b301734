"""The `mip` backend: a 0-1 program in SCIP, solved again with a new row for each solution.

Wide variables are in binary. SCIP optimises by itself, and shows only its last solution.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ...models import Linear, Model, Puzzle, Solution
from ..encodings.binary import in_binary, tightened
from ..encodings.inequalities import Inequalities, Row, row
from ..encodings.optimising import Incumbent, Optimiser, loss_terms
from ..encodings.simplify import leave_out_givens
from ..encodings.size_guard import refuse_if_large
from ..interface import Built, Solver, missing
from ..outcome import Budget, Find, Outcome, Stop
from ..runner.limits import NoAnswer

# SCIP works in floating point, and takes a row to hold if it does to one part in a million.
_LARGEST_SUM = 10**5
_COLUMN_CLAUSES = 10
"""A column of SCIP's takes as much memory as this many clauses."""


@dataclass(frozen=True)
class Mip(Solver):
    """A 0-1 integer program, solved by the SCIP in OR-Tools."""

    views = ("model", "objective")

    def unavailable(self) -> str | None:
        return missing("ortools", "ortools")

    def refuses(self, puzzle: Puzzle, query: Find) -> str | None:
        # With an objective, it shows only once the variables are in binary.
        return None if puzzle.has_cost else _too_large(puzzle.full_model())

    def load(self) -> None:
        self.build(Model([[0, 1]])).run(Find(2), Budget())

    def build(self, puzzle: Puzzle) -> Built:
        model = puzzle.model()
        # A Boolean for each value of a start time, say, would drown the search.
        model, bits = in_binary(tightened(model), eager=bool(model.objective))
        if reason := _too_large(model):
            raise NoAnswer(Stop.UNSUPPORTED, reason)
        refuse_if_large(_COLUMN_CLAUSES * sum(map(len, model.domains)))
        program = Inequalities(*leave_out_givens(model).simplified(), bits)
        if model.objective:
            return _Optimum(self, puzzle, program, loss_terms(model))
        return _Program(program, model.decisions)


def _too_large(model: Model) -> str | None:
    sums = [rule for rule in model.constraints if isinstance(rule, Linear)]
    for rule in [*sums, Linear(loss_terms(model), label="the objective")]:
        reach = sum(abs(weight) * _reach(model.domains[x]) for weight, x in rule.terms)
        if max(reach, abs(rule.at_least or 0), abs(rule.at_most or 0)) > _LARGEST_SUM:
            return f"the numbers in {rule.label or 'a Linear'} are too large for it"
    return None


def _reach(domain: Sequence[int]) -> int:
    """About what the coefficients of a variable's Booleans add up to."""
    return max(-domain[0], domain[-1]) if isinstance(domain, range) else sum(map(abs, domain))


class _Optimum(Optimiser):
    def __init__(
        self, solver: Solver, puzzle: Puzzle, program: Inequalities, terms: list[tuple[int, int]]
    ) -> None:
        super().__init__(solver, puzzle)
        self.program, (self.weights, self.constant) = program, program.objective(terms)
        self._unused: _Scip | None = _Scip(program, self.weights)

    def minimise(self, best: Incumbent, budget: Budget) -> Stop:
        scip, self._unused = self._unused or _Scip(self.program, self.weights), None
        booleans = self.program.booleans
        stats = Counter(variables=booleans.count - 1, constraints=len(self.program.rows), nodes=0)
        # SCIP must stop in time to hand over its solution.
        values = scip.solve(budget.part(budget.remaining() * 0.98), stats)
        best.stats |= stats
        if values:
            loss = self.constant + sum(w * values[n - 1] for n, w in self.weights.items())
            best.offer(booleans.decode(values, self.model.decisions), loss)
            if abs(bound := scip.engine.Objective().BestBound()) <= 2 * _LARGEST_SUM:
                best.floor = self.constant + math.ceil(bound - 0.25)
        return Stop.COMPLETE if scip.is_proved else Stop.TIMEOUT


class _Program(Built):
    def __init__(self, program: Inequalities, decisions: int) -> None:
        self.program, self.decisions = program, decisions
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
    def __init__(self, program: Inequalities, objective: dict[int, int] | None = None) -> None:
        from ortools.linear_solver import pywraplp

        self.engine: Any = pywraplp.Solver.CreateSolver("SCIP")
        if self.engine is None:
            raise ImportError("this build of ortools has no SCIP: pip install --upgrade ortools")
        self.variables = [self.engine.BoolVar("") for _ in range(program.booleans.count)]
        self.variables[0].SetLb(1)
        for each in program.rows:
            self.add(each)
        for boolean, weight in (objective or {}).items():
            self.engine.Objective().SetCoefficient(self.variables[boolean - 1], weight)
        self.is_proved = False
        self._parameters = pywraplp.MPSolverParameters()
        # By default it calls a solution optimal within 0.01% of the bound.
        self._parameters.SetDoubleParam(self._parameters.RELATIVE_MIP_GAP, 0)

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
        status = engine.Solve(self._parameters)
        self.is_proved = status in (engine.OPTIMAL, engine.INFEASIBLE)
        if status in (engine.OPTIMAL, engine.FEASIBLE):
            stats["nodes"] += engine.nodes()
            return [round(variable.solution_value()) for variable in self.variables]
        if status == engine.INFEASIBLE:
            return None
        if status == engine.NOT_SOLVED:
            raise TimeoutError
        budget.check()
        raise RuntimeError(f"SCIP gave up, with status {status}")
