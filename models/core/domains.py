"""A variable's domain: a tuple of its values, or a range if it is wide."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from functools import lru_cache

from .constraints import Domain

WIDE = 1024
"""A run of more values than this is kept as a range."""
_MOST_LISTED = 10**6
LARGEST = 2**61


def as_domain(values: Iterable[int]) -> Domain:
    """The values in ascending order: a range if they are a wide run, and otherwise a tuple."""
    if isinstance(values, range) and values[WIDE:]:
        low, high = sorted([values[0], values[-1]])
        if max(-low, high) > LARGEST:
            raise ValueError(f"{values} has values beyond ±2^61")
        if abs(values.step) == 1:
            return range(low, high + 1)
        if len(values) > _MOST_LISTED:
            raise ValueError(f"{values} is too wide to list; multiply a variable by the step")
    return _ascending(tuple(values))


def as_domains(domains: Iterable[Iterable[int]]) -> tuple[Domain, ...]:
    """`as_domain` of each. Variables that are made together often share one."""
    found: list[Domain] = []
    last: object = found
    for values in domains:
        is_same = values is last and type(values) is tuple
        found.append(found[-1] if is_same else as_domain(values))
        last = values
    return tuple(found)


@lru_cache(maxsize=256)
def _ascending(domain: tuple[int, ...]) -> Domain:
    values = tuple(sorted(set(map(operator.index, domain))))
    is_run = len(values) > WIDE and values[-1] - values[0] + 1 == len(values)
    return range(values[0], values[-1] + 1) if is_run else values
