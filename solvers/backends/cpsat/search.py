"""Translates a Model for CP-SAT, and enumerates its solutions. Importing this imports OR-Tools."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence

from ortools.sat.python import cp_model, cp_model_helper

from ....models import Clause, Linear, Literal, Model, Solution, Table
from ...encodings.booleans import Booleans
from ...encodings.implied_sums import with_implied_sums
from ...encodings.simplify import (
    Propagate,
    Reduced,
    apply_givens,
    beyond_all_different,
    leave_out_givens,
    restrict,
    split_houses,
)
from ...interface import Built
from ...outcome import Budget, Find, Outcome, Stop
from .parameters import is_portfolio, limits_work


class Search(Built):
    def __init__(
        self, model: Model, booleans: bool, threads: int, propagate: Propagate, parameters: str
    ) -> None:
        self.threads, self.parameters = threads, parameters
        self.one_at_a_time = threads > 1 or is_portfolio(parameters)
        self.translation = BooleanModel(model, propagate) if booleans else IntegerModel(model)
        self.may_repeat = self.one_at_a_time or beyond_all_different(model) is not None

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
            elif status == cp_model.OPTIMAL and self.one_at_a_time:
                found.exclude_all(cp)
            elif status in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
                stop = Stop.COMPLETE
            elif limits_work(self.parameters) and budget.remaining():
                stop = Stop.STUCK
            else:
                stop = Stop.TIMEOUT  # FEASIBLE, too, means that it was cut short
        return Outcome(stop, found.kept, count=found.count, stats=stats)

    def _solver(self, query: Find, budget: Budget) -> cp_model.CpSolver:
        solver = cp_model.CpSolver()
        parameters = solver.parameters
        parameters.num_workers = self.threads
        # Enumerating with several workers gives wrong counts, so those find one at a time.
        parameters.enumerate_all_solutions = query.limit != 1 and not self.one_at_a_time
        parameters.catch_sigint_signal = False
        parameters.max_time_in_seconds = budget.remaining()
        parameters.random_seed = budget.seed % 2**31
        parameters.merge_text_format(self.parameters)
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


def _with_domain(low: int, high: int) -> cp_model_helper.IntegerVariableProto:
    variable = cp_model_helper.IntegerVariableProto()
    variable.domain.extend([low, high])
    return variable


_FALSE, _TRUE, _BOOLEAN = _with_domain(0, 0), _with_domain(1, 1), _with_domain(0, 1)


class _CpModel(cp_model.CpModel):
    def _add_pre_pep8_methods(self) -> None:
        """Skip the deprecated aliases: making them is a tenth of an easy puzzle's time."""


class Translation(ABC):
    """A Model in CP-SAT. Subclasses translate variables and AllDifferent, and this the rest."""

    def __init__(self, decisions: int) -> None:
        self.cp: cp_model.CpModel = _CpModel()
        self.decisions = decisions

    @abstractmethod
    def integer(self, variable: int) -> cp_model.IntVar: ...

    @abstractmethod
    def boolean(self, literal: Literal) -> cp_model.LiteralT: ...

    @abstractmethod
    def decode(self, values: Sequence[int]) -> Solution:
        """The solution, from the values of CP-SAT's variables."""

    @abstractmethod
    def narrow(self, cp: cp_model.CpModel, literals: Sequence[Literal]) -> None:
        """Require the literals in `cp`, a copy of `self.cp`."""

    @abstractmethod
    def exclude(self, cp: cp_model.CpModel, solution: Solution) -> None:
        """Rule out a solution in `cp`, a copy of `self.cp`."""

    def _constrain(self, rules: Reduced) -> None:
        """Add all but the houses."""
        if not all(rules.domains):
            self.cp.add_bool_or([])
            return
        for constraint in rules.others:
            match constraint:
                case Linear():
                    self._linear(constraint)
                case Table():
                    variables = [self.integer(variable) for variable in constraint.variables]
                    self.cp.add_allowed_assignments(variables, constraint.rows)
                case Clause():
                    self.cp.add_bool_or([self.boolean(x) for x in constraint.literals])
                case _:
                    raise TypeError(f"{constraint} has no translation")

    def _linear(self, linear: Linear) -> None:
        total = cp_model.LinearExpr.weighted_sum(
            [self.integer(variable) for _, variable in linear.terms],
            [coefficient for coefficient, _ in linear.terms],
        )
        low = cp_model.INT_MIN if linear.at_least is None else linear.at_least
        high = cp_model.INT_MAX if linear.at_most is None else linear.at_most
        conditions = [self.boolean(literal) for literal in linear.only_if]
        if low > high:
            # CP-SAT takes an empty range for a true one when the sum has no terms.
            self.cp.add_bool_or([]).only_enforce_if(conditions)
        else:
            self.cp.add_linear_constraint(total, low, high).only_enforce_if(conditions)


class IntegerModel(Translation):
    """An integer for each variable, and CP-SAT's own AllDifferent."""

    def __init__(self, model: Model) -> None:
        super().__init__(model.decisions)
        rules = split_houses(*apply_givens(model))
        self._domains = rules.domains
        # CP-SAT rejects an empty domain; _constrain() says that there is no solution.
        self._integers = [_new_integer(self.cp, domain or (0,)) for domain in self._domains]
        self._booleans: dict[tuple[int, int], cp_model.IntVar] = {}
        for house in rules.houses:
            self.cp.add_all_different([self._integers[variable] for variable in house])
        self._constrain(rules)

    def integer(self, variable: int) -> cp_model.IntVar:
        return self._integers[variable]

    def boolean(self, literal: Literal) -> cp_model.LiteralT:
        variable, value, equal = literal
        if (variable, value) not in self._booleans:
            holds = self._booleans[variable, value] = self.cp.new_bool_var("")
            self.cp.add(self._integers[variable] == value).only_enforce_if(holds)
            self.cp.add(self._integers[variable] != value).only_enforce_if(~holds)
        return self._booleans[variable, value] if equal else ~self._booleans[variable, value]

    def decode(self, values: Sequence[int]) -> Solution:
        return tuple(values[: self.decisions])

    def narrow(self, cp: cp_model.CpModel, literals: Sequence[Literal]) -> None:
        domains = restrict(self._domains, literals)
        for variable in {literal.variable for literal in literals}:
            allowed = cp_model.Domain.from_values(list(domains[variable]))
            cp.add_linear_expression_in_domain(self._integers[variable], allowed)

    def exclude(self, cp: cp_model.CpModel, solution: Solution) -> None:
        if solution:
            cp.add_forbidden_assignments(self._integers[: self.decisions], [solution])
        else:
            cp.add_bool_or([])


class BooleanModel(Translation):
    """A Boolean for each variable and value. Integers are made only where needed."""

    def __init__(self, model: Model, propagate: Propagate) -> None:
        super().__init__(model.decisions)
        rules = leave_out_givens(with_implied_sums(model), propagate)
        self._booleans = Booleans(rules.domains)
        self._integers: dict[int, cp_model.IntVar] = {}
        # Straight into the proto: a Python object for each Boolean would cost more than the search.
        # Its Booleans count from 0, so the first is a spare that keeps our numbers.
        self.cp.proto.variables.extend([_FALSE, _TRUE, *[_BOOLEAN] * (self._booleans.count - 1)])
        add = self.cp.proto.constraints.add
        exactly_one = [list(each.values()) for each in self._booleans.values if len(each) > 1]
        for house in rules.houses:
            places, full = self._booleans.places(house)
            if full:
                exactly_one += places
            else:
                for numbers in places:
                    add().at_most_one.literals.extend(numbers)
        # A line and a box often leave a digit the same cells.
        for numbers in dict.fromkeys(map(tuple, exactly_one)):
            add().exactly_one.literals.extend(numbers)
        self._constrain(rules)

    def _literal(self, number: int) -> cp_model.LiteralT:
        variable = self.cp.get_bool_var_from_proto_index(abs(number))
        return variable if number > 0 else ~variable

    def integer(self, variable: int) -> cp_model.IntVar:
        if variable not in self._integers:
            values = self._booleans.values[variable]
            integer = self._integers[variable] = _new_integer(self.cp, values)
            for value, number in values.items():
                self.cp.add(integer == value).only_enforce_if(self._literal(number))
                self.cp.add(integer != value).only_enforce_if(self._literal(-number))
        return self._integers[variable]

    def boolean(self, literal: Literal) -> cp_model.LiteralT:
        return self._literal(self._booleans.of(literal))

    def decode(self, values: Sequence[int]) -> Solution:
        return self._booleans.decode(values[1:], self.decisions)

    def narrow(self, cp: cp_model.CpModel, literals: Sequence[Literal]) -> None:
        cp.add_bool_and([self.boolean(literal) for literal in literals])

    def exclude(self, cp: cp_model.CpModel, solution: Solution) -> None:
        cp.add_bool_or([self._literal(number) for number in self._booleans.excluding(solution)])


def _new_integer(cp: cp_model.CpModel, values: Iterable[int]) -> cp_model.IntVar:
    return cp.new_int_var_from_domain(cp_model.Domain.from_values(list(values)), "")
