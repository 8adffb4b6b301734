"""Linear constraints as clauses.

Terms that must differ are taken together, as a choice among the sets of values that they can take:
that is a killer solver's list of combinations. Such groups and the other terms are then added up
two by two in the order encoding (Tamura and others), which has a Boolean for each `total ≥ v`.
A sum for which that would take too many clauses goes to `adders`.
"""

from __future__ import annotations

import heapq
import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from ....models import Linear
from ..booleans import TRUE, Booleans
from .adders import Adders, BinaryTotal

_MOST_COMBINATIONS, _MOST_COMBINED_VALUES = 600, 64
_FEW_CLAUSES, _MOST_CLAUSES = 2000, 150_000

Shape = tuple[int, int, int]
"""How many values a term has, the least of them and the greatest."""


def clauses_for(shapes: Sequence[Shape], low: float, high: float) -> tuple[int, bool]:
    """About how many clauses a sum takes, and whether that is in the order encoding."""
    least, most = (sum(shape[end] for shape in shapes) for end in (1, 2))
    window = min(high - least, most - low) + 1
    heapq.heapify(totals := [(size, last - first) for size, first, last in shapes])
    count = 0
    while len(totals) > 2:
        (size, width), (other, more) = heapq.heappop(totals), heapq.heappop(totals)
        count += 2 * size * other
        heapq.heappush(
            totals, (max(int(min(size * other, width + more + 1, window)), 1), width + more)
        )
    count += min((size for size, _ in totals), default=0) * ((low > least) + (high < most))
    values = sum(size for size, _, _ in shapes)
    if count <= min(max(_FEW_CLAUSES, 4 * values**2), _MOST_CLAUSES):
        return count, True
    return sum(14 * (last - first).bit_count() for _, first, last in shapes), False


class _Total(NamedTuple):
    values: list[int]
    steps: list[int]
    """For each value, the literal that the total reaches it; and a false one to close the list."""

    def times(self, weight: int) -> _Total:
        values = [weight * value for value in self.values]
        if weight > 0:
            return _Total(values, self.steps)
        return _Total(values[::-1], [-literal for literal in reversed(self.steps)])

    def at_most(self, bound: int) -> Iterator[list[int]]:
        yield [-self.steps[bisect_right(self.values, bound)]]


Total = _Total | BinaryTotal


class Sums:
    """With `determined`, the Model's variables fix every Boolean, at some cost in size."""

    def __init__(
        self,
        booleans: Booleans,
        houses: Sequence[Sequence[int]],
        add: Callable[[list[int]], None],
        determined: bool = False,
    ) -> None:
        self._booleans, self._add, self._determined = booleans, add, determined
        self._adders = Adders(booleans, add)
        self._houses = list(map(set, houses))
        self._houses_of: list[list[int]] = [[] for _ in booleans.values]
        for number, house in enumerate(houses):
            for variable in house:
                self._houses_of[variable].append(number)
        self._orders: dict[int, _Total] = {}
        self._holders: dict[frozenset[int], int] = {}

    def encode(self, linear: Linear) -> None:
        unless = [-self._booleans.of(literal) for literal in linear.only_if]
        if TRUE in unless or not all(self._booleans.values[x] for _, x in linear.terms):
            return  # an empty domain has its own empty clause
        fixed, free, shapes = self._split(linear.terms)
        low = -math.inf if linear.at_least is None else linear.at_least - fixed
        high = math.inf if linear.at_most is None else linear.at_most - fixed
        # Partial sums leave out the values that cannot end in range. If the constraint is
        # switched off, they may then be anything.
        is_whole = self._determined and bool(unless)
        window = (-math.inf, math.inf) if is_whole else (low, high)
        if not clauses_for(list(shapes.values()), *window)[1]:
            total = self._adders.total(free)
            clauses = [] if linear.at_most is None else [*total.at_most(int(high))]
            clauses += [] if linear.at_least is None else total.at_least(int(low))
            for clause in clauses:
                self._add(clause + unless)
        elif pair := self._two_totals(free, shapes, *window, [] if is_whole else unless):
            self._require(*pair, low, high, unless)
        else:
            self._add(unless)

    def total(self, terms: Sequence[tuple[int, int]]) -> tuple[int, Total]:
        """A sum as a constant and a total that can be bounded later, with no new Booleans."""
        fixed, free, shapes = self._split(terms)
        everything = -math.inf, math.inf
        is_small = len(free) < 2 or sum(b - a for _, a, b in shapes.values()) ** 2 < _MOST_CLAUSES
        if not (pair := is_small and self._two_totals(free, shapes, *everything, [])):
            return fixed, self._adders.total(free)
        return fixed, pair[1] if len(free) < 2 else self._sum(*pair, *everything, [])

    def _split(
        self, terms: Sequence[tuple[int, int]]
    ) -> tuple[int, dict[int, int], dict[int, Shape]]:
        """What the fixed variables add up to; and the weight and the Shape of each other one."""
        weights = dict[int, int]()
        for weight, variable in terms:
            weights[variable] = weights.get(variable, 0) + weight
        fixed, free, shapes = 0, dict[int, int](), dict[int, Shape]()
        for x, weight in weights.items():
            values = self._booleans.values[x]
            ends = weight * next(iter(values), 0), weight * next(reversed(values), 0)
            if ends[0] == ends[1]:
                fixed += ends[0]
            else:
                free[x], shapes[x] = weight, (len(values), min(ends), max(ends))
        return fixed, free, shapes

    def _two_totals(
        self,
        free: dict[int, int],
        shapes: Mapping[int, Shape],
        low: float,
        high: float,
        unless: list[int],
    ) -> tuple[_Total, _Total] | None:
        """All the terms as two totals, the shorter first; None if they cannot be in range."""
        totals: list[_Total] = []
        for group in self._groups(free):
            weight, total = free[group[0]], None
            if len(group) > 1:
                least, most = (
                    sum(shapes[x][end] for x in free if x not in group) for end in (1, 2)
                )
                total = self._combine(group, weight, low - most, high - least, unless)
            totals += [total] if total else [self.order(x).times(weight) for x in group]
        totals += [_Total([0], [TRUE, -TRUE])] * (2 - len(totals))
        if not all(total.values for total in totals):
            return None
        least, most = (sum(total.values[end] for total in totals) for end in (0, -1))
        heapq.heapify(heap := [(len(each.values), n, each) for n, each in enumerate(totals)])
        for number in range(len(totals), 2 * len(totals) - 2):
            one, other = heapq.heappop(heap)[2], heapq.heappop(heap)[2]
            least -= one.values[0] + other.values[0]
            most -= one.values[-1] + other.values[-1]
            if not (total := self._sum(one, other, low - most, high - least, unless)).values:
                return None
            least, most = least + total.values[0], most + total.values[-1]
            heapq.heappush(heap, (len(total.values), number, total))
        return heap[0][2], heap[1][2]

    def _require(
        self, one: _Total, other: _Total, low: float, high: float, unless: list[int]
    ) -> None:
        """Unless one of `unless` holds, the two add up to from `low` to `high`."""
        for i, value in enumerate(one.values):
            self._add(
                [-one.steps[i], -other.steps[bisect_right(other.values, high - value)], *unless]
            )
            self._add(
                [one.steps[i + 1], other.steps[bisect_left(other.values, low - value)], *unless]
            )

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

    def order(self, variable: int) -> _Total:
        """The variable in the order encoding. With many values, that also gives it exactly one."""
        values = self._booleans.values[variable]
        if len(values) == 2:
            return _Total(list(values), [TRUE, values[max(values)], -TRUE])
        if variable not in self._orders:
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
        for value, reached, passed in zip(total.values, total.steps, total.steps[1:], strict=False):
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
        values, steps, add = total.values, total.steps, self._add
        for i, a in enumerate(one.values if values else ()):
            for j, b in enumerate(other.values):
                reached, passed = bisect_left(values, a + b), bisect_right(values, a + b)
                clause = [-one.steps[i], -other.steps[j], steps[reached]]
                add(clause + unless if reached == len(values) else clause)
                clause = [one.steps[i + 1], other.steps[j + 1], -steps[passed]]
                add(clause + unless if passed == 0 else clause)
        return total

    def _combine(
        self, group: list[int], weight: int, low: float, high: float, unless: list[int]
    ) -> _Total | None:
        """The group's total, or None if it has too many combinations."""
        values = sorted({value for x in group for value in self._booleans.values[x]})
        if len(values) > _MOST_COMBINED_VALUES:
            return None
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
