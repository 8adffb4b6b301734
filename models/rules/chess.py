"""Cells a chess move apart differ."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, groupby
from typing import ClassVar

from ..core.constraints import AllDifferent
from ..families.sudoku.builder import Builder, Constraints
from ..families.sudoku.shape import Grid
from .bases import Unmarked, cached_by_size


class _AntiMove(Unmarked):
    _ignores_values = True
    _moves: ClassVar[list[tuple[int, int]]]

    @cached_by_size
    def constraints(self, builder: Builder) -> Constraints:
        for one, other in builder.shape.pairs(*self._moves):
            yield AllDifferent(builder.variables([one, other]), label=f"{self.kind} {one} {other}")


def _twins(grid: Grid) -> Iterator[tuple[int, int]]:
    """How far apart, down and across, each two cells with the same digit are."""
    cells = sorted(grid.shape.cells(), key=grid.__getitem__)
    for _, alike in groupby(cells, grid.__getitem__):
        for one, other in combinations(alike, 2):
            yield abs(one.row - other.row), abs(one.column - other.column)


@dataclass(frozen=True)
class AntiKnight(_AntiMove):
    """Cells a knight's move apart differ."""

    kind = "anti-knight"
    _legend = "Anti-knight: cells a knight's move apart differ."
    _moves: ClassVar = [(1, -2), (1, 2), (2, -1), (2, 1)]

    def holds(self, grid: Grid) -> bool:
        return all(down * across != 2 for down, across in _twins(grid))


@dataclass(frozen=True)
class AntiKing(_AntiMove):
    """Cells that touch at a corner differ."""

    kind = "anti-king"
    _legend = "Anti-king: cells that touch, even at a corner, differ."
    _moves: ClassVar = [(1, -1), (1, 1)]

    def holds(self, grid: Grid) -> bool:
        return (1, 1) not in _twins(grid)
