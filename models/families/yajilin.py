"""Yajilin."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from random import Random
from string import ascii_lowercase
from typing import Self

from ..core.puzzle import Solution
from ..pencil import checks
from ..pencil.checks import Fault, Faults
from ..pencil.constraints import GridBuilder
from ..pencil.family import family_of
from ..pencil.formats.codecs import Symbols, Table, blanks, fill
from ..pencil.formats.links import Link
from ..pencil.grid import Grid
from ..pencil.kinds import LoopPuzzle
from ..pencil.layers import ANY, Clues, Token
from ..pencil.sketch import Sketch

Arrow = tuple[int, str]
"""A number and a direction."""
NO_ARROW: Arrow = (ANY, "")
_ARROWS = {"n": "↑", "s": "↓", "w": "←", "e": "→", "": ""}


def _read_arrow(word: str) -> Arrow:
    if not (arrow := re.fullmatch(r"([0-9]{1,9})([nswe]?)|\?[nswe]?", word)):
        raise ValueError
    return (int(arrow[1]), arrow[2]) if arrow[1] else NO_ARROW


def _in_link() -> Table:
    table = dict(blanks(ascii_lowercase))
    for code, way in enumerate(["", *"nswe"]):
        table[f"{code}."] = (NO_ARROW,)
        table |= {f"{code + 5 * (n > 15)}{n:x}": ((n, way),) for n in range(256)}
    return table


class Yajilin(LoopPuzzle):
    """Shade cells that never share a side, and draw one loop through all the other empty cells. A
    number counts the shaded cells in the direction of its arrow.

    A solution has the edges of the loop, and then 1 for each shaded cell.
    """

    family, title = "yajilin", "Yajilin"
    suite_sides = 4, 5, 5, 6, 6
    arrows = Clues(
        Token(
            "an arrow such as 2n, ?",
            _read_arrow,
            lambda a: "?" if a == NO_ARROW else f"{a[0]}{a[1]}",
        ),
        dropped=NO_ARROW,
        usual=True,
    )
    link = Link(
        ["yajilin", "yajirin"],
        [fill(Symbols(_in_link), arrows)],
        flags={"b": None, "o": "the shaded cells are outside the loop"},
    )

    def validate(self) -> None:
        if any(count != ANY and not way for count, way in self.arrows.values()):
            self.refuse("a number with no arrow")

    @cached_property
    def places(self) -> Sequence[tuple[int, ...]]:
        return [*self.grid.edges, *((cell,) for cell in self.grid.cells)]

    def shaded(self, solution: Sequence[int]) -> set[int]:
        return checks.marked(solution[len(self.grid.edges) :])

    def faults(self, solution: Sequence[int]) -> Faults:
        grid, shaded, loop = self.grid, self.shaded(solution), self.loop(solution)
        yield from checks.single_loop(loop)
        yield from checks.apart(grid.edges, shaded, "shaded cells")
        uses = Counter([*{cell for edge in loop for cell in edge}, *shaded, *self.arrows])
        for cell in grid.cells:
            if uses[cell] != 1:
                yield Fault("{} must be just one of a clue, shaded, and on the loop", [cell])
        for cell, (count, way) in self.arrows.items():
            if way:
                what = f"shaded cells seen from {grid.name(cell)}"
                yield from checks.count(grid.ray(cell, way), shaded, count, what)

    def constrain(self, model: GridBuilder) -> None:
        grid, taken, shaded = self.grid, model.loop(), model.marks(never=self.arrows)
        model.parity(taken)
        model.apart(grid.edges, shaded)
        for cell, exits in enumerate(grid.exits):
            edges = [taken[edge] for edge in exits.values()]
            is_off = model.true if cell in self.arrows else shaded[cell]
            model.clause(is_off, *edges)
            for edge in edges:
                model.clause(~is_off, ~edge)
        for cell, (count, way) in self.arrows.items():
            if way:
                model.exactly(
                    [shaded[c] for c in grid.ray(cell, way) if c not in self.arrows], count
                )

    def to_words(self, solution: Sequence[int]) -> list[str]:
        shaded = self.shaded(solution)
        return ["x" if c in shaded else word for c, word in enumerate(super().to_words(solution))]

    def from_words(self, words: Sequence[str]) -> Solution:
        loop = super().from_words(["-" if word in "xX" else word for word in words])
        return *loop, *(int(word in "xX") for word in words)

    def draw(self, sketch: Sketch) -> None:
        for cell, (count, way) in self.arrows.items():
            sketch.cell(cell, text="?" if count == ANY else f"{count}{_ARROWS[way]}", given=True)

    def draw_solution(self, sketch: Sketch, solution: Sequence[int]) -> None:
        super().draw_solution(sketch, solution)
        sketch.cells(self.shaded(solution), shaded=True)

    @classmethod
    def draft(cls, grid: Grid, random: Random) -> Self:
        return cls(grid, arrows=dict.fromkeys(grid.scatter(random, 0.15), NO_ARROW))

    def clued(self, solution: Solution, random: Random) -> Self:
        def arrow(cell: int) -> Arrow:
            way = random.choice(list(self.grid.exits[cell]))
            return len(self.shaded(solution).intersection(self.grid.ray(cell, way))), way

        return self.replace(arrows={cell: arrow(cell) for cell in self.arrows})


FAMILY = family_of(Yajilin)
