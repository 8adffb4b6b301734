"""Suguru, also known as Tectonic."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Self

from ..core.constraints import AllDifferent
from ..core.puzzle import Solution
from ..pencil import checks
from ..pencil.checks import Fault, Faults
from ..pencil.constraints import GridBuilder
from ..pencil.family import family_of
from ..pencil.formats import links
from ..pencil.formats.codecs import fill, unmodelled
from ..pencil.formats.links import Link
from ..pencil.grid import Grid, groups
from ..pencil.kinds import NumberPuzzle
from ..pencil.layers import Clues, Regions, number


class Suguru(NumberPuzzle):
    """Fill each region with the numbers from 1 up to its size. Equal numbers never touch, not even
    at a corner."""

    family, title = "suguru", "Suguru"
    suite_sides = 4, 5, 5, 6, 6
    givens = Clues(number(1))
    regions = Regions()
    link = Link(
        ["suguru"],
        [
            links.borders(regions),
            fill(links.GIVENS, givens),
            unmodelled("holes in the grid", "[0-9a-v]+"),
        ],
    )

    def faults(self, solution: Sequence[int]) -> Faults:
        yield from checks.keeps(self.givens, solution)
        for region in groups(self.regions):
            yield from checks.within(region, range(1, len(region) + 1), solution)
            yield from checks.distinct(
                region, solution, f"the region at {self.grid.name(region[0])}"
            )
        for one, other in self.grid.touching:
            if solution[one] == solution[other]:
                yield Fault("two equal numbers touch at {}", [one, other])

    def constrain(self, model: GridBuilder) -> None:
        sizes = Counter(self.regions.values())
        model.numbers(
            [range(1, sizes[region] + 1) for region in self.regions.values()], self.givens
        )
        model.add(*map(AllDifferent, groups(self.regions)))
        model.add(*map(AllDifferent, self.grid.blocks or self.grid.edges))

    @classmethod
    def draft(cls, grid: Grid, random: Random) -> Self:
        tries = (grid.random_regions(random, len(grid.cells) // 6 + 1) for _ in range(10))
        return cls(grid, regions=min(tries, key=lambda each: max(map(len, groups(each)))))

    def clued(self, solution: Solution, random: Random) -> Self:
        return self.replace(givens=dict(enumerate(solution)))


FAMILY = family_of(Suguru)
