"""Enumerating solutions with CP-SAT. Importing this imports OR-Tools."""

from __future__ import annotations

from collections import Counter

from ortools.sat.python import cp_model

from ....models import Model, Solution
from ...encodings.simplify import Propagate, beyond_all_different
from ...interface import Built
from ...outcome import Budget, Find, Outcome, Stop
from .models import BooleanModel, IntegerModel, Translation


class Search(Built):
    def __init__(self, model: Model, booleans: bool, threads: int, propagate: Propagate) -> None:
        self.booleans = booleans
        self.threads = threads
        self.translation = BooleanModel(model, propagate) if booleans else IntegerModel(model)
        self.may_repeat = threads > 1 or beyond_all_different(model) is not None

    def run(self, query: Find, budget: Budget) -> Outcome:
        cp = self.translation.cp
        stats = Counter(variables=len(cp.proto.variables), constraints=len(cp.proto.constraints))
        if query.assume or self.may_repeat:
            cp = cp.clone()
            self.translation.narrow(cp, query.assume)
        found = _Collector(self.translation, query, self.may_repeat)
        stop = None
        while stop is None:
            solver = self._solver(query, budget)
            status = solver.solve(cp, found)
            stats.update(conflicts=solver.num_conflicts, branches=solver.num_branches)
            if status == cp_model.MODEL_INVALID:
                raise ValueError(f"CP-SAT rejects the model: {cp.validate()}")
            if status == cp_model.OPTIMAL and not found.count:
                raise RuntimeError("CP-SAT found a solution but did not hand it over")
            if query.is_met(found.count):
                stop = Stop.LIMIT
            elif found.repeated:
                # Auxiliary variables can repeat a solution without end: rule it out and start over.
                found.exclude_all(cp)
            elif status == cp_model.OPTIMAL and self.threads > 1:
                found.exclude_all(cp)
            elif status in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
                stop = Stop.COMPLETE
            else:
                stop = Stop.TIMEOUT  # FEASIBLE, too, means that it was cut short
        return Outcome(stop, found.kept, count=found.count, stats=stats)

    def _solver(self, query: Find, budget: Budget) -> cp_model.CpSolver:
        solver = cp_model.CpSolver()
        parameters = solver.parameters
        parameters.num_workers = self.threads
        # Enumerating with several workers gives wrong counts, so those find one at a time.
        parameters.enumerate_all_solutions = query.limit != 1 and self.threads == 1
        parameters.catch_sigint_signal = False
        parameters.max_time_in_seconds = budget.remaining()
        parameters.random_seed = budget.seed % 2**31
        if self.booleans:
            # On models this small, these cost more than they save.
            parameters.cp_model_presolve = False
            parameters.cp_model_probing_level = 0
            parameters.use_sat_inprocessing = False
            parameters.symmetry_level = 0
            parameters.linearization_level = 0
        return solver


class _Collector(cp_model.CpSolverSolutionCallback):
    """Counts distinct solutions. It stops the search when the query is met, or at a repeat."""

    def __init__(self, translation: Translation, query: Find, may_repeat: bool) -> None:
        super().__init__()
        self.translation = translation
        self.query = query
        self.may_repeat = may_repeat
        self.kept: list[Solution] = []
        self.count = 0
        self.repeated = False
        self._seen: dict[Solution, None] = {}

    def on_solution_callback(self) -> None:
        if self.query.is_met(self.count):
            return
        if self.may_repeat or self.count < self.query.keep:
            solution = self.translation.decode(list(self.response_proto.solution))
            if solution in self._seen:
                self.repeated = True
                self.stop_search()
                return
            self._seen[solution] = None
            if self.count < self.query.keep:
                self.kept.append(solution)
        self.count += 1
        if self.query.is_met(self.count):
            self.stop_search()

    def exclude_all(self, cp: cp_model.CpModel) -> None:
        for solution in self._seen:
            self.translation.exclude(cp, solution)
        self._seen.clear()
        self.repeated = False
