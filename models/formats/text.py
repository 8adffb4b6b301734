"""Decoding bytes to text, and replacing Unicode look-alikes with ASCII."""

from __future__ import annotations

import io
import re
from importlib import import_module

from ..core.entry import InputError

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_PACKERS = {b"\x1f\x8b": "gzip", b"\xfd7zXZ": "lzma", b"]\0\0": "lzma", b"BZh91AY": "bz2"}
_MOST_UNPACKED = 2**28
LINE_END = re.compile(r"\r\n?|\n")
"""Not splitlines(): it also breaks at characters that no editor counts as ending a line."""

_RANKS = {"utf_8": 0, "cp1252": 1, "cp1251": 1} | dict.fromkeys(
    ["utf_16", "utf_32", "utf_16_le", "utf_16_be"], 2
)
"""The candidates. The library is made for prose, and by itself would find Chinese or Russian
tidier than a grid's dots and borders. A reading that is full of NULs comes last."""
_PLAIN = {
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # full-width
    **dict.fromkeys([0xA0, 0x2007, 0x2009, 0x202F, 0x3000], " "),
    **dict.fromkeys([0x200B, 0x200E, 0x200F, 0x2060], ""),
    **dict.fromkeys(range(0x2500, 0x2580), "+"),  # box drawing
    **dict.fromkeys(map(ord, "─━═"), "-"),
    **dict.fromkeys(map(ord, "│┃║"), "|"),
    **dict.fromkeys(map(ord, "·・□"), "."),
    0x2026: "...",  # autocorrect makes an ellipsis of three blanks
}
_NOT_ASCII = re.compile("[^\0-\x7f].{0,200}")
"""Translating is slow, so it skips to where there is work."""


def plain(text: str) -> str:
    return text if text.isascii() else _NOT_ASCII.sub(lambda run: run[0].translate(_PLAIN), text)


def is_packed(data: bytes) -> bool:
    return data.startswith(tuple(_PACKERS))


def unpack(data: bytes, origin: str) -> bytes:
    """The content of a gzip, xz, lzma or bzip2 file."""
    module = import_module(next(name for mark, name in _PACKERS.items() if data.startswith(mark)))
    try:
        with module.open(io.BytesIO(data)) as file:
            content = file.read(_MOST_UNPACKED + 1)
    except Exception as error:  # each module has errors of its own
        raise InputError(f"{origin}: it is packed, but damaged or cut short ({error})") from None
    if len(content) > _MOST_UNPACKED:
        raise InputError(f"{origin}: it unpacks to over {_MOST_UNPACKED >> 20} MB; unpack it first")
    return content


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, OLE))


def encoding_of(data: bytes) -> str:
    """The likeliest encoding. If none fits, UTF-8, so that decoding names a byte at fault."""
    from charset_normalizer import from_bytes  # a typed puzzle does without it

    found = from_bytes(data, cp_isolation=[*_RANKS], threshold=100, preemptive_behaviour=False)
    best = min(
        found,
        key=lambda each: (
            str(each).count("\0", 0, 4096) > 3,
            _RANKS[each.encoding],
            each.chaos + 0.4 * (each.encoding == "cp1251"),  # or Müller may become Mьller
        ),
        default=None,
    )
    return best.encoding if best else "utf_8"


def decode(content: bytes | str, encoding: str | None = None) -> str:
    """A user's file as text, without byte-order marks: joined files have them in the middle too."""
    try:
        if isinstance(content, bytes):
            content = content.decode(encoding or encoding_of(content))
    except UnicodeError as error:
        raise undecodable(error) from None
    return content.replace("\ufeff", "")


def undecodable(error: UnicodeError) -> InputError:
    cause = str(error)
    if isinstance(error, UnicodeDecodeError):
        line = error.object.count(b"\n", 0, error.start) + 1
        cause = f"the byte {error.object[error.start]:#04x} in line {line} is not {error.encoding}"
    return InputError(f"{cause}; name the file's encoding with --encoding")


def model_ending(path: str) -> str:
    """For a modelling language's file, packed or not: "mzn", "dzn", "fzn" or "json". Or else ""."""
    found = re.search(r"\.([mdf]zn|json)(?:\.(?:gz|xz|bz2|lzma))?$", path[-12:].lower())
    return found[1] if found else ""
