"""Sums that follow from others: a killer solver's innies and outies.

A house with as many values as variables has a known total, and so has a run of such houses. Taking
away the sums that lie in it leaves a sum over the few variables that are left, or that stick out.
A set of variables is an int with a bit for each.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from itertools import combinations
from operator import or_

from ...models import AllDifferent, Linear, Model

Sum = tuple[int, int]
"""A set of variables, and their total."""
Difference = tuple[int, int, int]
"""Two sets of variables, and how much the total of the first is above that of the second."""

MOST_HOUSES, MOST_SUMS = 200, 1000
_MOST_HOUSES_IN_A_RUN = 4
_MOST_ENCODED_TERMS = 5
"""Longer sums slow clause learning down, even on the hardest killers."""


def implied_by(model: Model) -> list[Linear]:
    """Redundant sums that are worth encoding."""
    sums = [x for rule in model.constraints if isinstance(rule, Linear) and (x := _plain(rule))]
    if not 2 <= len(sums) <= MOST_SUMS:
        return []
    distinct = [rule.variables for rule in model.constraints if isinstance(rule, AllDifferent)]
    houses = [house for variables in distinct if (house := _full(variables, model))]
    if len(houses) > MOST_HOUSES:
        return []
    return [
        Linear(
            [*((1, x) for x in members(plus)), *((-1, x) for x in members(minus))],
            at_least=total,
            at_most=total,
            label="an implied sum",
        )
        for plus, minus, total in unseen(innies_and_outies(houses, sums, _MOST_ENCODED_TERMS), sums)
    ]


def _plain(rule: Linear) -> Sum | None:
    if rule.at_least != rule.at_most or rule.only_if or rule.at_most is None:
        return None
    variables = sum({1 << int(variable) for weight, variable in rule.terms if weight == 1})
    return (variables, rule.at_most) if 0 < variables.bit_count() == len(rule.terms) else None


def _full(house: Sequence[int], model: Model) -> Sum | None:
    domains = set(map(model.domains.__getitem__, house))
    if len(house) < 3 or max(map(len, domains)) > len(house):
        return None
    values, variables = set[int]().union(*domains), sum({1 << int(each) for each in house})
    return (variables, sum(values)) if len(values) == len(house) else None


def unseen(found: Iterable[Difference], sums: Sequence[Sum]) -> Iterator[Difference]:
    """Each that is neither one of the sums nor a repeat, with a first set that is not empty."""
    known = {(variables, 0) for variables, _ in sums}
    for plus, minus, total in found:
        if not plus:
            plus, minus, total = minus, 0, -total
        if plus and (plus, minus) not in known:
            known.add((plus, minus))
            yield plus, minus, total


def innies_and_outies(
    houses: Sequence[Sum], sums: Sequence[Sum], most_terms: int
) -> Iterator[Difference]:
    """What is left of some houses without the sums that lie in them: wholly, mostly, or at all."""
    uncovered = ~reduce(or_, (variables for variables, _ in sums))
    are_apart = sum(variables for variables, _ in sums) == ~uncovered
    for region, total in _regions(tuple(houses)):
        if (spare := most_terms - (region & uncovered).bit_count()) < 0:
            continue
        left, outside = region, 0
        straddling: list[tuple[int, int, int]] = []
        for variables, amount in sums:
            if (inside := variables & left) == variables:
                left, total = left ^ variables, total - amount
            elif inside:
                growth = variables.bit_count() - 2 * inside.bit_count()
                straddling.append((growth, variables, amount))
        if are_apart and len(straddling) > spare:
            continue  # each would leave a term
        stages = [(left, 0, total)]
        for growth, variables, amount in sorted(straddling):
            if not variables & (outside | region ^ left):
                if growth >= 0 and outside:
                    stages.append((left, outside, total))
                left, outside = left & ~variables, outside | variables & ~region
                total -= amount
        for plus, minus, rest in *stages, (left, outside, total):
            if plus != region and (plus | minus).bit_count() <= most_terms - bool(plus and minus):
                yield plus, minus, rest


@lru_cache(maxsize=16)
def _regions(houses: tuple[Sum, ...]) -> list[Sum]:
    """Houses that share no variable: runs in the Model's order, and pairs that a third crosses."""
    regions: dict[int, int] = {}
    for start in range(len(houses)):
        region = total = 0
        for variables, amount in houses[start : start + _MOST_HOUSES_IN_A_RUN]:
            if region & variables:
                break
            region, total = region | variables, total + amount
            regions[region] = total
    for house, _ in houses:
        crossing = [each for each in houses if (each[0] & house).bit_count() > 1]
        for (one, first), (other, second) in combinations(crossing[:8], 2):
            if not one & other:
                regions[one | other] = first + second
    return list(regions.items())


def members(variables: int) -> Iterator[int]:
    while variables:
        yield (last := variables.bit_length() - 1)
        variables ^= 1 << last
