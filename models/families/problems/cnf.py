"""Cnf: a Boolean formula in conjunctive normal form."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...core.constraints import Clause, Domain, Literal
from ...core.model import Model
from ...core.puzzle import Solution
from .base import Problem


@dataclass(frozen=True)
class Cnf(Problem):
    """Clauses over variables 1 to `variables`, with -n for the negation of n.

    A solution has a 0 or a 1 for each variable, or for each of those `shown`, if that is given.
    """

    family = "cnf"
    has_cost = maximises = False  # pyright: ignore[reportAssignmentType, reportIncompatibleMethodOverride]

    variables: int
    clauses: tuple[tuple[int, ...], ...]
    shown: tuple[int, ...] | None = None

    @property
    def _decisions(self) -> Sequence[int]:
        return range(1, self.variables + 1) if self.shown is None else self.shown

    @property
    def names(self) -> Sequence[str]:
        return [f"x{number}" for number in self._decisions]

    @property
    def domains(self) -> Sequence[Domain]:
        return [(0, 1)] * len(self._decisions)

    def _translate(self) -> Model:
        literals: dict[int, Literal] = {}
        numbers = dict.fromkeys([*self._decisions, *range(1, self.variables + 1)])
        for x, number in enumerate(numbers):
            literals[number], literals[-number] = Literal(x, 1), Literal(x, 1, False)
        clauses = (Clause([literals[number] for number in clause]) for clause in self.clauses)
        return Model([(0, 1)] * self.variables, clauses, decisions=len(self._decisions))

    def _literals(self, values: Sequence[int]) -> list[int]:
        return [n if value else -n for n, value in zip(self._decisions, values, strict=True)]

    def _broken(self, values: Sequence[int]) -> str | None:
        true = set(self._literals(values))
        if self.shown is not None:
            if (rest := self._completed(true)) is None:
                return "no values of the variables that are not shown go with it"
            true |= {literal for literal in rest if -literal not in true}
        for number, clause in enumerate(self.clauses, 1):
            if true.isdisjoint(clause):
                return f"it breaks clause {number}, {_line(clause[:20])}"
        return None

    def _completed(self, true: set[int]) -> list[int] | None:
        """An engine's values for the other variables. The caller checks them with the rest."""
        from pysat.solvers import Glucose4

        with Glucose4() as engine:
            for clause in self.clauses:
                if true.isdisjoint(clause):
                    engine.add_clause([literal for literal in clause if -literal not in true])
            return (engine.get_model() or []) if engine.solve() else None

    def cost(self, solution: Sequence[int]) -> None:
        return None

    def format(self, solution: Sequence[int]) -> str:
        if len(solution) != len(self._decisions) or not {0, 1}.issuperset(solution):
            return super().format(solution)
        return " ".join(map(str, self._literals(solution)))

    def format_lines(self, solution: Sequence[int]) -> list[str]:
        return []

    def parse(self, text: str) -> Solution:
        """It also takes a SAT solver's `v 1 -2 3 0`."""
        if "=" in text:
            return super().parse(text)
        literals = {int(word) for word in text.split() if word != "v"}
        if any((n in literals) == (-n in literals) for n in self._decisions):
            raise ValueError("it does not give each variable once, as N or -N")
        return tuple(int(number in literals) for number in self._decisions)

    def _lines(self) -> list[str]:
        return [f"p cnf {self.variables} {len(self.clauses)}", *map(_line, self.clauses)]

    def __str__(self) -> str:
        return " ".join(self._lines())

    def left_out_of_line(self) -> str | None:
        return None if self.shown is None else "a list of shown variables"

    def _native_export(self, format: str) -> str | None:
        shown = [] if self.shown is None else [f"c p show {_line(self.shown)}"]
        return "\n".join([*shown, *self._lines(), ""]) if format == "dimacs" else None

    def to_dict(self) -> dict[str, Any]:
        shown = {} if self.shown is None else {"shown": list(self.shown)}
        return super().to_dict() | {"clauses": len(self.clauses)} | shown


def _line(literals: Sequence[int]) -> str:
    return " ".join(map(str, [*literals, 0]))
