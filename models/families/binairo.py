"""Binairo, also known as Takuzu, Tohu wa Vohu and Unruly."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations, groupby, product
from random import Random
from string import ascii_lowercase, ascii_uppercase
from typing import Self

from ..core.constraints import Linear, Literal
from ..core.puzzle import Solution
from ..pencil import checks
from ..pencil.checks import Fault, Faults
from ..pencil.constraints import GridBuilder
from ..pencil.family import family_of
from ..pencil.formats.codecs import Reading, Symbols, Table, fill
from ..pencil.formats.game_ids import GameId, after_blanks
from ..pencil.grid import Grid
from ..pencil.kinds import NumberPuzzle
from ..pencil.layers import Clues, Setting, number, one_of


def _cells() -> Table:
    runs = {**after_blanks(ascii_lowercase[:25], 1), **after_blanks(ascii_uppercase[:25], 2)}
    return runs | dict.fromkeys("zZ", (None,) * 25)


def _options(options: str, reading: Reading) -> None:
    reading.values["variant"][0] = "distinct" if options.startswith("u") else None


class Binairo(NumberPuzzle):
    """Write 1 or 2 in each cell, so that each row and column has as many of the one as of the
    other, and never three alike in a row.

    With `distinct` after the size, no two rows are the same, and no two columns.
    """

    family, title = "binairo", "Binairo"
    suite_sides = 6, 6, 6, 8, 8
    variant = Setting[str](one_of("distinct"))
    givens = Clues(number(1, 2))
    game_id = GameId(
        "unruly",
        [fill(Symbols(_cells, end=1), givens)],
        sure=r"\d+x\d+u?(?:d\w)?:(?=.*[AC-RT-VX-Z])[a-zA-Z]+",
        options=_options,
        size=lambda b: f"{b.grid.width}x{b.grid.height}{'u' * len(b.values['variant'])}",
    )

    def validate(self) -> None:
        if self.grid.height % 2 or self.grid.width % 2:
            self.refuse("a line of odd length")

    def rule_names(self) -> list[str]:
        return ["no two rows or columns alike"] * len(self.variant)

    def distinct_lines(self) -> list[tuple[range, range]]:
        both = (self.grid.rows, self.grid.columns) if self.variant else ()
        return [pair for lines in both for pair in combinations(lines, 2)]

    def faults(self, solution: Sequence[int]) -> Faults:
        yield from checks.keeps(self.givens, solution)
        yield from checks.within(self.grid.cells, (1, 2), solution)
        ones = {cell for cell in self.grid.cells if solution[cell] == 1}
        for name, line in self.grid.lines.items():
            yield from checks.count(line, ones, len(line) // 2, f"1s in {name}")
            for _, alike in groupby(line, solution.__getitem__):
                if len(run := list(alike)) > 2:
                    yield Fault(f"{name} has three alike from {{}}", run)
        for one, other in self.distinct_lines():
            if [solution[cell] for cell in one] == [solution[cell] for cell in other]:
                yield Fault(
                    f"the lines from {{}} and {self.grid.name(other[0])} are alike", [*one, *other]
                )

    def constrain(self, model: GridBuilder) -> None:
        model.numbers([(1, 2)] * len(self.grid.cells), self.givens)
        ones = [Literal(cell, 1) for cell in self.grid.cells]
        for name, line in self.grid.lines.items():
            model.add(Linear.sum(line, equals=3 * len(line) // 2, label=name))
            for start, value in product(range(len(line) - 2), (1, 2)):
                model.clause(*(Literal(cell, value) for cell in line[start : start + 3]))
        for pair in self.distinct_lines():
            model.clause(*[model.differ(ones[a], ones[b]) for a, b in zip(*pair, strict=True)])

    @classmethod
    def draft(cls, grid: Grid, random: Random) -> Self:
        return cls(grid, variant=random.choice([{}, {0: "distinct"}]))

    def clued(self, solution: Solution, random: Random) -> Self:
        return self.replace(givens=dict(enumerate(solution)))


FAMILY = family_of(Binairo)
