"""Sudoku in XLSX, XLS and ODS workbooks: one in each row, or drawn in the cells."""

from __future__ import annotations

from dataclasses import replace

from .....core.entry import Entry, InputError
from .....core.reader import Document, Reader
from .....formats.sheet import Sheet
from .....formats.text import is_workbook
from .....formats.workbook import hides_errors, sheets_of
from ..plain_text.reader import has_cells, read_text
from ..symbols import Options
from .columns import find_columns
from .drawn_entries import read_drawings


def _read(document: Document) -> list[Entry]:
    data, origin, options = document.binary, document.origin, Options.of(document)
    sheets = [s for s in sheets_of(data, origin) if any(any(row.cells) for row in s.rows)]
    lists = [_list_on(sheet, options) for sheet in sheets]
    drawn = [sheet for sheet, found in zip(sheets, lists, strict=True) if found is None]
    drawings = iter(read_drawings(drawn, options))
    found = [next(drawings) if some is None else some for some in lists]
    entries = [entry for some in found for entry in some]
    if not entries:
        raise InputError(f"{origin}: holds no puzzle; put one in each row, or draw grids in cells")
    if hides_errors(data):
        note = "the workbook has cells with errors, which are read as empty; save it as XLSX"
        entries = [_warned(entry, note) for entry in entries]
    for sheet, some in zip(sheets, found, strict=True):
        if not some:
            entries[0] = _warned(entries[0], f"the sheet {sheet.name!r} holds no puzzle")
    return entries


def _warned(entry: Entry, note: str) -> Entry:
    return replace(entry, warning="; ".join(filter(None, [entry.warning, note])))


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
