"""Writing for spreadsheets: safe CSV fields, and XLSX workbooks of any length."""

from __future__ import annotations

import re
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import isqrt
from pathlib import Path
from typing import Any

from ..core.wording import printable

MAX_ROWS = 1_048_576
_LONGEST_TEXT = 32_767
# A spreadsheet would run these as a formula.
_FORMULA = re.compile(r"\s*[-=+@\uff1d\uff0b\uff0d\uff20]")
_FORMULA_WITHIN = re.compile(r';(?=[\s"]*[-=+@])')
# In some languages a dot sets the thousands apart.
_NUMBER = re.compile(r"[0-9]*\.?[0-9]*|[0-9]+(\.[0-9]{3,})+")


def escape_formula(text: str) -> str:
    """Escape a user's text for a CSV field, so that no spreadsheet runs it as a formula."""
    # Where the list separator is a semicolon, a spreadsheet starts a new cell after one.
    text = _FORMULA_WITHIN.sub(";'", printable(text))
    return f"'{text}" if _FORMULA.match(text) else text


def grid_as_text(grid: str, columns: int | None = None) -> str:
    """A grid for a field of a CSV file: with spaces between its rows, if it looks like a number."""
    if not grid or not _NUMBER.fullmatch(grid):
        return grid
    columns = columns or isqrt(len(grid))
    return " ".join([grid[start : start + columns] for start in range(0, len(grid), columns)])


class Workbook:
    """An XLSX file. Rows must be written in order: each is flushed when the next begins."""

    def __init__(self, path: Path) -> None:
        import xlsxwriter

        self._scratch = tempfile.mkdtemp(prefix="puzzlebench-")
        options = {"constant_memory": True, "tmpdir": self._scratch, "use_zip64": True}
        self._book: Any = xlsxwriter.Workbook(path, options)

    def look(self, **properties: object) -> Any:
        return self._book.add_format(properties)

    def add_sheet(self, title: str) -> Any:
        number = len(self._book.worksheets()) + 1
        return self._book.add_worksheet(f"{title} {number}" if number > 1 else title)

    def save(self) -> None:
        from xlsxwriter.exceptions import FileCreateError

        try:
            self._book.close()
        except FileCreateError as error:
            raise error.args[0] from None

    def close(self) -> None:
        for sheet in self._book.worksheets():
            with suppress(OSError):  # rows that did not fit on the disk
                sheet.row_data_fh.close()
        shutil.rmtree(self._scratch, ignore_errors=True)


def write_text(sheet: Any, row: int, column: int, text: str, look: Any) -> None:
    """Write a cell as text: never as a formula, a link or a number."""
    text = printable(text)
    if len(text) >= _LONGEST_TEXT:
        text = f"{text[: _LONGEST_TEXT - 2]}…"
    if text.startswith("<r>") and text.endswith("</r>"):
        text += " "  # or xlsxwriter would take it for markup of its own
    sheet.write_string(row, column, text, look)


class Table:
    """Rows of text under a frozen header with a filter. A full sheet goes on in the next."""

    def __init__(
        self, book: Workbook, title: str, columns: Mapping[str, tuple[float, Any]]
    ) -> None:
        """Each column has its heading, its width and its look."""
        self._book, self._title, self._columns = book, title, columns
        self._looks = [look for _, look in columns.values()]
        self._heading = book.look(bold=True, font_color="#FFFFFF", bg_color="#24415F")
        self._start()

    def _start(self) -> None:
        self._sheet, self._row = self._book.add_sheet(self._title), 0
        for column, (heading, (width, look)) in enumerate(self._columns.items()):
            self._sheet.set_column(column, column, width, look)
            self._sheet.write_string(0, column, heading, self._heading)
        self._sheet.freeze_panes(1, 0)
        self._sheet.repeat_rows(0)
        self._sheet.set_landscape()
        self._sheet.fit_to_pages(1, 0)
        self._sheet.ignore_errors({"number_stored_as_text": f"A1:Z{MAX_ROWS}"})

    def add(self, texts: Sequence[str], looks: Sequence[Any] | None = None) -> None:
        if self._row + 1 == MAX_ROWS:
            self.finish()
            self._start()
        self._row += 1
        for column, text in enumerate(texts):
            if text:
                write_text(self._sheet, self._row, column, text, (looks or self._looks)[column])
            elif looks:
                self._sheet.write_blank(self._row, column, None, looks[column])

    def finish(self) -> None:
        self._sheet.autofilter(0, 0, self._row, len(self._columns) - 1)
