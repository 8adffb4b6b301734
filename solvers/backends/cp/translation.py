"""Translates a Model into the kernel's rules. It is timed, so it does little per constraint."""

from __future__ import annotations

import typing
from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache, reduce
from itertools import groupby
from operator import or_
from typing import Any

from ....models import (
    AllDifferent,
    Clause,
    Connected,
    Linear,
    Literal,
    Model,
    Regular,
    SingleLoop,
    Table,
)
from ....models.constraints.clause_array import ClauseArray, Pattern
from ....models.core.constraints import Domain
from ...encodings.implied_sums import Sum, members
from ...encodings.optimising import loss_terms
from ...outcome import Stop
from ...runner.limits import NoAnswer
from . import memory, shared
from .implied import cliques, implied_sums
from .memory import BITS, HEADER, LARGEST
from .rewriting import best_shift, is_wide, shifted, with_wide_only_in_sums, without_loops
from .shared import BIT, mask_of
from .short_forms import ShortForms

_KINDS = AllDifferent, Clause, Table, Linear, Regular, Connected, ClauseArray
_SMALL = 2000
"""A table or automaton of no more rows than this is kept for later Models."""
_graph = lru_cache(maxsize=32)(shared.graph)

Strength = typing.Literal["strong", "basic", "matching"]


class Translation:
    """The domains, rules and shared data of a Model, and the room that its search needs."""

    def __init__(self, model: Model, strength: Strength, implied: bool) -> None:
        self.model, self.masks, self.shift = _rewritten(model)
        """The `shift` is what the kernel's values are above those of the original Model."""
        self.masks.append(1)  # a constant, which switches on what is always on
        model, kinds = self.model, _by_kind(self.model)
        self.shared = shared.combinations()[:] if kinds[Linear] else array("q")
        self.rules: list[int] = []
        self.scratch = 0
        self._is_strong, self.width = strength != "basic", max(self.masks).bit_length()
        self._places: dict[tuple[Any, ...], tuple[int, int]] = {}
        self._pairs: list[Table] = []
        self._sums: list[tuple[Collection[int], int]] = []

        distinct = [rule.variables for rule in kinds[AllDifferent]]
        fewest = 3 if self._is_strong else BITS + 1  # two can use only forward checking
        self.short = ShortForms(distinct, fewest, strength == "matching", self.width)
        for _, run in groupby(kinds[Table], lambda table: id(table.rows)):
            self._tables(list(run))
        for rule in kinds[Linear]:
            self._linear(rule)
        for rule in kinds[Regular]:
            self._regular(rule)
        for rule in kinds[Connected]:
            self._connected(rule)
        self._clauses(kinds[Clause], kinds[ClauseArray])
        if implied and self._pairs:
            self._add_cliques(distinct)
        if implied and self._sums:
            self._add_implied_sums(distinct)
        self.goal = len(self.rules) if model.objective else -1
        """Where the rule that bounds the objective starts."""
        if model.objective:
            self._sum(_merged(loss_terms(model)), -LARGEST, LARGEST, {}, memory.LINEAR)

    def _add(self, kind: int, variables: Collection[int], numbers: Collection[int]) -> None:
        size = len(variables)
        self.rules += (kind, HEADER + size + len(numbers), size, 0, 0, 0, *variables, *numbers)

    def _clauses(self, clauses: Iterable[Clause], arrays: Iterable[ClauseArray]) -> None:
        """Those of one form are packed together. A given just narrows its variable."""
        by_size: dict[int, list[Sequence[Literal]]] = defaultdict(list)
        for clause in clauses:
            by_size[len(clause.literals)].append(clause.literals)
        for [(variable, value, equal)] in by_size.pop(1, ()):
            bit = BIT.get(value, 0)
            if mask := self.masks[variable] & (bit if equal else ~bit):
                self.masks[variable] = mask
            else:
                self._add(memory.CLAUSE, (), ())
        forms: dict[tuple[Pattern, int], list[Sequence[Literal]]] = {
            ((tuple(range(1, size + 1)),), size): rows for size, rows in by_size.items()
        }
        for each in arrays:
            if each.rows:
                forms.setdefault((each.pattern, len(each.rows[0])), []).extend(each.rows)
        for (pattern, _), rows in forms.items():
            self.short.add_clauses(pattern, rows)

    def _tables(self, run: list[Table]) -> None:
        """Tables that share their rows, and so have one size unless there are no rows."""
        rows, size = run[0].rows, len(run[0].variables)
        if not rows:
            return self._add(memory.CLAUSE, (), ())
        if size == 2:
            kind, place = memory.PAIR, self._share(shared.pair, rows, self.width)
            self._pairs += run
        else:
            kind, place = memory.TABLE, self._share(shared.table, rows, self.width, size)
            self.scratch = max(self.scratch, self.shared[place[0]])
        for table in run:
            self._add(kind, table.variables, place)
        return None

    def _regular(self, rule: Regular) -> None:
        start, size = self._share(shared.automaton, rule.transitions, rule.start, rule.accepting)
        self._add(memory.REGULAR, rule.variables, (start, size))
        states, length = self.shared[start], len(rule.variables)
        moves = (size - 2 * states - 2) // 3
        self.scratch = max(self.scratch, 2 * states + length * (moves + 1) + 2)

    def _connected(self, rule: Connected) -> None:
        make = _graph if len(rule.edges) <= _SMALL else shared.graph
        graph = make(rule, len(self.model.domains))
        self._add(memory.CONNECTED, dict.fromkeys(rule.scope), (len(self.shared), len(graph)))
        self.shared += graph
        self.scratch = max(self.scratch, 4 * len(rule.vertices))

    def _share(self, form: Callable[..., Any], rows: shared.Rows, *more: Any) -> tuple[int, int]:
        """The start and the size of `form(rows, *more)` in the shared data."""
        key = form, id(rows), *more
        if key not in self._places:
            data = _remembered(form, rows, *more) if len(rows) <= _SMALL else form(rows, *more)
            self._places[key] = len(self.shared), len(data)
            self.shared += data
        return self._places[key]

    def _linear(self, rule: Linear) -> None:
        weights = _merged(rule.terms)
        conditions: dict[int, int] = {}
        for literal in rule.only_if:
            conditions[literal.variable] = conditions.get(literal.variable, -1) & mask_of(literal)
        low = -LARGEST if rule.at_least is None else _clamped(rule.at_least)
        high = LARGEST if rule.at_most is None else _clamped(rule.at_most)
        if low > high:
            return self._add(memory.CLAUSE, conditions, [~mask for mask in conditions.values()])
        masks = [self.masks[x] for x in weights]
        # Bounds say all that can be said cheaply of variables that are 0 or 1.
        is_sum = self._is_strong and all(masks) and max(masks, default=0) > 3
        self._sum(weights, low, high, conditions, memory.SUM if is_sum else memory.LINEAR)
        if low == high and not conditions and all(masks) and set(weights.values()) == {1}:
            self._sums.append((weights, low))
        return None

    def _sum(
        self, weights: dict[int, int], low: int, high: int, conditions: dict[int, int], kind: int
    ) -> None:
        if kind == memory.SUM:
            reach = BITS * sum(map(abs, weights.values()))
        else:
            domains = self.model.domains
            reach = sum(abs(w) * max(-domains[x][0], domains[x][-1], 1) for x, w in weights.items())
        if reach >= LARGEST:
            raise NoAnswer(Stop.UNSUPPORTED, "it takes no sum that can pass ±2^60")
        numbers = [low, high, len(weights), *weights.values(), *conditions.values()]
        if kind == memory.SUM:
            numbers += [0] * len(weights)
            self.scratch = max(self.scratch, (memory.GROUP_SIZE + 1) * len(weights))
        self._add(kind, [*weights, *conditions], numbers)

    def _add_cliques(self, distinct: Sequence[Sequence[int]]) -> None:
        for rows, variables in cliques(self._pairs, distinct):
            start, size = self._share(shared.cliques, rows, self.width, len(variables))
            if size:
                self._add(memory.COMBINATIONS, variables, (start, size))

    def _add_implied_sums(self, distinct: Sequence[Sequence[int]]) -> None:
        houses: list[Sum] = []
        for variables in (each for each in distinct if len(each) > 2):
            values = reduce(or_, map(self.masks.__getitem__, variables))
            if values.bit_count() == len(variables):
                houses.append((_as_set(variables), _total(values)))
        sums = [(_as_set(tuple(variables)), total) for variables, total in self._sums]
        kind = memory.SUM if self._is_strong else memory.LINEAR
        for plus, minus, total in implied_sums(houses, sums):
            weights = dict.fromkeys(members(plus), 1) | dict.fromkeys(members(minus), -1)
            total = _clamped(total)
            self._sum(weights, total, total, {}, kind)


def _by_kind(model: Model) -> dict[type, list[Any]]:
    kinds: dict[type, list[Any]] = {kind: [] for kind in _KINDS}
    for kind, run in groupby((*model.constraints, *model.globals), type):
        if kind not in kinds:  # a user's subclass
            kind = next(base for base in _KINDS if issubclass(kind, base))
        kinds[kind] += run
    return kinds


def _rewritten(model: Model) -> tuple[Model, list[int], int]:
    """A Model that the kernel can take, its masks, and how far its values have been shifted."""
    if not all(model.domains):
        zeros, never = [(0,)] * len(model.domains), [Clause([])]
        model = Model(zeros, never, decisions=model.decisions, objective=model.objective)
    model = without_loops(model.decomposed(keep=(Regular, Connected, SingleLoop, ClauseArray)))
    masks = _masks(model.domains)
    if all(masks):
        return model, masks, 0
    if any(max(-domain[0], domain[-1]) > LARGEST - BITS for domain in model.domains):
        raise NoAnswer(Stop.UNSUPPORTED, "it takes no value as large as ±2^60")
    model = model.decomposed(keep=(Regular, Connected))
    shift = best_shift(model.domains)
    model = with_wide_only_in_sums(shifted(model, shift) if shift else model)
    return model, _masks(model.domains), shift


def _masks(domains: Iterable[Domain]) -> list[int]:
    """That of a wide domain is 0."""
    masks: list[int] = []
    for domain, run in groupby(domains):
        masks += [0 if is_wide(domain) else _as_set(domain)] * len(list(run))
    return masks


@lru_cache(maxsize=1024)
def _as_set(numbers: Sequence[int]) -> int:
    return sum(1 << int(number) for number in numbers)


@lru_cache(maxsize=64)
def _total(values: int) -> int:
    return sum(members(values))


@lru_cache(maxsize=256)
def _remembered(form: Callable[..., array[int]], *arguments: Any) -> array[int]:
    return form(*arguments)


def _clamped(bound: int) -> int:
    return bound if -LARGEST <= bound <= LARGEST else LARGEST if bound > 0 else -LARGEST


def _merged(terms: Iterable[tuple[int, int]]) -> dict[int, int]:
    """The weight of each variable, unless that is 0."""
    weights: dict[int, int] = {}
    for weight, variable in terms:
        weights[variable] = weights.get(variable, 0) + int(weight)
    return weights if all(weights.values()) else {x: w for x, w in weights.items() if w}
