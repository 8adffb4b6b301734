"""Finds constraints that follow from others and propagate better: sums, and cliques of tables.

A set of variables is an int with a bit for each. An all-different with as many values as variables
is a house, and has a known total.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import chain, combinations, groupby
from operator import mul, or_

from ....models import Table
from ...encodings.implied_sums import (
    MOST_HOUSES,
    MOST_SUMS,
    Difference,
    Sum,
    innies_and_outies,
    unseen,
)
from .shared import Rows

_MOST_TERMS, _MOST_LONG_SUMS, _LARGEST_CLIQUE = 6, 30, 20
_NEW_PEERS = 10


def implied_sums(houses: Sequence[Sum], sums: Sequence[Sum]) -> Iterable[Difference]:
    if not houses or len(houses) > MOST_HOUSES or len(sums) > MOST_SUMS:
        return ()
    # Those that lie in one house have nothing to gain from being shortened or joined.
    long = [x for x in sums if x[0].bit_count() > 3 and all(x[0] & ~house for house, _ in houses)]
    found = innies_and_outies(houses, sums, _MOST_TERMS)
    return unseen(chain(found, _shortened(houses, long), _joined(houses, long)), sums)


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
