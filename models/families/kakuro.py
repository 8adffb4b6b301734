"""Kakuro, or cross sums."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from itertools import combinations
from random import Random
from typing import Self

from ..core.constraints import AllDifferent, Linear
from ..core.puzzle import Solution
from ..pencil import checks
from ..pencil.checks import Fault, Faults
from ..pencil.constraints import GridBuilder
from ..pencil.family import family_of
from ..pencil.formats.codecs import Board, Symbols, Table, fill_at, singles
from ..pencil.formats.links import Link
from ..pencil.grid import Grid
from ..pencil.kinds import NumberPuzzle
from ..pencil.layers import Clues, Token
from ..pencil.sketch import Sketch

DIGITS = range(1, 10)
WHITE = ()
Sums = tuple[int, ...]
"""WHITE, or a block's sums down and across, with 0 for none. A block with neither is a blank."""


def _read_sums(word: str) -> Sums:
    if sums := re.fullmatch(r"([0-9]{0,4})[,\\]([0-9]{0,4})", word):
        return int(sums[1] or 0), int(sums[2] or 0)
    return {"0": WHITE}[word]


def _text(sums: Sums, separator: str = ",") -> str:
    return separator.join(str(total or "") for total in sums) or "0"


_TOTALS = {"-": 0} | {c: n for n, c in enumerate("0123456789abcdefghijABCDEFGHIJKLMNOPQRSTUVWXYZ")}


def _inner_cells() -> Table:
    blocks = {
        a + b: ((down, across),) for a, down in _TOTALS.items() for b, across in _TOTALS.items()
    }
    return {c: (WHITE,) * n for n, c in enumerate("klmnopqrstuvwxyz", 1)} | {".": (None,)} | blocks


def _heads(board: Board, line: range, step: int) -> list[int]:
    """A link has a sum for each cell of the top row or left column that a run starts from."""
    return [cell for cell in line[1:] if board.values["sums"].get(cell + step) == WHITE]


_DOWN = Symbols(lambda: singles(_TOTALS, [(n, 0) if n else None for n in _TOTALS.values()]))
_ACROSS = Symbols(lambda: singles(_TOTALS, [(0, n) if n else None for n in _TOTALS.values()]))


class Kakuro(NumberPuzzle):
    """Write a digit from 1 to 9 in each white cell. Each run, across or down, adds up to the
    number before it and repeats no digit."""

    family, title = "kakuro", "Kakuro"
    suite_sides = 4, 4, 4, 5, 5
    sums = Clues[Sums](
        Token("0, sums such as 7,12", _read_sums, _text), parts=("down", "across"), usual=True
    )
    link = Link(
        ["kakuro"],
        [
            fill_at(
                Symbols(_inner_cells), sums, lambda b: [c for r in b.grid.rows[1:] for c in r[1:]]
            ),
            fill_at(_DOWN, sums, lambda b: _heads(b, b.grid.rows[0], b.grid.width)),
            fill_at(_ACROSS, sums, lambda b: _heads(b, b.grid.columns[0], 1)),
        ],
        margin=1,
    )

    @cached_property
    def blocks(self) -> set[int]:
        return {cell for cell in self.grid.cells if self.sums.get(cell) != WHITE}

    def runs(self) -> Iterator[tuple[list[int], int | None, int]]:
        """Each run's cells, the block before it if any, and which of that block's sums it has."""
        for part, lines in enumerate([self.grid.columns, self.grid.rows]):
            for run in self.grid.runs(self.blocks, lines):
                yield run, self.grid.step(run[0], "nw"[part]), part

    def total(self, head: int | None, part: int) -> int:
        return 0 if head is None else self.sums.get(head, (0, 0))[part]

    def validate(self) -> None:
        self.values["sums"] = {cell: sums for cell, sums in self.sums.items() if sums != (0, 0)}
        used = {(head, part) for _, head, part in self.runs()}
        for clue in self.clues():
            if (clue.site, clue.part) not in used:
                raise ValueError(f"the sum {clue.label} has no white cell after it")

    def faults(self, solution: Sequence[int]) -> Faults:
        yield from checks.within(self.blocks, [0], solution)
        for run, head, part in self.runs():
            name = f"the run {('down', 'across')[part]} from {self.grid.name(run[0])}"
            yield from checks.within(run, DIGITS, solution)
            yield from checks.distinct(run, solution, name)
            found, total = sum(solution[cell] for cell in run), self.total(head, part)
            if total and found != total:
                yield Fault(f"{name} adds up to {found}, not {total}", run)

    def constrain(self, model: GridBuilder) -> None:
        choices = [{0} if cell in self.blocks else set(DIGITS) for cell in self.grid.cells]
        for run, head, part in self.runs():
            model.add(AllDifferent(run))
            if total := self.total(head, part):
                model.add(Linear.sum(run, equals=total))
                for cell in run:
                    choices[cell] = choices[cell] & _usable(len(run), total) or choices[cell]
        model.numbers(choices)

    def draw(self, sketch: Sketch) -> None:
        sketch.cells(self.blocks, style="solid")
        for cell in self.blocks.intersection(self.sums):
            sketch.cell(cell, style="split", text=_text(self.sums[cell], "\\"), given=True)

    @classmethod
    def draft(cls, grid: Grid, random: Random) -> Self:
        white, squares = set[int](), [b for b in grid.blocks if min(grid.position(b[0]))]
        for square in random.sample(squares, len(squares)):  # squares that share a corner at most
            white.update(square if len(white.intersection(square)) <= 1 else ())
        # As a setter does, start from some sums that only one set of digits can make.
        return cls(grid, sums=dict.fromkeys(white, WHITE)).summed(
            lambda run: random.choice([0, 0, sum(DIGITS[: len(run)]), sum(DIGITS[-len(run) :])])
        )

    def clued(self, solution: Solution, random: Random) -> Self:
        return self.summed(lambda run: sum(solution[cell] for cell in run))

    def summed(self, total: Callable[[list[int]], int]) -> Self:
        totals = {(head, part): total(run) for run, head, part in self.runs()}
        sums = {cell: (totals.get((cell, 0), 0), totals.get((cell, 1), 0)) for cell in self.blocks}
        return self.replace(sums=self.sums | sums)


@cache
def _usable(length: int, total: int) -> set[int]:
    """The digits that can be in a run."""
    return {d for digits in combinations(DIGITS, length) if sum(digits) == total for d in digits}


FAMILY = family_of(Kakuro)
