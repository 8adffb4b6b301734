"""Translates a Model for CP-SAT, on Booleans or on integers. Importing this imports OR-Tools."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from ortools.sat.python import cp_model, cp_model_helper

from ....models import Clause, Linear, Literal, Model, Solution, Table
from ....models.core.constraints import Domain, span
from ...encodings.booleans import Booleans
from ...encodings.implied_sums import implied_by
from ...encodings.simplify import Propagate, Reduced, apply_givens, leave_out_givens, split_houses
from ...outcome import Stop
from ...runner.limits import NoAnswer

_LARGEST = 2**62
_MOST_BOOLEANS = 2_000_000


def _with_domain(low: int, high: int) -> cp_model_helper.IntegerVariableProto:
    variable = cp_model_helper.IntegerVariableProto()
    variable.domain.extend([low, high])
    return variable


_FALSE, _TRUE, _BOOLEAN = _with_domain(0, 0), _with_domain(1, 1), _with_domain(0, 1)


class _Channel:
    """Ties Booleans to an integer: each holds just when the integer has its value.

    It rewrites two constraints and appends copies, which is far quicker than filling in new ones.
    """

    def __init__(self, cp: cp_model.CpModel) -> None:
        self._append = cp.proto.constraints.append
        self._parts: list[tuple[Any, ...]] = []
        for domain in [0, 0], [cp_model.INT_MIN, 0, 0, cp_model.INT_MAX]:
            constraint = cp_model_helper.ConstraintProto()
            linear, condition = constraint.linear, constraint.enforcement_literal
            for field, numbers in (linear.vars, [0]), (linear.coeffs, [1]), (condition, [0]):
                field.extend(numbers)
            linear.domain.extend(domain)
            self._parts.append((constraint, linear.vars, linear.domain, condition))

    def add(self, index: int, booleans: dict[int, int]) -> None:
        (equal, x, only, if_true), (unequal, y, around, if_false) = self._parts
        x[0] = y[0] = index
        for value, number in booleans.items():
            only[0] = only[1] = value
            around[1], around[2] = value - 1, value + 1
            if_true[0], if_false[0] = number, ~number
            self._append(equal)
            self._append(unequal)


class _CpModel(cp_model.CpModel):
    def _add_pre_pep8_methods(self) -> None:
        """Skip the deprecated aliases: making them is a tenth of an easy puzzle's time."""


class Translation(ABC):
    """A Model in CP-SAT. Subclasses translate variables and AllDifferent, and this the rest."""

    def __init__(self, decisions: int, domains: Sequence[Domain]) -> None:
        self.cp: cp_model.CpModel = _CpModel()
        self.decisions, self.domains = decisions, domains

    @abstractmethod
    def integer(self, variable: int) -> cp_model.IntVar: ...

    @abstractmethod
    def boolean(self, literal: Literal) -> cp_model.LiteralT: ...

    @abstractmethod
    def decode(self, values: Sequence[int], count: int) -> Solution:
        """The values of the Model's first `count` variables, from those of CP-SAT's."""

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
        clauses: list[Sequence[Literal]] = []
        for constraint in rules.others:
            match constraint:
                case Linear():
                    self._linear(constraint)
                case Table():
                    variables = [self.integer(variable) for variable in constraint.variables]
                    self.cp.add_allowed_assignments(variables, constraint.rows)
                case Clause():
                    clauses.append(constraint.literals)
                case _:
                    raise TypeError(f"{constraint} has no translation")
        self._clauses(clauses)

    def _clauses(self, clauses: Iterable[Sequence[Literal]]) -> None:
        for literals in clauses:
            self.cp.add_bool_or(list(map(self.boolean, literals)))

    def total(self, terms: Sequence[tuple[int, int]]) -> cp_model.LinearExpr:
        if max(map(abs, [*span(terms, self.domains), *(w for w, _ in terms)])) > _LARGEST:
            raise NoAnswer(Stop.UNSUPPORTED, "its numbers are too large for CP-SAT's 64 bits")
        variables = [self.integer(variable) for _, variable in terms]
        return cp_model.LinearExpr.weighted_sum(variables, [weight for weight, _ in terms])

    def _linear(self, linear: Linear) -> None:
        total = self.total(linear.terms)
        low = cp_model.INT_MIN if linear.at_least is None else max(linear.at_least, -_LARGEST)
        high = cp_model.INT_MAX if linear.at_most is None else min(linear.at_most, _LARGEST)
        conditions = [self.boolean(literal) for literal in linear.only_if]
        if low > min(high, _LARGEST) or high < -_LARGEST:
            # CP-SAT takes an empty range for a true one when the sum has no terms.
            self.cp.add_bool_or([]).only_enforce_if(conditions)
        else:
            self.cp.add_linear_constraint(total, low, high).only_enforce_if(conditions)


class IntegerModel(Translation):
    """An integer for each variable, and CP-SAT's own AllDifferent."""

    def __init__(self, model: Model) -> None:
        rules = split_houses(*apply_givens(model))
        super().__init__(model.decisions, rules.domains)
        # CP-SAT rejects an empty domain; _constrain() says that there is no solution.
        self._integers = [_new_integer(self.cp, domain or (0,)) for domain in self.domains]
        self._booleans: dict[tuple[int, int], cp_model.IntVar] = {}
        for house in rules.houses:
            self.cp.add_all_different([self._integers[variable] for variable in house])
        self._constrain(rules)

    def integer(self, variable: int) -> cp_model.IntVar:
        return self._integers[variable]

    def boolean(self, literal: Literal) -> cp_model.LiteralT:
        variable, value, equal = literal
        if self.domains[variable] == (0, 1) and value in (0, 1):
            return self._integers[variable] if value == equal else ~self._integers[variable]
        if (variable, value) not in self._booleans:
            holds = self._booleans[variable, value] = self.cp.new_bool_var("")
            self.cp.add(self._integers[variable] == value).only_enforce_if(holds)
            self.cp.add(self._integers[variable] != value).only_enforce_if(~holds)
        return self._booleans[variable, value] if equal else ~self._booleans[variable, value]

    def decode(self, values: Sequence[int], count: int) -> Solution:
        return tuple(values[:count])

    def narrow(self, cp: cp_model.CpModel, literals: Sequence[Literal]) -> None:
        for variable, value, equal in literals:
            integer = self._integers[variable]
            cp.add(integer == value if equal else integer != value)

    def exclude(self, cp: cp_model.CpModel, solution: Solution) -> None:
        if solution:
            cp.add_forbidden_assignments(self._integers[: self.decisions], [solution])
        else:
            cp.add_bool_or([])


class BooleanModel(Translation):
    """A Boolean for each variable and value. Integers are made only where needed."""

    def __init__(self, model: Model, propagate: Propagate) -> None:
        if (count := sum(map(len, model.domains))) > _MOST_BOOLEANS:
            raise NoAnswer(Stop.UNSUPPORTED, f"it would take {count:,} Booleans; try model=int")
        rules = leave_out_givens(model._with([*model.constraints, *implied_by(model)]), propagate)
        super().__init__(model.decisions, rules.domains)
        self._booleans = Booleans(rules.domains, compact=True)
        self._integers: dict[int, cp_model.IntVar] = {}
        # Straight into the proto: a Python object for each Boolean would cost more than the search.
        # Its Booleans count from 0, so the first is a spare that keeps our numbers.
        self.cp.proto.variables.extend([_FALSE, _TRUE, *[_BOOLEAN] * (self._booleans.count - 1)])
        choices = zip(self._booleans.values, rules.domains, strict=True)
        exactly_one = [[*each.values()] for each, d in choices if len(each) > 1 and d != (0, 1)]
        at_most_one: list[list[int]] = []
        for house in rules.houses:
            places, full = self._booleans.places(house)
            (exactly_one if full else at_most_one).extend(places)
        signed = (0, 1) in rules.domains
        self._add_each("at_most_one", at_most_one, signed)
        # A line and a box often leave a digit the same cells.
        self._add_each("exactly_one", dict.fromkeys(map(tuple, exactly_one)), signed)
        self._constrain(rules)

    def _add_each(self, kind: str, groups: Iterable[Sequence[int]], signed: bool = True) -> None:
        """A constraint of the kind on each group of Booleans. One is refilled, and copied."""
        constraint, append = cp_model_helper.ConstraintProto(), self.cp.proto.constraints.append
        literals = getattr(constraint, kind).literals
        for numbers in groups:
            literals.clear()
            # CP-SAT writes the negation of n as -n - 1.
            literals.extend([n - (n < 0) for n in numbers] if signed else numbers)
            append(constraint)

    def _clauses(self, clauses: Iterable[Sequence[Literal]]) -> None:
        self._add_each("bool_or", map(self._booleans.of_each, clauses))

    @cached_property
    def _channel(self) -> _Channel:
        return _Channel(self.cp)

    def _literal(self, number: int) -> cp_model.LiteralT:
        variable = self.cp.get_bool_var_from_proto_index(abs(number))
        return variable if number > 0 else ~variable

    def integer(self, variable: int) -> cp_model.IntVar:
        values = self._booleans.values[variable]
        if self.domains[variable] == (0, 1):
            return self.cp.get_bool_var_from_proto_index(values[1])
        if variable not in self._integers:
            integer = self._integers[variable] = _new_integer(self.cp, self.domains[variable])
            self._channel.add(integer.index, values)
        return self._integers[variable]

    def boolean(self, literal: Literal) -> cp_model.LiteralT:
        return self._literal(self._booleans.of(literal))

    def decode(self, values: Sequence[int], count: int) -> Solution:
        return self._booleans.decode(values[1:], count)

    def narrow(self, cp: cp_model.CpModel, literals: Sequence[Literal]) -> None:
        cp.add_bool_and([self.boolean(literal) for literal in literals])

    def exclude(self, cp: cp_model.CpModel, solution: Solution) -> None:
        cp.add_bool_or([self._literal(number) for number in self._booleans.excluding(solution)])


def _new_integer(cp: cp_model.CpModel, domain: Domain) -> cp_model.IntVar:
    if domain[-1] - domain[0] + 1 == len(domain):
        return cp.new_int_var(domain[0], domain[-1], "")
    return cp.new_int_var_from_domain(cp_model.Domain.from_values(list(domain)), "")
