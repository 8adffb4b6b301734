"""The constraints' vocabulary: what the Models of several genres have in common."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache

from ..constraints.connected import Connected
from ..constraints.single_loop import SingleLoop
from ..core.builder import ModelBuilder
from ..core.constraints import AllDifferent, Literal
from .grid import Edge, Grid
from .white_area import WhiteArea

_EXCLUSIVE_OR = (1, 2, -3), (-1, 2, 3), (-1, -2, -3), (1, -2, 3)
_MOST_KEPT = 1000
_MOST_PATHS = 200_000
"""An area's paths from its root are spelled out, unless its size times its reach is more."""


class GridBuilder(ModelBuilder):
    _makes_arrays = True

    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self.grid = grid

    def numbers(self, choices: Iterable[Iterable[int]], givens: Mapping[int, int] = {}) -> None:
        """Make each cell's variable. Call it first, so that the variable's number is the cell's."""
        for each in choices:
            self.variable(each)
        for cell, given in givens.items():
            self.clause(Literal(cell, given), label=f"{self.grid.name(cell)}={given}")

    def latin_square(self, givens: Mapping[int, int] = {}) -> None:
        self.numbers([range(1, self.grid.width + 1)] * len(self.grid.cells), givens)
        self.add(*(AllDifferent(line, label=name) for name, line in self.grid.lines.items()))

    def marks(self, never: Collection[int] = ()) -> list[Literal]:
        """For each cell, whether it is shaded or marked."""
        marks = self.booleans(len(self.grid.cells))
        for cell in never:
            self.domains[marks[cell].variable] = (0,)
        return marks

    def apart(self, pairs: Iterable[Edge], marked: Sequence[Literal]) -> None:
        """No pair is marked twice. The pattern depends only on the grid, so encoders reuse it."""
        self._clauses(tuple([(-one - 1, -other - 1) for one, other in pairs]), tuple(marked))

    def connected(self, cells: Iterable[Literal], label: str) -> None:
        """The cells whose literals hold are one area."""
        self.add(Connected(cells, self.grid.edges, label=label))

    def scattered_shading(self) -> list[Literal]:
        """For each cell, whether it is shaded: no two share a side, and the rest are connected.

        Call it first. It depends only on the grid, so it is kept for the next puzzle.
        """
        make = _scattered if len(self.grid.cells) <= _MOST_KEPT else _scattered.__wrapped__
        shaded, model = make(self.grid)
        self.domains += model.domains
        self.add(*model.constraints)
        return list(shaded)

    def differ(self, one: Literal, other: Literal, result: Literal | None = None) -> Literal:
        """A literal that holds just when exactly one of the two does."""
        result = result or self.boolean()
        self._clauses(_EXCLUSIVE_OR, (one, other, result))
        return result

    def loop(self) -> list[Literal]:
        """For each edge, whether the one loop through the cells' middles takes it."""
        grid, taken = self.grid, self.booleans(len(self.grid.edges))
        edges = [(*edge, on) for edge, on in zip(grid.edges, taken, strict=True)]
        self.add(SingleLoop(edges, label="the loop"))
        return taken

    def parity(self, taken: Sequence[Literal]) -> None:
        """Redundant, but a great help to a search: a loop has its inside on exactly one hand."""
        grid, outside = self.grid, ~self.true
        inside = {block[0]: self.boolean() for block in grid.blocks}  # by the top left cell
        for (one, other), on in zip(grid.edges, taken, strict=True):
            beside = grid.step(one, "w" if other - one == grid.width else "n")
            far = outside if beside is None else inside.get(beside, outside)
            self.differ(inside.get(one, outside), far, on)

    def area(self, root: int, size: int | None, barred: Collection[int]) -> dict[int, Literal]:
        """A connected area around a cell, of a size if one is given.

        Gives, for each cell that it could reach, whether that is in it.
        """
        neighbours, distance, reached = self.grid.neighbours, {root: 0}, [root]
        for cell in reached:
            if size is None or distance[cell] + 1 < size:
                new = [n for n in neighbours[cell] if n not in distance and n not in barred]
                distance.update(dict.fromkeys(new, distance[cell] + 1))
                reached += new
        inside = {cell: self.true if cell == root else self.boolean() for cell in reached}
        if size is not None:
            self.exactly([inside[cell] for cell in reached[1:]], size - 1)
        if size is None or size * len(reached) > _MOST_PATHS:
            edges = [(a, b) for a in inside for b in neighbours[a] if a < b and b in inside]
            self.add(Connected(inside, edges, label=f"the area of {self.grid.name(root)}"))
            return inside
        # near[cell]: a path of at most `steps` leads to it within the area. Lengths go up by two.
        near = {root: self.true}
        for steps in range(1, min(size, len(reached))):
            for cell in reached[1:]:
                if distance[cell] <= steps and (steps - distance[cell]) % 2 == 0:
                    is_last = steps + 2 >= min(size, len(reached))
                    if is_last or distance[cell] == 1:
                        near[cell] = inside[cell]
                    else:
                        near[cell] = self.boolean()
                        self.clause(~near[cell], inside[cell])
                    if distance[cell] > 1:
                        self.clause(~near[cell], *(near[n] for n in neighbours[cell] if n in near))
        return inside


@lru_cache(32)
def _scattered(grid: Grid) -> tuple[list[Literal], GridBuilder]:
    model = GridBuilder(grid)
    shaded = model.marks()
    white = [~each for each in shaded]
    pattern = [(one + 1, other + 1) for one, other in grid.edges]
    # Redundant, but saves most cuts. With four cells or more, no white cell is the only one.
    pattern += [tuple(n + 1 for n in near) for near in grid.neighbours if len(shaded) > 3]
    model._clauses(tuple(pattern), tuple(white))
    model.add(WhiteArea(grid, white, label="the white area"))
    model._flush()
    return shaded, model
