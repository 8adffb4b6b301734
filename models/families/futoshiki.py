"""Futoshiki, which Simon Tatham's collection calls Unequal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations
from random import Random
from typing import Self

from ..core.constraints import Table
from ..core.puzzle import Solution
from ..pencil import checks
from ..pencil.checks import Fault, Faults
from ..pencil.constraints import GridBuilder
from ..pencil.family import family_of
from ..pencil.formats.codecs import Board, Part, Reading, Words
from ..pencil.formats.game_ids import GameId, one_side
from ..pencil.grid import Edge, Grid
from ..pencil.kinds import NumberPuzzle
from ..pencil.layers import EAST, SOUTH, Clues, number, one_of
from ..pencil.sketch import Sketch

_WAYS = {
    "U": ("n", "below", "^"),
    "R": ("e", "beside", ">"),
    "D": ("s", "below", "v"),
    "L": ("w", "beside", "<"),
}
"""For each letter of a game ID: the way to the smaller number, the layer, and the sign."""
_CELLS = Words(",", "[0-9]{1,3}[URDL]{0,4}", str)


def _site(grid: Grid, cell: int, way: str) -> int | None:
    edge = grid.exits[cell].get(way)
    return None if edge is None else edge - EAST.count(grid) * (way in "ns")


def _read_id(reading: Reading) -> None:
    for cell, word in enumerate(_CELLS.read(reading, len(reading.grid.cells))):
        reading.values["givens"][cell] = int(word.rstrip("URDL")) or None
        for way, layer, sign in map(_WAYS.__getitem__, word.lstrip("0123456789")):
            site = _site(reading.grid, cell, way)
            if reading.unknown_rules:  # the letters are not signs then
                continue
            if site is None or reading.values[layer].setdefault(site, sign) != sign:
                raise ValueError(f"the signs of {reading.grid.name(cell)} cannot be drawn")
    reading.take(",?")


def _write_id(board: Board) -> str:
    def word(cell: int) -> str:
        letters = (
            letter
            for letter, (way, layer, sign) in _WAYS.items()
            if (site := _site(board.grid, cell, way)) is not None
            and board.values[layer].get(site) == sign
        )
        return f"{board.values['givens'].get(cell, 0)}{''.join(letters)},"

    return "".join(map(word, board.grid.cells))


def _options(options: str, reading: Reading) -> None:
    reading.unknown_rules += ["Unequal's adjacent numbers"] * options.startswith("a")


class Futoshiki(NumberPuzzle):
    """Write the numbers from 1 up so that each row and column has each once. A sign points at the
    smaller of its two numbers."""

    family, title = "futoshiki", "Futoshiki"
    is_square, longest_side = True, 40
    suite_sides = 4, 5, 5, 6, 6
    givens = Clues(number(1))
    beside = Clues[str](one_of("<", ">"), EAST)
    below = Clues[str](one_of("^", "v"), SOUTH)
    game_id = GameId(
        "unequal",
        [Part(_read_id, _write_id)],
        sure=r"\d\d?[a-z]*:(?=.*[URDL]|.*,$)(?:\d+[URDL]*,){3}[\dURDL,]*",
        options=_options,
        size=one_side,
    )

    def validate(self) -> None:
        self.check_at_most(self.givens, self.grid.width)

    def signs(self) -> Iterator[tuple[Edge, str]]:
        for signs, first in (self.beside, 0), (self.below, EAST.count(self.grid)):
            yield from ((self.grid.edges[first + site], sign) for site, sign in signs.items())

    def faults(self, solution: Sequence[int]) -> Faults:
        yield from checks.keeps(self.givens, solution)
        yield from checks.latin_square(self.grid, solution)
        for (one, other), sign in self.signs():
            if (solution[one] < solution[other]) != (sign in "<^"):
                yield Fault(
                    f"the sign between {{}} and {self.grid.name(other)} is broken", [one, other]
                )

    def constrain(self, model: GridBuilder) -> None:
        model.latin_square(self.givens)
        rising = list(combinations(range(1, self.grid.width + 1), 2))
        for edge, sign in self.signs():
            model.add(Table(edge if sign in "<^" else edge[::-1], rising))

    def draw(self, sketch: Sketch) -> None:
        for cell, given in self.givens.items():
            sketch.cell(cell, text=str(given), given=True)
        for (cell, _), sign in self.signs():
            sketch.cell(cell, **{"east" if sign in "<>" else "south": sign})

    def clued(self, solution: Solution, random: Random) -> Self:
        falls = [solution[a] > solution[b] for a, b in self.grid.edges]
        split = EAST.count(self.grid)
        return self.replace(
            givens={cell: solution[cell] for cell in self.grid.scatter(random, 0.15)},
            beside={site: "<>"[each] for site, each in enumerate(falls[:split])},
            below={site: "^v"[each] for site, each in enumerate(falls[split:])},
        )


FAMILY = family_of(Futoshiki)
