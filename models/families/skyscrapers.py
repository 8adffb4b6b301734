"""Skyscrapers, which Simon Tatham's collection calls Towers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import accumulate
from random import Random
from typing import Self

from ..core.constraints import Literal
from ..core.puzzle import Solution
from ..pencil import checks
from ..pencil.checks import Fault, Faults
from ..pencil.constraints import GridBuilder
from ..pencil.family import family_of
from ..pencil.formats import game_ids, links
from ..pencil.formats.codecs import Words, fill, literal, optional
from ..pencil.formats.game_ids import GameId, one_side
from ..pencil.formats.links import Link
from ..pencil.kinds import NumberPuzzle
from ..pencil.layers import COLUMNS, ROWS, Clues, Setting, Sites, number

_SIDES = {
    "top": Sites(COLUMNS.shape, lambda g, n: f"above c{n + 1}", lambda g, n: (-1, n)),
    "bottom": Sites(COLUMNS.shape, lambda g, n: f"below c{n + 1}", lambda g, n: (g.height, n)),
    "left": Sites(ROWS.shape, lambda g, n: f"left of r{n + 1}", lambda g, n: (n, -1)),
    "right": Sites(ROWS.shape, lambda g, n: f"right of r{n + 1}", lambda g, n: (n, g.width)),
}


def _seen(heights: Iterable[int]) -> int:
    return len(set(accumulate(heights, max)))


class Skyscrapers(NumberPuzzle):
    """Write the heights from 1 up so that each row and column has each once. A number outside says
    how many buildings are seen from there; a taller one hides those behind it."""

    family, title = "skyscrapers", "Skyscrapers"
    is_square, longest_side = True, 40
    suite_sides = 4, 4, 5, 5, 5
    tallest = Setting[int](number(1))
    top = Clues(number(1), _SIDES["top"])
    bottom = Clues(number(1), _SIDES["bottom"])
    left = Clues(number(1), _SIDES["left"])
    right = Clues(number(1), _SIDES["right"])
    givens = Clues(number(1))
    link = Link(
        ["skyscrapers", "skyscraper", "building"],
        [
            fill(links.GIVENS, top, bottom, left, right),
            optional(givens, fill(links.GIVENS, givens)),
        ],
    )
    game_id = GameId(
        "towers",
        [
            fill(Words("/"), top, bottom, left, right),
            optional(givens, literal(","), fill(game_ids.NUMBERS, givens)),
        ],
        sure=r"\d+[a-z]*:\d*(?:/\d*){3,}(?:,\w*)?",
        size=one_side,
    )

    def validate(self) -> None:
        if self.tallest.setdefault(0, self.grid.width) != self.grid.width:
            self.refuse("a greatest height other than the grid's size")
        self.check_at_most(self.givens, self.tallest[0])

    def lines_of_sight(self, side: str) -> list[range]:
        lines = self.grid.columns if side in ("top", "bottom") else self.grid.rows
        return lines if side in ("top", "left") else [line[::-1] for line in lines]

    def faults(self, solution: Sequence[int]) -> Faults:
        yield from checks.keeps(self.givens, solution)
        yield from checks.latin_square(self.grid, solution)
        for side, sites in _SIDES.items():
            for site, count in self.values[side].items():
                line, place = self.lines_of_sight(side)[site], sites.name(self.grid, site)
                if (seen := _seen(solution[cell] for cell in line)) != count:
                    yield Fault(f"the number seen from {place} is {seen}, not {count}", line)

    def constrain(self, model: GridBuilder) -> None:
        model.latin_square(self.givens)
        for side in _SIDES:
            for site, count in self.values[side].items():
                self._see(model, self.lines_of_sight(side)[site], count)

    def _see(self, model: GridBuilder, line: range, count: int) -> None:
        size, never = len(line), ~model.true
        reached = dict.fromkeys(range(1, size + 2), never)  # some building so far is this tall
        seen: list[Literal] = []
        for place, cell in enumerate(line):
            before, is_seen = dict(reached), model.boolean()
            seen.append(is_seen)
            for height in range(size, 0, -1):
                here = Literal(cell, height)
                if height > size - count + 1 + place:  # too few could be seen behind it
                    model.clause(~here)
                    continue
                model.implies([here], is_seen, before[height + 1])
                model.implies([here, is_seen], ~before[height + 1])
                reached[height] = model.any_of([here, before[height], reached[height + 1]])
        model.exactly(seen, count)

    def clued(self, solution: Solution, random: Random) -> Self:
        counts = {
            side: {
                n: _seen(solution[c] for c in line)
                for n, line in enumerate(self.lines_of_sight(side))
            }
            for side in _SIDES
        }
        return self.replace(
            givens={c: solution[c] for c in self.grid.scatter(random, 0.1)}, **counts
        )


FAMILY = family_of(Skyscrapers)
