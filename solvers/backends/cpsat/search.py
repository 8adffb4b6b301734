"""Enumerates solutions with CP-SAT, or optimises. Importing this imports OR-Tools."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from ortools.sat.python import cp_model

from ....models import LazyGlobal, Literal, Model, Puzzle, Solution
from ...encodings.optimising import Incumbent, Optimiser, loss_terms
from ...encodings.simplify import beyond_all_different
from ...interface import Built, Solver
from ...outcome import Budget, Find, Outcome, Stop
from ...runner.limits import NoAnswer
from .parameters import is_portfolio, limits_work
from .translation import Translation


class Search(Built):
    def __init__(
        self, model: Model, translation: Translation, threads: int, parameters: str
    ) -> None:
        self.threads, self.parameters = threads, parameters
        self.one_at_a_time = threads > 1 or is_portfolio(parameters)
        self.translation = translation
        self.lazy = [each for each in model.globals if isinstance(each, LazyGlobal)]
        self.may_repeat = self.one_at_a_time or beyond_all_different(model) is not None

    def run(self, query: Find, budget: Budget) -> Outcome:
        cp = self.translation.cp
        stats = Counter(variables=len(cp.proto.variables), constraints=len(cp.proto.constraints))
        found = _Collector(self.translation, self.lazy, query, self.may_repeat)
        stop = None
        while stop is None:
            if query.assume or self.may_repeat:
                cp = found.restart()
            solver = _solver(self.threads, self.parameters, budget)
            # Enumerating with several workers gives wrong counts, so those find one at a time.
            solver.parameters.enumerate_all_solutions = query.limit != 1 and not self.one_at_a_time
            status = _solve(solver, cp, found)
            stats.update(conflicts=solver.num_conflicts, branches=solver.num_branches)
            if status == cp_model.OPTIMAL and not (found.count or found.cuts):
                raise RuntimeError("CP-SAT found a solution but did not hand it over")
            stats.update({"cuts": len(found.cuts)} if found.cuts else {})
            # Auxiliary variables can repeat a solution without end, so it is ruled out too.
            is_open = found.cuts or found.repeated
            if query.is_met(found.count):
                stop = Stop.LIMIT
            elif is_open or (status == cp_model.OPTIMAL and self.one_at_a_time):
                stop = None if budget.remaining() else Stop.TIMEOUT
            elif status in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
                stop = Stop.COMPLETE
            elif limits_work(self.parameters) and budget.remaining():
                stop = Stop.STUCK
            else:
                stop = Stop.TIMEOUT  # FEASIBLE, too, means that it was cut short
        return Outcome(stop, found.kept, count=found.count, stats=stats)


class Optimum(Optimiser):
    """CP-SAT's own optimisation."""

    def __init__(
        self,
        solver: Solver,
        puzzle: Puzzle,
        translation: Translation,
        threads: int,
        parameters: str,
    ) -> None:
        super().__init__(solver, puzzle)
        self.translation, self.threads, self.parameters = translation, threads, parameters
        self.terms = loss_terms(self.model) if all(translation.domains) else []
        translation.cp.minimize(translation.total(self.terms))

    def minimise(self, best: Incumbent, budget: Budget) -> Stop:
        translation, cp = self.translation, self.translation.cp
        columns = [(weight, translation.integer(x).index) for weight, x in self.terms]

        class Improvements(cp_model.CpSolverSolutionCallback):
            def on_solution_callback(self) -> None:
                values = list(self.response_proto.solution)
                solution = translation.decode(values, translation.decisions)
                best.offer(solution, sum(w * values[x] for w, x in columns))

        solver = _solver(self.threads, self.parameters, budget)
        solver.parameters.absolute_gap_limit = 0  # it compares floats, which may round alike
        status = _solve(solver, cp, Improvements())
        best.stats |= {
            "variables": len(cp.proto.variables),
            "constraints": len(cp.proto.constraints),
        }
        best.stats |= {"conflicts": solver.num_conflicts, "branches": solver.num_branches}
        if status == cp_model.OPTIMAL and best.solution is None:
            raise RuntimeError("CP-SAT found a solution but did not hand it over")
        if status in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
            return Stop.COMPLETE
        if status == cp_model.FEASIBLE and abs(solver.best_objective_bound) < 2**50:
            best.floor = math.ceil(solver.best_objective_bound - 0.25)
        return Stop.STUCK if limits_work(self.parameters) and budget.remaining() else Stop.TIMEOUT


def _solver(threads: int, text: str, budget: Budget) -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    parameters = solver.parameters
    parameters.num_workers = threads
    parameters.catch_sigint_signal = False
    parameters.max_time_in_seconds = budget.remaining()
    parameters.random_seed = budget.seed % 2**31
    parameters.merge_text_format(text)
    return solver


def _solve(
    solver: cp_model.CpSolver, cp: cp_model.CpModel, callback: cp_model.CpSolverSolutionCallback
) -> cp_model.CpSolverStatus:
    if (status := solver.solve(cp, callback)) != cp_model.MODEL_INVALID:
        return status
    if "overflow" in (reason := cp.validate() or solver.solution_info()):
        raise NoAnswer(Stop.UNSUPPORTED, "its numbers are too large for CP-SAT's 64 bits")
    raise ValueError(f"CP-SAT rejects the model: {reason}")


class _Collector(cp_model.CpSolverSolutionCallback):
    """Counts distinct solutions. It stops the search when the query is met, or needs a restart."""

    def __init__(
        self, translation: Translation, lazy: list[LazyGlobal], query: Find, may_repeat: bool
    ) -> None:
        super().__init__()
        self.translation, self.lazy = translation, lazy
        self.query = query
        self.may_repeat = may_repeat
        self.kept: list[Solution] = []
        self.count = 0
        self.repeated = False
        self.cuts: list[Sequence[Literal]] = []
        """Against an assignment that broke a lazy constraint."""
        self._seen: dict[Solution, None] = {}
        self._cp: cp_model.CpModel | None = None
        self._excluded = 0

    def on_solution_callback(self) -> None:
        if self.query.is_met(self.count) or self.cuts:
            return
        if self.may_repeat or self.count < self.query.keep:
            domains, decisions = self.translation.domains, self.translation.decisions
            count = len(domains) if self.lazy else decisions
            values = self.translation.decode(list(self.response_proto.solution), count)
            self.cuts = [cut for each in self.lazy for cut in each.cuts(values, domains)]
            solution = values[:decisions]
            self.repeated |= solution in self._seen
            if self.cuts or solution in self._seen:
                self.stop_search()
                return
            self._seen[solution] = None
            if self.count < self.query.keep:
                self.kept.append(solution)
        self.count += 1
        if self.query.is_met(self.count):
            self.stop_search()

    def restart(self) -> cp_model.CpModel:
        """The model to search next: with the cuts and assumptions, less the solutions seen."""
        translation = self.translation
        for cut in self.cuts:  # they hold for every query
            translation.cp.add_bool_or(list(map(translation.boolean, cut)))
        if self.cuts or self._cp is None:
            self._cp, self._excluded = translation.cp.clone(), 0
            translation.narrow(self._cp, self.query.assume)
        for solution in islice(self._seen, self._excluded, None):
            translation.exclude(self._cp, solution)
        self.cuts, self.repeated, self._excluded = [], False, len(self._seen)
        return self._cp
