"""The Model: what rules compile to, and what backends translate."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ._constraints import Constraint
from ._puzzle import Puzzle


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

    def model(self) -> Model:
        return self

    def fault(self, solution: Sequence[int]) -> str | None:
        if len(solution) != self.decisions:
            return f"it has {len(solution)} values, not {self.decisions}"
        for variable, value in enumerate(solution):
            if value not in self.domains[variable]:
                return f"{self.variable_name(variable)} cannot be {value}"
        # Each constraint is due once its last variable has a value.
        due: dict[int, list[Constraint]] = {}
        for constraint in self.constraints:
            last = max(constraint.scope, default=-1)
            if last >= self.decisions:
                due.setdefault(last, []).append(constraint)
            elif not constraint.holds(solution):
                return f"it breaks {constraint.label or constraint}"
        if not self._extends(solution, due):
            return "no values of the auxiliary variables go with it"
        return None

    def _extends(self, solution: Sequence[int], due: dict[int, list[Constraint]]) -> bool:
        partial = [tuple(solution)]
        while partial:
            values = partial.pop()
            if all(constraint.holds(values) for constraint in due.get(len(values) - 1, ())):
                if len(values) == len(self.domains):
                    return True
                partial += [(*values, value) for value in self.domains[len(values)]]
        return False


@lru_cache(maxsize=256)
def _ascending(domain: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(sorted(set(domain)))
