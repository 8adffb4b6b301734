"""Sums in binary, for those too large for the order encoding (Eén and Sörensson's adders)."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from itertools import combinations, product
from typing import NamedTuple

from ..booleans import TRUE, Booleans


class BinaryTotal(NamedTuple):
    """`least + Σ 2^k × bits[k]`."""

    least: int
    bits: list[int]

    def at_most(self, bound: int) -> Iterator[list[int]]:
        """Clauses: no bit passes the bound's own, unless a higher one has fallen short."""
        room, bits = bound - self.least, self.bits
        if room < 0:
            yield []
        elif room < 1 << len(bits):
            ones = [k for k in range(len(bits)) if room >> k & 1]
            for k, bit in enumerate(bits):
                if k not in ones:
                    yield [-bit, *(-bits[higher] for higher in ones if higher > k)]

    def at_least(self, bound: int) -> Iterator[list[int]]:
        most = self.least + (1 << len(self.bits)) - 1
        return BinaryTotal(-most, [-bit for bit in self.bits]).at_most(-bound)


class Adders:
    def __init__(self, booleans: Booleans, add: Callable[[list[int]], None]) -> None:
        self._booleans, self._add = booleans, add
        self._bits: dict[int, list[int]] = {}
        self._totals: dict[frozenset[tuple[int, int]], BinaryTotal] = {}

    def total(self, weights: Mapping[int, int]) -> BinaryTotal:
        """The sum of the variables, each times its weight."""
        if (key := frozenset(weights.items())) not in self._totals:
            self._totals[key] = self._new_total(weights)
        return self._totals[key]

    def _new_total(self, weights: Mapping[int, int]) -> BinaryTotal:
        least, columns = 0, dict[int, deque[int]]()
        for variable, weight in weights.items():
            least += weight * min(self._booleans.values[variable])
            for k, bit in enumerate(self._bits_of(variable)):
                least += min(weight, 0) << k  # -w × bit = w × (not bit) - w
                for place in range(weight.bit_length()):
                    if abs(weight) >> place & 1:
                        columns.setdefault(k + place, deque()).append(bit if weight > 0 else -bit)
        bits: list[int] = []
        while columns:
            column = columns.pop(len(bits), deque([-TRUE]))
            while len(column) > 1:
                inputs = [column.popleft() for _ in range(min(len(column), 3))]
                column.append(self._parity(inputs))
                columns.setdefault(len(bits) + 1, deque()).append(self._carry(inputs))
            bits.append(column[0])
        return BinaryTotal(least, bits)

    def _parity(self, inputs: list[int]) -> int:
        odd = self._booleans.new()
        for signs in product((1, -1), repeat=len(inputs)):
            unless = [-sign * each for sign, each in zip(signs, inputs, strict=True)]
            self._add([*unless, odd if signs.count(1) % 2 else -odd])
        return odd

    def _carry(self, inputs: list[int]) -> int:
        carry = self._booleans.new()
        for one, other in combinations(inputs, 2):
            self._add([-one, -other, carry])
        for all_but_one in combinations(inputs, len(inputs) - 1):
            self._add([*all_but_one, -carry])
        return carry

    def _bits_of(self, variable: int) -> list[int]:
        """The bits of its distance from its least value."""
        if variable not in self._bits:
            values = self._booleans.values[variable]
            least, most = min(values), max(values)
            if len(values) == 2 == most - least + 1:
                return [values[most]]
            bits = [self._booleans.new() for _ in range((most - least).bit_length())]
            for value, boolean in values.items():
                for k, bit in enumerate(bits):
                    self._add([-boolean, bit if (value - least) >> k & 1 else -bit])
            self._bits[variable] = bits
        return self._bits[variable]
