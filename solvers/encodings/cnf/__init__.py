"""The SAT encoding: a Model as clauses in conjunctive normal form (CNF).

A house is the scope of an AllDifferent. `tables` encodes Table constraints, `sums`, `totals` and
`adders` Linear ones, and `regular` automata. `templates` reuses the clauses of a constraint's form.

Other packages use nothing in it.
"""

from __future__ import annotations

import math
import typing
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, combinations, repeat
from operator import neg
from random import Random
from typing import Any

from ....models import AllDifferent, Clause, Global, LazyGlobal, Linear, Model, Regular, Table
from ....models.constraints.clause_array import ClauseArray, Pattern
from ....models.core.constraints import span
from ..binary import FEW_VALUES, Binary, in_binary, tightened
from ..booleans import TRUE, Booleans
from ..implied_sums import implied_by
from ..simplify import Propagate, Reduced, leave_out_givens, split_houses
from ..size_guard import MOST_CLAUSES, refuse_if_large
from .regular import encode_regular
from .sums import Sums, clauses_for
from .tables import encode_rows, encode_supports
from .templates import Draft, Formula

Encoding = typing.Literal["extended", "minimal"]
AtMostOne = typing.Literal[
    "pairwise", "seqcounter", "ladder", "bitwise", "totalizer", "sortnetwrk", "cardnetwrk"
]
_LONG_GROUP = 100
"""Pairs of more Booleans than this are too many, so at-most-one is then a chain."""


def to_cnf(
    model: Model,
    encoding: Encoding = "extended",
    amo: str = "native",
    simplify: bool = True,
    propagate: Propagate = "auto",
    *,
    lazy: bool = False,
    determined: bool = False,
    defer: bool = False,
) -> Cnf:
    """The encoding. Raises NoAnswer if it would be too large.

    With `lazy`, the caller must enforce `Cnf.lazy`. With `determined`, the Model's variables
    fix every Boolean, so that a model counter's count is of their assignments. With `defer`, the
    implied sums are left for the caller to add.
    """
    keep = () if determined else (Regular, ClauseArray, *[LazyGlobal] * lazy)
    binary = _fitted(_restated(model).decomposed(keep), simplify)
    if simplify:
        rules = leave_out_givens(binary.model, propagate)
    else:
        rules = split_houses(binary.model.domains, binary.model.constraints)
    cnf = Cnf(rules, binary, encoding == "extended", amo, compact=simplify, determined=determined)
    cnf.may_imply_sums &= simplify
    if cnf.may_imply_sums and not defer:
        cnf.add_implied_sums()
    return cnf


def _restated(model: Model) -> Model:
    """The Model without the automata that have a better form for clause learning."""
    parts, kept = list(model.constraints), list[Global]()
    for each in model.globals:
        if isinstance(each, Regular) and each._restate and _all_differ(model, each.variables):
            parts += each._restate()
        else:
            kept.append(each)
    return model._with(parts, globals=tuple(kept)) if len(kept) < len(model.globals) else model


def _all_differ(model: Model, variables: Sequence[int]) -> bool:
    houses = (each for each in model.constraints if isinstance(each, AllDifferent))
    return any(set(variables) <= set(each.variables) for each in houses)


def _fitted(model: Model, simplify: bool) -> Binary:
    """The Model with enough of its variables in binary to be of a fair size."""
    if max(map(len, model.domains), default=0) <= FEW_VALUES:
        return Binary(model, {})
    model = model._without_arrays()  # a Clause can name a variable that is in binary
    model = tightened(model) if simplify else model
    if (size := _size((binary := in_binary(model)).model)) > MOST_CLAUSES / 2:
        size = _size((binary := in_binary(model, eager=True)).model)
    refuse_if_large(size)
    return binary


def _size(model: Model) -> int:
    """About how many clauses its variables and sums take."""
    domains = model.domains
    count = 4 * sum(map(len, domains))
    for rule in model.constraints:
        if isinstance(rule, Linear):
            terms = [(w, x) for w, x in rule.terms if len(domains[x]) > 1]
            shapes = [(len(domains[x]), *span([(w, x)], domains)) for w, x in terms]
            fixed = span([(w, x) for w, x in rule.terms if len(domains[x]) == 1], domains)[0]
            low = -math.inf if rule.at_least is None else rule.at_least - fixed
            high = math.inf if rule.at_most is None else rule.at_most - fixed
            count += clauses_for(shapes, low, high)[0]
        elif not isinstance(rule, Clause):
            count += 3 * sum(len(domains[x]) for x in rule.variables)
    return count


def pairs(groups: Iterable[Sequence[int]]) -> Iterator[tuple[int, ...]]:
    """The pairwise at-most-one clauses of the groups. No Python code runs for a clause."""
    negated: Iterator[Any] = map(map, repeat(neg), groups)
    return chain.from_iterable(map(combinations, negated, repeat(2)))


def _on_row(draft: Draft, row: list[int], pattern: Pattern) -> None:
    for clause in pattern:
        draft.add([row[n - 1] if n > 0 else -row[-n - 1] for n in clause])


def clause_lines(clauses: Iterable[Sequence[int]]) -> str:
    """The clauses as the body of a DIMACS file."""
    return "".join([f"{' '.join(map(str, clause))} 0\n" for clause in clauses])


class Cnf(Formula):
    """The minimal encoding says that each cell has a digit, and that no house repeats one.

    The extended encoding adds what follows from that: no cell has two digits, and each house has
    every digit. (Lynce and Ouaknine's names.)
    """

    def __init__(
        self,
        rules: Reduced,
        binary: Binary,
        extended: bool,
        amo: str,
        *,
        compact: bool,
        determined: bool,
    ) -> None:
        self.model, self._domains = binary.model, rules.domains
        """The Model as it was encoded, with its added variables."""
        super().__init__(Booleans(rules.domains, binary.bits, compact))
        self.lazy = [each for each in self.model.globals if isinstance(each, LazyGlobal)]
        """The constraints that the clauses leave out."""
        self._houses, self._determined, self._is_native = rules.houses, determined, amo == "native"
        self.at_most_ones: list[list[int]] = []
        """With `amo` "native", the groups that are left for the engine to take whole."""
        at_least_one: list[list[int]] = []
        at_most_one: list[list[int]] = []
        # Only where n cells share n digits does counting keep a cell from taking two.
        counted: set[int] = set()
        pairs_apart: tuple[list[int], list[int]] = [], []
        for house in rules.houses:
            if len(house) == 2 and self._keep_apart(house[0], house[1], pairs_apart):
                continue
            places, full = self.booleans.places(house)
            at_most_one += places
            if full and (extended or places == [[]]):
                at_least_one += places
            elif full:
                counted.update(house)
        self.add_columns(*pairs_apart)
        summed = {x for each in rules.others if isinstance(each, Linear) for _, x in each.terms}
        self.may_imply_sums = bool(summed and rules.houses)
        """Whether `add_implied_sums` is still worth calling."""
        for variable, values in enumerate(self.booleans.values):
            if len(values) > FEW_VALUES and variable in summed:
                self.sums.order(variable)
            elif len(values) != 1 and not (compact and rules.domains[variable] == (0, 1)):
                at_least_one.append(choices := list(values.values()))
                if variable not in counted:
                    at_most_one.append(choices)
        self._listed += [clause or [-TRUE] for clause in at_least_one if TRUE not in clause]
        self._at_most_one(at_most_one, amo)
        for constraint in rules.others:
            match constraint:
                case Clause():
                    self.add(self.booleans.of_each(constraint.literals))
                case Linear():
                    self._linear(constraint)
                case Table():
                    encode = encode_supports if len(constraint.variables) == 2 else encode_rows
                    self.copy_on(encode, constraint.variables, constraint.rows)
                case _:
                    raise TypeError(f"{constraint} has no encoding")
        for constraint in self.model.globals:
            if isinstance(constraint, Regular):
                automaton = constraint.transitions, constraint.start, constraint.accepting
                self.copy_on(encode_regular, constraint.variables, *automaton)
            elif isinstance(constraint, ClauseArray):
                self._clause_array(constraint)

    @property
    def clauses(self) -> list[Sequence[int]]:
        """All of them, as a list that may be changed. To iterate over the Cnf is quicker."""
        if self._packed or self._stars:
            self._listed = list(self)
            self._packed.clear()
            self._stars.clear()
        return self._listed

    def clauses_and_groups(self) -> tuple[Iterable[Sequence[int]], Iterable[Sequence[int]]]:
        """The formula for an engine that takes a group with at most one true literal whole."""
        if not self._is_native:
            return self, ()
        clauses = chain(self._listed, self._packed.rows())
        return clauses, chain(self.at_most_ones, self._stars.rows())

    @cached_property
    def sums(self) -> Sums:
        return Sums(self, self._houses, self._determined)

    def add_implied_sums(self) -> bool:
        """Returns whether there were any. They take new Booleans."""
        self.may_imply_sums = False
        for linear in (implied := implied_by(self.model)):
            self._linear(linear)
        return bool(implied)

    def _linear(self, linear: Linear) -> None:
        self.sums.encode(linear)
        if (size := len(self)) > 2 * MOST_CLAUSES:  # past any estimate
            refuse_if_large(size)

    def cuts(self, assignment: Sequence[int]) -> list[list[int]]:
        """Clauses against an assignment that breaks a lazy constraint; otherwise none."""
        if not self.lazy:
            return []
        values = self.booleans.decode(assignment, len(self._domains))
        cuts = (cut for each in self.lazy for cut in each.cuts(values, self._domains))
        return [sorted({-TRUE, *self.booleans.of_each(cut)}) for cut in cuts]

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
        vars(self).pop("sums", None)  # it remembers the old numbers
        self.booleans.renumber(numbers)

    def _keep_apart(self, one: int, other: int, columns: tuple[list[int], list[int]]) -> bool:
        """A house of two, as a knight's move makes. False if it is full, which says more."""
        here, there = self.booleans.values[one], self.booleans.values[other]
        if len(here) <= 2 and len(there) <= 2:
            return False
        shared = here.keys() & there.keys()
        columns[0].extend([-here[value] for value in shared])
        columns[1].extend([-there[value] for value in shared])
        return True

    def _clause_array(self, array: ClauseArray) -> None:
        """A row at a time or a clause at a time, whichever takes fewer steps."""
        if len(array.rows) < len(array.pattern):
            for row in array.rows:
                self.copy(_on_row, self.booleans.of_each(row), array.pattern)
            return
        booleans = self.booleans.of_each(list(chain.from_iterable(array.rows)))
        negated, width = list(map(neg, booleans)), len(array.rows[0])
        columns = {n + 1: booleans[n::width] for n in range(width)}
        columns |= {-n - 1: negated[n::width] for n in range(width)}
        for clause in array.pattern:
            self.add_columns(*[columns[n] for n in clause] or [[-TRUE]])

    def _at_most_one(self, groups: list[list[int]], amo: str) -> None:
        if amo in ("native", "pairwise") and max(map(len, groups), default=0) > _LONG_GROUP:
            for group in groups:
                if len(group) > _LONG_GROUP:
                    self._chain(group)
            groups = [group for group in groups if len(group) <= _LONG_GROUP]
        # TRUE can be in a group twice, which only the pairwise form is sure to get right.
        whole, small = list[list[int]](), list[list[int]]()
        for group in groups:
            is_small = len(group) <= 2 or amo == "pairwise" or TRUE in group
            (small if is_small else whole).append(group)
        self._listed += pairs(small)
        if amo == "native":
            self.at_most_ones = whole
        elif whole:
            from pysat.card import CardEnc, EncType

            for group in whole:
                top = self.booleans.count
                encoded = CardEnc.atmost(group, 1, top, encoding=getattr(EncType, amo))
                self.booleans.count = max(top, encoded.nv)
                self._listed += encoded.clauses

    def _chain(self, group: list[int]) -> None:
        """At most one, by a Boolean for whether any so far holds."""
        before = group[0]
        for boolean in group[1:]:
            after = self.booleans.new()
            self._listed += [-before, -boolean], [-before, after], [-boolean, after]
            self._listed.append([-after, before, boolean])
            before = after
