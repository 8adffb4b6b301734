"""Star Battle."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import Self

from ..core.wording import plural
from ..pencil import checks
from ..pencil.checks import Faults
from ..pencil.constraints import GridBuilder
from ..pencil.family import family_of
from ..pencil.formats import links
from ..pencil.formats.codecs import Words, fill, literal
from ..pencil.formats.links import Link
from ..pencil.grid import Grid, groups
from ..pencil.kinds import ShadingPuzzle
from ..pencil.layers import Regions, Setting, number


class StarBattle(ShadingPuzzle):
    """Place the same number of stars in each row, column and region. Stars never touch, not even
    at a corner."""

    family, title = "star-battle", "Star Battle"
    mark, look = "x", {"text": "★"}
    suite_sides = 5, 5, 6, 6, 7
    stars = Setting[int](number(1))
    regions = Regions()
    link = Link(["starbattle"], [fill(Words(""), stars), literal("/"), links.borders(regions)])

    def validate(self) -> None:
        if not self.stars:
            raise ValueError("the number of stars is missing; it follows the size, as in 10 10 2")

    def rule_names(self) -> list[str]:
        return [f"{plural(self.stars[0], 'star')} in each"]

    def houses(self) -> dict[str, Sequence[int]]:
        regions = {
            f"the region at {self.grid.name(each[0])}": each for each in groups(self.regions)
        }
        return {**self.grid.lines, **regions}

    def faults(self, solution: Sequence[int]) -> Faults:
        stars = checks.marked(solution)
        yield from checks.apart(self.grid.touching, stars, "stars")
        for name, house in self.houses().items():
            yield from checks.count(house, stars, self.stars[0], f"stars in {name}")

    def constrain(self, model: GridBuilder) -> None:
        stars = model.marks()
        model.apart(self.grid.touching, stars)
        for name, house in self.houses().items():
            model.exactly([stars[cell] for cell in house], self.stars[0], label=name)

    @classmethod
    def draft(cls, grid: Grid, random: Random) -> Self:
        return cls(grid, stars={0: 1}, regions=grid.random_regions(random, grid.height))


FAMILY = family_of(StarBattle)
