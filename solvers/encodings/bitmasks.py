"""Sets of values as bit masks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from ...models.core.constraints import Domain
from ..outcome import Stop
from ..runner.limits import NoAnswer

_MOST_VALUES = 20_000


class BitmaskCodec:
    """Bit `i` is the `i`-th smallest value of any domain."""

    def __init__(self, domains: Iterable[Domain]) -> None:
        distinct = set(domains)
        if (widest := max(map(len, distinct), default=0)) > _MOST_VALUES:
            raise NoAnswer(Stop.UNSUPPORTED, f"a domain of {widest:,} values is too wide for it")
        self.values = sorted({value for domain in distinct for value in domain})
        self.bits = {value: 1 << index for index, value in enumerate(self.values)}

    def masks(self, domains: Sequence[Domain]) -> list[int]:
        known = {domain: sum(self.bits[value] for value in domain) for domain in set(domains)}
        return [known[domain] for domain in domains]

    def value(self, bit: int) -> int:
        return self.values[bit.bit_length() - 1]

    def domain(self, mask: int) -> tuple[int, ...]:
        return tuple(map(self.value, bits(mask)))


def bits(mask: int) -> Iterator[int]:
    """Each set bit of a mask, as a mask, lowest first."""
    while mask:
        bit = mask & -mask
        yield bit
        mask ^= bit
