"""Sudoku in CSV and other delimited text: one in each row, or drawn with a field for each cell."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby

from .....core.entry import Entry
from .....core.reader import HEAD, Document, Reader, Stream
from .....formats.sheet import Row, Sheet, delimiter_of, rows_of
from .....formats.text import plain
from ..fields import Role
from ..links.detect import is_link
from ..streaming import PUZZLE, SOLUTION, Capture, LinePattern, field_capture, sudoku_stream
from ..symbols import Options, is_symbol
from ..text import PLAIN_TEXT
from .columns import Columns, find_columns
from .drawn_entries import read_drawings


def _first_rows(document: Document) -> tuple[str, list[Row]]:
    """The delimiter, and the whole rows of the document's head."""
    delimiter = delimiter_of(document.head)
    rows = list(rows_of(document.head, delimiter))
    return delimiter, rows[:-1] if len(document.text) > HEAD else rows


def _columns(document: Document) -> Columns | None:
    _, rows = document.cached(_first_rows)
    try:
        columns = find_columns(Sheet(document.origin, rows), Options.of(document))
    except ValueError:
        return None  # the plain-text reader names each line's fault
    is_table = columns and _is_a_table(rows, columns.has_header, bool(columns.headings))
    return columns if is_table else None


def _is_a_table(rows: list[Row], has_header: bool, has_titles: bool) -> bool:
    """Whether its columns mean more than the plain reader sees in them."""
    lines = [row.cells for row in rows[:250] if row.cells and not row.at(0).startswith("#")]
    widths = set(map(len, lines))
    if widths == {1}:
        return has_header and not any(re.search(r"[\s:]", cells[0]) for cells in lines[1:])
    if has_header or max(widths, default=0) > 80:
        return True
    is_saved = any(not any(cells) or "=" in "".join(cell[:1] for cell in cells) for cells in lines)
    has_link = any(is_link(cell) for cells in lines[:20] for cell in cells if len(cell) > 9)
    whole_links = any(is_link(",".join(cells)) for cells in lines[:20])
    return len(widths) == 1 and (has_titles or is_saved or (has_link and not whole_links))


def _read_rows(document: Document, text: str, first_line: int) -> Iterator[Entry]:
    (delimiter, _), columns = document.cached(_first_rows), document.cached(_columns)
    assert columns
    rows = rows_of(text, delimiter, first_line)
    return columns.entries(rows, Sheet(document.origin, []), Options.of(document))


def _stream(start: Document) -> Stream | None:
    (delimiter, _), columns = start.cached(_first_rows), start.cached(_columns)
    assert columns

    def can_end(line: bytes) -> bool:
        """No cell of several lines has such a line in it."""
        is_row = re.search(rb"[0-9.]{64}", line) or line.count(delimiter.encode()) >= 80
        return bool(is_row) and line.count(b'"') % 2 == 0

    pattern = _line_pattern(columns, delimiter, start.text[: 2**15])
    return sudoku_stream(start, partial(_read_rows, start), can_end, pattern)


def _line_pattern(columns: Columns, delimiter: str, head: str) -> LinePattern | None:
    roles = [column.role for column in columns.columns]
    if columns.warning or roles.count(Role.PUZZLE) > 1 or delimiter not in ",;\t|":
        return None
    bar = re.escape(delimiter)
    text = rf'(?!#)([^{bar}"\n]{{0,60}}|"(?!#)[^"\n]{{0,60}}")'
    quote = '"' * bool(re.search(f'"{PUZZLE}"', head))
    key_quote = '"' * bool(re.search(f'"{SOLUTION}"', head))

    def unquoted(cell: str) -> str:
        return plain(cell).strip().strip('"').strip()

    pieces: list[str] = []
    captures: list[Capture] = []
    for column in columns.columns:
        label, role = column.label, column.role
        if column.width > 1:
            pieces.append(rf"([0-9](?:{bar}[0-9]){{80}})")
            captures.append(Capture(role))
        elif role is Role.PUZZLE:
            pieces.append(f" ?{quote}({PUZZLE}){quote}")
            captures.append(Capture(role))
        elif role is Role.SOLUTION and column.is_grid:
            pieces.append(f" ?(?:{key_quote}({SOLUTION}){key_quote})?")
            captures.append(Capture(role))
        else:
            pieces.append(text)
            captures.append(field_capture(label, role, unquoted))
    return LinePattern.of(bar.join(pieces), captures)


def _read_drawn(document: Document) -> list[Entry]:
    (delimiter, _), options = document.cached(_first_rows), Options.of(document)
    rows = list(rows_of(document.text, delimiter))
    sheet = _as_saved_sheet(rows, document.origin, options)
    if sheet and (found := read_drawings([sheet], options)[0]):
        return found
    if any("" in row.cells or delimiter == "," for row in rows):
        document = replace(document, text=_with_commas(rows, options))
    return PLAIN_TEXT.read(document)


def _is_drawn_in_fields(document: Document) -> bool:
    """Whether most lines are rows of grids with a field for each cell."""
    (delimiter, rows), options = document.cached(_first_rows), Options.of(document)
    lines = [row.cells for row in rows if any(row.cells) and not row.at(0).startswith("# ")]
    drawn = [
        cells
        for cells in lines
        if len(cells) >= 3
        and 4 * sum(not c or is_symbol(c, options) for c in cells) >= 3 * len(cells)
    ]
    return delimiter != "|" and len(drawn) >= 2 and 2 * len(drawn) > len(lines)


def _as_saved_sheet(rows: list[Row], origin: str, options: Options) -> Sheet | None:
    """The sheet, if a spreadsheet's margins or empty rows may lie around the grids.

    If not, each line is one row of one grid, and the reader of plain text is the surer one.
    """
    rows = [Row(row.number, []) if row.at(0).startswith("# ") else row for row in rows]
    paragraphs = [list(run) for full, run in groupby(rows, lambda row: bool(row.cells)) if full]
    kept = [row for paragraph in paragraphs for row in paragraph]
    widths = Counter(len(row.cells) for row in kept if len(row.cells) > 1)
    [(width, times)] = widths.most_common(1)
    if 4 * times < 3 * widths.total():
        return None
    sheet = Sheet(origin, kept)
    cells = [cell for row in kept for cell in row.cells]
    is_bare = all(not cell or is_symbol(cell, options) for cell in cells)
    top = max(options.values.get(cell, 0) for cell in cells)
    columns = list(zip(*(row.cells for row in kept if len(row.cells) == width), strict=True))
    has_margin = not (any(columns[0]) and any(columns[-1]))
    if has_margin and top < width:
        return sheet
    if is_bare and all(len(paragraph) == width for paragraph in paragraphs):
        return None if top > 9 or width != 10 else sheet
    if len(paragraphs) == 1:
        # Too few empty rows to make up a grid's worth can only be rows of the grids.
        is_packed = len(kept) % width == 0 and sum(not any(row.cells) for row in kept) < width
        return None if is_bare and is_packed else sheet
    is_tall = any(len(p) > width + 1 and not all(any(row.cells) for row in p) for p in paragraphs)
    is_wide = width > top + 1 and all(len(paragraph) < width for paragraph in paragraphs)
    return sheet if is_tall or (is_wide and "" in cells) else None


def _with_commas(rows: list[Row], options: Options) -> str:
    """The text again, with the one delimiter between which the plain reader keeps empty fields."""
    lines = [""] * rows[-1].number
    for number, cells in rows:
        words = [cell for cell in cells if cell and not is_symbol(cell, options)]
        is_title = len(words) > sum(map(bool, cells)) / 2
        whole = [cell.removesuffix(".0") if cell in options.values else cell for cell in cells]
        lines[number - 1] = " ".join(filter(None, cells)) if is_title else ",".join(whole)
    return "\n".join(lines)


TABLE = Reader(
    lambda document: bool(document.cached(_columns)),
    lambda document: list(_read_rows(document, document.text, 1)),
    is_sure=False,
    stream=_stream,
)
DRAWN_GRIDS = Reader(_is_drawn_in_fields, _read_drawn, is_sure=False)
