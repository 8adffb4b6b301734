"""What the givens imply through the AllDifferents, found before encoding."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from ...models import Literal
from .bitmasks import BitmaskCodec

Domains = Sequence[tuple[int, ...]]
Houses = Sequence[Sequence[int]]


class Contradiction(Exception):
    """A cell has no candidate, or a house cannot hold its digits."""


def peers_of(houses: Iterable[Sequence[int]], variables: int) -> list[list[int]]:
    """For each variable, the others that share a house with it."""
    peers: list[set[int]] = [set() for _ in range(variables)]
    for house in houses:
        for variable in house:
            peers[variable].update(house)
    return [sorted(each - {variable}) for variable, each in enumerate(peers)]


@lru_cache(maxsize=8)
def shape_of(domains: Domains, houses: Houses) -> Shape:
    return Shape(domains, houses)


class Shape:
    """All that depends only on the domains and houses. A domain is kept as a mask."""

    def __init__(self, domains: Domains, houses: Houses) -> None:
        self.codec = BitmaskCodec(domains)
        self.masks = self.codec.masks(domains)
        self.houses = houses
        self.domain = lru_cache(maxsize=2**14)(self.codec.domain)

    @cached_property
    def _peers(self) -> list[list[int]]:
        return peers_of(self.houses, len(self.masks))

    def clear_givens(self, givens: Iterable[Literal]) -> tuple[list[int], list[list[int]]]:
        """Take each given's value from its peers. Gives the masks, and each house's other cells."""
        given, bits = self.masks.copy(), self.codec.bits
        for variable, value, equal in givens:
            given[variable] &= bits.get(value, 0) if equal else ~bits.get(value, 0)
        masks, left = given.copy(), []
        for house in self.houses:
            taken, free = 0, []
            for variable in house:
                mask = given[variable]
                if mask & (mask - 1):
                    free.append(variable)
                elif taken & mask:
                    raise Contradiction
                else:
                    taken |= mask
            for variable in free:
                masks[variable] &= ~taken
            left.append(free)
        if not all(masks):
            raise Contradiction
        return masks, left

    def settle(self, masks: list[int], houses: list[list[int]]) -> list[list[int]]:
        """After `clear_givens`, place naked and hidden singles while there are any."""
        singles = list({x for house in houses for x in house if not masks[x] & (masks[x] - 1)})
        changed = True
        while changed:
            changed = bool(singles)
            self._place(masks, singles)
            for index, house in enumerate(houses):
                houses[index], hidden = _survey(masks, house)
                for variable in houses[index] if hidden else ():
                    if only := masks[variable] & hidden:
                        if only & (only - 1):
                            raise Contradiction
                        masks[variable] = only
                        singles.append(variable)
                if singles:
                    changed = True
                    self._place(masks, singles)
            houses = [house for house in houses if house]
        return houses

    def _place(self, masks: list[int], singles: list[int]) -> None:
        while singles:
            variable = singles.pop()
            bit = masks[variable]
            for peer in self._peers[variable]:
                if masks[peer] & bit:
                    left = masks[peer] = masks[peer] ^ bit
                    if not left & (left - 1):
                        if not left:
                            raise Contradiction
                        singles.append(peer)


def _survey(masks: list[int], house: list[int]) -> tuple[list[int], int]:
    """A house's unsettled variables, and the values that must appear and have only one place."""
    once, twice, free = 0, 0, []
    for variable in house:
        mask = masks[variable]
        if mask & (mask - 1):
            free.append(variable)
            twice |= once & mask
            once |= mask
    # With more values than variables, no value need appear.
    return free, once & ~twice if once.bit_count() == len(free) else 0
