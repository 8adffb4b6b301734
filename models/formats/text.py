"""Decoding bytes to text, and replacing Unicode look-alikes with ASCII."""

from __future__ import annotations

import codecs
import re

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
LINE_END = re.compile(r"\r\n?|\n")
"""Not splitlines(): it also breaks at characters that no editor counts as ending a line."""

_PLAIN = {
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # full-width
    **dict.fromkeys([0xA0, 0x2007, 0x2009, 0x202F, 0x3000], " "),
    **dict.fromkeys([0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF], ""),
    **dict.fromkeys(range(0x2500, 0x2580), "+"),  # box drawing
    **dict.fromkeys(map(ord, "─━═"), "-"),
    **dict.fromkeys(map(ord, "│┃║"), "|"),
    **dict.fromkeys(map(ord, "·・□"), "."),
    0x2026: "...",  # autocorrect makes an ellipsis of three blanks
}


def plain(text: str) -> str:
    return text if text.isascii() else text.translate(_PLAIN)


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, OLE))


def is_text(data: bytes) -> bool:
    head = decode(data[: 4 * 4097])
    return not (is_workbook(data) or head.count("\0", 0, 4096) > 3 or head.startswith("%PDF"))


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, if a byte order mark or the places of zero bytes show it."""
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    for high, low, name in (1, 0, "utf-16-le"), (0, 1, "utf-16-be"):
        highs = head[high:256:2]
        if len(highs) >= 8 and highs.count(0) > 0.8 * len(highs) and 0 not in head[low:256:2]:
            return name
    return None


def decode(data: bytes) -> str:
    encoding = wide_encoding(data)
    return data.decode(encoding, errors="replace") if encoding else decode_lines(data)


def decode_lines(data: bytes) -> str:
    """Decode UTF-8, with Windows-1252 for other lines. A wrong guess can garble only a name."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        lines = data.splitlines(keepends=True)
        if len(lines) > 1:
            return "".join(map(decode_lines, lines))
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
