"""One puzzle as SVG."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from ...models import BaseSudoku, InputError, Puzzle, Solution
from ...models.formats.svg import render_svg


def puzzle_svg(
    puzzle: Puzzle,
    *,
    title: str = "",
    solution: Solution | None = None,
    shaded: Iterable[int] = (),
    legend: bool = True,
) -> str:
    """The text of an SVG picture. Nothing is solved, and no fault is marked.

    `solution` fills the blanks. `shaded` numbers cells from 0, row by row. Without `legend`, the
    rules are not stated under the grid, and those that have no marking do not show at all.
    """
    if not (picture := puzzle.to_picture(solution)):
        raise InputError(f"a puzzle of the family {puzzle.family} cannot be drawn")
    cells, columns = picture.cells, picture.sides[1]
    if solution is not None and isinstance(puzzle, BaseSudoku):
        if len(solution) != len(cells):
            raise InputError(f"the solution has {len(solution)} cells, not {len(cells)}")
        for cell, digit in puzzle.given_digits().items():
            cells[cell] = replace(cells[cell], text=str(digit), given=True)
    for cell in shaded:
        cells[cell] = replace(cells[cell], shaded=True)
    cells = [replace(cell, faulty=False) for cell in cells]
    rows = [cells[start : start + columns] for start in range(0, len(cells), columns)]
    return render_svg(replace(picture, rows=rows, legend=picture.legend * legend), title)
