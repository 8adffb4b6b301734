"""A rectangular grid: its cells, lines, edges and regions. Cells are numbered from 0, by rows."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from random import Random

Edge = tuple[int, int]
"""Two cells that share a side, the lower number first."""
STEPS = {"n": (-1, 0), "e": (0, 1), "s": (1, 0), "w": (0, -1)}
OPPOSITE = {"n": "s", "e": "w", "s": "n", "w": "e"}


@dataclass(frozen=True)
class Grid:
    height: int
    width: int

    def __str__(self) -> str:
        return f"{self.height}×{self.width}"

    def __reduce__(self) -> tuple[type[Grid], tuple[int, int]]:
        return Grid, (self.height, self.width)  # without what is cached

    @property
    def cells(self) -> range:
        return range(self.height * self.width)

    def position(self, cell: int) -> tuple[int, int]:
        """The row and the column, from 0."""
        return divmod(cell, self.width)

    def name(self, cell: int) -> str:
        return f"r{cell // self.width + 1}c{cell % self.width + 1}"

    def at(self, row: int, column: int) -> int | None:
        is_inside = 0 <= row < self.height and 0 <= column < self.width
        return row * self.width + column if is_inside else None

    def step(self, cell: int, direction: str) -> int | None:
        """The next cell to the `n`, `e`, `s` or `w`."""
        (row, column), (down, across) = divmod(cell, self.width), STEPS[direction]
        return self.at(row + down, column + across)

    def ray(self, cell: int, direction: str) -> range:
        """The cells beyond one, as far as the frame."""
        (row, column), (down, across) = divmod(cell, self.width), STEPS[direction]
        room = {"n": row, "e": self.width - 1 - column, "s": self.height - 1 - row, "w": column}
        step = down * self.width + across
        return range(cell + step, cell + step * (room[direction] + 1), step)

    def rectangle(self, top: int, left: int, height: int, width: int) -> list[int]:
        starts = range(top * self.width + left, (top + height) * self.width, self.width)
        return [cell for start in starts for cell in range(start, start + width)]

    @cached_property
    def rows(self) -> list[range]:
        return [self.cells[start : start + self.width] for start in self.cells[:: self.width]]

    @cached_property
    def columns(self) -> list[range]:
        return [self.cells[start :: self.width] for start in range(self.width)]

    @cached_property
    def lines(self) -> dict[str, range]:
        """The rows and the columns by name."""
        rows = {f"row {n}": row for n, row in enumerate(self.rows, 1)}
        return rows | {f"column {n}": column for n, column in enumerate(self.columns, 1)}

    @cached_property
    def blocks(self) -> list[tuple[int, int, int, int]]:
        """Every square of 2×2 cells."""
        down = self.width
        return [(c, c + 1, c + down, c + down + 1) for row in self.rows[:-1] for c in row[:-1]]

    @cached_property
    def edges(self) -> list[Edge]:
        """The pairs of cells side by side, and then those one above the other."""
        across = [(cell, cell + 1) for row in self.rows for cell in row[:-1]]
        return across + [(cell, cell + self.width) for cell in self.cells[: -self.width]]

    @cached_property
    def touching(self) -> list[Edge]:
        """The pairs of cells that share a side or a corner."""
        return self.edges + [pair for a, b, c, d in self.blocks for pair in ((a, d), (b, c))]

    @cached_property
    def exits(self) -> list[dict[str, int]]:
        """For each cell, the index in `edges` of the edge in each direction."""
        exits: list[dict[str, int]] = [{} for _ in self.cells]
        for index, (one, other) in enumerate(self.edges):
            forth, back = "sn" if other - one == self.width else "ew"
            exits[one][forth] = exits[other][back] = index
        return exits

    @cached_property
    def neighbours(self) -> list[list[int]]:
        """For each cell, those that share a side with it."""
        neighbours: list[list[int]] = [[] for _ in self.cells]
        for one, other in self.edges:
            neighbours[one].append(other)
            neighbours[other].append(one)
        return neighbours

    def runs(self, stops: Collection[int], lines: Iterable[Sequence[int]]) -> Iterator[list[int]]:
        """The stretches of the lines that lie between the cells of `stops`."""
        for line in lines:
            run: list[int] = []
            for cell in [*line, None]:
                if cell is not None and cell not in stops:
                    run.append(cell)
                elif run:
                    yield run
                    run = []

    def areas(
        self, cells: Iterable[int], joined: Callable[[int, int], object] = lambda one, other: True
    ) -> list[list[int]]:
        """The connected groups of some cells, each sorted, in the order of their first cells."""
        left, areas = set(cells), []
        for start in sorted(left):
            if start in left:
                left.remove(start)
                area = [start]
                for cell in area:
                    reached = [n for n in self.neighbours[cell] if n in left and joined(cell, n)]
                    left.difference_update(reached)
                    area += reached
                areas.append(sorted(area))
        return areas

    def divided_by(self, walls: Iterable[object]) -> list[list[int]]:
        """The areas between walls. `walls` says of each edge whether it is one."""
        gaps = {edge for edge, wall in zip(self.edges, walls, strict=True) if not wall}
        return self.areas(self.cells, lambda a, b: (min(a, b), max(a, b)) in gaps)

    def scatter(self, random: Random, share: float) -> list[int]:
        """About this share of the cells, at random."""
        return [cell for cell in self.cells if random.random() < share]

    def random_regions(self, random: Random, count: int) -> dict[int, int]:
        """A label for each cell, such that there are `count` connected regions."""
        labels = {cell: cell for cell in random.sample(self.cells, count)}
        while rim := [(n, c) for c in labels for n in self.neighbours[c] if n not in labels]:
            cell, source = random.choice(rim)
            labels[cell] = labels[source]
        return labels

    def random_rectangles(self, random: Random, largest: int) -> list[list[int]]:
        """A division into rectangles of at most so many cells."""
        done, left = list[list[int]](), [(0, 0, self.height, self.width)]
        while left:
            top, side, height, width = box = left.pop()
            if height * width <= random.randint(largest // 2, largest):
                done.append(self.rectangle(*box))
            elif (cut := random.randint(1, height + width - 2)) < height:
                left += (top, side, cut, width), (top + cut, side, height - cut, width)
            else:
                cut -= height - 1
                left += (top, side, height, cut), (top, side + cut, height, width - cut)
        return done


def groups(labels: Mapping[int, Hashable]) -> list[list[int]]:
    """The cells of each label, sorted, in the order of their first cells."""
    found: dict[Hashable, list[int]] = {}
    for cell in sorted(labels):
        found.setdefault(labels[cell], []).append(cell)
    return list(found.values())


def numbered(areas: Iterable[Iterable[int]]) -> dict[int, int]:
    """For each cell, the number of its area, from 1."""
    return {cell: number for number, area in enumerate(areas, 1) for cell in area}
