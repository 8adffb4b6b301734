"""Product: one variable is the product of two others."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..core.constraint_builder import ConstraintBuilder
from ..core.constraints import Domain, Global, Literal, Table

_MOST_ROWS, _MOST_CASES = 2500, 64


@dataclass(frozen=True)
class Product(Global):
    """`left × right = result`."""

    left: int
    right: int
    result: int

    @property
    def scope(self) -> Sequence[int]:
        return [self.left, self.right, self.result]

    def holds(self, values: Sequence[int]) -> bool:
        return values[self.left] * values[self.right] == values[self.result]

    def may_hold(self, domains: Sequence[Domain]) -> bool:
        left, right, result = (domains[x] for x in self.scope)
        corners = [left[i] * right[j] for i in (0, -1) for j in (0, -1)]
        return min(corners) <= result[-1] and result[0] <= max(corners)

    def decompose(self, builder: ConstraintBuilder) -> None:
        """A Table; or a case for each value of a factor; or long multiplication by its bits."""
        x, y = sorted([self.left, self.right], key=lambda factor: len(builder.domains[factor]))
        few, many, results = builder.domains[x], builder.domains[y], builder.domains[self.result]
        if len(few) * len(many) <= _MOST_ROWS:
            rows = [(a, b, a * b) for a in few for b in many if a * b in results]
            builder.add(Table([x, y, self.result], rows, label=self.label))
        elif len(few) <= _MOST_CASES:
            for value in few:
                builder.linear([(value, y), (-1, self.result)], 0, 0, [Literal(x, value)])
        else:
            bits = builder.booleans((few[-1] - few[0]).bit_length())
            places = [(-(2**k), bit.variable) for k, bit in enumerate(bits)]
            builder.linear([(1, x), *places], few[0], few[0])
            parts = builder.variables(len(bits), range(min(many[0], 0), max(many[-1], 0) + 1))
            for bit, part in zip(bits, parts, strict=True):
                builder.linear([(1, part), (-1, y)], 0, 0, [bit])
                builder.linear([(1, part)], 0, 0, [~bit])
            shifted = [(2**k, part) for k, part in enumerate(parts)]
            builder.linear([(few[0], y), *shifted, (-1, self.result)], 0, 0)
