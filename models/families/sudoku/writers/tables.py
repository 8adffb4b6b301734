"""Writers of CSV, TSV and XLSX."""

from __future__ import annotations

import csv
from collections.abc import Iterable
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any

from ....core.entry import Entry
from ....formats import spreadsheet
from ....formats.spreadsheet import Table, Workbook, escape_formula, grid_as_text, write_text
from .conversions import sudoku_in
from .text import as_typed, one_line, title

_HEADINGS = ["name", "puzzle", "solution"]
_ROWS_ON_A_PAGE, _MAX_BREAKS = 32, 1023


def _row(entry: Entry) -> tuple[str, str, str]:
    if not entry.puzzle:
        return one_line(entry.name), as_typed(entry), ""
    key = entry.puzzle.format(entry.known_solutions[0]) if entry.known_solutions else ""
    return one_line(entry.name), str(entry.puzzle), key


def separated(entries: Iterable[Entry], path: Path, delimiter: str) -> None:
    # Without the byte order mark, Excel misreads names outside ASCII.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter)
        writer.writerow(_HEADINGS)
        for entry in entries:
            name, puzzle, key = _row(entry)
            puzzle = grid_as_text(puzzle) if entry.puzzle else escape_formula(puzzle)
            writer.writerow([escape_formula(name), puzzle, grid_as_text(key)])


def xlsx(entries: Iterable[Entry], path: Path) -> None:
    with closing(Workbook(path)) as book:
        text = book.look(num_format="@")
        grid = book.look(num_format="@", font_name="Courier New", font_size=9)
        columns = dict(zip(_HEADINGS, [(26, text), (88, grid), (88, grid)], strict=True))
        table = Table(book, "Puzzles", columns)
        for entry in entries:
            table.add(_row(entry))
        table.finish()
        book.save()


def xlsx_grids(entries: Iterable[Entry], path: Path) -> None:
    """Draw the grids one below another, each under its name."""
    with closing(Workbook(path)) as book:
        heading = book.look(bold=True, num_format="@")

        @cache
        def look(top: bool, bottom: bool, left: bool, right: bool) -> Any:
            sides = {"top": top, "bottom": bottom, "left": left, "right": right}
            borders = {side: 2 if thick else 1 for side, thick in sides.items()}
            # A blank is a 0 that does not show, so an empty row or column is still there to read.
            return book.look(num_format="0;;;@", align="center", valign="vcenter", **borders)

        sheet, top, breaks = None, 0, [0]
        for entry in entries:
            sudoku = sudoku_in(entry.puzzle)
            size = sudoku.size
            high, wide = sudoku.box or (size, size)
            if sheet is None or top + size >= spreadsheet.MAX_ROWS:
                sheet, top, breaks = book.add_sheet("Puzzles"), 0, [0]
                sheet.hide_gridlines(2)
                sheet.set_default_row(21)
                sheet.set_column_pixels(0, 63, 28)
            if top + size - breaks[-1] >= _ROWS_ON_A_PAGE and len(breaks) < _MAX_BREAKS:
                breaks.append(top)
                sheet.set_h_pagebreaks(breaks)
            if entry.name:
                name = title(entry.name) or f"Grid {one_line(entry.name)}"
                write_text(sheet, top, 0, name, heading)
            for cell, given in enumerate(sudoku.givens):
                row, column = divmod(cell, size)
                across = row % high == 0, (row + 1) % high == 0
                down = column % wide == 0, (column + 1) % wide == 0
                sheet.write_number(top + 1 + row, column, given, look(*across, *down))
            top += size + 2
        book.save()
