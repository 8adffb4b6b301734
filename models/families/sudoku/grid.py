"""The cells of a variant, and a grid with a digit in each."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .rule import Rule


class Cell(NamedTuple):
    """Counted from 1. Cells sort in reading order, and print as `r1c1`."""

    row: int
    column: int

    def __str__(self) -> str:
        return f"r{self.row}c{self.column}"

    @classmethod
    def parse(cls, text: str) -> Cell:
        if match := re.fullmatch(r"r([0-9]{1,3})c([0-9]{1,3})", text.strip(), re.IGNORECASE):
            return cls(int(match[1]), int(match[2]))
        raise ValueError(f"{text[:20]!r} is not a cell, such as r2c8")


Cells = tuple[Cell, ...]


@dataclass(frozen=True)
class Shape:
    """All of a variant but its digits: what a rule may ask about."""

    rows: int
    columns: int
    digits: range
    box: tuple[int, int] | None
    regions: tuple[Cells, ...]
    """The boxes, or else the jigsaw's regions; each in reading order."""
    rules: tuple[Rule, ...]

    def __contains__(self, cell: tuple[int, int]) -> bool:
        return 1 <= cell[0] <= self.rows and 1 <= cell[1] <= self.columns

    def cells(self) -> list[Cell]:
        return [Cell(r + 1, c + 1) for r in range(self.rows) for c in range(self.columns)]

    def index(self, cell: tuple[int, int]) -> int:
        return (cell[0] - 1) * self.columns + cell[1] - 1

    def pairs(self, *moves: tuple[int, int]) -> Iterator[tuple[Cell, Cell]]:
        """Each cell, with each cell that lies one of the moves (down, across) away."""
        for cell in self.cells():
            for down, across in moves:
                if (other := Cell(cell.row + down, cell.column + across)) in self:
                    yield cell, other


@dataclass(frozen=True)
class Grid:
    """A filled grid, indexed by Cell or by (row, column)."""

    shape: Shape
    values: Sequence[int]

    def __getitem__(self, cell: tuple[int, int]) -> int:
        return self.values[self.shape.index(cell)]

    def digits(self, cells: Iterable[tuple[int, int]]) -> list[int]:
        return [self[cell] for cell in cells]

    def differ(self, cells: Iterable[tuple[int, int]]) -> bool:
        digits = self.digits(cells)
        return len(set(digits)) == len(digits)
