"""A Model as linear rows over 0-1 variables, for `mip` and the LP file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, assert_never

from ...models import AllDifferent, Clause, Constraint, Linear, Table
from .binary import Bits
from .booleans import TRUE, Booleans


class Row(NamedTuple):
    terms: dict[int, int]
    """The coefficient of each Boolean."""
    sense: str
    bound: int


class Inequalities:
    def __init__(
        self, domains: Sequence[Sequence[int]], constraints: Sequence[Constraint], bits: Bits
    ) -> None:
        self.booleans = Booleans(domains, bits)
        self.rows: list[Row] = []
        for values in self.booleans.values:
            self._count(values.values(), "=", 1)
        for constraint in constraints:
            match constraint:
                case AllDifferent():
                    places, full = self.booleans.places(constraint.variables)
                    for booleans in places:
                        self._count(booleans, "=" if full else "<=", 1)
                case Linear():
                    self._linear(constraint)
                case Table():
                    self._table(constraint)
                case Clause():
                    self._count(map(self.booleans.of, constraint.literals), ">=", 1)
                case _:
                    assert_never(constraint)

    def objective(self, terms: Iterable[tuple[int, int]]) -> tuple[dict[int, int], int]:
        """A weighted sum of variables, as the coefficient of each Boolean and a constant."""
        values = self.booleans.values
        total = row([(w * v, n) for w, x in terms for v, n in values[x].items()], "=", 0)
        return total.terms, -total.bound

    def _count(self, booleans: Iterable[int], sense: str, bound: int) -> None:
        self._add([(1, boolean) for boolean in booleans], sense, bound)

    def _add(self, terms: Iterable[tuple[int, int]], sense: str, bound: int) -> None:
        new = row(terms, sense, bound)
        holds = {"=": new.bound == 0, "<=": new.bound >= 0, ">=": new.bound <= 0}
        if new.terms or not holds[sense]:
            self.rows.append(new)

    def _table(self, table: Table) -> None:
        """A Boolean for each possible row; a value holds just when one of its rows is chosen."""
        columns = [self.booleans.values[variable] for variable in table.variables]
        chosen = {
            self.booleans.new(): values
            for values in table.rows
            if all(value in column for value, column in zip(values, columns, strict=True))
        }
        for index, column in enumerate(columns):
            for value, boolean in column.items():
                support = [(1, n) for n, values in chosen.items() if values[index] == value]
                self._add([*support, (-1, boolean)], "=", 0)

    def _linear(self, linear: Linear) -> None:
        for sign, bound in (1, linear.at_least), (-1, linear.at_most):
            if bound is None:
                continue
            terms = [
                [(sign * weight * value, n) for value, n in self.booleans.values[x].items()]
                for weight, x in linear.terms
            ]
            # A condition that fails makes up the most that the sum can fall short.
            shortfall = sign * bound - sum(min(term)[0] for term in terms if term)
            if shortfall > 0:
                big_m = [(shortfall, -self.booleans.of(x)) for x in linear.only_if]
                self._add([each for term in [*terms, big_m] for each in term], ">=", sign * bound)


def row(terms: Iterable[tuple[int, int]], sense: str, bound: int) -> Row:
    """A Row from pairs of a coefficient and a literal, with constants moved to the bound."""
    merged: Counter[int] = Counter()
    for coefficient, boolean in terms:
        merged[abs(boolean)] += coefficient if boolean > 0 else -coefficient
        bound -= coefficient if boolean < 0 else 0
    bound -= merged.pop(TRUE, 0)
    return Row({boolean: each for boolean, each in merged.items() if each}, sense, bound)
