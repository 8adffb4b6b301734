"""The cells that a constraint string of ISS names: those of the grid, and groups of extra cells."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from ...... import rules
from ....shape import MOST_EXTRAS, Cell, Cells
from ..draft import Draft, Unsupported

GRID_CELL = re.compile(r"[Rr]([1-9a-gA-G])[Cc]([1-9a-gA-G])")
EXTRA_CELL = re.compile(r"(V[A-Z]+|CC|DG[A-Z])([0-9]{0,4})")
REGIONS = "CC"
"""The group that has the region of each cell, in a chaos construction."""


class Group(NamedTuple):
    """Cells that are laid out in rows."""

    cells: Cells
    columns: int


class IssDraft(Draft):
    """A Draft that knows ISS's names for cells."""

    def __init__(self, rows: int, columns: int, digits: range) -> None:
        super().__init__(rows, columns, digits)
        self.groups = {"": Group(tuple(self.cells()), columns)}
        self.ranks_may_tie = False
        self.shift: tuple[Cell, Cell] | None = None
        """While a template is replicated: its origin, and where that is to lie."""
        self._places = {cell: ("", *divmod(n, columns)) for n, cell in enumerate(self.cells())}

    def declare(self, prefix: str, count: int, columns: int) -> Cells:
        before = len(self._places) - self.rows * self.columns
        if prefix in self.groups:
            raise ValueError(f"the cells {prefix} are declared twice")
        if before + count > MOST_EXTRAS:
            raise ValueError(f"there are more than {MOST_EXTRAS:,} extra cells")
        cells = tuple(Cell.extra(before + n + 1) for n in range(count))
        self.groups[prefix] = Group(cells, columns)
        self._places |= {cell: (prefix, *divmod(n, columns)) for n, cell in enumerate(cells)}
        self.add("Var", [rules.ExtraCells(count)])
        return cells

    def all_rows(self) -> list[Cells]:
        return [self.ray(Cell(n + 1, 1), 0, 1) for n in range(self.rows)]

    def place(self, cell: Cell) -> tuple[str, int, int]:
        """Its group, and its row and column in that, from 0."""
        return self._places[cell]

    def adjacent(self, one: Cell, other: Cell) -> bool:
        (group, row, column), (its_group, its_row, its_column) = map(self.place, (one, other))
        return group == its_group and abs(row - its_row) + abs(column - its_column) == 1

    def named(self, names: Iterable[str], regions: bool = False) -> Cells:
        """ISS numbers regions as it pleases, so only rules that compare them take `regions`."""
        cells = self.inside(map(self._cell, names))
        if not regions and any(self.place(cell)[0] == REGIONS for cell in cells):
            raise Unsupported("on the numbers of regions")
        return tuple(map(self._shifted, cells)) if self.shift else cells

    def stepped(self, cell: Cell, down: int, across: int) -> Cell:
        prefix, row, column = self.place(cell)
        cells, columns = self.groups[prefix]
        index = (row + down) * columns + column + across
        if not (0 <= column + across < columns and 0 <= index < len(cells)):
            where = f"the cells {prefix}" if prefix else f"the {self.rows}×{self.columns} grid"
            raise ValueError(f"from {cell}, it reaches outside {where}")
        return cells[index]

    def _shifted(self, cell: Cell) -> Cell:
        origin, target = map(self.place, self.shift or (cell, cell))
        if self.place(cell)[0] != origin[0]:
            raise ValueError("the cells of a replicated constraint must be of one group")
        return self.stepped(cell, target[1] - origin[1], target[2] - origin[2])

    def _cell(self, name: str) -> Cell:
        """Rows and columns count in base 17: RaCg is r10c16."""
        if match := GRID_CELL.fullmatch(name):
            return Cell(int(match[1], 17), int(match[2], 17))
        if name == "LOOP":
            raise Unsupported("as a loop")
        if not (match := EXTRA_CELL.fullmatch(name)):
            raise ValueError(f"{name!r:.20} is not a cell, such as R2C8")
        if match[1] not in self.groups:
            raise Unsupported("on cells outside the grid")
        cells = self.groups[match[1]].cells
        if not 1 <= (number := int(match[2] or len(cells) == 1)) <= len(cells):
            raise ValueError(f"{name} is not one of the {len(cells)} cells {match[1]}")
        return cells[number - 1]
