"""Formats that we know and do not read. Each is refused by its name, never taken for a puzzle."""

from __future__ import annotations

import re

from ..core.reader import Document
from .text import is_workbook

_TEXTS = {
    "a linear program in MPS": r"(?ms)(?:\*.*?)?^NAME\b.{0,200}?^ROWS\b",
    "a linear program in LP format": r"(?ims).{0,2000}?^(?:min|max)imi[sz]e\b.*?^subject to\b",
    "a problem in SMT-LIB": r"(?:\s*+;[^\r\n]*+)*+\s*+\((?:set-logic|set-info|declare-)",
    "a game record in SGF": r"\s*\(;(?![^()]*GM\[Othello)\s*[A-Z]{2}\[",
    "a puzzle file of puzz.link (pzprv3)": r"\s*pzprv3\b",
    "a saved game of Simon Tatham's collection (give its game ID)": r"SAVEFILE:41:",
    "an RTF document": r"\{\\rtf",
}
_BINARIES = {
    "a file packed with gzip": b"\x1f\x8b",
    "a file packed with xz": b"\xfd7zXZ",
    "a PDF document": b"%PDF",
    "a PNG picture": b"\x89PNG",
    "a JPEG picture": b"\xff\xd8\xff",
}
BINARY_MARKS = tuple(_BINARIES.values())
_GLANCE = 2**14


def refusal(document: Document) -> str:
    """Why the document is not read; empty if it may be."""
    if is_workbook(data := document.binary):
        return "this family cannot be read from a workbook; save the sheet as CSV"
    if data:
        name = next((f"{name}, " for name, mark in _BINARIES.items() if data.startswith(mark)), "")
        return f"{name}not a text file or a workbook; save the puzzles as plain text, CSV or XLSX"
    head = document.text[:_GLANCE]
    name = next((name for name, pattern in _TEXTS.items() if re.match(pattern, head)), "")
    return name and f"it is {name}, which puzzlebench does not read"
