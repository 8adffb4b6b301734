"""StatedProblem: a problem that is held as the expressions in which it was stated."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...core.constraints import Domain
from ...core.domains import LARGEST
from ...core.model import Model
from ...core.wording import plural, printable
from .base import Problem
from .expressions import Expression, Undefined, describe, value_of
from .flatten import Flattener

TOO_DEEP = "an expression is nested too deeply; give its parts variables of their own"


class Variable(NamedTuple):
    name: str
    low: int
    high: int


@dataclass(frozen=True, repr=False)
class StatedProblem(Problem):
    """Variables, conditions that must all hold, and perhaps an objective."""

    family = "stated"

    variables: tuple[Variable, ...]
    constraints: tuple[Expression, ...]
    objective: Expression | None = None
    maximise: bool = False

    @classmethod
    def translated(
        cls,
        variables: Iterable[Variable],
        constraints: Iterable[Expression],
        objective: Expression | None = None,
        maximise: bool = False,
    ) -> StatedProblem:
        """The problem, translated at once, so that a reader hears of what cannot be modelled."""
        problem = cls(tuple(variables), tuple(constraints), objective, maximise)
        problem.full_model()
        return problem

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> StatedProblem:
        variables = tuple(Variable(*each) for each in stored["variables"])
        constraints, objective = _frozen(stored["constraints"]), _frozen(stored["objective"])
        return cls(variables, constraints, objective, stored["maximise"])

    def to_dict(self) -> dict[str, Any]:
        own = "variables", "constraints", "objective", "maximise"
        return super().to_dict() | {key: _thawed(getattr(self, key)) for key in own}

    @property
    def names(self) -> Sequence[str]:
        return [variable.name for variable in self.variables]

    @property
    def domains(self) -> Sequence[Domain]:
        return [range(low, high + 1) for _, low, high in self.variables]

    def _translate(self) -> Model:
        for name, low, high in self.variables:
            if max(-low, high) > LARGEST:
                raise ValueError(f"{name} has values beyond ±2^61")
        flat = Flattener(self.domains)
        try:
            for number, constraint in enumerate(self.constraints, 1):
                flat.label = f"constraint {number}"
                flat.require(constraint)
            if self.objective is not None:
                flat.label = "the objective"
                flat.optimise(self.objective, self.maximise)
        except (ValueError, RecursionError) as error:
            cause = TOO_DEEP if isinstance(error, RecursionError) else error
            raise ValueError(f"{flat.label}: {cause}") from None
        return flat.build(decisions=len(self.variables))

    def _broken(self, values: Sequence[int]) -> str | None:
        for number, constraint in enumerate(self.constraints, 1):
            if not value_of(constraint, values):
                text = printable(describe(constraint, self.names))
                return f"it breaks constraint {number}, {text}"
        try:
            self.cost(values)
        except Undefined:
            return "the objective divides by 0, or has an index out of range"
        return None

    def cost(self, solution: Sequence[int]) -> int | None:
        return value_of(self.objective, solution)

    def left_out_of_line(self) -> str:
        return "constraints"

    def __repr__(self) -> str:
        return f"{self.describe_size()}, {plural(len(self.constraints), 'constraint')}"


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _thawed(value: Any) -> Any:
    return list(map(_thawed, value)) if isinstance(value, tuple) else value
