"""Lines in the symbols that the user names, split so that the layout can be read as ever."""

from __future__ import annotations

from dataclasses import replace

from ..symbols import Symbols
from .lines import FIELD, SEPARATORS, Line


def in_symbols(line: Line, symbols: Symbols) -> Line:
    """The line with numbers for cells, if it is an attempt at a puzzle or a row."""
    values, size, body = symbols.values, len(symbols), line.body

    def fits(cells: Line | str, widths: tuple[int, ...]) -> bool:
        marks = cells if isinstance(cells, str) else cells.cells
        near = any(abs(len(marks) - width) <= width // 8 for width in widths)
        return near and sum(mark not in values for mark in marks) <= len(marks) // 8

    if line.is_drawn():
        return line
    if not fits(line, (size, size * size)):
        grid = next((field for field in FIELD.finditer(body) if fits(field[0], (size**2,))), None)
        if grid is None:
            return line
        before = body[: grid.start()].strip(SEPARATORS)
        if len(before) > size * size / 2:  # it may be the puzzle, and this its solution
            return line
        line = replace(line, cells=grid[0], rest=body[grid.end() :], before=before)
    numbers = [
        "?" if mark not in values else str(values[mark]) if values[mark] else mark
        for mark in line.cells
    ]
    return replace(line, cells=numbers, spelled=line.cells)
