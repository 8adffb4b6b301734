"""Drawing a grid as text."""

from __future__ import annotations

from collections.abc import Sequence

from ..models import PencilMarks, Puzzle, Solution, Sudoku
from ._output import highlight, pad, width_of


def sudoku_of(puzzle: Puzzle) -> Sudoku:
    """The grid and its givens, without any pencil marks."""
    sudoku = puzzle.sudoku if isinstance(puzzle, PencilMarks) else puzzle
    assert isinstance(sudoku, Sudoku)
    return sudoku


def column_widths(cells: Sequence[str], size: int) -> list[int]:
    return [max(map(width_of, cells[column::size])) for column in range(size)]


def draw(
    sudoku: Sudoku,
    cells: Sequence[str],
    widths: Sequence[int] | None = None,
    window: tuple[range, range] | None = None,
) -> list[str]:
    """A text in each cell, within borders. A `window` picks rows and columns, and numbers them."""
    size = sudoku.size
    high, wide = sudoku.box or (size, size)
    rows, columns = window or (range(size), range(size))
    spans = widths or column_widths(cells, size)
    stacks = [[c for c in columns if c // wide == stack] for stack in range(size // wide)]
    stacks = list(filter(None, stacks))

    def line(label: str, texts: Sequence[str], bar: str = "|") -> str:
        parts = [" ".join(pad(texts[c], spans[c]) for c in stack) for stack in stacks]
        return f"{label.rjust(margin)}{bar} {f' {bar} '.join(parts)} {bar}".rstrip()

    margin = len(f"r{size} ") if window else 0
    dashes = ["-" * (sum(spans[c] + 1 for c in stack) + 1) for stack in stacks]
    border = f"{' ' * margin}+{'+'.join(dashes)}+"
    lines = [line("", [f"c{c + 1}" for c in range(size)], " ")] if window else []
    for row in rows:
        if row == rows[0] or row % high == 0:
            lines.append(border)
        lines.append(line(f"r{row + 1} " if window else "", cells[row * size : (row + 1) * size]))
    return [*lines, border]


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
