"""The Model: what rules compile to, and what backends translate."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from ..constraints.clause_array import ClauseArray
from .constraint_builder import ConstraintBuilder
from .constraints import Constraint, Domain, Global, Objective
from .domains import as_domains
from .puzzle import ModelPuzzle
from .search import Search

_BASE_KINDS = frozenset(get_args(Constraint))


@dataclass(frozen=True, init=False, repr=False)
class Model(ModelPuzzle):
    """Integer variables with finite domains, constraints on them, and perhaps an objective.

    The first `decisions` variables (all, by default) make up a solution. The rest are auxiliary:
    assignments that differ only in those are one solution.

    Global constraints may be passed among the `constraints`; they are kept apart, in `globals`.
    A Model is itself a Puzzle, so that any backend can be given one directly.
    """

    family = "model"

    domains: tuple[Domain, ...]
    constraints: tuple[Constraint, ...]
    decisions: int
    globals: tuple[Global, ...]
    objective: Objective | None

    def __init__(
        self,
        domains: Iterable[Iterable[int]],
        constraints: Iterable[Constraint | Global] = (),
        *,
        decisions: int | None = None,
        globals: Iterable[Global] = (),
        objective: Objective | None = None,
    ) -> None:
        object.__setattr__(self, "domains", as_domains(domains))
        count = len(self.domains)
        object.__setattr__(self, "decisions", count if decisions is None else decisions)
        if not 0 <= self.decisions <= count:
            raise ValueError(f"decisions must be from 0 to {count}, not {decisions}")
        variables = set(range(count))
        base: list[Constraint] = []
        whole: list[Global] = []
        for constraint in (*constraints, *globals):
            if isinstance(constraint, Constraint):
                base.append(constraint)
            elif isinstance(constraint, Global):
                whole.append(constraint)
            else:
                kinds = "an AllDifferent, Linear, Table or Clause, nor a Global"
                raise TypeError(f"{constraint!r} is not {kinds}")
            if not variables.issuperset(constraint.scope):
                raise ValueError(f"{constraint} names a variable that the Model does not have")
        if objective and not variables.issuperset(objective.scope):
            raise ValueError("the objective names a variable that the Model does not have")
        vars(self).update(constraints=tuple(base), globals=tuple(whole), objective=objective)

    def __repr__(self) -> str:
        # It identifies the puzzle in stored runs, so the optional parts appear only when used.
        names = ["domains", "constraints", "decisions"]
        names += [name for name in ("globals", "objective") if getattr(self, name)]
        return f"{type(self).__qualname__}({', '.join(f'{x}={getattr(self, x)!r}' for x in names)})"

    @staticmethod
    def _unchecked(
        domains: Iterable[Domain], constraints: Sequence[Constraint | Global], decisions: int
    ) -> Model:
        """A Model of parts that are known to be sound, as checking takes as long as making them."""
        base = [each for each in constraints if type(each) in _BASE_KINDS]
        whole = [x for x in constraints if type(x) not in _BASE_KINDS]
        model = object.__new__(Model)
        vars(model).update(domains=tuple(domains), constraints=tuple(base), globals=tuple(whole))
        vars(model).update(decisions=decisions, objective=None)
        return model

    def _with(self, constraints: Iterable[Constraint], **fields: Any) -> Model:
        """A copy with these base constraints in place of its own. They are not validated."""
        model = object.__new__(Model)
        vars(model).update(vars(self), constraints=tuple(constraints), _source=None, **fields)
        return model

    def full_model(self) -> Model:
        return self

    def decomposed(self, keep: tuple[type[Global], ...] = ()) -> Model:
        """A Model with the same solutions, and no global constraints but of the kinds in `keep`."""
        if all(issubclass(kind, keep) for kind in set(map(type, self.globals))):
            return self
        builder, waiting = ConstraintBuilder(self.domains), list(reversed(self.globals))
        builder._makes_arrays = ClauseArray in keep
        base, kept = list(self.constraints), list[Global]()
        if not all(self.domains):
            waiting = []  # there is no solution, and decompositions need the ends of domains
        while waiting:
            if isinstance(constraint := waiting.pop(), keep):
                kept.append(constraint)
                continue
            builder.label = constraint.label
            constraint.decompose(builder)
            builder._flush()
            for part in builder.constraints:
                if isinstance(part, Constraint):
                    base.append(part)
                else:
                    waiting.append(part)
            builder.constraints.clear()
        model = self._with(base, domains=tuple(builder.domains), globals=tuple(kept))
        # A global's own `holds` checks a solution with no search for the added variables.
        vars(model)["_source"] = self
        return model

    def _without_arrays(self) -> Model:
        """For a search that takes every global whole, but prunes clause by clause."""
        return self.decomposed(tuple({type(each) for each in self.globals} - {ClauseArray}))

    def fault(self, solution: Sequence[int]) -> str | None:
        if source := vars(self).get("_source"):
            return source.fault(solution)
        if len(solution) != self.decisions:
            return f"it has {len(solution)} values, not {self.decisions}"
        for variable, value in enumerate(solution):
            if value not in self.domains[variable]:
                return f"{self.variable_name(variable)} cannot be {value}"
        open_constraints: list[Constraint | Global] = []
        for constraint in (*(model := self._without_arrays()).constraints, *model.globals):
            if max(constraint.scope, default=-1) >= self.decisions:
                open_constraints.append(constraint)
            elif not constraint.holds(solution):
                return f"it breaks {constraint.label or constraint}"
        search = Search(self._fixing(solution), open_constraints, smallest_first=True)
        if next(search.assignments(self.decisions), None) is not None:
            return None
        if search.culprit is not None and not search.nodes:
            return f"it breaks {search.culprit.label or search.culprit}"
        return "no values of the auxiliary variables go with it"

    def cost(self, solution: Sequence[int]) -> int | None:
        """The objective's value; if it names auxiliary variables, the best that they allow."""
        if source := vars(self).get("_source"):
            return source.cost(solution)
        if (objective := self.objective) is None:
            return None
        if max(objective.scope, default=-1) < self.decisions:
            return objective.value(solution)
        search = Search(self._fixing(solution), [*self.constraints, *self.globals])
        costs = [objective.value(values) for values in search.improvements(objective)]
        return costs[-1] if costs else None

    def _fixing(self, solution: Sequence[int]) -> list[Domain]:
        return [*((value,) for value in solution), *self.domains[self.decisions :]]
