"""The parts of a sum in the order encoding, which has a Boolean for each `total ≥ v`.

Each function is a template: it takes a Draft, its input Booleans, and then its form. The inputs end
with `unless`: the literals of which any one switches the constraint off.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from ..booleans import TRUE
from .templates import Draft

Values = tuple[int, ...]


class OrderTotal(NamedTuple):
    values: Values
    steps: list[int]
    """For each value, the literal that the total reaches it; and a false one to close the list."""

    def times(self, weight: int) -> OrderTotal:
        if weight == 1:
            return self
        values = tuple([weight * value for value in self.values])
        if weight > 0:
            return OrderTotal(values, self.steps)
        return OrderTotal(values[::-1], [-literal for literal in reversed(self.steps)])

    def at_most(self, bound: int) -> Iterator[list[int]]:
        yield [-self.steps[bisect_right(self.values, bound)]]


def of_variable(draft: Draft, booleans: list[int], values: Values) -> OrderTotal:
    """A variable's own value. That also gives it exactly one."""
    return _ordered(draft, {v: [b] for v, b in zip(values, booleans, strict=True)}, [])


def of_two(
    draft: Draft, inputs: list[int], first: Values, second: Values, low: float, high: float
) -> OrderTotal:
    """The sum of two totals, from their inner steps. It lies from `low` to `high`."""
    one, other, unless = _two(inputs, first, second)
    total = _new(draft, {a + b for a in first for b in second if low <= a + b <= high})
    values, steps = total
    for i, a in enumerate(first if values else ()):
        for j, b in enumerate(second):
            reached, passed = bisect_left(values, a + b), bisect_right(values, a + b)
            clause = [-one[i], -other[j], steps[reached]]
            draft.add(clause + unless if reached == len(values) else clause)
            clause = [one[i + 1], other[j + 1], -steps[passed]]
            draft.add(clause + unless if passed == 0 else clause)
    return total


def require(
    draft: Draft, inputs: list[int], first: Values, second: Values, low: float, high: float
) -> None:
    """As `of_two`, with no Booleans for the sum."""
    one, other, unless = _two(inputs, first, second)
    for i, value in enumerate(first):
        draft.add([-one[i], -other[bisect_right(second, high - value)], *unless])
        draft.add([one[i + 1], other[bisect_left(second, low - value)], *unless])


def of_combinations(
    draft: Draft, inputs: list[int], amounts: Values, combinations: tuple[Values, ...]
) -> OrderTotal:
    """The total of one of the combinations. An input says whether its amount is among them."""
    unless, chosen = inputs[len(amounts) :], {each: draft.new() for each in combinations}
    for amount, held in zip(amounts, inputs, strict=False):
        for literal, wanted in (held, True), (-held, False):
            ways = [boolean for each, boolean in chosen.items() if (amount in each) == wanted]
            draft.add([*unless, -literal, *ways])
            draft.exclude(-literal, ways)
    totals: dict[int, list[int]] = {}
    for combination, boolean in chosen.items():
        totals.setdefault(sum(combination), []).append(boolean)
    return _ordered(draft, totals, unless)


def _two(inputs: list[int], first: Values, second: Values) -> tuple[list[int], ...]:
    rest = iter(inputs)
    return *([TRUE, *islice(rest, len(each) - 1), -TRUE] for each in (first, second)), list(rest)


def _new(draft: Draft, values: Iterable[int]) -> OrderTotal:
    ascending = tuple(sorted(values))
    steps = [draft.new() for _ in ascending[1:]]
    for lower, higher in pairwise(steps):
        draft.add([-higher, lower])
    return OrderTotal(ascending, [TRUE, *steps, -TRUE])


def _ordered(draft: Draft, ways: dict[int, list[int]], unless: list[int]) -> OrderTotal:
    """The total that has each value just when one of its ways holds."""
    total = _new(draft, ways)
    for value, reached, passed in zip(total.values, total.steps, total.steps[1:], strict=False):
        draft.add([*unless, -reached, passed, *ways[value]])
        draft.exclude(-reached, ways[value])
        draft.exclude(passed, ways[value])
    return total
