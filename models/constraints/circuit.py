"""Circuit: a tour that visits every node once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from ..core.constraint_builder import ConstraintBuilder
from ..core.constraints import AllDifferent, Domain, Global, Literal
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

    def may_hold(self, domains: Sequence[Domain]) -> bool:
        """The arcs that are settled may not meet, or close a short cycle."""
        size, choices = len(self.successors), [domains[x] for x in self.successors]
        after = {node: d[0] - self.first for node, d in enumerate(choices) if len(d) == 1}
        if len(set(after.values()) & set(range(size))) < len(after):
            return False
        while after:
            (start, node), length = after.popitem(), 1
            while node in after:
                node, length = after.pop(node), length + 1
            if node == start and length < size:
                return False
        return True

    def _arcs(self, domains: Sequence[Domain]) -> list[list[tuple[int, int, Literal]]]:
        """For each node, the arcs that may leave it: both ends, from 0, and when it is taken."""
        nodes = range(len(self.successors))
        return [
            [
                (node, end, Literal(x, end + self.first))
                for end in nodes
                if end + self.first in domains[x] and (end != node or len(nodes) == 1)
            ]
            for node, x in enumerate(self.successors)
        ]

    def decompose(self, builder: ConstraintBuilder) -> None:
        """The successors all differ, and their arcs connect the nodes."""
        if len(set(self.successors)) < len(self.successors):
            builder.clause()
            return
        arcs = self._arcs(builder.domains)
        for leaving in arcs:
            builder.clause(*(taken for _, _, taken in leaving))
        builder.add(AllDifferent(self.successors, label=self.label))
        builder.add(Connected([None] * len(arcs), chain.from_iterable(arcs), label=self.label))
