"""What a rule works with: cells, the shape of a grid, and a filled grid."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple, TypeVar

if TYPE_CHECKING:
    from .rule import Rule

_T = TypeVar("_T")
_EXTRA_ROW = -1000
MOST_EXTRAS = 2000


class Cell(NamedTuple):
    """Counted from 1. Cells sort in reading order, and print as `r1c1`.

    Extra cells, which lie outside the grid, print as `x1`.
    """

    row: int
    column: int

    def __str__(self) -> str:
        row, column = self
        return f"x{column}" if row == _EXTRA_ROW else f"r{row}c{column}"

    @classmethod
    def extra(cls, number: int) -> Cell:
        """The extra cell with this number, counted from 1."""
        return cls(_EXTRA_ROW, number)

    @property
    def is_extra(self) -> bool:
        """Whether it is an extra cell, outside the grid."""
        return self.row == _EXTRA_ROW

    @classmethod
    def parse(cls, text: str) -> Cell:
        if match := re.fullmatch(r"r([0-9]{1,3})c([0-9]{1,3})", text.strip(), re.IGNORECASE):
            return cls(int(match[1]), int(match[2]))
        if match := re.fullmatch(r"x([0-9]{1,4})", text.strip(), re.IGNORECASE):
            return cls.extra(int(match[1]))
        raise ValueError(f"{text[:20]!r} is not a cell, such as r2c8")


Cells = tuple[Cell, ...]
Move = Callable[[Cell], Cell]
"""A rotation or reflection of the grid."""


def grouped(cells: Iterable[Cell], labels: Iterable[_T]) -> dict[_T, Cells]:
    """The cells that have each label, given a label for each cell."""
    groups: dict[_T, list[Cell]] = {}
    for cell, label in zip(cells, labels, strict=True):
        groups.setdefault(label, []).append(cell)
    return {label: tuple(group) for label, group in groups.items()}


def in_line(cells: Cells) -> bool:
    """Whether there are cells, and all are in one row or in one column."""
    return any(len(set(each)) == 1 for each in zip(*cells, strict=True))


def is_connected(cells: Collection[tuple[int, int]]) -> bool:
    """Whether there are cells, and all are joined through the sides that they share."""
    found, left = list(cells)[:1], set(list(cells)[1:])
    for r, c in found:
        near = left & {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}
        found += near
        left -= near
    return bool(found) and not left


@dataclass(frozen=True)
class Shape:
    """A variant without its givens: its size, digits, regions and rules."""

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
        return list(grid_cells(self.rows, self.columns))

    @cached_property
    def extras(self) -> Cells:
        """The cells outside the grid. In a solution they follow those of the grid."""
        count = sum(vars(rule)["count"] for rule in self.rules if rule.kind == "extra-cells")
        return tuple(Cell.extra(n + 1) for n in range(min(count, MOST_EXTRAS)))

    @cached_property
    def is_latin(self) -> bool:
        """Whether no digit repeats in a row or a column, as is usual."""
        return all(rule.kind != "repeats-allowed" for rule in self.rules)

    def index(self, cell: tuple[int, int]) -> int:
        if cell[0] == _EXTRA_ROW:
            return self.rows * self.columns + cell[1] - 1
        return (cell[0] - 1) * self.columns + cell[1] - 1

    def pairs(self, *moves: tuple[int, int]) -> Iterator[tuple[Cell, Cell]]:
        """Each cell, with each cell that lies one of the moves (down, across) away."""
        return iter(_pairs(self.rows, self.columns, moves))


@lru_cache(16)
def _pairs(rows: int, columns: int, moves: tuple[tuple[int, int], ...]) -> list[tuple[Cell, Cell]]:
    return [
        (cell, Cell(cell.row + down, cell.column + across))
        for cell in grid_cells(rows, columns)
        for down, across in moves
        if 1 <= cell.row + down <= rows and 1 <= cell.column + across <= columns
    ]


@lru_cache(64)
def grid_cells(rows: int, columns: int) -> Cells:
    return tuple(Cell(r + 1, c + 1) for r in range(rows) for c in range(columns))


@lru_cache(64)
def grid_boxes(rows: int, columns: int, high: int, wide: int) -> tuple[Cells, ...]:
    return tuple(
        tuple(Cell(top + r, left + c) for r in range(high) for c in range(wide))
        for top in range(1, rows + 1, high)
        for left in range(1, columns + 1, wide)
    )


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
