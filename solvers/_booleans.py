"""The direct encoding that `sat` and `cpsat` share: a Boolean for each `variable = value`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..models import AllDifferent, Literal, Solution

TRUE = 1
"""The Boolean that always holds. It stands for each variable that has one value only."""


class Booleans:
    """Numbers the Booleans from 1, with -n for the negation of n, as DIMACS does."""

    def __init__(self, domains: Sequence[Sequence[int]]) -> None:
        self.count = TRUE
        self.values: list[dict[int, int]] = []
        """For each variable, the Boolean of each of its values."""
        for domain in domains:
            if len(domain) == 1:
                self.values.append({domain[0]: TRUE})
            else:
                self.values.append({value: n for n, value in enumerate(domain, self.count + 1)})
                self.count += len(domain)

    def new(self) -> int:
        self.count += 1
        return self.count

    def of(self, literal: Literal) -> int:
        boolean = self.values[literal.variable].get(literal.value, -TRUE)
        return boolean if literal.equal else -boolean

    def places(self, house: AllDifferent) -> tuple[list[list[int]], bool]:
        """For each value, the Booleans that put it in the house; and whether all must appear."""
        places: dict[int, list[int]] = {}
        for variable in house.variables:
            for value, boolean in self.values[variable].items():
                places.setdefault(value, []).append(boolean)
        if len(places) < len(house.variables):
            # Too few values. Said outright, as resolution needs ages to count pigeons.
            return [[]], True
        return list(places.values()), len(places) == len(house.variables)

    def decode(self, holds: Sequence[int], decisions: int) -> Solution:
        """The solution in an engine's assignment, where `holds[n - 1] > 0` if n is true."""
        return tuple(
            value
            for values in self.values[:decisions]
            for value, boolean in values.items()
            if holds[boolean - 1] > 0
        )

    def excluding(self, solution: Solution) -> Iterator[int]:
        """The clause that rules out one solution, whatever the auxiliary variables hold."""
        for variable, value in enumerate(solution):
            if len(self.values[variable]) > 1:
                yield -self.values[variable][value]
        yield -TRUE
