"""Writers of CSV, TSV and XLSX."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ....core.entry import Entry
from ....formats import spreadsheet
from ....formats.spreadsheet import Table, Workbook, escape_formula, grid_as_text, write_text
from ..readers.fields import Role, may_state_rule, role_of, stated_rule
from ..readers.record import is_grid_like
from ..readers.symbols import Options
from .conversions import sudoku_in
from .text import as_typed, one_line, title

_HEADINGS = ["name", "puzzle", "solution"]
_ROWS_ON_A_PAGE, _MAX_BREAKS = 32, 1023
_SAMPLE, _MOST_OTHERS = 1000, 50


def other_columns(entry: Entry) -> dict[str, object]:
    """What stood beside the puzzle in its input, and went into none of its rules and warnings."""
    return {
        label: value
        for label, value in entry._columns
        if (role := role_of(label)) is not Role.NAME
        and not (stated_rule(label, role, value) or may_state_rule(label, role, value))
    }


def _table(entries: Iterable[Entry]) -> tuple[list[str], Iterator[tuple[Entry, list[str]]]]:
    """The headings, and each entry with its other columns. The first entries settle those."""

    def cells(entry: Entry) -> dict[str, str]:
        return {
            label: one_line(str(value))
            for label, value in other_columns(entry).items()
            if label.strip().lower() not in ("", *_HEADINGS)
            and not (isinstance(value, list | dict) or is_grid_like(str(value), Options()))
        }

    first = list(islice(entries := iter(entries), _SAMPLE))
    labels = list({label: None for entry in first for label in cells(entry)})[:_MOST_OTHERS]
    rows = ((entry, cells(entry)) for entry in chain(first, entries))
    return _HEADINGS + labels, ((e, [own.get(label, "") for label in labels]) for e, own in rows)


def _row(entry: Entry) -> tuple[str, str, str]:
    if not entry.puzzle:
        return one_line(entry.name), as_typed(entry), ""
    key = entry.puzzle.format(entry.known_solutions[0]) if entry.known_solutions else ""
    return one_line(entry.name), str(entry.puzzle), key


def separated(entries: Iterable[Entry], path: Path, delimiter: str) -> None:
    # Without the byte order mark, Excel misreads names outside ASCII.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter)
        headings, rows = _table(entries)
        writer.writerow(map(escape_formula, headings))
        for entry, others in rows:
            name, puzzle, key = _row(entry)
            puzzle = grid_as_text(puzzle) if entry.puzzle else escape_formula(puzzle)
            others = map(escape_formula, others)
            writer.writerow([escape_formula(name), puzzle, grid_as_text(key), *others])


def xlsx(entries: Iterable[Entry], path: Path) -> None:
    with closing(Workbook(path)) as book:
        text = book.look(num_format="@")
        grid = book.look(num_format="@", font_name="Courier New", font_size=9)
        headings, rows = _table(entries)
        columns = dict.fromkeys(headings, (26, text)) | dict.fromkeys(_HEADINGS[1:], (88, grid))
        table = Table(book, "Puzzles", columns)
        for entry, others in rows:
            table.add([*_row(entry), *others])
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
