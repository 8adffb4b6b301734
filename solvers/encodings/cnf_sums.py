"""Linear constraints as clauses.

Terms that must differ are taken together, as a choice among the sets of values that they can take:
that is a killer solver's list of combinations. Such groups and the other terms are then added up
two by two in the order encoding (Tamura and others), which has a Boolean for each `total ≥ v`.
"""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from ...models import Linear
from .booleans import TRUE, Booleans

_MOST_COMBINATIONS = 600


class _Total(NamedTuple):
    values: list[int]
    at_least: list[int]
    """For each value, the literal that the total reaches it; and a false one to close the list."""

    def times(self, weight: int) -> _Total:
        values = [weight * value for value in self.values]
        if weight > 0:
            return _Total(values, self.at_least)
        return _Total(values[::-1], [-literal for literal in reversed(self.at_least)])


class Sums:
    def __init__(
        self, booleans: Booleans, houses: Sequence[Sequence[int]], add: Callable[[list[int]], None]
    ) -> None:
        self._booleans, self._add = booleans, add
        self._houses = list(map(set, houses))
        self._houses_of: list[list[int]] = [[] for _ in booleans.values]
        for number, house in enumerate(houses):
            for variable in house:
                self._houses_of[variable].append(number)
        self._orders: dict[int, _Total] = {}
        self._holders: dict[frozenset[int], int] = {}

    def encode(self, linear: Linear) -> None:
        unless = [-self._booleans.of(literal) for literal in linear.only_if]
        values = self._booleans.values
        weights = Counter[int]()
        for weight, variable in linear.terms:
            weights[variable] += weight
        if TRUE in unless or not all(values[variable] for variable in weights):
            return  # an empty domain has its own empty clause
        fixed = sum(w * min(values[x]) for x, w in weights.items() if len(values[x]) == 1)
        free = {x: w for x, w in weights.items() if w and len(values[x]) > 1}
        low = -math.inf if linear.at_least is None else linear.at_least - fixed
        high = math.inf if linear.at_most is None else linear.at_most - fixed

        spans = {x: sorted([w * min(values[x]), w * max(values[x])]) for x, w in free.items()}
        totals: list[_Total] = []
        for group in self._groups(free):
            weight, others = free[group[0]], [spans[x] for x in free if x not in group]
            ends = low - sum(span[1] for span in others), high - sum(span[0] for span in others)
            if total := len(group) > 1 and self._combine(group, weight, *ends, unless):
                totals.append(total)
            else:
                totals += [self._order(variable).times(weight) for variable in group]
        totals += [_Total([0], [TRUE, -TRUE])] * (2 - len(totals))
        while len(totals) > 1 and all(total.values for total in totals):
            one, other, *totals = sorted(totals, key=lambda total: len(total.values))
            least, most = (sum(total.values[end] for total in totals) for end in (0, -1))
            totals.append(self._sum(one, other, low - most, high - least, unless))
        if not all(total.values for total in totals):
            self._add(unless)

    def _groups(self, weights: dict[int, int]) -> Iterator[list[int]]:
        """Variables of one weight and one house, the largest group first."""
        left = dict(weights)
        while left:
            shared = Counter((house, w) for x, w in left.items() for house in self._houses_of[x])
            if not shared:
                break
            [((house, weight), _)] = shared.most_common(1)
            yield (group := [x for x in left if left[x] == weight and x in self._houses[house]])
            left = {x: w for x, w in left.items() if x not in group}
        yield from ([variable] for variable in left)

    def _order(self, variable: int) -> _Total:
        if variable not in self._orders:
            values = self._booleans.values[variable]
            self._orders[variable] = self._ordered({v: [b] for v, b in values.items()}, [])
        return self._orders[variable]

    def _new_total(self, values: Iterable[int]) -> _Total:
        ascending = sorted(values)
        steps = [self._booleans.new() for _ in ascending[1:]]
        for lower, higher in pairwise(steps):
            self._add([-higher, lower])
        return _Total(ascending, [TRUE, *steps, -TRUE])

    def _ordered(self, ways: dict[int, list[int]], unless: list[int]) -> _Total:
        """The total that has each value just when one of its ways holds."""
        total = self._new_total(ways)
        for value, reached, passed in zip(
            total.values, total.at_least, total.at_least[1:], strict=False
        ):
            self._add([*unless, -reached, passed, *ways[value]])
            for way in ways[value]:
                self._add([-way, reached])
                self._add([-way, -passed])
        return total

    def _sum(
        self, one: _Total, other: _Total, low: float, high: float, unless: list[int]
    ) -> _Total:
        """Unless one of `unless` holds, it lies from `low` to `high`."""
        total = self._new_total(
            {a + b for a in one.values for b in other.values if low <= a + b <= high}
        )
        values, at_least, add = total.values, total.at_least, self._add
        for i, a in enumerate(one.values if values else ()):
            for j, b in enumerate(other.values):
                reached, passed = bisect_left(values, a + b), bisect_right(values, a + b)
                clause = [-one.at_least[i], -other.at_least[j], at_least[reached]]
                add(clause + unless if reached == len(values) else clause)
                clause = [one.at_least[i + 1], other.at_least[j + 1], -at_least[passed]]
                add(clause + unless if passed == 0 else clause)
        return total

    def _combine(
        self, group: list[int], weight: int, low: float, high: float, unless: list[int]
    ) -> _Total | None:
        """The group's total, or None if it has too many combinations."""
        values = sorted({value for x in group for value in self._booleans.values[x]})
        amounts = sorted(weight * value for value in values)
        found = list(islice(_combinations(amounts, len(group), low, high), _MOST_COMBINATIONS + 1))
        if len(found) > _MOST_COMBINATIONS:
            return None
        chosen = {combination: self._booleans.new() for combination in found}
        for value in values:
            held = self._holder(group, value)
            for literal, wanted in (held, True), (-held, False):
                ways = [b for each, b in chosen.items() if (weight * value in each) == wanted]
                self._add([*unless, -literal, *ways])
                for way in ways:
                    self._add([-way, literal])
        totals: dict[int, list[int]] = {}
        for combination, boolean in chosen.items():
            totals.setdefault(sum(combination), []).append(boolean)
        return self._ordered(totals, unless)

    def _holder(self, group: list[int], value: int) -> int:
        """The Boolean that some variable of the group has the value, and so no common peer has."""
        values = self._booleans.values
        able = [variable for variable in group if value in values[variable]]
        places = frozenset(values[variable][value] for variable in able)
        if len(able) == 1:
            return min(places)
        if places not in self._holders:
            held = self._holders[places] = self._booleans.new()
            self._add([-held, *sorted(places)])
            for place in sorted(places):
                self._add([-place, held])
            seen = [set().union(*(self._houses[h] for h in self._houses_of[x])) for x in able]
            for peer in sorted(set.intersection(*seen).difference(able)):
                if value in values[peer]:
                    self._add([-held, -values[peer][value]])
        return self._holders[places]


def _combinations(
    amounts: list[int], size: int, low: float, high: float
) -> Iterator[tuple[int, ...]]:
    """Each choice of `size` of the ascending amounts whose total is in range."""
    if not size:
        yield from [()] * (low <= 0 <= high)
    elif len(amounts) >= size and sum(amounts[:size]) <= high and sum(amounts[-size:]) >= low:
        for index, first in enumerate(amounts):
            for rest in _combinations(amounts[index + 1 :], size - 1, low - first, high - first):
                yield first, *rest
