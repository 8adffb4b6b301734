"""Hitori, which Simon Tatham's collection calls Singles."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress
from random import Random
from string import ascii_letters
from typing import Self

from ..core.constraints import Literal
from ..core.puzzle import Solution
from ..pencil import checks
from ..pencil.checks import Faults
from ..pencil.constraints import GridBuilder
from ..pencil.family import family_of
from ..pencil.formats.codecs import Symbols, Table, fill, singles
from ..pencil.formats.game_ids import GameId
from ..pencil.formats.links import Link
from ..pencil.kinds import ShadingPuzzle
from ..pencil.layers import Clues, number

_BASE_62 = "0123456789" + ascii_letters


def _in_link() -> Table:
    pairs = ["-" + a + b for a in _BASE_62[1:36] for b in _BASE_62[:36]]
    return {**singles([*_BASE_62[:36], *pairs], range(36**2)), **dict.fromkeys(".@%", (None,))}


class Hitori(ShadingPuzzle):
    """Shade cells so that no row or column shows a number twice. Shaded cells never share a side,
    and the others are all connected."""

    family, title = "hitori", "Hitori"
    suite_sides = 4, 5, 5, 6, 6
    numbers = Clues(number(words={"?": None}), usual=True)
    link = Link(["hitori"], [fill(Symbols(_in_link), numbers)])
    game_id = GameId("singles", [fill(Symbols(lambda: singles(_BASE_62, range(62))), numbers)])

    def faults(self, solution: Sequence[int]) -> Faults:
        shaded = checks.marked(solution)
        yield from checks.apart(self.grid.edges, shaded, "shaded cells")
        for name, line in self.grid.lines.items():
            shown = [cell for cell in line if cell in self.numbers and cell not in shaded]
            yield from checks.distinct(shown, self.numbers, name)
        yield from checks.connected(self.grid, set(self.grid.cells) - shaded, "the white area")

    def constrain(self, model: GridBuilder) -> None:
        shaded, numbers = model.scattered_shading(), self.numbers
        for line in *self.grid.rows, *self.grid.columns:
            alike: dict[int, list[Literal]] = defaultdict(list)
            for cell in filter(numbers.__contains__, line):
                alike[numbers[cell]].append(shaded[cell])
            for group in alike.values():
                if len(group) == 2:
                    model.clause(*group)
                elif group[2:]:
                    model.at_least(group, len(group) - 1)

    def clued(self, solution: Solution, random: Random) -> Self:
        """The white cells are part of a Latin square, and each shaded cell repeats one of them."""
        grid, size = self.grid, max(self.grid.height, self.grid.width)
        down, across, symbols = (random.sample(range(size), size) for _ in range(3))
        latin = [
            symbols[(down[r] + across[c]) % size] + 1 for r, c in map(grid.position, grid.cells)
        ]
        numbers = dict(enumerate(latin))
        for cell in compress(grid.cells, solution):
            seen = [each for way in "nesw" for each in grid.ray(cell, way) if not solution[each]]
            numbers[cell] = latin[random.choice(seen or [cell])]
        return self.replace(numbers=numbers)


FAMILY = family_of(Hitori)
