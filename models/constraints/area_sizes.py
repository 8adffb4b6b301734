"""AreaSizes: walls divide a graph into areas, and no wall has equal sizes on its two sides."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..core.constraint_builder import ConstraintBuilder
from ..core.constraints import Domain, LazyGlobal, Literal


@dataclass(frozen=True)
class AreaSizes(LazyGlobal):
    """Each vertex's variable is the size of its area, or `cap` if that is less.

    An edge is `(u, v, wall)`. A wall stands only between two areas of different sizes.
    """

    sizes: Sequence[int]
    edges: Sequence[tuple[int, int, Literal]]
    cap: int

    def __post_init__(self) -> None:
        self._freeze("sizes", "edges")

    @property
    def scope(self) -> Sequence[int]:
        return [*self.sizes, *(wall.variable for _, _, wall in self.edges)]

    @cached_property
    def _neighbours(self) -> list[list[tuple[int, Literal]]]:
        neighbours: list[list[tuple[int, Literal]]] = [[] for _ in self.sizes]
        for u, v, wall in self.edges:
            neighbours[u].append((v, wall))
            neighbours[v].append((u, wall))
        return neighbours

    def _areas(self, values: Sequence[int]) -> list[list[int]]:
        """For each vertex, its area. Every start of that list is connected."""
        areas: list[list[int]] = [[] for _ in self.sizes]
        for start in range(len(areas)):
            if not areas[start]:
                area = areas[start] = [start]
                for vertex in area:
                    for far, wall in self._neighbours[vertex]:
                        if not areas[far] and not wall.holds(values):
                            areas[far] = area
                            area.append(far)
        return areas

    def holds(self, values: Sequence[int]) -> bool:
        found = list(map(len, self._areas(values)))
        return all(
            values[x] == min(n, self.cap) for x, n in zip(self.sizes, found, strict=True)
        ) and all(found[u] != found[v] for u, v, wall in self.edges if wall.holds(values))

    def cuts(self, values: Sequence[int], domains: Sequence[Domain]) -> Iterator[list[Literal]]:
        """For an area that is too small, it also gives like clauses for the other sizes."""
        areas, sizes = self._areas(values), self.sizes

        def changes(vertices: Collection[int], wanted: Collection[bool]) -> list[Literal]:
            """That some wall (True) or gap (False) at these vertices becomes the other."""
            walls = {w: w.holds(values) for v in vertices for _, w in self._neighbours[v]}
            return [~wall if is_up else wall for wall, is_up in walls.items() if is_up in wanted]

        for area in (each for vertex, each in enumerate(areas) if each[0] == vertex):
            stated = {values[sizes[vertex]]: vertex for vertex in area}
            for size, vertex in stated.items():
                if size > min(len(area), self.cap):
                    yield [
                        ~Literal(sizes[vertex], size),
                        *changes(area, [True]) * (size <= self.cap),
                    ]
                    yield from self._growth(area, domains)
                elif size < min(len(area), self.cap) and len(stated) == 1:
                    yield [~Literal(sizes[each], size) for each in area[: max(size, 0) + 1]]
                elif size < min(len(area), self.cap):
                    yield [~Literal(sizes[vertex], size), *changes(area, [False])]
        for u, v, wall in self.edges:
            if len(areas[u]) == len(areas[v]) and wall.holds(values):
                if areas[u] is areas[v]:
                    yield [~wall, *changes(areas[u], [False])]
                else:
                    yield changes([*areas[u], *areas[v]], [True, False])

    def _growth(self, area: Sequence[int], domains: Sequence[Domain]) -> Iterator[list[Literal]]:
        """A size that these vertices are too few for is also that of a vertex beside them."""
        rim = sorted(
            {far for vertex in area for far, _ in self._neighbours[vertex]}.difference(area)
        )
        for size in range(len(area) + 1, self.cap + 1):
            beside = [Literal(self.sizes[far], size) for far in rim]
            for x in (self.sizes[vertex] for vertex in area):
                if size in domains[x]:
                    yield [~Literal(x, size), *beside]

    def decompose(self, builder: ConstraintBuilder) -> None:
        """Each area's first vertex sends one unit of flow to every vertex of the area."""
        count = len(self.sizes)
        first = [builder.variable(range(vertex + 1)) for vertex in range(count)]
        whole = builder.variables(count, range(1, count + 1))
        inflow: list[list[tuple[int, int]]] = [[] for _ in self.sizes]
        for u, v, wall in self.edges:
            flow = builder.variable(range(1 - count, count))
            inflow[u].append((-1, flow))
            inflow[v].append((1, flow))
            builder.implies([wall], Literal(flow, 0))
            builder.implies([wall], ~builder.equal(whole[u], whole[v]))
            for shared in first, whole:
                builder.linear([(1, shared[u]), (-1, shared[v])], 0, 0, [~wall])
        for vertex, size in enumerate(self.sizes):
            is_first, is_capped = Literal(first[vertex], vertex), Literal(size, self.cap)
            builder.linear(inflow[vertex], 1, 1, [~is_first])
            builder.linear([*inflow[vertex], (1, whole[vertex])], 1, 1, [is_first])
            builder.linear([(1, whole[vertex]), (-1, size)], 0, 0, [~is_capped])
            builder.linear([(1, size)], None, self.cap)
            builder.linear([(1, whole[vertex])], self.cap, None, [is_capped])
