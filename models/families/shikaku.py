"""Shikaku, which Simon Tatham's collection calls Rectangles."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from random import Random
from typing import Self

from ..core.constraints import Literal
from ..core.puzzle import Solution
from ..pencil import checks
from ..pencil.checks import Fault, Faults
from ..pencil.constraints import GridBuilder
from ..pencil.family import family_of
from ..pencil.formats import game_ids, links
from ..pencil.formats.codecs import fill
from ..pencil.formats.game_ids import GameId
from ..pencil.formats.links import Link
from ..pencil.grid import Grid, groups, numbered
from ..pencil.layers import ANY, Clues, number
from ..pencil.puzzle import PencilPuzzle
from ..pencil.sketch import Sketch


class Shikaku(PencilPuzzle):
    """Divide the grid into rectangles. Each holds one number, which is its area.

    A solution has, for each cell, which of the numbers its rectangle holds: 1 for the first.
    """

    family, title = "shikaku", "Shikaku"
    areas = Clues(number(1, words={"?": ANY}), dropped=ANY, usual=True)
    link = Link(["shikaku"], [fill(links.NUMBERS, areas)])
    game_id = GameId("rect", [fill(game_ids.NUMBERS, areas)])

    def faults(self, solution: Sequence[int]) -> Faults:
        for cells in groups(dict(enumerate(solution))):
            held = [cell for cell in cells if cell in self.areas]
            rows, columns = (
                max(n) - min(n) + 1 for n in zip(*map(self.grid.position, cells), strict=True)
            )
            if rows * columns != len(cells):
                yield Fault("the region at {} is not a rectangle", cells)
            elif len(held) != 1:
                yield Fault(f"the rectangle at {{}} holds {len(held)} numbers", cells)
            elif (area := self.areas[held[0]]) not in (ANY, len(cells)):
                yield Fault(f"the rectangle at {{}} has area {len(cells)}, not {area}", cells)
        for label, cell in enumerate(self.areas, 1):
            yield from checks.within([cell], [label], solution)

    def rectangles(self, cell: int) -> Iterator[list[int]]:
        """Those that hold this number and no other, and have its area."""
        grid, area, (row, column) = self.grid, self.areas[cell], self.grid.position(cell)
        for height in range(1, grid.height + 1):
            for width in (
                range(1, grid.width + 1) if area == ANY else [area // height] * (not area % height)
            ):
                tops = range(max(row - height + 1, 0), min(row, grid.height - height) + 1)
                lefts = range(max(column - width + 1, 0), min(column, grid.width - width) + 1)
                for top, left in product(tops, lefts):
                    cells = grid.rectangle(top, left, height, width)
                    if len(self.areas.keys() & cells) == 1:
                        yield cells

    def constrain(self, model: GridBuilder) -> None:
        options = [list(self.rectangles(cell)) for cell in self.areas]
        covers: list[dict[int, list[int]]] = [{} for _ in self.grid.cells]
        for label, rectangles in enumerate(options, 1):
            for index, cells in enumerate(rectangles):
                for cell in cells:
                    covers[cell].setdefault(label, []).append(index)
        model.numbers(covers)
        choices = [model.variable(range(len(rectangles))) for rectangles in options]
        for cell, labels in enumerate(covers):
            for label, indices in labels.items():
                chosen = [Literal(choices[label - 1], index) for index in indices]
                model.clause(~Literal(cell, label), *chosen)
                for each in chosen:
                    model.clause(~each, Literal(cell, label))

    def to_words(self, solution: Sequence[int]) -> list[str]:
        return list(map(str, solution))

    def from_words(self, words: Sequence[str]) -> Solution:
        """Any labels will do. A region with no number gets one that no number has."""
        regions = self.grid.areas(self.grid.cells, lambda one, other: words[one] == words[other])
        region_of = numbered(regions)
        labels = {region_of[cell]: label for label, cell in enumerate(self.areas, 1)}
        return tuple(
            labels.get(region_of[c], len(self.areas) + region_of[c]) for c in self.grid.cells
        )

    def draw_solution(self, sketch: Sketch, solution: Sequence[int]) -> None:
        sketch.regions(dict(enumerate(solution)))

    @classmethod
    def draft(cls, grid: Grid, random: Random) -> Self:
        rectangles = grid.random_rectangles(random, 8)
        return cls(grid, areas={random.choice(cells): len(cells) for cells in rectangles})


FAMILY = family_of(Shikaku)
