"""The XML inside XLSX and ODS files. It is scanned, since a tree of it may not fit in memory."""

from __future__ import annotations

import html
import re
import zipfile
from collections.abc import Iterator

from ...core.entry import InputError

MAX_BYTES = 2**29
_ODS_TAG = re.compile(
    rb"<table:(table(?:-column|-row|-cell)?|covered-table-cell)((?:[\s/][^<>]*)?)>"
)


def column_of(letters: bytes) -> int:
    """The column, from 0, that letters such as `AB` name."""
    return sum((letter - 64) * 26**n for n, letter in enumerate(letters.upper()[::-1])) - 1


def part(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as part:
        xml = part.read(MAX_BYTES)
    if b"<!ENTITY" in xml:
        raise InputError("XML that declares entities is not read")
    return xml


def tags(name: str, xml: bytes) -> list[bytes]:
    return re.findall(rb"<(?:\w{1,9}:)?%b\s(?:[^<>\"]|\"[^<\"]*\")*>" % name.encode(), xml)


def attribute(tag: bytes, name: str) -> str:
    found = re.search(rb"\s%b=(\"[^\"]*\"|'[^']*')" % name.encode(), tag)
    return html.unescape(found[1][1:-1].decode(errors="replace")) if found else ""


def sheet_paths(archive: zipfile.ZipFile) -> dict[str, str]:
    targets = {
        attribute(tag, "Id"): attribute(tag, "Target").removeprefix("/").removeprefix("xl/")
        for tag in tags("Relationship", part(archive, "xl/_rels/workbook.xml.rels"))
    }
    return {
        attribute(tag, "name"): "xl/" + targets[attribute(tag, r"\w+:id")]
        for tag in tags("sheet", part(archive, "xl/workbook.xml"))
    }


def ods_elements(xml: bytes) -> Iterator[tuple[str, range, range, re.Match[bytes]]]:
    """Each column, row and cell: its sheet, the rows and columns that it spans, and its tag."""
    sheet, rows, columns = "", range(0), range(0)
    for found in _ODS_TAG.finditer(xml):
        kind, tag = found.groups()
        times = 1
        if b"-repeated=" in tag:
            times = int(attribute(tag, "table:number-(?:rows|columns)-repeated") or 1)
        if kind == b"table":
            sheet, rows, columns = attribute(tag, "table:name"), range(0), range(0)
            continue
        if kind == b"table-row":
            rows, columns = range(rows.stop, rows.stop + times), range(0)
        else:
            columns = range(columns.stop, columns.stop + times)
        yield sheet, rows, columns, found
