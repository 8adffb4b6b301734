"""Drawing a grid as text."""

from __future__ import annotations

from collections.abc import Sequence

from ..models import Shape, Solution, Variant
from ..models.families.sudoku.outline import region_numbers
from .output import highlight, pad, width_of


def is_jigsaw(shape: Shape) -> bool:
    return bool(shape.regions) and not shape.box


def column_widths(cells: Sequence[str], columns: int) -> list[int]:
    return [max(map(width_of, cells[column::columns])) for column in range(columns)]


def bands(shape: Shape) -> tuple[int, int]:
    """After how many rows, and columns, a border is drawn or may be."""
    return (1, 1) if is_jigsaw(shape) else shape.box or (shape.rows, shape.columns)


def draw(
    shape: Shape,
    cells: Sequence[str],
    widths: Sequence[int] | None = None,
    window: tuple[range, range] | None = None,
) -> list[str]:
    """A text in each cell, within borders. A `window` picks rows and columns, and numbers them."""
    across, (high, wide) = shape.columns, bands(shape)
    rows, columns = window or (range(shape.rows), range(across))
    spans = widths or column_widths(cells, across)
    stacks = [[c for c in columns if c // wide == stack] for stack in range(across // wide)]
    stacks = list(filter(None, stacks))
    regions = region_numbers(shape)
    margin = len(f"r{shape.rows} ") if window else 0

    def region(row: int, column: int) -> int | None:
        return regions[row * across + column] if row in rows and column in columns else None

    def wall(row: int, column: int) -> str:
        """What stands to the left of a cell."""
        return " " if region(row, column - 1) == region(row, column) else "|"

    def line(label: str, texts: Sequence[str], row: int) -> str:
        parts = [
            f"{wall(row, stack[0])} {' '.join(pad(texts[c], spans[c]) for c in stack)} "
            for stack in stacks
        ]
        return f"{label.rjust(margin)}{''.join(parts)}{wall(row, columns[-1] + 1)}".rstrip()

    def border(row: int) -> str:
        """The one above a row."""
        text, before = " " * margin, " "
        for stack in stacks:
            dash = " " if region(row - 1, stack[0]) == region(row, stack[0]) else "-"
            walls = wall(row - 1, stack[0]) + wall(row, stack[0])
            text += _corner(before + dash, walls) + dash * (sum(spans[c] + 1 for c in stack) + 1)
            before = dash
        return text + ("+" if before == "-" else "|")

    lines = [line("", [f"c{c + 1}" for c in range(across)], -1)] if window else []
    for row in rows:
        if row == rows[0] or row % high == 0:
            lines.append(border(row))
        label = f"r{row + 1} " if window else ""
        lines.append(line(label, cells[row * across : (row + 1) * across], row))
    return [*lines, border(rows[-1] + 1)]


def _corner(dashes: str, walls: str) -> str:
    if "-" in dashes:
        return "+" if "|" in walls else "-"
    return "|" if "|" in walls else " "


def draw_difference(grid: Variant, one: Solution, other: Solution) -> list[str]:
    """The givens, with `a/b` in each cell where two solutions differ."""
    shape = grid.shape
    across, (high, wide) = shape.columns, bands(shape)
    cells = [
        f"{a}/{b}" if a != b else "." if given is None else str(given)
        for given, a, b in zip(grid.givens, one, other, strict=True)
    ]
    width = max(map(len, cells))
    cells = [highlight(cell.center(width)) if "/" in cell else cell.center(width) for cell in cells]
    if is_jigsaw(shape):
        return draw(shape, cells)
    lines: list[str] = []
    for row in range(shape.rows):
        if row and row % high == 0:
            lines.append("-+-".join(["-" * (wide * (width + 1) - 1)] * (across // wide)))
        starts = range(row * across, (row + 1) * across, wide)
        lines.append(" | ".join(" ".join(cells[at : at + wide]) for at in starts).rstrip())
    return lines
