"""Nurikabe, or islands in the stream."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import Self

from ..core.constraints import Literal
from ..core.puzzle import Solution
from ..pencil import checks
from ..pencil.checks import Fault, Faults
from ..pencil.constraints import GridBuilder
from ..pencil.family import family_of
from ..pencil.formats.codecs import fill
from ..pencil.formats.links import NUMBERS, Link
from ..pencil.grid import Grid
from ..pencil.kinds import ShadingPuzzle
from ..pencil.layers import ANY, Clues, number


class Nurikabe(ShadingPuzzle):
    """Shade a connected sea with no 2×2 pool. Each island that is left holds one number, which is
    its size.

    An island with `?` has any size. There may be no sea at all.
    """

    family, title = "nurikabe", "Nurikabe"
    suite_sides = 4, 5, 5, 6, 6
    sizes = Clues(number(1, words={"?": ANY}), dropped=ANY, usual=True)
    link = Link(["nurikabe"], [fill(NUMBERS, sizes)])

    def islands(self, solution: Sequence[int]) -> list[list[int]]:
        return self.grid.areas(cell for cell in self.grid.cells if not solution[cell])

    def faults(self, solution: Sequence[int]) -> Faults:
        sea = checks.marked(solution)
        for cell in sea.intersection(self.sizes):
            yield Fault("the number at {} is shaded", [cell])
        for block in filter(sea.issuperset, self.grid.blocks):
            yield Fault("the sea has a 2×2 pool at {}", block)
        yield from checks.connected(self.grid, sea, "the sea")
        for island in self.islands(solution):
            sizes = [self.sizes[cell] for cell in island if cell in self.sizes]
            if len(sizes) != 1:
                yield Fault(f"the island at {{}} holds {len(sizes)} numbers", island)
            elif sizes[0] not in (ANY, len(island)):
                yield Fault(f"the island at {{}} has size {len(island)}, not {sizes[0]}", island)

    def constrain(self, model: GridBuilder) -> None:
        grid, sea = self.grid, model.marks(never=self.sizes)
        model.connected(sea, "the sea")
        for block in grid.blocks:
            model.clause(*(~sea[cell] for cell in block))
        owners: list[list[Literal]] = [[] for _ in grid.cells]
        for root, size in self.sizes.items():
            others = (cell for cell in self.sizes if cell != root)
            barred = {near for cell in others for near in [cell, *grid.neighbours[cell]]}
            island = model.area(root, None if size == ANY else size, barred)
            for cell, inside in island.items():
                owners[cell].append(inside)
                for near in grid.neighbours[cell]:
                    model.implies([inside], sea[near], *[island[near]] if near in island else [])
        for cell in grid.cells:
            model.exactly([sea[cell], *owners[cell]], 1)

    @classmethod
    def draft(cls, grid: Grid, random: Random) -> Self:
        return cls(grid, sizes=dict.fromkeys(grid.scatter(random, 0.17), ANY))

    def clued(self, solution: Solution, random: Random) -> Self:
        return self.replace(
            sizes={random.choice(each): len(each) for each in self.islands(solution)}
        )


FAMILY = family_of(Nurikabe)
