"""Files of every format, told apart by their content. docs/inputs.md describes them."""

from __future__ import annotations

import re
from dataclasses import replace

from ....core.entry import Entry, InputError
from ....formats.delimited import (
    as_saved_sheet,
    delimiter_of,
    is_drawn_in_fields,
    rows_of,
    with_commas,
)
from ....formats.sheet import Row, Sheet
from ....formats.text import LINE_END, plain
from ....formats.workbook import hides_errors, sheets_of
from .json import is_json, is_json_lines, read_json
from .links import is_foreign_text, read_foreign_text
from .listing import Listing, json_listing, table_listing, text_listing
from .opensudoku import is_xml, read_xml
from .plain_text.reader import has_cells, read_text
from .saved_games import read_saved_game
from .symbols import Reading
from .tables.columns import find_columns
from .tables.drawn_entries import read_drawings

HEAD = 2**17
"""A text's format is settled by so many of its first characters."""
_NO_PUZZLE = "holds no puzzle; write one a line, or as a grid of rows"
_COMMENTS = re.compile(r"(?:\s*+(?:#|//)[^\r\n]*+)++")
_BRACKETED_ROW = re.compile(r"\s*\[[^\[\]{}\"]{4,200}\],?\s*")


def read_any_text(text: str, origin: str, reading: Reading) -> list[Entry]:
    if (notes := _COMMENTS.match(text)) and is_json(text[notes.end() :][:HEAD]):
        text = re.sub(r"[^\r\n]", "", notes[0]) + text[notes.end() :]
    lines = [line for line in LINE_END.split(text[:HEAD]) if line.strip()]
    if _are_bracketed_rows(lines):
        text = re.sub(r"\[|\],?", "", text)
    if is_xml(text):
        return read_xml(text, origin, reading)
    if is_json(text) and not is_json_lines(text[:HEAD]):
        return read_json(text, origin, reading)
    if len(lines) > 1 and is_foreign_text(text):
        return [read_foreign_text(text, f"{origin}:1")]
    if found := read_saved_game(text, origin, reading):
        return found
    listing = listing_of(text, origin, reading)
    if listing.is_plain_text:
        delimiter = delimiter_of(text[:HEAD])
        if delimiter != "|" and is_drawn_in_fields(_head(text, delimiter), reading):
            rows = list(rows_of(text, delimiter))
            sheet = as_saved_sheet(rows, origin, reading)
            if sheet and (found := read_drawings([sheet], reading)[0]):
                return found
            if any("" in row.cells or delimiter == "," for row in rows):
                text = with_commas(rows, reading)
        if not has_cells(text, reading):
            raise InputError(f"{origin}: {_NO_PUZZLE}{_letters_hint(lines, reading)}")
    if not (found := list(listing.read(text, 1))):
        raise InputError(f"{origin}: {_NO_PUZZLE}")
    return found


def listing_of(text: str, origin: str, reading: Reading) -> Listing:
    """How to read a text that is no single document. Only its head matters."""
    head = text[:HEAD].lstrip("\ufeff")
    if is_json(head):
        return json_listing(origin, reading)
    delimiter = delimiter_of(head)
    rows = _head(text, delimiter)
    try:
        columns = find_columns(Sheet(origin, rows), reading)
    except ValueError:
        columns = None  # the plain reader names each line's fault
    if columns and _is_a_table(rows, columns.has_header, bool(columns.headings)):
        return table_listing(origin, reading, columns, delimiter)
    return text_listing(origin, reading)


def _head(text: str, delimiter: str) -> list[Row]:
    rows = list(rows_of(text[:HEAD], delimiter))
    return rows[:-1] if len(text) > HEAD else rows


def _is_a_table(rows: list[Row], has_header: bool, has_titles: bool) -> bool:
    """Whether its columns mean more than the plain reader sees in them."""
    lines = [row.cells for row in rows[:250] if row.cells and not row.at(0).startswith("#")]
    widths = set(map(len, lines))
    if widths == {1}:
        return has_header and not any(re.search(r"[\s:]", cells[0]) for cells in lines[1:])
    if has_header or max(widths, default=0) > 80:
        return True
    is_saved = any(not any(cells) or "=" in "".join(cell[:1] for cell in cells) for cells in lines)
    has_link = any(is_foreign_text(cell) for cells in lines[:20] for cell in cells if len(cell) > 9)
    whole_links = any(is_foreign_text(",".join(cells)) for cells in lines[:20])
    return len(widths) == 1 and (has_titles or is_saved or (has_link and not whole_links))


def _are_bracketed_rows(lines: list[str]) -> bool:
    """Whether each line is a list, but of one row's cells: too few for a puzzle."""
    if len(lines) < 4 or not all(map(_BRACKETED_ROW.fullmatch, lines)):
        return False
    return len(re.findall(r"\w+|\.", lines[0])) < 50


def _letters_hint(lines: list[str], reading: Reading) -> str:
    has_letters = any(
        re.fullmatch(r"(?=.*\..*\.)[A-Za-z. ]{9,}", plain(line)) for line in lines[:9]
    )
    return "; if its digits are letters, name them with --symbols" * (
        has_letters and not reading.symbols
    )


def read_workbook(data: bytes, origin: str, reading: Reading) -> list[Entry]:
    sheets = [s for s in sheets_of(data, origin) if any(any(row.cells) for row in s.rows)]
    lists = [_list_on(sheet, reading) for sheet in sheets]
    drawn = [sheet for sheet, found in zip(sheets, lists, strict=True) if found is None]
    drawings = iter(read_drawings(drawn, reading))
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


def _list_on(sheet: Sheet, reading: Reading) -> list[Entry] | None:
    """None if its grids are drawn in cells."""
    used = {column for row in sheet.rows[:999] for column, cell in enumerate(row.cells) if cell}
    try:
        columns = find_columns(sheet, reading)
    except ValueError as error:
        return [Entry(source=sheet.source(1, 0), error=str(error))]
    if columns:
        return list(columns.entries(sheet.rows, sheet, reading))
    if len(used) != 1 or any(sum(map(bool, row.cells)) > 1 for row in sheet.rows):
        return None
    # Text that was pasted into one column.
    text = "\n".join(" ".join("".join(row.cells).split()) for row in sheet.rows)
    if not has_cells(text, reading):
        return None
    return [
        replace(entry, source=sheet.source(int(entry.source[1:]), min(used)))
        for entry in read_text(text, "", reading)
    ]
