"""A Model as clauses."""

from __future__ import annotations

import math
import typing
from collections.abc import Sequence
from itertools import combinations
from typing import assert_never

from ..models import AllDifferent, Clause, Constraint, Linear, Model, Table
from ._booleans import TRUE, Booleans
from ._simplify import leave_out_givens

Encoding = typing.Literal["extended", "minimal"]
AtMostOne = typing.Literal[
    "pairwise", "seqcounter", "ladder", "bitwise", "totalizer", "sortnetwrk", "cardnetwrk"
]


def to_cnf(model: Model, encoding: Encoding, amo: AtMostOne, simplify: bool) -> Cnf:
    rules = leave_out_givens(model) if simplify else (model.domains, model.constraints)
    return Cnf(*rules, extended=encoding == "extended", amo=amo)


class Cnf:
    """The minimal encoding says that each cell has a digit, and that no house repeats one.

    The extended encoding adds what follows from that: no cell has two digits, and each house has
    every digit. (Lynce and Ouaknine's names.)
    """

    def __init__(
        self,
        domains: Sequence[Sequence[int]],
        constraints: Sequence[Constraint],
        *,
        extended: bool,
        amo: str,
    ) -> None:
        self.booleans = Booleans(domains)
        self.clauses: list[Sequence[int]] = [[TRUE]]
        self._extended = extended
        self._amo = amo
        self._in_full_house: set[int] = set()
        for constraint in constraints:
            match constraint:
                case AllDifferent():
                    self._all_different(constraint)
                case Linear():
                    self._linear(constraint)
                case Table():
                    self._table(constraint)
                case Clause():
                    self._add([self.booleans.of(literal) for literal in constraint.literals])
                case _:
                    assert_never(constraint)
        for variable, values in enumerate(self.booleans.values):
            choices = list(values.values())
            self._add(choices)
            # Only where n cells share n digits does counting keep a cell from taking two.
            if extended or variable not in self._in_full_house:
                self._at_most_one(choices)

    def _add(self, clause: list[int]) -> None:
        if TRUE not in clause:
            self.clauses.append(clause or [-TRUE])

    def _at_most_one(self, booleans: list[int]) -> None:
        if self._amo == "pairwise" or len(booleans) <= 2 or TRUE in booleans:
            self.clauses += combinations([-boolean for boolean in booleans], 2)
            return
        from pysat.card import CardEnc, EncType

        kind = getattr(EncType, self._amo)
        encoded = CardEnc.atmost(booleans, bound=1, top_id=self.booleans.count, encoding=kind)
        self.booleans.count = max(self.booleans.count, encoded.nv)
        self.clauses += encoded.clauses

    def _all_different(self, house: AllDifferent) -> None:
        places, full = self.booleans.places(house)
        for booleans in places:
            self._at_most_one(booleans)
            if full and (self._extended or not booleans):
                self._add(booleans)
        if full:
            self._in_full_house.update(house.variables)

    def _table(self, table: Table) -> None:
        """A Boolean for each possible row, and each value needs a row that has it."""
        columns = [self.booleans.values[variable] for variable in table.variables]
        support: list[dict[int, list[int]]] = [{value: [] for value in each} for each in columns]
        for row in table.rows:
            if all(value in column for value, column in zip(row, columns, strict=True)):
                chosen = self.booleans.new()
                for index, value in enumerate(row):
                    self._add([-chosen, columns[index][value]])
                    support[index][value].append(chosen)
        for column, rows in zip(columns, support, strict=True):
            for value, boolean in column.items():
                self._add([-boolean, *rows[value]])

    def _linear(self, linear: Linear) -> None:
        """A decision diagram, with a Boolean for each partial sum whose fate is still open."""
        low = -math.inf if linear.at_least is None else linear.at_least
        high = math.inf if linear.at_most is None else linear.at_most
        terms = [
            [(coefficient * value, boolean) for value, boolean in self.booleans.values[x].items()]
            for coefficient, x in linear.terms
        ]
        if not all(terms):
            return  # an empty domain has its own empty clause
        least = sum(min(term)[0] for term in terms)  # that the remaining terms can add
        most = sum(max(term)[0] for term in terms)

        def reach(total: int, reasons: list[int], layer: dict[int, int]) -> bool:
            """Say what follows when `reasons` lead to `total`. False if that is a dead end."""
            clause = [-reason for reason in reasons]
            if total + most < low or total + least > high:
                self._add(clause)
                return False
            if total + least < low or total + most > high:
                if total not in layer:
                    layer[total] = self.booleans.new()
                self._add([*clause, layer[total]])
            return True

        layer: dict[int, int] = {}
        reach(0, [self.booleans.of(literal) for literal in linear.only_if], layer)
        for term in terms:
            least, most = least - min(term)[0], most - max(term)[0]
            before, layer = layer, {}
            for total, reached in before.items():
                live = [b for amount, b in term if reach(total + amount, [reached, b], layer)]
                self._add([-reached, *live])
