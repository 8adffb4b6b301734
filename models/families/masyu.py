"""Masyu, which Simon Tatham's collection calls Pearl."""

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
from ..pencil.formats.codecs import fill, packed
from ..pencil.formats.game_ids import GameId, with_gaps
from ..pencil.formats.links import Link
from ..pencil.grid import OPPOSITE
from ..pencil.kinds import LoopPuzzle
from ..pencil.layers import Clues, one_of
from ..pencil.sketch import Sketch

WHITE, BLACK = "w", "b"
_STRAIGHT = "ns", "ew"


class Masyu(LoopPuzzle):
    """Draw one loop through all the pearls. It goes straight through a white pearl, and turns just
    before or after. It turns on a black pearl, and goes straight on just before and after."""

    family, title = "masyu", "Masyu"
    suite_sides = 5, 5, 6, 6, 6
    pearls = Clues[str](one_of(WHITE, BLACK, also={"○": WHITE, "●": BLACK}))
    link = Link(
        ["mashu", "masyu", "pearl"],
        [fill(packed([None, WHITE, BLACK], 3), pearls)],
        flags={"f": "the loop visits every cell"},
    )
    game_id = GameId(
        "pearl",
        [fill(with_gaps({"W": WHITE, "B": BLACK}), pearls)],
        sure=r"\d+x\d+(?:d\wn?)?:(?=.*W)[a-zBW]+",
    )

    def fitting_pearl(self, cell: int, sides: Sequence[str]) -> str | None:
        """The pearl that the loop would allow in a cell."""
        beyond = [sides[self.grid.ray(cell, side)[0]] in _STRAIGHT for side in sides[cell]]
        if sides[cell] in _STRAIGHT:
            return None if all(beyond) else WHITE
        return BLACK if beyond and all(beyond) else None

    def faults(self, solution: Sequence[int]) -> Faults:
        yield from checks.single_loop(self.loop(solution))
        sides = self.sides(solution)
        for cell, pearl in self.pearls.items():
            if self.fitting_pearl(cell, sides) != pearl:
                yield Fault("the loop does not obey the pearl at {}", [cell])

    def constrain(self, model: GridBuilder) -> None:
        grid, taken = self.grid, model.loop()
        model.parity(taken)

        def leaves(cell: int | None, way: str) -> Literal:
            edge = None if cell is None else grid.exits[cell].get(way)
            return ~model.true if edge is None else taken[edge]

        for cell, pearl in self.pearls.items():
            first = {way: leaves(cell, way) for way in "nesw"}
            second = {way: leaves(grid.step(cell, way), way) for way in "nesw"}
            for way, back in OPPOSITE.items():
                if pearl == BLACK:
                    model.implies([first[way]], second[way])
                    model.implies([first[way]], ~first[back])
                    model.implies([~first[way]], first[back])
                else:
                    model.implies([first[way]], first[back])
                    model.implies([first[way]], ~second[way], ~second[back])
            model.clause(first["n"], first["e"], *[first["s"], first["w"]] * (pearl == BLACK))

    def draw(self, sketch: Sketch) -> None:
        for cell, pearl in self.pearls.items():
            sketch.cell(cell, disc="white" if pearl == WHITE else "black")

    def clued(self, solution: Solution, random: Random) -> Self:
        sides = self.sides(solution)
        return self.replace(pearls={c: self.fitting_pearl(c, sides) for c in self.grid.cells})


FAMILY = family_of(Masyu)
