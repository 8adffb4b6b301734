"""Draws the cells and borders of a Picture as lines of text."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import pairwise

from ..core.picture import Picture, inner_borders
from .wrapping import pad, width_of

_OUTSIDE = object()


def cell_texts(picture: Picture) -> list[str]:
    return [cell.text or ("#" if cell.shaded else ".") for cell in picture.cells]


def column_widths(cells: Sequence[str], columns: int) -> list[int]:
    return [max(map(width_of, cells[column::columns])) for column in range(columns)]


def is_boxed(picture: Picture) -> bool:
    """Whether every border runs right across the grid."""
    return all(len(set(line)) == 1 for lines in inner_borders(picture) for line in lines)


def band_starts(picture: Picture) -> list[list[int]]:
    """The rows, and then the columns, that have room for a border before them."""
    every = not is_boxed(picture)
    return [
        [0, *(number for number, line in enumerate(lines, 1) if every or line[0])]
        for lines in inner_borders(picture)
    ]


def render_text(
    picture: Picture,
    cells: Sequence[str],
    widths: Sequence[int] | None = None,
    window: Sequence[range] | None = None,
) -> list[str]:
    """The borders, with a text for each cell. `window` picks rows and columns, and labels them."""
    (down, across), (tops, lefts) = picture.sides, band_starts(picture)
    rows, columns = window or (range(down), range(across))
    labels = [f"c{c + 1}" for c in range(across)] if window else []
    spans = widths or column_widths([*cells, *labels], across)
    stacks = [[c for c in range(*ends) if c in columns] for ends in pairwise([*lefts, across])]
    stacks = list(filter(None, stacks))
    margin = len(f"r{down} ") if window else 0

    def region(row: int, column: int) -> Hashable:
        return picture.rows[row][column].region if row in rows and column in columns else _OUTSIDE

    def wall(row: int, column: int) -> str:
        """The border to the left of a cell."""
        return " " if region(row, column - 1) == region(row, column) else "|"

    def line(label: str, texts: Sequence[str], row: int) -> str:
        parts = [
            f"{wall(row, stack[0])} {' '.join(pad(texts[c], spans[c]) for c in stack)} "
            for stack in stacks
        ]
        return f"{label.rjust(margin)}{''.join(parts)}{wall(row, columns[-1] + 1)}".rstrip()

    def border(row: int) -> str:
        """The line above a row."""
        text, before = " " * margin, " "
        for stack in stacks:
            dash = " " if region(row - 1, stack[0]) == region(row, stack[0]) else "-"
            walls = wall(row - 1, stack[0]) + wall(row, stack[0])
            text += _corner(before + dash, walls) + dash * (sum(spans[c] + 1 for c in stack) + 1)
            before = dash
        return text + ("+" if before == "-" else "|")

    lines = [line("", labels, -1)] if window else []
    for row in rows:
        if row == rows[0] or row in tops:
            lines.append(border(row))
        label = f"r{row + 1} " if window else ""
        lines.append(line(label, cells[row * across : (row + 1) * across], row))
    return [*lines, border(rows[-1] + 1)]


def _corner(dashes: str, walls: str) -> str:
    if "-" in dashes:
        return "+" if "|" in walls else "-"
    return "|" if "|" in walls else " "
