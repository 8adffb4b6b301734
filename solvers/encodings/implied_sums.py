"""Sums that follow from others: a killer solver's innies and outies.

A house with as many values as variables has a known total, and so has a run of such houses. Taking
away the sums that lie in it leaves a sum over the few variables that are left, or that stick out.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, groupby

from ...models import AllDifferent, Linear, Model

_MOST_TERMS = 5
"""Longer ones slow the hardest killers down."""
_MOST_HOUSES = 5
_MOST_SUMS = 1000

_Sum = tuple[frozenset[int], int]
"""Variables, and their total."""


def with_implied_sums(model: Model) -> Model:
    """The Model with redundant sums added. It has the same solutions."""
    sums = [
        each for rule in model.constraints if isinstance(rule, Linear) and (each := _plain(rule))
    ]
    if len(sums) < 2 or len(sums) > _MOST_SUMS:
        return model
    known = {frozenset((1, x) for x in variables) for variables, _ in sums}
    implied: list[Linear] = []
    for region, total in _regions(model):
        for terms, rest in _remainders(region, total, sums):
            if 0 < len(terms) <= _MOST_TERMS and frozenset(terms) not in known:
                known.add(frozenset(terms))
                implied.append(Linear(terms, at_least=rest, at_most=rest, label="an implied sum"))
    return model._with([*model.constraints, *implied])


def _plain(rule: Linear) -> _Sum | None:
    variables = frozenset(variable for weight, variable in rule.terms if weight == 1)
    exact = rule.at_least == rule.at_most and not rule.only_if
    if exact and rule.at_most is not None and 0 < len(variables) == len(rule.terms):
        return variables, rule.at_most
    return None


def _regions(model: Model) -> Iterator[_Sum]:
    full: list[tuple[str, _Sum]] = []
    for rule in model.constraints:
        if isinstance(rule, AllDifferent):
            if any(len(model.domains[x]) > len(rule.variables) for x in rule.variables):
                continue
            values = {value for variable in rule.variables for value in model.domains[variable]}
            if len(values) == len(rule.variables):
                full.append(
                    (rule.label.partition(" ")[0], (frozenset(rule.variables), sum(values)))
                )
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
            variables = frozenset().union(*(each for each, _ in run))
            if len(variables) == sum(len(each) for each, _ in run):
                yield variables, sum(total for _, total in run)


def _remainders(
    region: frozenset[int], total: int, sums: list[_Sum]
) -> Iterator[tuple[list[tuple[int, int]], int]]:
    """What is left after the sums that lie wholly in the region; mostly in it; or in it at all."""
    for share in 1, 0.5, 0:
        taken: set[int] = set()
        rest, parts = total, 0
        for variables, amount in sorted(sums, key=lambda each: len(each[0] - region)):
            inside = len(variables & region)
            if inside and inside >= share * len(variables) and taken.isdisjoint(variables):
                taken |= variables
                rest, parts = rest - amount, parts + 1
        innies, outies = sorted(region - taken), sorted(taken - region)
        if not innies:
            yield [(1, x) for x in outies], -rest
        elif parts:
            yield [(1, x) for x in innies] + [(-1, x) for x in outies], rest
