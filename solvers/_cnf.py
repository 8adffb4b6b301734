"""A Model as clauses."""

from __future__ import annotations

import math
import typing
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, repeat
from operator import neg
from typing import Any

from ..models import Clause, Linear, Model, Table
from ._booleans import TRUE, Booleans
from ._simplify import Propagate, Reduced, as_it_is, leave_out_givens

Encoding = typing.Literal["extended", "minimal"]
AtMostOne = typing.Literal[
    "pairwise", "seqcounter", "ladder", "bitwise", "totalizer", "sortnetwrk", "cardnetwrk"
]


def to_cnf(model: Model, encoding: Encoding, amo: str, simplify: bool, propagate: Propagate) -> Cnf:
    if simplify:
        rules = leave_out_givens(model, propagate)
    else:
        rules = as_it_is(model.domains, model.constraints)
    return Cnf(rules, extended=encoding == "extended", amo=amo)


def pairs(groups: Iterable[Sequence[int]]) -> Iterator[tuple[int, ...]]:
    """The clauses that allow one of each group at most. No Python code runs for a clause."""
    negated: Iterator[Any] = map(map, repeat(neg), groups)
    return chain.from_iterable(map(combinations, negated, repeat(2)))


class Cnf:
    """The minimal encoding says that each cell has a digit, and that no house repeats one.

    The extended encoding adds what follows from that: no cell has two digits, and each house has
    every digit. (Lynce and Ouaknine's names.)
    """

    def __init__(self, rules: Reduced, *, extended: bool, amo: str) -> None:
        self.booleans = Booleans(rules.domains)
        self.clauses: list[Sequence[int]] = [[TRUE]]
        self.at_most_ones: list[list[int]] = []
        """With `amo` "native", the groups that are left for the engine to take whole."""
        at_least_one: list[list[int]] = []
        at_most_one: list[list[int]] = []
        # Only where n cells share n digits does counting keep a cell from taking two.
        counted: set[int] = set()
        for house in rules.houses:
            places, full = self.booleans.places(house)
            at_most_one += places
            if full and (extended or places == [[]]):
                at_least_one += places
            elif full:
                counted.update(house)
        for variable, values in enumerate(self.booleans.values):
            if len(values) != 1:
                at_least_one.append(choices := list(values.values()))
                if variable not in counted:
                    at_most_one.append(choices)
        self.clauses += [clause or [-TRUE] for clause in at_least_one if TRUE not in clause]
        self._at_most_one(at_most_one, amo)
        for constraint in rules.others:
            match constraint:
                case Linear():
                    self._linear(constraint)
                case Table():
                    self._table(constraint)
                case Clause():
                    self._add([self.booleans.of(literal) for literal in constraint.literals])
                case _:
                    raise TypeError(f"{constraint} has no encoding")

    def _add(self, clause: list[int]) -> None:
        if TRUE not in clause:
            self.clauses.append(clause or [-TRUE])

    def _at_most_one(self, groups: list[list[int]], amo: str) -> None:
        # TRUE can be in a group twice, which only the pairwise form is sure to get right.
        whole = [] if amo == "pairwise" else [g for g in groups if len(g) > 2 and TRUE not in g]
        self.clauses += pairs([g for g in groups if len(g) == 2 or TRUE in g] if whole else groups)
        if amo == "native":
            self.at_most_ones = whole
        elif whole:
            from pysat.card import CardEnc, EncType

            for group in whole:
                top = self.booleans.count
                encoded = CardEnc.atmost(group, 1, top, encoding=getattr(EncType, amo))
                self.booleans.count = max(top, encoded.nv)
                self.clauses += encoded.clauses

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
