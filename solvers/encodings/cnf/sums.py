"""Linear constraints as clauses.

Terms that must differ are taken together, as a choice among the sets of values that they can take:
that is a killer solver's list of combinations. Such groups and the other terms are then added up
two by two in the order encoding (Tamura and others), whose clauses are in `totals`.
A sum for which that would take too many clauses goes to `adders`.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice

from ....models import Linear, Literal
from ..booleans import TRUE, Booleans
from .adders import Adders, BinaryTotal
from .templates import Draft, Formula
from .totals import OrderTotal, Values, of_combinations, of_two, of_variable, require

_MOST_COMBINATIONS, _MOST_COMBINED_VALUES = 600, 64
_MOST_COUNTED = 40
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


Total = OrderTotal | BinaryTotal


class Sums:
    """With `determined`, the Model's variables fix every Boolean, at some cost in size."""

    def __init__(
        self, formula: Formula, houses: Sequence[Sequence[int]], determined: bool = False
    ) -> None:
        self._formula, self._determined = formula, determined
        self._booleans, self._add = booleans, add = formula.booleans, formula.add
        self._adders = Adders(booleans, add)
        self._houses = list(map(set, houses))
        self._houses_of: list[list[int]] = [[] for _ in booleans.values]
        for number, house in enumerate(houses):
            for variable in house:
                self._houses_of[variable].append(number)
        self._orders: dict[int, OrderTotal] = {}
        self._holders: dict[tuple[Values, int], int] = {}
        self._common: dict[Values, list[list[dict[int, int]]]] = {}

    def encode(self, linear: Linear) -> None:
        values, variables = self._booleans.values, [x for _, x in linear.terms]
        # Such a sum shares no Booleans of its own with another, so it is one template.
        if len(variables) <= _MOST_COUNTED and all(
            len(values[x]) == 2 and not self._houses_of[x] for x in variables
        ):
            inputs = [values[x][max(values[x])] for x in variables]
            inputs += self._booleans.of_each(linear.only_if)
            terms = tuple([(weight, *values[x]) for weight, x in linear.terms])
            bounds = linear.at_least, linear.at_most
            self._formula.copy(_count, inputs, terms, *bounds, self._determined)
        else:
            self._encode(linear)

    def _encode(self, linear: Linear) -> None:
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
            one, other = pair
            inputs = [*one.steps[1:-1], *other.steps[1:-1], *unless]
            self._formula.copy(require, inputs, one.values, other.values, low, high)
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
    ) -> tuple[OrderTotal, OrderTotal] | None:
        """All the terms as two totals, the shorter first; None if they cannot be in range."""
        totals: list[OrderTotal] = []
        for group in self._groups(free):
            weight, total = free[group[0]], None
            if len(group) > 1:
                least, most = (
                    sum(shapes[x][end] for x in free if x not in group) for end in (1, 2)
                )
                total = self._combine(group, weight, low - most, high - least, unless)
            totals += [total] if total else [self.order(x).times(weight) for x in group]
        totals += [OrderTotal((0,), [TRUE, -TRUE])] * (2 - len(totals))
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

    def _groups(self, weights: dict[int, int]) -> Iterator[list[int]]:
        """Variables of one weight and one house, the largest group first."""
        left = dict(weights)
        while left:
            shared: dict[tuple[int, int], list[int]] = {}
            for x, weight in left.items():
                for house in self._houses_of[x]:
                    shared.setdefault((house, weight), []).append(x)
            if len(group := max(shared.values(), key=len, default=[])) < 2:
                break
            yield group
            left = {x: w for x, w in left.items() if x not in group}
        yield from ([variable] for variable in left)

    def order(self, variable: int) -> OrderTotal:
        """The variable in the order encoding. With many values, that also gives it exactly one."""
        values = self._booleans.values[variable]
        if len(values) == 2:
            return OrderTotal(tuple(values), [TRUE, values[max(values)], -TRUE])
        if variable not in self._orders:
            self._orders[variable] = self._copy(of_variable, [*values.values()], tuple(values))
        return self._orders[variable]

    def _copy(
        self, encode: Callable[..., OrderTotal], inputs: list[int], *form: Hashable
    ) -> OrderTotal:
        (values, steps), names = self._formula.copy(encode, inputs, *form)
        return OrderTotal(values, [names[step] for step in steps])

    def _sum(
        self, one: OrderTotal, other: OrderTotal, low: float, high: float, unless: list[int]
    ) -> OrderTotal:
        """Unless one of `unless` holds, it lies from `low` to `high`."""
        # Bounds that cannot bind are left out of the form, so that more sums share it.
        low = max(low, one.values[0] + other.values[0])
        high = min(high, one.values[-1] + other.values[-1])
        inputs = [*one.steps[1:-1], *other.steps[1:-1], *unless]
        return self._copy(of_two, inputs, one.values, other.values, low, high)

    def _combine(
        self, group: list[int], weight: int, low: float, high: float, unless: list[int]
    ) -> OrderTotal | None:
        """The group's total, or None if it has too many combinations."""
        able: dict[int, Values] = {}
        for x in sorted(group):
            for value in self._booleans.values[x]:
                able[value] = (*able.get(value, ()), x)
        if len(able) > _MOST_COMBINED_VALUES:
            return None
        amounts = tuple(sorted([weight * value for value in able]))
        if (found := _few_combinations(amounts, len(group), low, high)) is None:
            return None
        held = [self._holder(able[amount // weight], amount // weight) for amount in amounts]
        return self._copy(of_combinations, held + unless, amounts, found)

    def _holder(self, able: Values, value: int) -> int:
        """The Boolean that one of the variables has the value, and so no common peer has."""
        values = self._booleans.values
        if len(able) == 1:
            return values[able[0]][value]
        if not (held := self._holders.get((able, value))):
            held = self._holders[able, value] = self._booleans.new()
            places = [values[variable][value] for variable in able]
            self._add([-held, *places])
            self._formula.exclude(-held, places)
            for peers in self._peers(able):
                self._formula.exclude(held, [peer[value] for peer in peers if value in peer])
        return held

    def _peers(self, variables: Values) -> list[list[dict[int, int]]]:
        """For each house that has all the variables, the Booleans of its others."""
        if variables not in self._common:
            houses = [self._houses[number] for number in self._houses_of[variables[0]]]
            self._common[variables] = [
                [self._booleans.values[peer] for peer in sorted(house.difference(variables))]
                for house in houses
                if house.issuperset(variables)
            ]
        return self._common[variables]


def _count(
    draft: Draft,
    inputs: list[int],
    terms: Sequence[tuple[int, int, int]],
    at_least: int | None,
    at_most: int | None,
    determined: bool,
) -> None:
    """A sum of terms (weight, value if false, value if true). The other inputs are conditions."""
    formula = Formula(Booleans([(0, 1)] * len(inputs), compact=True))
    for x, (_, low, high) in enumerate(terms):
        formula.booleans.values[x] = {low: -inputs[x], high: inputs[x]}
    weighted = [(term[0], x) for x, term in enumerate(terms)]
    conditions = [Literal(x, 1) for x in range(len(terms), len(inputs))]
    linear = Linear(weighted, at_least=at_least, at_most=at_most, only_if=conditions)
    Sums(formula, [], determined)._encode(linear)
    draft.count = formula.booleans.count
    for clause in formula:
        draft.add(list(clause))


@lru_cache(maxsize=512)
def _few_combinations(
    amounts: Values, size: int, low: float, high: float
) -> tuple[Values, ...] | None:
    found = tuple(islice(_combinations(amounts, size, low, high), _MOST_COMBINATIONS + 1))
    return found if len(found) <= _MOST_COMBINATIONS else None


def _combinations(amounts: Values, size: int, low: float, high: float) -> Iterator[Values]:
    """Each choice of `size` of the ascending amounts whose total is in range."""
    if not size:
        yield from [()] * (low <= 0 <= high)
    elif len(amounts) >= size and sum(amounts[:size]) <= high and sum(amounts[-size:]) >= low:
        for index, first in enumerate(amounts):
            for rest in _combinations(amounts[index + 1 :], size - 1, low - first, high - first):
                yield first, *rest
