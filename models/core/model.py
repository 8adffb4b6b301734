"""The Model: what rules compile to, and what backends translate."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from .constraints import AllDifferent, Constraint, Linear, Table
from .puzzle import Puzzle


@dataclass(frozen=True, init=False)
class Model(Puzzle):
    """Integer variables with finite domains, and constraints on them.

    The first `decisions` variables (all, by default) make up a solution. The rest are auxiliary:
    assignments that differ only in those are one solution.

    A Model is itself a Puzzle, so that any backend can be given one directly.
    """

    family = "model"

    domains: tuple[tuple[int, ...], ...]
    constraints: tuple[Constraint, ...]
    decisions: int

    def __init__(
        self,
        domains: Iterable[Iterable[int]],
        constraints: Iterable[Constraint] = (),
        *,
        decisions: int | None = None,
    ) -> None:
        object.__setattr__(self, "domains", tuple(_ascending(tuple(each)) for each in domains))
        object.__setattr__(self, "constraints", tuple(constraints))
        count = len(self.domains)
        object.__setattr__(self, "decisions", count if decisions is None else decisions)
        if not 0 <= self.decisions <= count:
            raise ValueError(f"decisions must be from 0 to {count}, not {decisions}")
        variables = set(range(count))
        for constraint in self.constraints:
            if not isinstance(constraint, Constraint):
                raise TypeError(f"{constraint!r} is not an AllDifferent, Linear, Table or Clause")
            if not variables.issuperset(constraint.scope):
                raise ValueError(f"{constraint} names a variable that the Model does not have")

    def _with(self, constraints: Iterable[Constraint]) -> Model:
        """A copy with these constraints in place of its own. They are not validated."""
        model = object.__new__(Model)
        vars(model).update(vars(self), constraints=tuple(constraints))
        return model

    def model(self) -> Model:
        return self

    def fault(self, solution: Sequence[int]) -> str | None:
        if len(solution) != self.decisions:
            return f"it has {len(solution)} values, not {self.decisions}"
        for variable, value in enumerate(solution):
            if value not in self.domains[variable]:
                return f"{self.variable_name(variable)} cannot be {value}"
        watching: dict[int, list[Constraint]] = {}
        for constraint in self.constraints:
            if not self._may_hold(constraint, solution):
                return f"it breaks {constraint.label or constraint}"
            for variable in set(constraint.scope):
                watching.setdefault(variable, []).append(constraint)
        # A plain search for values of the auxiliary variables.
        partial = [tuple(solution)]
        while partial:
            values = partial.pop()
            if all(self._may_hold(each, values) for each in watching.get(len(values) - 1, ())):
                if len(values) == len(self.domains):
                    return None
                partial += [(*values, value) for value in self.domains[len(values)]]
        return "no values of the auxiliary variables go with it"

    def _may_hold(self, constraint: Constraint, values: Sequence[int]) -> bool:
        """False only if no values of the variables after `values` can satisfy the constraint."""
        if max(constraint.scope, default=-1) < len(values):
            return constraint.holds(values)

        def choices(variable: int) -> Sequence[int]:
            return values[variable : variable + 1] or self.domains[variable]

        match constraint:
            case AllDifferent(variables):
                placed = [values[x] for x in variables if x < len(values)]
                return len(set(placed)) == len(placed)
            case Table(variables, rows):
                return any(
                    all(value in choices(x) for x, value in zip(variables, row, strict=True))
                    for row in rows
                )
            case Linear(terms, at_least=low, at_most=high, only_if=conditions):
                if not all(x.variable < len(values) and x.holds(values) for x in conditions):
                    return True
                amounts = [[weight * value for value in choices(x)] or [0] for weight, x in terms]
                return (low is None or sum(map(max, amounts)) >= low) and (
                    high is None or sum(map(min, amounts)) <= high
                )
            case _:
                return True


@lru_cache(maxsize=256)
def _ascending(domain: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(sorted(set(map(operator.index, domain))))
