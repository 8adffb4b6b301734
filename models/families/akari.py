"""Akari, or Light Up."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random
from typing import Self

from ..core.constraints import Literal
from ..core.puzzle import Solution
from ..pencil import checks
from ..pencil.checks import Fault, Faults
from ..pencil.constraints import GridBuilder
from ..pencil.family import family_of
from ..pencil.formats import links
from ..pencil.formats.codecs import fill
from ..pencil.formats.game_ids import GameId, with_gaps
from ..pencil.formats.links import Link
from ..pencil.grid import Grid
from ..pencil.kinds import ShadingPuzzle
from ..pencil.layers import ANY, Clues, number
from ..pencil.sketch import Sketch


class Akari(ShadingPuzzle):
    """Place lights so that every white cell is lit. A light shines along its row and column as far
    as a wall, and never on another light. A number counts the lights beside its wall."""

    family, title = "akari", "Akari"
    mark, look = "o", {"disc": "white"}
    walls = Clues(number(0, 4, {"x": ANY, "#": ANY}), dropped=ANY)
    link = Link(["akari", "lightup", "bijutsukan"], [fill(links.small_numbers(ANY), walls)])
    game_id = GameId(
        "lightup",
        [fill(with_gaps({"B": ANY} | {str(n): n for n in range(5)}), walls)],
        sure=r"\d+x\d+(?:b\d+s\d(?:d\d)?)?:(?=.*B)(?=.*\d)[a-zB0-4]+",
    )

    def runs(self) -> Iterator[list[int]]:
        return self.grid.runs(self.walls, self.grid.lines.values())

    def faults(self, solution: Sequence[int]) -> Faults:
        grid, lights, lit = self.grid, checks.marked(solution), set(self.walls)
        yield from checks.within(self.walls, [0], solution)
        for run in self.runs():
            if len(shining := [cell for cell in run if cell in lights]) > 1:
                yield Fault("the light at {} shines on another", shining)
            lit.update(run if shining else ())
        if dark := sorted(set(grid.cells) - lit):
            yield Fault("{} is not lit", dark)
        for cell, count in self.walls.items():
            if count != ANY:
                what = f"lights beside {grid.name(cell)}"
                yield from checks.count(grid.neighbours[cell], lights, count, what)

    def constrain(self, model: GridBuilder) -> None:
        lights = model.marks(never=self.walls)
        lit_by: dict[int, list[Literal]] = {}
        for run in self.runs():
            is_lit = model.any_of(along := [lights[cell] for cell in run])
            if along[1:]:
                model.at_most(along, 1)
            for cell in run:
                lit_by.setdefault(cell, []).append(is_lit)
        for ways in lit_by.values():
            model.clause(*ways)
        for cell, count in self.walls.items():
            if count != ANY:
                near = self.grid.neighbours[cell]
                model.exactly([lights[each] for each in near if each not in self.walls], count)

    def draw(self, sketch: Sketch) -> None:
        for cell, count in self.walls.items():
            sketch.cell(cell, style="solid", text=str(count) * (count != ANY), given=True)

    @classmethod
    def draft(cls, grid: Grid, random: Random) -> Self:
        return cls(grid, walls=dict.fromkeys(grid.scatter(random, 0.25), ANY))

    def clued(self, solution: Solution, random: Random) -> Self:
        near = self.grid.neighbours
        return self.replace(
            walls={cell: sum(solution[n] for n in near[cell]) for cell in self.walls}
        )


FAMILY = family_of(Akari)
