"""WhiteArea: Connected on a grid, with shorter cuts while no shaded cells share a side."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

from ..constraints.connected import Connected
from ..core.constraints import Domain, Literal
from .grid import Grid

_FRAME = -1


class WhiteArea(Connected):
    """The white cells are one area.

    Scattered cells split it just when some form a cycle, corner to corner or through the frame.
    """

    def __init__(self, grid: Grid, white: Sequence[Literal], *, label: str = "") -> None:
        super().__init__(white, grid.edges, label=label)
        self._grid, self._white = grid, white
        self._diagonal: list[list[int]] = [[] for _ in white]
        for one, other in grid.touching[len(grid.edges) :]:
            self._diagonal[one].append(other)
            self._diagonal[other].append(one)

    def cuts(self, values: Sequence[int], domains: Sequence[Domain]) -> Iterator[list[Literal]]:
        """Some cell of a cycle is white, unless one of the two cells beside a link is shaded."""
        grid, white = self._grid, self._white
        shaded = {c for c, (x, value, equal) in enumerate(white) if (values[x] == value) != equal}
        near = chain.from_iterable(map(grid.neighbours.__getitem__, shaded))
        if min(grid.height, grid.width) == 1 or not shaded.isdisjoint(near):
            yield from super().cuts(values, domains)
            return
        for upper, lower, cycle in self._cycles(shaded):
            beside = ~white[upper + grid.width], ~white[lower - grid.width]
            yield [*map(white.__getitem__, cycle), *beside]

    def _cycles(self, shaded: set[int]) -> Iterator[tuple[int, int, list[int]]]:
        """Grows trees breadth first, from the frame. Yields each other link, and its cycle."""
        diagonal = self._diagonal
        paths = {cell: [_FRAME, cell] for cell in shaded if len(diagonal[cell]) < 4}
        tree, left = list(paths), shaded.difference(paths)
        while tree or left:
            if not tree:
                tree = [root := left.pop()]
                paths[root] = [_FRAME, root]  # its paths all share the root, so no cycle goes past
            for cell in tree:
                for far in diagonal[cell]:
                    if far in left:
                        left.remove(far)
                        tree.append(far)
                        paths[far] = [*paths[cell], far]
                    elif far > cell and far in paths and far != paths[cell][-2]:
                        here, there = paths[cell], paths[far]
                        fork = len({*here} & {*there})
                        yield cell, far, here[max(fork - 1, 1) :] + there[fork:]
            tree = []
