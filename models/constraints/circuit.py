"""Circuit: a tour that visits every node once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..core.builder import ModelBuilder
from ..core.constraints import AllDifferent, Global, Literal
from .connected import Connected


@dataclass(frozen=True)
class Circuit(Global):
    """Each variable is the node after its own, on one cycle through all. Nodes start at `first`."""

    successors: Sequence[int]
    first: int = 0

    def __post_init__(self) -> None:
        self._freeze("successors")

    @property
    def scope(self) -> Sequence[int]:
        return self.successors

    def holds(self, values: Sequence[int]) -> bool:
        node, unseen = 0, set(range(len(self.successors)))
        while node in unseen:
            unseen.remove(node)
            node = values[self.successors[node]] - self.first
        return node == 0 and not unseen

    def decompose(self, builder: ModelBuilder) -> None:
        """The successors all differ, and their arcs connect the nodes."""
        if len(set(self.successors)) < len(self.successors):
            builder.clause()
            return
        size, arcs = len(self.successors), list[tuple[int, int, Literal]]()
        for node, x in enumerate(self.successors):
            ends = [end for end in range(size) if end != node or size == 1]
            ways = {end: Literal(x, end + self.first) for end in ends}
            ways = {end: way for end, way in ways.items() if way.may_hold(builder.domains)}
            builder.clause(*ways.values())
            arcs += [(node, end, way) for end, way in ways.items()]
        builder.add(AllDifferent(self.successors, label=self.label))
        builder.add(Connected([None] * size, arcs, label=self.label))
