"""SingleLoop: the edges of a graph that are switched on form one loop."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..core.constraint_builder import ConstraintBuilder
from ..core.constraints import Domain, Global, Literal
from .connected import Connected


@dataclass(frozen=True, init=False)
class SingleLoop(Global):
    """The edges that are on form one cycle that never touches itself; or none, if `allow_empty`.

    An edge is `(u, v, literal)`, with any names for vertices. They are stored numbered from 0.
    """

    edges: tuple[tuple[int, int, Literal], ...]
    allow_empty: bool

    def __init__(
        self,
        edges: Iterable[tuple[Hashable, Hashable, Literal]],
        allow_empty: bool = False,
        *,
        label: str = "",
    ) -> None:
        number: dict[Hashable, int] = {}
        numbered = tuple(
            (number.setdefault(u, len(number)), number.setdefault(v, len(number)), on)
            for u, v, on in edges
        )
        if any(u == v for u, v, _ in numbered):
            raise ValueError(f"SingleLoop {label!r} has an edge from a vertex to itself")
        vars(self).update(edges=numbered, allow_empty=allow_empty, label=label)

    @property
    def scope(self) -> Sequence[int]:
        return [on.variable for _, _, on in self.edges]

    @cached_property
    def _incident(self) -> list[list[Literal]]:
        """For each vertex, the literals of its edges."""
        incident: dict[int, list[Literal]] = {}
        for u, v, on in self.edges:
            incident.setdefault(u, []).append(on)
            incident.setdefault(v, []).append(on)
        return list(incident.values())

    def holds(self, values: Sequence[int]) -> bool:
        ends: dict[int, list[int]] = {}
        for u, v, on in self.edges:
            if on.holds(values):
                ends.setdefault(u, []).append(v)
                ends.setdefault(v, []).append(u)
        if not ends or any(len(far) != 2 for far in ends.values()):
            return not ends and self.allow_empty
        start = last = min(ends)
        here, length = ends[start][0], 1
        while here != start:
            last, here, length = here, sum(ends[here]) - last, length + 1
        return length == len(ends)

    def may_hold(self, domains: Sequence[Domain]) -> bool:
        """No vertex may have three edges, or be a dead end."""
        for edges in self._incident:
            sure = sum(not (~on).may_hold(domains) for on in edges)
            if sure > 2 or (sure == 1 and sum(on.may_hold(domains) for on in edges) == 1):
                return False
        return True

    def decompose(self, builder: ConstraintBuilder) -> None:
        """Each vertex has two edges or none, and those that have two are connected."""
        visited = [builder.any_of(edges) for edges in self._incident]
        for vertex, edges in zip(visited, self._incident, strict=True):
            builder.exactly(edges, 2, only_if=[vertex])
        if not self.allow_empty:
            builder.clause(*visited)
        builder.add(Connected(visited, self.edges, label=self.label))
