"""FlatZinc: a problem that is held as FlatZinc, with the MiniZinc files that it came from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ....core.constraints import Domain
from ....core.model import Model
from ....core.puzzle import Solution
from ....core.search import Search
from ....core.wording import plural
from ..base import Problem
from . import notation
from .bounds import finite_domains
from .builtins import standard
from .checker import Assignment, Checker
from .parser import Call, Flat, FlatZincError, Shown, Term, Variable, parse
from .translation import translate


@dataclass(frozen=True, repr=False)
class FlatZinc(Problem):
    """A solution has the value of each variable that the user declared."""

    family = "flatzinc"

    text: str
    files: tuple[tuple[str, str], ...] = ()
    """The ending and the text of each MiniZinc file, if it was flattened from some."""
    printed: tuple[str, ...] = ()
    """MiniZinc expressions for arrays that together have the values of the user's variables."""

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> FlatZinc:
        files = tuple((ending, text) for ending, text in stored["files"])
        return cls(stored["flatzinc"], files, tuple(stored["printed"]))

    def to_dict(self) -> dict[str, Any]:
        own = {"flatzinc": self.text, "files": list(map(list, self.files))}
        return super().to_dict() | own | {"printed": list(self.printed)}

    @cached_property
    def _flat(self) -> Flat:
        flat = parse(self.text)
        for number, call in enumerate(flat.constraints):
            try:
                flat.constraints[number] = standard(call)
            except ValueError as error:
                raise FlatZincError(call.line, str(error)) from None
        for shown in reversed(flat.shown):
            for name, term in zip(notation.element_names(shown), shown.terms, strict=True):
                if isinstance(term, Variable):
                    term.name = name
        return flat

    @cached_property
    def _checker(self) -> Checker:
        return Checker(self._flat)

    @cached_property
    def _has_own_objective(self) -> bool:
        """Whether a solution ends with its cost, which the user's variables may not fix."""
        goal = self._flat.objective
        return isinstance(goal, Variable) and goal not in self._checker.determined

    @cached_property
    def _parts(self) -> list[Shown]:
        goal = [Shown("_objective", (self._flat.objective or 0,))]
        return self._flat.shown + goal * self._has_own_objective

    @cached_property
    def _terms(self) -> list[Term]:
        return [term for each in self._parts for term in each.terms]

    @cached_property
    def _domains(self) -> dict[Variable, Domain]:
        return finite_domains(self._flat)

    @cached_property
    def names(self) -> Sequence[str]:  # pyright: ignore[reportIncompatibleMethodOverride]
        return [name for each in self._parts for name in notation.element_names(each)]

    @cached_property
    def domains(self) -> Sequence[Domain]:  # pyright: ignore[reportIncompatibleMethodOverride]
        return [self._domains[x] if isinstance(x, Variable) else (x,) for x in self._terms]

    def _translate(self) -> Model:
        flat = self._flat
        return translate(
            self._terms, self._domains, flat.constraints, flat.objective, flat.maximise
        )

    def _given(self, solution: Sequence[int]) -> Assignment:
        pairs = zip(self._terms, solution, strict=True)
        return {term: value for term, value in pairs if isinstance(term, Variable)}

    def _broken(self, values: Sequence[int]) -> str | None:
        given = self._given(values)
        for x, (term, value) in enumerate(zip(self._terms, values, strict=True)):
            if isinstance(term, Variable) and given[term] != value:
                return f"{self.variable_name(x)} differs from a variable that it must equal"
        return self._checker.broken(given, self._propose)

    def _propose(self, variables: list[Variable], calls: list[Call]) -> Sequence[int] | None:
        model = translate(variables, {x: self._domains[x] for x in variables}, calls).decomposed()
        search = Search(model.domains, model.constraints, smallest_first=True)
        values = next(search.assignments(model.decisions), None)
        return values and values[: model.decisions]

    def cost(self, solution: Sequence[int]) -> int | None:
        if not isinstance(goal := self._flat.objective, Variable):
            return goal
        given = self._given(solution)
        return given[goal] if goal in given else self._checker.extended(given)[goal]

    def format(self, solution: Sequence[int]) -> str:
        is_whole = len(solution) == len(self._terms)
        return notation.write(self._parts, solution) if is_whole else super().format(solution)

    def parse(self, text: str) -> Solution:
        return notation.read(self._parts, text) if ";" in text else super().parse(text)

    def _minizinc_source(self) -> tuple[Sequence[tuple[str, str]], Sequence[str]] | None:
        if not (self.files and self._flat.shown):  # the compiler found that it has no solution
            return None
        return self.files, [*self.printed, *["[_objective]"] * self._has_own_objective]

    def left_out_of_line(self) -> str:
        return "constraints"

    def __repr__(self) -> str:
        return f"{self.describe_size()}, {plural(len(self._flat.constraints), 'constraint')}"
