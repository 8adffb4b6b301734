"""What is drawn in a workbook, which the library that reads the cells leaves out.

In each format, a cell with no style of its own takes its row's, or else its column's.
"""

from __future__ import annotations

import io
import re
import zipfile
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from typing import Generic, TypeVar

from ...core.entry import InputError
from ..sheet import Borders
from ..text import OLE
from .parts import attribute, column_of, ods_elements, part, sheet_paths, tags

_Sides = Mapping[str, float]
"""The width of a cell's lines in points, by side."""
_SidesAt = Callable[[int, int], _Sides]
_SIDES = "left", "right", "top", "bottom"
_THIN, _MEDIUM, _THICK = 0.75, 1.75, 2.5
_WIDTHS = {
    **{"none": 0, "thin": _THIN, "medium": _MEDIUM, "dashed": _THIN / 2, "dotted": _THIN / 2},
    **{"thick": _THICK, "double": _THICK, "hair": _THIN / 2},
}
"""Excel's lines, in the order of their numbers in XLS. The rest are medium ones with dashes."""
_POINTS = {"pt": 1, "px": 0.75, "pc": 12, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4}
_XLSX_CELL = re.compile(
    rb'<(?:\w{1,9}:)?c(?=[^<>]*?\sr="([A-Z]{1,3})([0-9]{1,7})")(?:[^<>]*?\ss="([0-9]{1,6})")?'
)

_OVERLAY_PART = re.compile(r"content\.xml|xl/(?:styles|comments[\w/]*|drawings/drawing[0-9]+)\.xml")
_ACROSS = re.compile(
    rb'diagonal(?:Up|Down)="(?:1|true)"[^<>]*>(?:(?!</border>).){0,999}?<diagonal style='
    rb'|diagonal-(?:bl-tr|tl-br)="(?!none)|<xdr:cxnSp\b|<draw:line\b'
)
_NOTE = re.compile(
    rb"(?s)<(?:comment|xdr:txBody|office:annotation|draw:text-box|draw:custom-shape)\b[^<>]*>"
    rb"(.{0,4000}?)</(?:comment>|xdr:txBody|office:annotation|draw:text-box|draw:custom-shape)"
)
_T = TypeVar("_T")


class _Runs(Generic[_T]):
    """Values for runs of rows or columns, which may be millions long. They are added in order."""

    def __init__(self) -> None:
        self._runs: list[tuple[range, _T]] = []

    def add(self, span: range, value: _T) -> None:
        self._runs.append((span, value))

    def at(self, index: int) -> _T | None:
        n = bisect_right(self._runs, index, key=lambda run: run[0].stop)
        return self._runs[n][1] if n < len(self._runs) and index in self._runs[n][0] else None


def borders_of(data: bytes, sheets: list[str], origin: str) -> list[Borders]:
    """The borders on these sheets of a workbook that `sheets_of` has read."""
    try:
        if data.startswith(OLE):
            found = _xls(data, sheets)
        else:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                found = (_xlsx if "xl/workbook.xml" in archive.namelist() else _ods)(
                    archive, sheets
                )
    except Exception as error:  # xlrd raises whatever it runs into
        raise InputError(f"{origin}: the workbook's styles are damaged ({error!s:.100})") from None
    return [partial(_width, sides_at) for sides_at in found]


def overlays_of(data: bytes) -> tuple[bool, list[str]]:
    """Whether an XLSX or ODS workbook has lines across its cells; and its notes and text boxes."""
    if data.startswith(OLE):
        return False, []
    has_lines, texts = False, list[str]()
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in filter(_OVERLAY_PART.fullmatch, archive.namelist()):
            has_lines = bool(_ACROSS.search(xml := part(archive, name))) or has_lines
            for note in _NOTE.findall(xml):
                texts.append(
                    " ".join(re.sub("<[^<>]*>", " ", note.decode(errors="replace")).split())
                )
    return has_lines, texts


def _width(sides_at: _SidesAt, row: int, column: int, is_above: bool) -> float:
    """Either of two neighbours may draw the line between them."""
    own, its = ("top", "bottom") if is_above else ("left", "right")
    neighbour = sides_at(row - is_above, column - (not is_above))
    return max(sides_at(row, column).get(own, 0), neighbour.get(its, 0))


def _xlsx(archive: zipfile.ZipFile, sheets: list[str]) -> list[_SidesAt]:
    from defusedxml.ElementTree import fromstring

    has_styles = "xl/styles.xml" in archive.namelist()
    root = fromstring(part(archive, "xl/styles.xml") if has_styles else "<none/>")
    kinds = {
        n: {
            side: _WIDTHS.get(line.get("style", "none"), _MEDIUM)
            for side in _SIDES
            for line in border.iterfind(f"{{*}}{side}[@style]")
        }
        for n, border in enumerate(root.iterfind("{*}borders/{*}border"))
    }
    formats = enumerate(root.iterfind("{*}cellXfs/{*}xf"))
    styles = {n: sides for n, each in formats if (sides := kinds.get(int(each.get("borderId", 0))))}
    paths = sheet_paths(archive)
    return [_xlsx_sheet(part(archive, paths[name]) if styles else b"", styles) for name in sheets]


def _xlsx_sheet(xml: bytes, styles: Mapping[int, _Sides]) -> _SidesAt:
    def number(tag: bytes, name: str) -> int:
        return int(attribute(tag, name) or 0)

    cells = {(int(r) - 1, column_of(c)): int(s or 0) for c, r, s in _XLSX_CELL.findall(xml)}
    rows = {
        number(tag, "r") - 1: number(tag, "s")
        for tag in tags("row", xml)
        if attribute(tag, "customFormat") in ("1", "true")
    }
    columns = _Runs[int]()
    for tag in tags("col", xml):
        columns.add(range(number(tag, "min") - 1, number(tag, "max")), number(tag, "style"))
    return lambda r, c: styles.get(cells.get((r, c), rows.get(r, columns.at(c) or 0)), {})


def _xls(data: bytes, sheets: list[str]) -> list[_SidesAt]:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, on_demand=True, logfile=io.StringIO()
    )
    widths = dict(enumerate(_WIDTHS.values()))
    styles = {
        n: {side: widths.get(getattr(xf.border, f"{side}_line_style"), _MEDIUM) for side in _SIDES}
        for n, xf in enumerate(book.xf_list)
    }

    def sides_at(sheet: xlrd.sheet.Sheet, row: int, column: int) -> _Sides:
        if row < sheet.nrows and column < sheet.ncols:
            return styles.get(sheet.cell_xf_index(row, column), {})
        lines = sheet.rowinfo_map.get(row), sheet.colinfo_map.get(column)
        return next((styles[x.xf_index] for x in lines if x and x.xf_index in styles), {})

    return [partial(sides_at, book.sheet_by_name(name)) for name in sheets]


def _ods(archive: zipfile.ZipFile, sheets: list[str]) -> list[_SidesAt]:
    content = part(archive, "content.xml")
    named = part(archive, "styles.xml") if "styles.xml" in archive.namelist() else b""
    styles = _ods_styles(named + content)
    columns = defaultdict[str, _Runs[str]](_Runs)
    rows = defaultdict[str, _Runs[tuple[str, _Runs[str]]]](_Runs)
    cells = _Runs[str]()
    for sheet, down, across, found in ods_elements(content):
        kind, tag = found.groups()
        if kind == b"table-column":
            columns[sheet].add(across, attribute(tag, "table:default-cell-style-name"))
        elif kind == b"table-row":
            cells = _Runs[str]()
            rows[sheet].add(down, (attribute(tag, "table:default-cell-style-name"), cells))
        elif b"style-name=" in tag:
            cells.add(across, attribute(tag, "table:style-name"))

    def sides_at(sheet: str, row: int, column: int) -> _Sides:
        default, own = rows[sheet].at(row) or ("", _Runs[str]())
        return styles.get(own.at(column) or default or columns[sheet].at(column) or "", {})

    return [partial(sides_at, name) for name in sheets]


def _ods_styles(xml: bytes) -> dict[str, _Sides]:
    parents: dict[str, str] = {}
    styles: dict[str, dict[str, float]] = {}
    own: dict[str, float] = {}
    for tag in tags("(?:style|default-style|table-cell-properties)", xml):
        if b"table-cell-properties" in tag:
            lines = {
                s: attribute(tag, f"fo:border-{s}") or attribute(tag, "fo:border") for s in _SIDES
            }
            own |= {side: _ods_width(line) for side, line in lines.items() if line}
        else:
            own = {}
            if attribute(tag, "style:family") == "table-cell" and (
                name := attribute(tag, "style:name")
            ):
                styles[name], parents[name] = own, attribute(tag, "style:parent-style-name")

    def inherited(name: str, depth: int = 20) -> dict[str, float]:
        return (
            inherited(parents[name], depth - 1) | styles[name] if depth and name in styles else {}
        )

    return {name: inherited(name) for name in styles}


def _ods_width(line: str) -> float:
    """Of a line as in CSS: `0.74pt solid #000000`, or `thin solid`."""
    if "none" in line or "hidden" in line:
        return 0
    if length := re.search(rf"([0-9]*\.?[0-9]+)({'|'.join(_POINTS)})", line[:99]):
        width = round(4 * float(length[1]) * _POINTS[length[2]]) / 4 or _THIN / 4
    else:
        width = _THIN if "thin " in line else _THICK if "thick" in line else _MEDIUM
    if "double" in line:
        return max(width, _THICK)
    return width / 2 if re.search("dash|dot", line) else width
