"""The direct encoding that `sat` and `cpsat` share: a Boolean for each `variable = value`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count

from ...models import Literal, Solution

TRUE = 1
"""The Boolean that always holds. It stands for each variable that has one value only."""


class Booleans:
    """Numbers the Booleans from 1, with -n for the negation of n, as DIMACS does."""

    def __init__(self, domains: Sequence[Sequence[int]]) -> None:
        numbers = count(TRUE + 1)
        self.values = [
            {domain[0]: TRUE} if len(domain) == 1 else dict(zip(domain, numbers, strict=False))
            for domain in domains
        ]
        """For each variable, the Boolean of each of its values."""
        self.count = next(numbers) - 1

    def new(self) -> int:
        self.count += 1
        return self.count

    def of(self, literal: Literal) -> int:
        boolean = self.values[literal.variable].get(literal.value, -TRUE)
        return boolean if literal.equal else -boolean

    def places(self, house: Sequence[int]) -> tuple[list[list[int]], bool]:
        """For each value, the Booleans that put it in the house; and whether all must appear."""
        places: dict[int, list[int]] = {}
        for variable in house:
            for value, boolean in self.values[variable].items():
                if value in places:
                    places[value].append(boolean)
                else:
                    places[value] = [boolean]
        if len(places) < len(house):
            # Too few values. Said outright, as resolution needs ages to count pigeons.
            return [[]], True
        return list(places.values()), len(places) == len(house)

    def decode(self, holds: Sequence[int], decisions: int) -> Solution:
        """The solution in an engine's assignment, where `holds[n - 1] > 0` if n is true."""
        return tuple(
            [
                value
                for values in self.values[:decisions]
                for value, boolean in values.items()
                if holds[boolean - 1] > 0
            ]
        )

    def excluding(self, solution: Solution) -> Iterator[int]:
        """The clause that rules out one solution, whatever the auxiliary variables hold."""
        for variable, value in enumerate(solution):
            if len(self.values[variable]) > 1:
                yield -self.values[variable][value]
        yield -TRUE
