"""Rules by which one cell's digit fixes another's: clones and indexers."""

from __future__ import annotations

import typing
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import eq
from typing import Self

from ..core.constraints import Clause
from ..core.marks import Mark, boxes, middle
from ..core.wording import spaced
from ..families.sudoku.builder import Builder, Constraints
from ..families.sudoku.drawing import figures
from ..families.sudoku.drawing.figures import Drawing
from ..families.sudoku.rule import Rule
from ..families.sudoku.shape import Cell, Cells, Grid, Move, Shape, grid_cells
from .bases import Line


@dataclass(frozen=True)
class Clone(Rule):
    """Each of the cells holds the same digit as its copy."""

    kind = "clone"
    _legend = "Clone: two shapes such as C1 and C1\N{PRIME} have the same digits, cell for cell."
    _letters, _is_numbered = "C", True
    _symmetry = "ordered"
    _ignores_values = True
    cells: Cells
    copies: Cells

    def misfit(self, shape: Shape) -> str | None:
        return None if len(self.cells) == len(self.copies) else "each cell needs one copy"

    def holds(self, grid: Grid) -> bool:
        return grid.digits(self.cells) == grid.digits(self.copies)

    def constraints(self, builder: Builder) -> Constraints:
        yield from builder._tables(self._pairs(), self.label, eq)
        # Implied, but a search would have to try each digit to see it.
        for same in builder._named_equalities(self._pairs()):
            yield Clause([same], label=self.label)

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        shifts = {step for pair in self._pairs() for step in figures.steps(pair)}
        areas = (self.cells, tag), (self.copies, f"{tag}\N{PRIME}")
        return figures.shaded(*areas) if len(shifts) == 1 else None

    def _spell_out(self, tag_of: Callable[[Rule], str]) -> str:
        return f"Clone: {', '.join(f'{one} = {other}' for one, other in self._pairs())}"

    def _moved(self, move: Move) -> Self:
        pairs = sorted(sorted(map(move, pair)) for pair in self._pairs())
        return type(self)(tuple(a for a, _ in pairs), tuple(b for _, b in pairs))

    def _pairs(self) -> Iterator[tuple[Cell, Cell]]:
        return zip(self.cells, self.copies, strict=True)


@dataclass(frozen=True)
class Indexer(Rule):
    """The cell's digit tells where the cell's own number stands.

    With "column", a 5 in r2c1 puts the 1 in r2c5. With "row", a 5 in r2c1 puts the 2 in r5c1. With
    "box", a 5 in a box's second cell puts the 2 in its fifth.
    """

    kind = "indexer"
    _needs_grid = True
    cell: Cell
    by: typing.Literal["row", "column", "box"]

    def _line(self, shape: Shape) -> Cells:
        if self.by == "box":
            return next((region for region in shape.regions if self.cell in region), ())
        cells, width = grid_cells(shape.rows, shape.columns), shape.columns
        if self.by == "column":
            return cells[(self.cell.row - 1) * width : self.cell.row * width]
        return cells[self.cell.column - 1 :: width]

    def misfit(self, shape: Shape) -> str | None:
        if not shape.is_latin:
            return "it needs rows and columns without repeats"
        fits = shape.digits == range(1, len(self._line(shape)) + 1)
        return None if fits else f"the digits must run from 1 to the size of its {self.by}"

    def holds(self, grid: Grid) -> bool:
        (row, column), digit = self.cell, grid[self.cell]
        if self.by == "box":
            [box] = [region for region in grid.shape.regions if self.cell in region]
            return box[grid[box[digit - 1]] - 1] == self.cell
        return grid[row, digit] == column if self.by == "column" else grid[digit, column] == row

    def constraints(self, builder: Builder) -> Constraints:
        line = self._line(builder.shape)
        number = line.index(self.cell) + 1
        rows = list(zip(builder._choices(self.cell), builder._holding(line, number), strict=True))
        del rows[number - 1]  # the cell may point to itself
        return builder._clauses(((-1, 2), (1, -2)), rows, self.label)

    def _explain(self, shape: Shape, tag: str) -> str:
        meaning = {
            "column": "in column N, a digit D puts N in column D of the same row",
            "row": "in row N, a digit D puts N in row D of the same column",
            "box": "in the Nth cell of a box, a digit D puts N in that box's Dth cell",
        }
        return f"Indexer (i{self.by[0]}): {meaning[self.by]}."

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        return figures.shaded(([self.cell], f"i{self.by[0]}"))


def pointing(builder: Builder, cell: Cell, cells: Cells, digit: int, label: str) -> Constraints:
    """If `cell` holds N, the Nth of the `cells` holds `digit`."""
    choices, targets = builder._choices(cell), builder._holding(cells, digit)
    rows = [(x, targets[x.value - 1]) for x in choices if 1 <= x.value <= len(targets)]
    yield from [Clause([~x], label=label) for x in choices[:1] if x.value == 0]
    yield from builder._clauses(((-1, 2),), rows, label)
    yield from [Clause([~x], label=label) for x in choices if x.value > len(targets)]


@dataclass(frozen=True)
class Pointer(Rule):
    """If `cell` holds N, the Nth of `cells` holds `digit`."""

    kind = "pointer"
    _symmetry = "ordered"
    cell: Cell
    cells: Cells
    digit: int

    def holds(self, grid: Grid) -> bool:
        return dict(enumerate(grid.digits(self.cells), 1)).get(grid[self.cell]) == self.digit

    def constraints(self, builder: Builder) -> Constraints:
        return pointing(builder, self.cell, self.cells, self.digit, self.label)

    def _spell_out(self, tag_of: Callable[[Rule], str]) -> str:
        return f"If {self.cell} is N, the Nth of these is {self.digit}: {spaced(self.cells)}"


@dataclass(frozen=True)
class ValueIndexer(Line):
    """If the second cell holds N, the first cell's digit is also N cells beyond the second."""

    kind = "value-indexer"
    _legend = (
        "Value indexer ({tag}): if the cell after its square holds N, the square's digit is also N "
        "cells further along the line from that cell."
    )
    _letters = "VI"
    _symmetry = "ordered"

    def misfit(self, shape: Shape) -> str | None:
        return None if len(self.cells) > 2 else "it needs three cells"

    def holds(self, grid: Grid) -> bool:
        digit, distance, *others = grid.digits(self.cells)
        return 1 <= distance <= len(others) and others[distance - 1] == digit

    def constraints(self, builder: Builder) -> Constraints:
        model, (value, distance, *others) = builder.model(self.label), self.cells
        distances = [builder.literal(distance, n) for n in range(1, len(others) + 1)]
        model.clause(*distances)
        rows = [
            (at, *both)
            for at, other in zip(distances, others, strict=True)
            for both in zip(builder._choices(value), builder._choices(other), strict=True)
        ]
        return [*model.constraints, *builder._clauses(((-1, -2, 3), (-1, -3, 2)), rows, self.label)]

    def _end_marks(self) -> list[Mark]:
        return [boxes("ring", [middle(self.cells[0])], 72, 72)]
