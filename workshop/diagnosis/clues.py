"""What a puzzle states about single cells, and how a finding names that or a rule."""

from __future__ import annotations

import typing
from collections.abc import Iterable
from dataclasses import dataclass

from ...models import Cell, Cells, Literal, PencilMarks, Sudoku, Variant
from ..givens import givens_of, sides_of, with_givens

Mendable = Sudoku | Variant | PencilMarks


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


def facts_of(puzzle: Mendable) -> list[Literal]:
    """The givens; of pencil marks, the filled cells and the digits that the others leave out."""
    if not isinstance(puzzle, PencilMarks):
        return [Literal(cell, digit) for cell, digit in givens_of(puzzle).items()]
    digits = range(1, puzzle.sudoku.size + 1)
    facts: list[Literal] = []
    for cell, marks in enumerate(puzzle.candidates):
        if cell in puzzle.filled:
            facts.append(Literal(cell, marks[0]))
        else:
            facts += [~Literal(cell, digit) for digit in digits if digit not in marks]
    return facts


def with_facts(puzzle: Mendable, facts: Iterable[Literal]) -> Mendable:
    """The same grid and rules."""
    stated = set(facts)
    filled = {cell: digit for cell, digit, equal in stated if equal}
    if not isinstance(puzzle, PencilMarks):
        return with_givens(puzzle, filled)
    plain = puzzle.sudoku
    cells, digits = range(plain.size**2), range(1, plain.size + 1)
    entered = {cell for cell in puzzle.filled if not plain.givens[cell]}
    return PencilMarks(
        Sudoku([0 if cell in entered else filled.get(cell, 0) for cell in cells], plain.box),
        [
            [filled[cell]]
            if cell in filled
            else [n for n in digits if (cell, n, False) not in stated]
            for cell in cells
        ],
        filled,
    )


def sides(puzzle: Mendable) -> tuple[int, int]:
    return sides_of(puzzle.sudoku if isinstance(puzzle, PencilMarks) else puzzle)


def cell_of(puzzle: Mendable, variable: int) -> Cell:
    row, column = divmod(variable, sides(puzzle)[1])
    return Cell(row + 1, column + 1)


def clue_of(puzzle: Mendable, fact: Literal) -> Clue:
    cell = cell_of(puzzle, fact.variable)
    if fact.equal:
        return Clue(f"{cell}={fact.value}", "given", (cell,), fact.value)
    return Clue(f"{cell}≠{fact.value}", "elimination", (cell,), fact.value)


def rule_labels(puzzle: Variant) -> list[str]:
    """Distinct ones: the second thermometer from a bulb is `thermometer r1c1 (2)`."""
    labels = [rule.label for rule in puzzle.rules]
    earlier = [labels[:index].count(label) for index, label in enumerate(labels)]
    return [f"{label} ({n + 1})" if n else label for label, n in zip(labels, earlier, strict=True)]
