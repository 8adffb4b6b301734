"""XLSX, XLS and ODS workbooks, as sheets of texts."""

from __future__ import annotations

import io
import re
from typing import Any

from ..core.entry import InputError
from .sheet import Row, Sheet
from .text import OLE, ZIP, plain

# The records of a cell, and of a formula, whose value is an error.
_XLS_ERROR = re.compile(
    rb"(?s)\x05\x02\x08\x00.{6}[\x00\x07\x0f\x17\x1d\x24\x2a]\x01"
    rb"|\x06\x00..{7}\x02\x00[\x00\x07\x0f\x17\x1d\x24\x2a]\x00\x00\x00\xff\xff"
)


def hides_errors(data: bytes) -> bool:
    """Whether it has errors such as #REF! in cells that we cannot place."""
    return data.startswith(OLE) and bool(_XLS_ERROR.search(data))


def sheets_of(data: bytes, origin: str) -> list[Sheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    from .workbook_limits import inspect

    try:
        faults = inspect(data) if data.startswith(ZIP) else {}
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        values = {name: book.get_sheet_by_name(name).to_python(False) for name in names}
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
