"""Connected: the vertices of a graph that are switched on form one piece."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count
from typing import Any

from ..core.constraint_builder import ConstraintBuilder
from ..core.constraints import Domain, LazyGlobal, Literal

Switch = Literal | None
"""What turns a vertex or an edge on. None is always on."""

_CUTS = 3
"""How many cuts a piece gets. Each names another vertex inside it, and another outside."""


@dataclass(frozen=True, init=False)
class Connected(LazyGlobal):
    """Any two vertices that are on are joined by a path of vertices and edges that are on.

    It holds if no vertex is on. `vertices` is a list of switches, or a dict of them by any keys.
    An edge is `(u, v)` or `(u, v, switch)`. They are stored with the vertices numbered from 0.
    """

    vertices: tuple[Switch, ...]
    edges: tuple[tuple[int, int, Switch], ...]

    def __init__(
        self,
        vertices: Iterable[Switch] | Mapping[Any, Switch],
        edges: Iterable[tuple[Any, Any] | tuple[Any, Any, Switch]],
        *,
        label: str = "",
    ) -> None:
        named: Mapping[Any, Any]
        named = vertices if isinstance(vertices, Mapping) else dict(enumerate(vertices))
        number = {name: index for index, name in enumerate(named)}
        try:
            numbered = [(number[e[0]], number[e[1]], e[2] if len(e) > 2 else None) for e in edges]
        except KeyError as error:
            raise ValueError(f"Connected {label!r} has an edge to no vertex: {error}") from None
        vars(self).update(vertices=tuple(named.values()), edges=tuple(numbered), label=label)

    @property
    def scope(self) -> Sequence[int]:
        return [x.variable for x in (*self.vertices, *self._switches) if x]

    @cached_property
    def _switches(self) -> list[Switch]:
        return [None, *[on for _, _, on in self.edges if on]]

    @cached_property
    def _ways(self) -> list[list[tuple[int, int]]]:
        """For each vertex, each edge's far end and the index of its switch in `_switches`."""
        ways: list[list[tuple[int, int]]] = [[] for _ in self.vertices]
        numbers = count(1)
        for u, v, on in self.edges:
            number = next(numbers) if on else 0
            ways[u].append((v, number))
            ways[v].append((u, number))
        return ways

    def holds(self, values: Sequence[int]) -> bool:
        return len(self._pieces(_holding(values))) <= 1

    def may_hold(self, domains: Sequence[Domain]) -> bool:
        sure = {v for v, on in enumerate(self.vertices) if not (on and (~on).may_hold(domains))}
        pieces = self._pieces(lambda switches: [not x or x.may_hold(domains) for x in switches])
        return sum(not sure.isdisjoint(piece) for piece in pieces) <= 1

    def cuts(self, values: Sequence[int], domains: Sequence[Domain]) -> Iterator[list[Literal]]:
        """If a vertex inside a piece and one outside are on, some way out of the piece is open."""
        pieces = sorted(self._pieces(_holding(values)), key=len)

        def some(vertices: list[int]) -> list[Switch]:
            switches: list[Any] = [self.vertices[v] for v in vertices]
            # A vertex that is always on makes the strongest cut.
            if not all(switches) or 1 in [len(domains[on[0]]) for on in switches]:
                return [None] * _CUTS
            return [switches[len(switches) * n // _CUTS] for n in range(_CUTS)]

        # The largest piece stands for the outside. Its own cut would be long, and say little.
        outside = some(pieces.pop()) if len(pieces) > 1 else []
        for piece in pieces if outside else ():
            inside = set(piece)
            # Each way out is shut by its edge or by its far end, and opens only if that does.
            shut = [
                edge
                if (edge := self._switches[n]) and not edge.holds(values)
                else self.vertices[far]
                for vertex in piece
                for far, n in self._ways[vertex]
                if far not in inside
            ]
            for ends in dict.fromkeys(zip(some(piece), outside, strict=True)):
                yield [*(~on for on in ends if on), *filter(None, shut)]

    def _pieces(self, are_on: Callable[[Sequence[Switch]], list[bool]]) -> list[list[int]]:
        left, is_open = are_on(self.vertices), are_on(self._switches)
        pieces: list[list[int]] = []
        for start in compress(range(len(left)), left):
            left[start] = False
            pieces.append(piece := [start])
            for vertex in piece:
                for far, switch in self._ways[vertex]:
                    if left[far] and is_open[switch]:
                        left[far] = False
                        piece.append(far)
        return pieces

    def decompose(self, builder: ConstraintBuilder) -> None:
        """Each vertex has its distance from the first that is on, and so a nearer neighbour."""
        on = [switch or builder.true for switch in self.vertices]
        roots = self._roots(builder, on)
        depth = builder.variables(len(on), range(len(on)))
        for v, switch in enumerate(on):
            builder.implies([~switch], Literal(depth[v], 0))
            builder.implies([roots[v]], Literal(depth[v], 0))
            parents: list[Literal] = []
            for u, n in self._ways[v]:
                if u == v:
                    continue
                joined = [switch, on[u], *filter(None, [self._switches[n]])]
                rise = [(1, depth[v]), (-1, depth[u])]
                parents.append(parent := builder.boolean())
                for literal in joined:
                    builder.implies([parent], literal)
                builder.linear(rise, at_least=1, only_if=[parent])
                builder.linear(rise, at_most=1, only_if=[parent])
                builder.linear(rise, at_most=0, only_if=[*joined, ~parent])
            builder.implies([switch], roots[v], *parents)

    def _roots(self, builder: ConstraintBuilder, on: list[Literal]) -> list[Literal]:
        """For each vertex, whether it is the root: one that is always on, or else the first on."""
        if None in self.vertices:
            root = self.vertices.index(None)
            return [builder.true if v == root else ~builder.true for v in range(len(on))]
        roots, earlier = list[Literal](), ~builder.true
        for switch in on:
            roots.append(builder.all_of([switch, ~earlier]))
            earlier = builder.any_of([earlier, switch])
        return roots


def _holding(values: Sequence[int]) -> Callable[[Sequence[Switch]], list[bool]]:
    return lambda switches: [not x or (values[x[0]] == x[1]) == x[2] for x in switches]
