"""Slitherlink, which Simon Tatham's collection calls Loopy."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import Self

from ..constraints.single_loop import SingleLoop
from ..core.puzzle import Solution
from ..pencil import checks
from ..pencil.checks import Fault, Faults
from ..pencil.constraints import GridBuilder
from ..pencil.family import family_of
from ..pencil.formats.codecs import Reading, fill
from ..pencil.formats.game_ids import GameId, with_gaps
from ..pencil.formats.links import Link, small_numbers
from ..pencil.grid import Grid
from ..pencil.kinds import ShadingPuzzle
from ..pencil.layers import Clues, number
from ..pencil.sketch import Sketch


def _square_cells_only(options: str, reading: Reading) -> None:
    if re.match("t0*[1-9]", options):
        raise ValueError("Loopy is read only on a grid of squares (t0)")


class Slitherlink(ShadingPuzzle):
    """Draw one loop from dot to dot that never touches itself. A number says how many sides of its
    cell are on the loop.

    A solution marks the cells inside the loop. There must be a loop.
    """

    family, title = "slitherlink", "Slitherlink"
    look = {"region": "inside"}  # noqa: RUF012
    suite_sides = 4, 5, 5, 6, 7
    counts = Clues[int](number(0, 4, {"?": None}))
    link = Link(
        ["slither", "slitherlink"],
        [fill(small_numbers(None), counts)],
        flags={"f": "the loop visits every dot"},
    )
    game_id = GameId(
        "loopy",
        [fill(with_gaps({str(n): n for n in range(5)}), counts)],
        sure=r"\d+x\d+t\d+\w*:\w+",
        options=_square_cells_only,
        size=lambda board: f"{board.grid.width}x{board.grid.height}t0",
    )

    @cached_property
    def dots(self) -> Grid:
        return Grid(self.grid.height + 1, self.grid.width + 1)

    def sides_on_loop(self, cell: int, inside: set[int]) -> int:
        return sum((self.grid.step(cell, way) in inside) != (cell in inside) for way in "nesw")

    def faults(self, solution: Sequence[int]) -> Faults:
        grid, inside = self.grid, checks.marked(solution)
        for cell, count in self.counts.items():
            if (found := self.sides_on_loop(cell, inside)) != count:
                yield Fault(f"the loop takes {found} of the sides of {{}}, not {count}", [cell])
        if not inside:
            yield Fault("there is no loop")
        # An area with no hole has one loop round it. A loop that touches itself shuts in a hole.
        yield from checks.connected(grid, inside, "the loop")
        for area in grid.areas(set(grid.cells) - inside):
            if all(len(grid.neighbours[cell]) == 4 for cell in area):
                yield Fault("there is a second loop round {}, or the loop touches itself", area)

    def constrain(self, model: GridBuilder) -> None:
        grid, dots, inside = self.grid, self.dots, model.marks()
        taken = []
        for start, end in dots.edges:
            row, column = dots.position(start)
            far = grid.at(row - 1, column) if end == start + 1 else grid.at(row, column - 1)
            hands = [inside[cell] for cell in (grid.at(row, column), far) if cell is not None]
            taken.append(model.differ(*hands) if hands[1:] else hands[0])
        edges = [(*edge, on) for edge, on in zip(dots.edges, taken, strict=True)]
        model.add(SingleLoop(edges, label="the loop"))
        for cell, count in self.counts.items():
            first, *_, last = dots.blocks[cell]
            sides = [dots.exits[first][way] for way in "es"] + [
                dots.exits[last][way] for way in "nw"
            ]
            model.exactly([taken[side] for side in sides], count)

    def draw(self, sketch: Sketch) -> None:
        super().draw(sketch)
        sketch.cells(self.grid.cells, style="dotted")

    def clued(self, solution: Solution, random: Random) -> Self:
        inside = checks.marked(solution)
        return self.replace(
            counts={cell: self.sides_on_loop(cell, inside) for cell in self.grid.cells}
        )


FAMILY = family_of(Slitherlink)
