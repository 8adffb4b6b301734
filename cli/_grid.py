"""Drawing a grid as text."""

from __future__ import annotations

from ..models import Solution, Sudoku
from ._output import highlight


def draw_difference(puzzle: Sudoku, one: Solution, other: Solution) -> list[str]:
    """The givens, with `a/b` in each cell where two solutions differ."""
    size = puzzle.size
    high, wide = puzzle.box or (size, size)
    cells = [
        f"{a}/{b}" if a != b else str(given or ".")
        for given, a, b in zip(puzzle.givens, one, other, strict=True)
    ]
    width = max(map(len, cells))
    cells = [highlight(cell.center(width)) if "/" in cell else cell.center(width) for cell in cells]
    lines: list[str] = []
    for row in range(size):
        if row and row % high == 0:
            lines.append("-+-".join(["-" * (wide * (width + 1) - 1)] * (size // wide)))
        starts = range(row * size, (row + 1) * size, wide)
        lines.append(" | ".join(" ".join(cells[at : at + wide]) for at in starts).rstrip())
    return lines
