"""The direct encoding that `sat` and `cpsat` share: a Boolean for each `variable = value`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count

from ...models import Literal, Solution
from ..outcome import Stop
from ..runner.limits import NoAnswer
from .binary import Bits

TRUE = 1
"""The Boolean that always holds. It stands for each variable that has one value only."""


class Booleans:
    """Numbers the Booleans from 1, with -n for the negation of n, as DIMACS does."""

    def __init__(
        self, domains: Sequence[Sequence[int]], bits: Bits | None = None, compact: bool = False
    ) -> None:
        """With `compact`, a 0-1 variable has one Boolean, whose negation stands for 0."""
        numbers = count(TRUE + 1)
        self.values = [
            {domain[0]: TRUE}
            if len(domain) == 1
            else {0: -(number := next(numbers)), 1: number}
            if compact and domain == (0, 1)
            else dict(zip(domain, numbers, strict=False))
            for domain in domains
        ]
        """For each variable, the Boolean of each of its values."""
        self.count = next(numbers) - 1
        self._domains, self.bits = domains, bits or {}
        self._columns: dict[int, tuple[list[int], list[int]]] = {}

    def renumber(self, numbers: Sequence[int]) -> None:
        self._columns.clear()
        for values in self.values:
            values.update({value: numbers[boolean] for value, boolean in values.items()})

    def new(self) -> int:
        self.count += 1
        return self.count

    def of(self, literal: Literal) -> int:
        if literal.variable in self.bits:
            raise NoAnswer(Stop.UNSUPPORTED, "it takes no assumptions on so wide a domain")
        boolean = self.values[literal.variable].get(literal.value, -TRUE)
        return boolean if literal.equal else -boolean

    def of_each(self, literals: Sequence[Literal]) -> list[int]:
        if self.bits:
            return list(map(self.of, literals))
        values = self.values
        return [
            values[x].get(value, -TRUE) if equal else -values[x].get(value, -TRUE)
            for x, value, equal in literals
        ]

    def places(self, house: Sequence[int]) -> tuple[list[list[int]], bool]:
        """For each value, the Booleans that put it in the house; and whether all must appear."""
        cells = [self.values[variable] for variable in house]
        domains = [self._domains[variable] for variable in house]
        if domains[1:] == domains[:-1]:  # as in a house with no givens
            places = list(map(list, zip(*map(dict.values, cells), strict=True)))
        else:
            by_value: dict[int, list[int]] = defaultdict(list)
            for value, boolean in chain.from_iterable(map(dict.items, cells)):
                by_value[value].append(boolean)
            places = list(by_value.values())
        if len(places) < len(house):
            # Too few values. Said outright, as resolution needs ages to count pigeons.
            return [[]], True
        return places, len(places) == len(house)

    def decode(self, holds: Sequence[int], decisions: int) -> Solution:
        """The solution in an engine's assignment, where `holds[n - 1] > 0` if n is true."""
        if decisions not in self._columns:
            some = self.values[:decisions]
            self._columns[decisions] = [*chain(*some)], [*chain(*map(dict.values, some))]
        values, booleans = self._columns[decisions]
        solution = [
            value
            for value, n in zip(values, booleans, strict=True)
            if (holds[n - 1] > 0 if n > 0 else holds[-n - 1] <= 0)
        ]
        for variable, bits in self.bits.items():
            for k, bit in enumerate(bits if variable < decisions else ()):
                one = self.of(Literal(bit, 1))
                solution[variable] += ((holds[abs(one) - 1] > 0) == (one > 0)) << k
        return tuple(solution)

    def excluding(self, solution: Solution) -> list[int]:
        """The clause that rules out one solution, whatever the auxiliary variables hold."""
        chosen = zip(self.values, solution, strict=False)
        clause = [-values[value] for values, value in chosen if len(values) > 1]
        for variable, bits in self.bits.items():
            for k, bit in enumerate(bits if variable < len(solution) else ()):
                distance = solution[variable] - min(self.values[variable])
                clause.append(-self.of(Literal(bit, distance >> k & 1)))
        return [*clause, -TRUE]
