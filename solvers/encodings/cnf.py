"""The SAT encoding: a Model as clauses in conjunctive normal form (CNF).

A Table of two variables says which values support each other; a longer one has a Boolean for each
row. A house is the scope of an AllDifferent. `cnf_sums` encodes Linear constraints.
"""

from __future__ import annotations

import typing
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, repeat
from operator import neg
from random import Random
from typing import Any

from ...models import Clause, Linear, Model, Table
from .booleans import TRUE, Booleans
from .cnf_sums import Sums
from .implied_sums import with_implied_sums
from .simplify import Propagate, Reduced, leave_out_givens, split_houses

Encoding = typing.Literal["extended", "minimal"]
AtMostOne = typing.Literal[
    "pairwise", "seqcounter", "ladder", "bitwise", "totalizer", "sortnetwrk", "cardnetwrk"
]
_FEW_CONFLICTS = 4


def to_cnf(
    model: Model,
    encoding: Encoding = "extended",
    amo: str = "native",
    simplify: bool = True,
    propagate: Propagate = "auto",
) -> Cnf:
    if simplify:
        rules = leave_out_givens(with_implied_sums(model), propagate)
    else:
        rules = split_houses(model.domains, model.constraints)
    return Cnf(rules, extended=encoding == "extended", amo=amo)


def pairs(groups: Iterable[Sequence[int]]) -> Iterator[tuple[int, ...]]:
    """The pairwise at-most-one clauses of the groups. No Python code runs for a clause."""
    negated: Iterator[Any] = map(map, repeat(neg), groups)
    return chain.from_iterable(map(combinations, negated, repeat(2)))


def clause_lines(clauses: Iterable[Sequence[int]]) -> str:
    """The clauses as the body of a DIMACS file."""
    return "".join([f"{' '.join(map(str, clause))} 0\n" for clause in clauses])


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
        sums = None
        for constraint in rules.others:
            match constraint:
                case Linear():
                    sums = sums or Sums(self.booleans, rules.houses, self._add)
                    sums.encode(constraint)
                case Table() if len(constraint.variables) == 2:
                    self._binary_table(constraint)
                case Table():
                    self._table(constraint)
                case Clause():
                    self._add([self.booleans.of(literal) for literal in constraint.literals])
                case _:
                    raise TypeError(f"{constraint} has no encoding")

    def shuffle(self, seed: int) -> None:
        """Renumber the Booleans, and reorder the clauses and their literals."""
        random = Random(seed)
        others = range(TRUE + 1, self.booleans.count + 1)
        numbers = [0, TRUE, *random.sample(others, len(others))]
        numbers += [-number for number in numbers[:0:-1]]  # so that a negation is an index too

        def shuffled(groups: Sequence[Sequence[int]]) -> list[list[int]]:
            moved = [[numbers[each] for each in group] for group in groups]
            for each in *moved, moved:
                random.shuffle(each)
            return moved

        self.clauses[:], self.at_most_ones = shuffled(self.clauses), shuffled(self.at_most_ones)
        for values in self.booleans.values:
            values.update({value: numbers[boolean] for value, boolean in values.items()})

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

    def _binary_table(self, table: Table) -> None:
        """The support encoding. A value with few conflicts also gets a clause for each of them."""
        one, other = (self.booleans.values[variable] for variable in table.variables)
        allowed = {(one[a], other[b]) for a, b in table.rows if a in one and b in other}
        for own, far, turn in (one, other, 1), (other, one, -1):
            for boolean in own.values():
                partners = [b for b in far.values() if (boolean, b)[::turn] in allowed]
                self._add([-boolean, *partners])
                if turn == 1 and len(far) - len(partners) <= _FEW_CONFLICTS:
                    self.clauses += [[-boolean, -b] for b in far.values() if b not in partners]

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
