"""Sudoku in XLSX, XLS and ODS workbooks: one in each row, or drawn in the cells."""

from __future__ import annotations

from dataclasses import replace

from .....core.entry import Entry, InputError, warned
from .....core.reader import Document, Reader
from .....formats.sheet import Sheet, address
from .....formats.text import is_workbook
from .....formats.workbooks.borders import borders_of, overlays_of
from .....formats.workbooks.cells import NOT_COMPUTED, hides_errors, sheets_of
from ..fields import rule_warning, warn_of_rules
from ..plain_text.reader import has_cells, read_text
from ..symbols import Options
from .columns import find_columns
from .drawn_entries import read_drawings


def _read(document: Document) -> list[Entry]:
    data, origin, options = document.binary, document.origin, Options.of(document)
    sheets = [s for s in sheets_of(data, origin) if any(any(row.cells) for row in s.rows)]
    lists = [_list_on(sheet, options) for sheet in sheets]
    drawn = [sheet for sheet, found in zip(sheets, lists, strict=True) if found is None]
    if drawn:
        borders = borders_of(data, [sheet.name or "" for sheet in drawn], origin)
        drawn = [replace(sheet, borders=each) for sheet, each in zip(drawn, borders, strict=True)]
    drawings = iter(read_drawings(drawn, options))
    found = [next(drawings) if some is None else some for some in lists]
    found = list(map(_with_formulas, sheets, found))
    entries = [entry for some in found for entry in some]
    if not entries:
        raise InputError(f"{origin}: holds no puzzle; put one in each row, or draw grids in cells")
    if drawn:
        has_lines, notes = overlays_of(data)
        lines = rule_warning("a line drawn across the workbook's cells") * has_lines
        entries = [warned(entry, lines or warn_of_rules(*notes)) for entry in entries]
    if hides_errors(data):
        note = "the workbook has cells with errors, which are read as empty; save it as XLSX"
        entries = [warned(entry, note) for entry in entries]
    for sheet, some in zip(sheets, found, strict=True):
        if not some:
            entries[0] = warned(entries[0], f"the sheet {sheet.name!r} holds no puzzle")
    return entries


def _with_formulas(sheet: Sheet, entries: list[Entry]) -> list[Entry]:
    """The entries, with the formulas that have no saved value named as the cause of an error."""
    cells = [
        address(row.number, column)
        for row in sheet.rows
        if NOT_COMPUTED in row.cells
        for column, cell in enumerate(row.cells)
        if cell == NOT_COMPUTED
    ]
    if not cells:
        return entries
    more = f" and {len(cells) - 3} more" * (len(cells) > 3)
    cause = (
        f"the formulas in {', '.join(cells[:3])}{more} have no saved value; "
        "open the workbook in a spreadsheet program, and save it again"
    )
    if all(entry.puzzle for entry in entries) and entries:
        return [warned(entry, cause) for entry in entries]
    entries = entries or [Entry(source=sheet.source(1, 0), error="no puzzle is found")]
    return [e if e.puzzle else replace(e, error=f"{e.error}; {cause}") for e in entries]


def _list_on(sheet: Sheet, options: Options) -> list[Entry] | None:
    """The entries of a sheet with a puzzle in each row; None if its grids are drawn in cells."""
    used = {column for row in sheet.rows[:999] for column, cell in enumerate(row.cells) if cell}
    try:
        columns = find_columns(sheet, options)
    except ValueError as error:
        return [Entry(source=sheet.source(1, 0), error=str(error))]
    if columns:
        return list(columns.entries(sheet.rows, sheet, options))
    if len(used) != 1 or any(sum(map(bool, row.cells)) > 1 for row in sheet.rows):
        return None
    # Text that was pasted into one column.
    text = "\n".join(" ".join("".join(row.cells).split()) for row in sheet.rows)
    if not has_cells(text, options):
        return None
    return [
        replace(entry, source=sheet.source(int(entry.source[1:]), min(used)))
        for entry in read_text(text, "", options)
    ]


WORKBOOK = Reader(lambda document: is_workbook(document.binary), _read)
