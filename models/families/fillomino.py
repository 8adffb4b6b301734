"""Fillomino, which Simon Tatham's collection calls Filling."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from random import Random
from typing import Self

from ..constraints.area_sizes import AreaSizes
from ..core.constraints import Literal
from ..core.puzzle import Solution
from ..pencil import checks
from ..pencil.checks import Fault, Faults
from ..pencil.constraints import GridBuilder
from ..pencil.family import family_of
from ..pencil.formats import links
from ..pencil.formats.codecs import Reading, fill, unmodelled
from ..pencil.formats.game_ids import GameId, with_gaps
from ..pencil.formats.links import Link
from ..pencil.grid import Grid
from ..pencil.layers import Clues, Setting, number
from ..pencil.puzzle import BROKEN, PencilPuzzle
from ..pencil.sketch import Sketch


def _options(options: str, reading: Reading) -> None:
    reading.values["largest"][0] = 9


class Fillomino(PencilPuzzle):
    """Divide the grid into regions, so that two of the same size never share a side. A number is
    the size of its region. A region may hold several numbers, or none.

    A solution has 1 for each edge between two regions. A number after the grid's size, in plain
    text, is the most cells that a region may have.
    """

    family, title = "fillomino", "Fillomino"
    largest_value = 1
    suite_sides = 4, 4, 5, 5, 6
    largest = Setting[int](number(1))
    givens = Clues(number(1, words={"?": None}))
    link = Link(
        ["fillomino", "fillomino01"],
        [fill(links.GIVENS, givens), unmodelled("given borders", "[0-9a-v]+")],
        flags={"t": "no region has more than 3 cells"},
    )
    game_id = GameId(
        "filling",
        [fill(with_gaps({str(n): n or None for n in range(10)}), givens)],
        options=_options,
    )

    def rule_names(self) -> list[str]:
        return [f"no region larger than {size}" for size in self.largest.values()]

    @cached_property
    def places(self) -> Sequence[tuple[int, ...]]:
        return self.grid.edges

    def sizes(self, solution: Sequence[int]) -> list[int]:
        """For each cell, the size of its region."""
        sizes = {cell: len(region) for region in self.grid.divided_by(solution) for cell in region}
        return [sizes[cell] for cell in self.grid.cells]

    def faults(self, solution: Sequence[int]) -> Faults:
        sizes = self.sizes(solution)
        yield from checks.keeps(self.givens, sizes)
        for most in self.largest.values():
            yield from checks.within(self.grid.cells, range(1, most + 1), sizes)
        for one, other in compress(self.grid.edges, solution):
            if sizes[one] == sizes[other]:
                yield Fault(f"a border at {{}} has size {sizes[one]} on both sides", [one, other])

    def constrain(self, model: GridBuilder) -> None:
        grid, givens, walls = self.grid, self.givens, model.booleans(len(self.grid.edges))
        # The regions that are larger than every given share one value, `cap`.
        cap = min(self.largest.get(0) or max([3, *givens.values()]), len(grid.cells)) + 1
        values = range(1, cap + (not self.largest))
        sizes = [model.variable(n for n in values if givens.get(c, n) == n) for c in grid.cells]
        edges = [(*edge, wall) for edge, wall in zip(grid.edges, walls, strict=True)]
        model.add(AreaSizes(sizes, edges, cap, label="the regions"))
        # The rest is redundant, but does most of the work.
        has = [{n: Literal(x, n) for n in model.domains[x]} for x in sizes]
        for one, other, wall in edges:
            for here, there in (has[one], has[other]), (has[other], has[one]):
                for n, literal in here.items():
                    model.implies([literal], wall, *[there[n]] if n in there else [])
            for n in has[one].keys() & has[other].keys() - {cap}:
                model.implies([has[one][n], has[other][n]], ~wall)
        for cell, exits in enumerate(grid.exits):
            gaps = [~walls[edge] for edge in exits.values()]
            model.clause(Literal(sizes[cell], 1), *gaps)
            for n in has[cell].keys() & {1, 2} - {cap}:
                model.at_most(gaps, n - 1, only_if=[has[cell][n]])
        barred = {n: {cell for cell in givens if givens[cell] != n} for n in set(givens.values())}
        for root, *_ in grid.areas(givens, lambda one, other: givens[one] == givens[other]):
            if (n := givens[root]) <= 2:
                continue  # the clauses above settle it
            region = model.area(root, n, barred[n])
            for cell, inside in region.items():
                model.implies([inside], Literal(sizes[cell], n))
                for near in (each for each in grid.neighbours[cell] if n in has[each]):
                    model.implies([inside, has[near][n]], *[region[near]] if near in region else [])

    def to_words(self, solution: Sequence[int]) -> list[str]:
        return list(map(str, self.sizes(solution)))

    def from_words(self, words: Sequence[str]) -> Solution:
        numbers = self.meanings(
            words, {w: int(w) for w in words if w.isdecimal()} | {"-": 0, ".": 0}
        )
        walls = [int(numbers[one] != numbers[other]) for one, other in self.grid.edges]
        wrong = {cell for cell, size in enumerate(self.sizes(walls)) if size != numbers[cell]}
        if wrong and not walls:
            raise ValueError("its one cell is not 1")
        return tuple(
            wall if wrong.isdisjoint(e) else BROKEN
            for e, wall in zip(self.places, walls, strict=True)
        )

    def draw_solution(self, sketch: Sketch, solution: Sequence[int]) -> None:
        for cell, size in enumerate(self.sizes(solution)):
            sketch.cell(cell, text=str(self.givens.get(cell, size)), region=size)

    @classmethod
    def draft(cls, grid: Grid, random: Random) -> Self:
        return cls(grid, largest={0: 6})

    def clued(self, solution: Solution, random: Random) -> Self:
        return type(self)(self.grid, givens=dict(enumerate(self.sizes(solution))))


FAMILY = family_of(Fillomino)
