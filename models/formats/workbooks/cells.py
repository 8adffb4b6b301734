"""Reading XLSX, XLS and ODS workbooks as sheets of texts.

A zipped workbook is inspected first. The library holds each sheet as a full rectangle, which a
small file can make too large for any memory; and it gives an error such as #REF! as an empty cell.
"""

from __future__ import annotations

import io
import re
import zipfile
from collections import Counter
from typing import Any

from ...core.entry import InputError
from ..sheet import Row, Sheet
from ..text import OLE, ZIP, plain
from .parts import MAX_BYTES, column_of, ods_elements, part, sheet_paths

# The records of a cell, and of a formula, whose value is an error.
_XLS_ERROR = re.compile(
    rb"(?s)\x05\x02\x08\x00.{6}[\x00\x07\x0f\x17\x1d\x24\x2a]\x01"
    rb"|\x06\x00..{7}\x02\x00[\x00\x07\x0f\x17\x1d\x24\x2a]\x00\x00\x00\xff\xff"
)
MAX_CELLS = 25_000_000

Faults = dict[str, dict[tuple[int, int], str]]
"""By sheet, and by row and column from 0: what to show in a cell that has no value."""

NOT_COMPUTED = "#UNCOMPUTED!"
_CELL = rb"<(?:\w{1,9}:)?c\s"
_FILLED = re.compile(_CELL + rb"[^<>]*?\br=[\"']([A-Za-z]{1,9})([0-9]{1,12})[\"'][^<>/]*>")
_ERROR = re.compile(rb"\bt=[\"']e[\"']")
_NO_VALUE = re.compile(rb"(?:</f>|<f(?:\s[^<>]*)?/>)\s*(?:<v\s*/>|<v></v>)?\s*</c>")
_PLACEHOLDER = re.compile(rb"(?:</f>|<f(?:\s[^<>]*)?/>)\s*(?:<v>0?</v>|<v\s*/>)?\s*</c>")
_STALE = re.compile(rb'\b(?:fullCalcOnLoad="(?:1|true)"|calcCompleted="(?:0|false)")')
"""The workbook asks to be worked out when it is opened: its writer could not."""
_SHARED = re.compile(rb"\bt=\"s\"[^<>]*><v>([0-9]{1,9})<")


def hides_errors(data: bytes) -> bool:
    """Whether it has errors such as #REF! in cells that we cannot place."""
    return data.startswith(OLE) and bool(_XLS_ERROR.search(data))


def sheets_of(data: bytes, origin: str) -> list[Sheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    try:
        faults = inspect(data) if data.startswith(ZIP) else {}
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        values = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(False)
            for name in names
        }
    except InputError as error:
        raise InputError(f"{origin}: {error}") from None
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in the library is no Exception
        raise InputError(
            f"{origin}: not a workbook that can be read; it may be damaged or have a password "
            f"({str(error)[:100]})"
        ) from None
    return [Sheet(origin, _rows(values.pop(name), faults.get(name, {})), name) for name in names]


def _rows(values: list[list[Any]], faults: dict[tuple[int, int], str]) -> list[Row]:
    for (row, column), shown in faults.items():
        values += [[] for _ in range(row + 1 - len(values))]
        values[row] += [""] * (column + 1 - len(values[row]))
        values[row][column] = shown
    for row in values:
        row[:] = map(_text, row)
    return [Row(number, cells) for number, cells in enumerate(values, 1)]


def _text(value: Any) -> str:
    if isinstance(value, str):
        return plain(value).strip()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if abs(value) >= 1e15:  # its last digits are made up
        return re.sub(r"\.?0*E", "E", f"{value:.14E}")
    return str(int(value)) if float(value).is_integer() else str(value)


def inspect(data: bytes) -> Faults:
    """Find the cells that hold errors. Raises InputError if a size limit is exceeded."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = set(archive.namelist())
        if not names & {"xl/workbook.xml", "content.xml"}:
            raise InputError(
                "an archive, but no XLSX or ODS workbook; unpack it, or save it as one"
            )
        if sum(each.file_size for each in archive.infolist()) > MAX_BYTES:
            raise InputError(f"it unpacks to more than {MAX_BYTES >> 20} MB; save it as CSV")
        if "xl/workbook.xml" not in names:
            return _ods(part(archive, "content.xml"))
        strings = next((name for name in names if name.lower() == "xl/sharedstrings.xml"), None)
        lengths = list(map(len, part(archive, strings).split(b"</si>"))) if strings else []
        is_stale = bool(_STALE.search(part(archive, "xl/workbook.xml")))
        return {
            name: _xlsx(part(archive, path), lengths, is_stale)
            for name, path in sheet_paths(archive).items()
        }


def _check(rows: int, columns: int, text: int = 0) -> None:
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"a sheet spans {rows:,} rows and {columns:,} columns, and the limit is "
            f"{MAX_CELLS:,} cells; delete stray cells far from the puzzles, or save it as CSV"
        )
    if text > MAX_BYTES:
        raise InputError(f"its cells hold more than {MAX_BYTES >> 20} MB; save it as CSV")


def _xlsx(xml: bytes, lengths: list[int], is_stale: bool) -> dict[tuple[int, int], str]:
    columns: set[bytes] = set()
    rows = 0
    for cell in _FILLED.finditer(xml):
        columns.add(cell[1])
        rows = max(rows, int(cell[2]))
    uses = Counter(int(use[1]) for use in _SHARED.finditer(xml))
    text = sum(lengths[index] * times for index, times in uses.items() if index < len(lengths))
    _check(rows, max(map(column_of, columns), default=0) + 1, text)
    faults: dict[tuple[int, int], str] = {}
    for pattern in _ERROR, _PLACEHOLDER if is_stale else _NO_VALUE:
        for found in pattern.finditer(xml):
            start = xml.rfind(b"<c ", max(found.start() - 2**14, 0), found.start())
            cell = _FILLED.match(xml, max(start, 0))
            if cell and (pattern is not _NO_VALUE or b't="str"' not in cell[0]):
                shown = "#ERROR!" if pattern is _ERROR else NOT_COMPUTED
                faults[int(cell[2]) - 1, column_of(cell[1])] = shown
    return faults


def _ods(xml: bytes) -> Faults:
    faults: Faults = {}
    text = 0
    widest = Counter[str]()
    for sheet, rows, columns, found in ods_elements(xml):
        kind, tag = found.groups()
        if kind.endswith(b"cell") and (b"value-type=" in tag or b"formula=" in tag):
            widest[sheet] = max(widest[sheet], columns.stop)
            if (copies := len(rows) * len(columns)) > 1 and not tag.endswith(b"/"):
                text += copies * (xml.find(b"</table:", found.end()) - found.end())
            _check(rows.stop, widest[sheet], text)
            shown = faults.setdefault(sheet, {})
            if b'value-type="error"' in tag:
                shown |= {(rows.start, column): "#ERROR!" for column in columns[:99]}
            elif b"value-type=" not in tag and tag.endswith(b"/"):
                shown[rows.start, columns.start] = NOT_COMPUTED
    return faults
