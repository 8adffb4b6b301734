"""Heyawake."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from random import Random
from typing import Self

from ..core.puzzle import Solution
from ..pencil import checks
from ..pencil.checks import Fault, Faults
from ..pencil.constraints import GridBuilder
from ..pencil.family import family_of
from ..pencil.formats import links
from ..pencil.formats.codecs import fill_at
from ..pencil.formats.links import Link
from ..pencil.grid import Grid, groups, numbered
from ..pencil.kinds import ShadingPuzzle
from ..pencil.layers import Clues, Regions, number
from ..pencil.sketch import Sketch


class Heyawake(ShadingPuzzle):
    """Shade cells that never share a side, and leave the others connected. A number counts the
    shaded cells of its room. No straight run of white cells crosses two borders.

    Rooms need not be rectangles.
    """

    family, title = "heyawake", "Heyawake"
    suite_sides = 4, 5, 5, 6, 6
    counts = Clues(number(words={"?": None}))
    rooms = Regions()
    link = Link(
        ["heyawake", "heyawacky"],
        [
            links.borders(rooms),
            fill_at(
                links.GIVENS, counts, lambda board: [r[0] for r in groups(board.values["rooms"])]
            ),
        ],
    )

    def validate(self) -> None:
        self.move_to_first_cells("counts", self.rooms)

    def counted_rooms(self) -> list[tuple[list[int], int]]:
        return [
            (room, self.counts[room[0]]) for room in groups(self.rooms) if room[0] in self.counts
        ]

    def faults(self, solution: Sequence[int]) -> Faults:
        grid, shaded = self.grid, checks.marked(solution)
        yield from checks.apart(grid.edges, shaded, "shaded cells")
        for room, count in self.counted_rooms():
            yield from checks.count(room, shaded, count, "shaded cells in the room at {}")
        for run in grid.runs(shaded, grid.lines.values()):
            if sum(self.rooms[a] != self.rooms[b] for a, b in pairwise(run)) > 1:
                yield Fault("the white run from {} crosses two borders", run)
        yield from checks.connected(grid, set(grid.cells) - shaded, "the white area")

    def constrain(self, model: GridBuilder) -> None:
        shaded = model.scattered_shading()
        for room, count in self.counted_rooms():
            model.exactly([shaded[cell] for cell in room], count)
        for line in self.grid.lines.values():
            borders = [
                n for n, (a, b) in enumerate(pairwise(line)) if self.rooms[a] != self.rooms[b]
            ]
            for first, second in pairwise(borders):
                model.clause(*(shaded[cell] for cell in line[first : second + 2]))

    def draw(self, sketch: Sketch) -> None:
        sketch.regions(self.rooms)
        for cell, count in self.counts.items():
            sketch.cell(cell, text=str(count), given=True)

    @classmethod
    def draft(cls, grid: Grid, random: Random) -> Self:
        return cls(grid, rooms=numbered(grid.random_rectangles(random, 6)))

    def clued(self, solution: Solution, random: Random) -> Self:
        rooms = groups(self.rooms)
        return self.replace(
            counts={room[0]: sum(solution[cell] for cell in room) for room in rooms}
        )


FAMILY = family_of(Heyawake)
