"""KenKen, also known as Calcudoku and Keen."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from itertools import pairwise
from random import Random
from string import ascii_lowercase
from typing import NamedTuple, Self

from ..constraints.regular import Regular
from ..core.constraints import Linear, Table
from ..core.puzzle import Solution
from ..pencil import checks
from ..pencil.checks import Fault, Faults
from ..pencil.constraints import GridBuilder
from ..pencil.family import family_of
from ..pencil.formats import codecs
from ..pencil.formats.codecs import Part, Reading, Symbols, Words, fill_at, literal
from ..pencil.formats.game_ids import GameId, after_blanks, one_side
from ..pencil.grid import Edge, Grid, groups
from ..pencil.kinds import NumberPuzzle
from ..pencil.layers import Clues, Regions, Token
from ..pencil.sketch import Sketch


class Cage(NamedTuple):
    target: int
    operator: str

    def __str__(self) -> str:
        return f"{self.target}{self.operator}"


def _read_cage(word: str) -> Cage:
    if not (cage := re.fullmatch(r"([0-9]{1,30})([-+*/]?)", word.translate(_SIGNS))):
        raise ValueError
    return Cage(int(cage[1]), cage[2])


def _dividers(grid: Grid) -> list[list[Edge]]:
    """Keen lists the edges within each row, and then those within each column."""
    return [[edge for line in grid.lines.values() for edge in pairwise(line)]]


def _expand_repeats(reading: Reading) -> None:
    """In Keen's dividers, `a3` stands for `aaa`."""
    dividers, comma, rest = reading.text.partition(",")
    reading.text = (
        re.sub(r"(\D)(\d\d{0,3})", lambda m: m[1] * int(m[2]), dividers[:9999]) + comma + rest
    )


_SIGNS = str.maketrans("x×÷:\u2212–", "**//--")
_LETTERS = {"a": "+", "m": "*", "s": "-", "d": "/"}
_DIVIDERS = Symbols(
    lambda: {**after_blanks("_" + ascii_lowercase[:25], True), "z": (None,) * 25}, end=True
)
_CAGES = Words(
    "",
    "[amsd][0-9]{1,30}",
    lambda word: Cage(int(word[1:]), _LETTERS[word[0]]),
    lambda cage: (cage and f"{'amsd'['+*-/'.index(cage.operator)]}{cage.target}") or "",
)


class KenKen(NumberPuzzle):
    """Write the numbers from 1 up so that each row and column has each once. The numbers of a cage
    give its result under its operator.

    A number may repeat in a cage. A cage with `-` or `/` has two cells.
    """

    family, title = "kenken", "KenKen"
    is_square, longest_side = True, 40
    suite_sides = 4, 5, 5, 6, 6
    results = Clues[Cage](Token("a result such as 12+, 2-, 6* or 2/", _read_cage), usual=True)
    cages = Regions()
    game_id = GameId(
        "keen",
        [
            Part(_expand_repeats, lambda board: ""),
            codecs.borders(_DIVIDERS, cages, _dividers),
            literal(","),
            fill_at(
                _CAGES, results, lambda board: [each[0] for each in groups(board.values["cages"])]
            ),
        ],
        sure=r"\d+[a-z]*:[_a-z][_a-z\d]*,[amsd]\d\w*",
        size=one_side,
    )

    def validate(self) -> None:
        self.move_to_first_cells("results", self.cages)
        for cells, (target, operator) in self.clued_cages():
            if len(cells) == 1 and operator in ("", "+", "*"):
                self.results[cells[0]] = Cage(target, "+")
            elif not operator:
                self.refuse("a cage with a hidden operator")
            elif operator in "-/" and len(cells) != 2:
                self.refuse(f"a cage with {operator} that does not have two cells")

    def clued_cages(self) -> list[tuple[list[int], Cage]]:
        return [
            (each, self.results[each[0]]) for each in groups(self.cages) if each[0] in self.results
        ]

    def faults(self, solution: Sequence[int]) -> Faults:
        yield from checks.latin_square(self.grid, solution)
        for cells, cage in self.clued_cages():
            if _result([solution[cell] for cell in cells], cage.operator) != cage.target:
                yield Fault(f"the cage at {{}} does not make {cage}", cells)

    def constrain(self, model: GridBuilder) -> None:
        model.latin_square()
        numbers = range(1, self.grid.width + 1)
        for cells, (target, operator) in self.clued_cages():
            if operator == "+":
                model.add(Linear.sum(cells, equals=target))
            elif operator == "*":  # the state is the factor that is still wanted
                model.add(Regular.from_function(cells, numbers, target, _divide, lambda n: n == 1))
            else:
                pairs = [(n, n + target if operator == "-" else n * target) for n in numbers]
                model.add(Table(cells, [*pairs, *(pair[::-1] for pair in pairs)]))

    def draw(self, sketch: Sketch) -> None:
        sketch.regions(self.cages)
        for cells, (target, operator) in self.clued_cages():
            sign = {"*": "×", "/": "÷"}.get(operator, operator) * (len(cells) > 1)
            sketch.cell(cells[0], note=f"{target}{sign}")

    @classmethod
    def draft(cls, grid: Grid, random: Random) -> Self:
        return cls(grid, cages=grid.random_regions(random, 2 * len(grid.cells) // 5 or 1))

    def clued(self, solution: Solution, random: Random) -> Self:
        results = {}
        for cells in groups(self.cages):
            numbers = [solution[cell] for cell in cells]
            cages = [Cage(_result(numbers, op), op) for op in ("+*-/" if len(cells) == 2 else "+*")]
            results[cells[0]] = random.choice([cage for cage in cages if cage.target > 0])
        return self.replace(results=results)


def _result(numbers: Sequence[int], operator: str) -> int:
    """It is -1 for a division that leaves a remainder."""
    low, high = min(numbers), max(numbers)
    quotient = -1 if high % low else high // low
    return {"*": math.prod(numbers), "-": high - low, "/": quotient}.get(operator, sum(numbers))


def _divide(wanted: int, factor: int) -> int | None:
    return None if wanted % factor else wanted // factor


FAMILY = family_of(KenKen)
