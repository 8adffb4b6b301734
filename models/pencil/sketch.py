"""Sketch: the Picture of a pencil puzzle while it is being drawn."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from ..core.picture import Picture, PictureCell
from .grid import Grid


class Sketch:
    """The keywords of its methods are the fields of PictureCell."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._fields: dict[tuple[int, int], dict[str, Any]] = {
            grid.position(cell): {} for cell in grid.cells
        }

    def at(self, position: tuple[int, int], **fields: Any) -> None:
        """Draw at a row and column, from 0. Outside the grid, the picture grows to hold it."""
        self._fields.setdefault(position, {"style": "bare"}).update(fields)

    def cell(self, cell: int, **fields: Any) -> None:
        self.at(self._grid.position(cell), **fields)

    def cells(self, cells: Iterable[int], **fields: Any) -> None:
        for cell in cells:
            self.cell(cell, **fields)

    def regions(self, labels: Mapping[int, Hashable]) -> None:
        for cell, label in labels.items():
            self.cell(cell, region=label)

    def line(self, start: int, end: int, lines: int = 1) -> None:
        """Join a cell to a later one of its row or column."""
        if end - start < self._grid.width:
            self.cells(range(start, end), east=lines)
        else:
            self.cells(range(start, end, self._grid.width), south=lines)

    def picture(self, legend: Iterable[str]) -> Picture:
        rows, columns = (range(min(n), max(n) + 1) for n in zip(*self._fields, strict=True))
        bare: dict[str, Any] = {"style": "bare"}
        cells = [[PictureCell(**self._fields.get((r, c), bare)) for c in columns] for r in rows]
        return Picture(cells, legend=legend, origin=(-rows[0], -columns[0]))
