"""Implied sums for the `cp` backend, found quickly with sets of variables as bits of an int.

An all-different with as many values as variables is a house, and has a known total. So has a run of
houses. Taking away the sums that lie mostly in it leaves a sum over what is left or sticks out.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

Sum = tuple[int, int]
"""A set of variables, and their total."""
Difference = tuple[int, int, int]
"""Two sets of variables, and how much the total of the first is above that of the second."""

T = {"terms": 8, "outer": 5, "run": 8}
_MOST_HOUSES, _MOST_SUMS = 200, 1000


def implied_sums(houses: Sequence[Sum], sums: Sequence[Sum]) -> Iterator[Difference]:
    if len(houses) > _MOST_HOUSES or len(sums) > _MOST_SUMS:
        return
    known = {(variables, 0) for variables, _ in sums}
    sized = [(variables, total, variables.bit_count()) for variables, total in sums]
    for region, total in _regions(tuple(houses)):
        left, rest, straddling = region, total, []
        for variables, amount, size in sized:
            if inside := variables & left:
                if inside == variables:
                    left, rest = left ^ variables, rest - amount
                else:
                    straddling.append((size - 2 * inside.bit_count(), variables, amount))
        found = [(left, 0, rest)] if left != region else []
        straddling.sort()
        outside = 0
        for cost, variables, amount in straddling:
            if not variables & (outside | region ^ left):
                if cost >= 0 and outside:
                    found.append((left, outside, rest))
                left, outside, rest = (
                    left & ~variables,
                    outside | variables & ~region,
                    rest - amount,
                )
        if outside:
            found.append((left, outside, rest))
        for plus, minus, rest in found:
            if not plus:
                plus, minus, rest = minus, 0, -rest
            most = T["outer"] if minus else T["terms"]
            if 0 < (plus | minus).bit_count() <= most and (plus, minus) not in known:
                known.add((plus, minus))
                yield plus, minus, rest
    # A long sum is shorter without the houses that it mostly covers.
    for variables, total, size in sized:
        plus, minus, used = variables, 0, 0
        for house, amount in houses if size > 4 else ():
            if not house & used and 2 * (house & plus).bit_count() > house.bit_count():
                plus, minus, used = plus & ~house, minus | house & ~plus, used | house
                total -= amount
        if used and plus and (plus, minus) not in known:
            yield plus, minus, total


@lru_cache(maxsize=16)
def _regions(houses: tuple[Sum, ...]) -> list[Sum]:
    """The runs of houses that share no variable, in the Model's order; and pairs that one joins."""
    regions: dict[int, int] = {}
    for start in range(len(houses)):
        region = total = 0
        for variables, amount in houses[start : start + T["run"] + 1]:
            if region & variables:
                break
            region, total = region | variables, total + amount
            regions[region] = total
    for place, (one, first) in enumerate(houses):
        for other, second in houses[:place]:
            joins = (min((h & one).bit_count(), (h & other).bit_count()) for h, _ in houses)
            if not one & other and any(n > 1 for n in joins):
                regions[one | other] = first + second
    return list(regions.items())


def members(variables: int) -> Iterator[int]:
    while variables:
        yield (last := variables.bit_length() - 1)
        variables ^= 1 << last
