"""Sums that follow from others: a killer solver's innies and outies.

A house with as many values as variables has a known total, and so has a run of such houses. Taking
away the sums that lie in it leaves a sum over the few variables that are left, or that stick out.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache, reduce
from itertools import combinations, groupby
from operator import itemgetter, or_

from ...models import AllDifferent, Linear, Model

_MOST_TERMS = 5
"""Longer ones slow the hardest killers down."""
_MOST_HOUSES = 5
_MOST_SUMS = 1000

_Sum = tuple[int, int]
"""Variables as the bits of a mask, and their total."""


def with_implied_sums(model: Model) -> Model:
    """The Model with redundant sums added. It has the same solutions."""
    sums = [
        each for rule in model.constraints if isinstance(rule, Linear) and (each := _plain(rule))
    ]
    if len(sums) < 2 or len(sums) > _MOST_SUMS:
        return model
    known, implied = {(variables, 0) for variables, _ in sums}, list[Linear]()
    houses = [rule for rule in model.constraints if isinstance(rule, AllDifferent)]
    full = [(rule.label.partition(" ")[0], each) for rule in houses if (each := _full(rule, model))]
    covered = reduce(or_, [variables for variables, _ in sums])
    for region, total in _regions(tuple(full)):
        if (region & ~covered).bit_count() > _MOST_TERMS:
            continue
        for innies, outies, rest in _remainders(region, total, sums):
            if 0 < (innies | outies).bit_count() <= _MOST_TERMS and (innies, outies) not in known:
                known.add((innies, outies))
                terms = [(1, x) for x in _members(innies)] + [(-1, x) for x in _members(outies)]
                implied.append(Linear(terms, at_least=rest, at_most=rest, label="an implied sum"))
    return model._with([*model.constraints, *implied])


def _mask(variables: Iterable[int]) -> int:
    return sum({1 << int(variable) for variable in variables})


def _members(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


def _plain(rule: Linear) -> _Sum | None:
    if rule.at_least != rule.at_most or rule.only_if or rule.at_most is None:
        return None
    variables = _mask([variable for weight, variable in rule.terms if weight == 1])
    return (variables, rule.at_most) if 0 < variables.bit_count() == len(rule.terms) else None


def _full(house: AllDifferent, model: Model) -> _Sum | None:
    domains = {model.domains[variable] for variable in house.variables}
    if any(len(domain) > len(house.variables) for domain in domains):
        return None
    values = set[int]().union(*domains)
    return (_mask(house.variables), sum(values)) if len(values) == len(house.variables) else None


@lru_cache(maxsize=8)
def _regions(full: tuple[tuple[str, _Sum], ...]) -> list[_Sum]:
    """Runs of disjoint houses of one kind."""
    regions: list[_Sum] = []
    for kind, labelled in groupby(sorted(full, key=lambda each: each[0]), lambda each: each[0]):
        houses = [house for _, house in labelled]
        runs = [
            houses[i : i + n]
            for n in range(1, _MOST_HOUSES + 1)
            for i in range(len(houses) - n + 1)
        ]
        if kind not in ("row", "column") and len(houses) <= 9:
            runs = [run for size in (1, 2, 3) for run in combinations(houses, size)]
        for run in runs:
            masks, totals = zip(*run, strict=True)
            if reduce(or_, masks) == sum(masks):
                regions.append((sum(masks), sum(totals)))
    return list(dict.fromkeys(regions))


def _remainders(region: int, total: int, sums: list[_Sum]) -> Iterator[tuple[int, int, int]]:
    """The innies, the outies and their difference, once some sums are taken away.

    First those that lie wholly in the region; then also those mostly in it; then in it at all.
    """
    outside = ~region
    touching = [((mask & outside).bit_count(), mask, n) for mask, n in sums if mask & region]
    touching.sort(key=itemgetter(0))
    for share in 0, 0.5, 1:
        taken, rest = 0, total
        for out, variables, amount in touching:
            if not (taken & variables or (out and out > share * variables.bit_count())):
                taken, rest = taken | variables, rest - amount
        innies, outies = region & ~taken, taken & outside
        if not innies:
            yield outies, 0, -rest
        elif taken:
            yield innies, outies, rest
