"""Finds constraints that follow from others and propagate better: sums, and cliques of tables.

A set of variables is an int with a bit for each. An all-different with as many values as variables
is a house, and has a known total.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from itertools import chain, combinations, groupby
from operator import mul, or_

from ....models import Table
from .shared import Rows

Sum = tuple[int, int]
"""A set of variables, and their total."""
Difference = tuple[int, int, int]
"""Two sets of variables, and how much the total of the first is above that of the second."""

_MOST_TERMS, _MOST_HOUSES_IN_A_RUN = 6, 4
_MOST_HOUSES, _MOST_SUMS, _MOST_LONG_SUMS, _LARGEST_CLIQUE = 200, 1000, 30, 20
_NEW_PEERS = 10


def implied_sums(houses: Sequence[Sum], sums: Sequence[Sum]) -> Iterator[Difference]:
    if not houses or len(houses) > _MOST_HOUSES or len(sums) > _MOST_SUMS:
        return
    known = {(variables, 0) for variables, _ in sums}
    # Those that lie in one house have nothing to gain from being shortened or joined.
    long = [x for x in sums if x[0].bit_count() > 3 and all(x[0] & ~house for house, _ in houses)]
    found = _innies_and_outies(houses, sums), _shortened(houses, long), _joined(houses, long)
    for plus, minus, total in chain(*found):
        if not plus:
            plus, minus, total = minus, 0, -total
        if plus and (plus, minus) not in known:
            known.add((plus, minus))
            yield plus, minus, total


def _innies_and_outies(houses: Sequence[Sum], sums: Sequence[Sum]) -> Iterator[Difference]:
    """What is left of some houses without the sums that lie in them: wholly, mostly, or at all."""
    uncovered = ~reduce(or_, (variables for variables, _ in sums))
    for region, total in _regions(tuple(houses)):
        if (region & uncovered).bit_count() > _MOST_TERMS:
            continue
        left, outside, straddling = region, 0, list[tuple[int, int, int]]()
        for variables, amount in sums:
            if (inside := variables & left) == variables:
                left, total = left ^ variables, total - amount
            elif inside:
                growth = variables.bit_count() - 2 * inside.bit_count()
                straddling.append((growth, variables, amount))
        stages = [(left, 0, total)]
        for growth, variables, amount in sorted(straddling):
            if not variables & (outside | region ^ left):
                if growth >= 0 and outside:
                    stages.append((left, outside, total))
                left, outside = left & ~variables, outside | variables & ~region
                total -= amount
        for plus, minus, rest in *stages, (left, outside, total):
            if plus != region and (plus | minus).bit_count() <= _MOST_TERMS - bool(plus and minus):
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


def _shortened(houses: Sequence[Sum], sums: Sequence[Sum]) -> Iterator[Difference]:
    """Each sum without the houses that it mostly covers."""
    for plus, total in sums:
        minus = used = 0
        for house, amount in houses:
            if not house & used and 2 * (house & plus).bit_count() > house.bit_count():
                plus, minus, used = plus & ~house, minus | house & ~plus, used | house
                total -= amount
        yield plus, minus, total


def _joined(houses: Sequence[Sum], sums: Sequence[Sum]) -> Iterator[Difference]:
    """Two sums that run side by side, as together they have more variables that differ."""
    shares = {x: [(x[0] & h).bit_count() for h, _ in houses] for x in sums[:_MOST_LONG_SUMS]}
    reach = {
        x: reduce(or_, (h for h, _ in houses if (h & x[0]).bit_count() > 1), 0) for x in shares
    }
    for one, other in combinations(shares, 2):
        meet = not one[0] & other[0] and (reach[one] & other[0] or reach[other] & one[0])
        if meet and sum(n for n in map(mul, shares[one], shares[other]) if n > 1) >= _NEW_PEERS:
            yield one[0] | other[0], 0, one[1] + other[1]


def cliques(
    pairs: Sequence[Table], distinct: Sequence[Sequence[int]]
) -> Iterator[tuple[Rows, list[int]]]:
    """Each run of like tables that joins every two of some variables, if those all differ."""
    known = None
    for _, run in groupby(pairs, lambda table: (id(table.rows), table.label)):
        if len(tables := list(run)) < 3:
            continue
        scopes = [table.variables for table in tables]
        variables = list(dict.fromkeys(chain(*scopes)))
        if len(variables) <= _LARGEST_CLIQUE and scopes == list(combinations(variables, 2)):
            known = known or set(map(frozenset, distinct))
            if frozenset(variables) in known or all(a != b for a, b in tables[0].rows):
                yield tables[0].rows, variables


def members(variables: int) -> Iterator[int]:
    while variables:
        yield (last := variables.bit_length() - 1)
        variables ^= 1 << last
