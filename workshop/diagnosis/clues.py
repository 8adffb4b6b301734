"""The Clue: a given, an elimination or a rule, as a finding names it."""

from __future__ import annotations

import typing
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from ...models import BaseSudoku, Cell, Cells, Literal, Variant
from ...models.pencil import layers
from ...models.pencil.puzzle import PencilPuzzle


@dataclass(frozen=True)
class Clue:
    """Something that a puzzle states. It prints as its label."""

    label: str
    """As `r2c8=3`, `r2c8≠3`, `row 3` or `cage r1c1`."""
    kind: typing.Literal["given", "elimination", "rule"]
    """An elimination is a digit that the pencil marks of a cell leave out."""
    cells: Cells
    """In reading order."""
    digit: int | None = None
    """None for a rule."""

    def __str__(self) -> str:
        return self.label


def cell_of(puzzle: BaseSudoku, variable: int) -> Cell:
    if (extra := variable - puzzle.sides[0] * puzzle.sides[1]) >= 0:
        return Cell.extra(extra + 1)
    row, column = divmod(variable, puzzle.sides[1])
    return Cell(row + 1, column + 1)


def clue_of(puzzle: BaseSudoku, fact: Literal) -> Clue:
    cell = cell_of(puzzle, fact.variable)
    if fact.equal:
        return Clue(f"{cell}={fact.value}", "given", (cell,), fact.value)
    return Clue(f"{cell}≠{fact.value}", "elimination", (cell,), fact.value)


def rule_clues(puzzle: Variant) -> Iterator[Clue]:
    """A Clue for each rule. The second thermometer from a bulb is `thermometer r1c1 (2)`."""
    seen = Counter[str]()
    for rule in puzzle.rules:
        seen[rule.label] += 1
        label = f"{rule.label} ({seen[rule.label]})" if seen[rule.label] > 1 else rule.label
        yield Clue(label, "rule", tuple(sorted(set(rule._cells()))))


def pencil_cell(puzzle: PencilPuzzle, cell: int) -> Cell:
    return Cell.parse(puzzle.grid.name(cell))


def pencil_clue(puzzle: PencilPuzzle, clue: layers.Clue) -> Clue:
    """A clue outside the grid has no cells."""
    cell = puzzle.grid.at(*puzzle.position_of(clue))
    return Clue(clue.label, "rule", () if cell is None else (pencil_cell(puzzle, cell),))
