"""The kinds of text that can be read a piece at a time, and the shape of their commonest line.

A line of that shape is a classic 9×9 puzzle that calls for no message, so it needs no Entry.
Every other line goes to `read`, which would give the same for these.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ....core.entry import Entry
from ....formats.delimited import rows_of
from ....formats.sheet import Sheet
from ....formats.text import LINE_END, plain
from ..classic import Sudoku
from .fields import Field, Role, is_suspect, role_of
from .json import is_our_own, parse, read_json_lines
from .links import read_foreign_json
from .plain_text.reader import read_text
from .record import record_entry
from .rule_words import rule_in
from .symbols import Reading
from .tables.columns import Columns

_PUZZLE, _KEY = "[0-9.]{81}", "[1-9]{81}"
_NUMBER = r"-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]{1,20})?"
_WORD = "[A-Za-z0-9]++"
# Neither could be cells, nor a number that was a puzzle.
_BEFORE = (
    rf"(?![0-9.]*[Ee]\+)(?=[A-Za-z]|[^ \t,;]{{1,17}}[ \t,;]{_PUZZLE}|[0-9]{{1,12}}[a-f])"
    rf"(?=.{{1,40}}[ \t,;]{_PUZZLE}){_WORD}(?:[ _.-](?!{_PUZZLE}){_WORD}){{0,3}}"
)
_AFTER = r"[A-Za-z0-9](?:[A-Za-z0-9 \t,;._'()-]{0,38}[A-Za-z0-9)])?"
_WITH_81_CELLS = re.compile(
    rb"(?:^|[ \t,;:|\"])(?=(?:[.*_-]{0,78}[0-9]){3}|\.{81})[0-9.*_-]{81}(?:[ \t,;:|\"]|\s*$)"
)


class Part(NamedTuple):
    """What a group of the pattern holds."""

    role: Role
    name: Callable[[str], str] | None = None
    """Its share of the puzzle's name."""
    is_harmless: Callable[[str], bool] | None = None
    is_about: bool = False
    """Whether it is harmless or not, whichever digits it has."""


@dataclass(frozen=True)
class Shape:
    pattern: re.Pattern[str]
    """It matches every line once. Its groups are all empty for a line of another shape."""
    parts: Sequence[Part]


@dataclass(frozen=True)
class Listing:
    read: Callable[[str, int], Iterator[Entry]]
    """It takes whole lines, and the number of the first."""
    can_end: Callable[[bytes], bool]
    """Whether the text on either side of this line's end reads the same alone."""
    shape: Callable[[str], Shape | None]
    """From the first lines. None for bare puzzles, or where there is no quick way."""
    is_plain_text: bool = False


def _shape(pattern: str, parts: Sequence[Part]) -> Shape:
    return Shape(re.compile(rf"(?:{pattern})[ ]*\n|[^\n]*\n()"), parts)


def text_listing(origin: str, reading: Reading) -> Listing:
    """A line with 81 cells in a row is never part of a grid, and takes no title."""
    name = Part(Role.NAME, str, lambda text: not rule_in(text), is_about=True)
    parts = [name, Part(Role.PUZZLE), Part(Role.KEY), name]
    gap = r"(?:[,;] ?|[ \t])"
    pattern = (
        rf"(?:(?!{_PUZZLE})({_BEFORE}){gap})?({_PUZZLE})(?:{gap}({_KEY}))?(?:{gap}({_AFTER}))?"
    )

    def shape(head: str) -> Shape | None:
        lengths = [len(line.strip()) for line in LINE_END.split(head) if len(line) >= 81]
        return None if 2 * lengths.count(81) > len(lengths) else _shape(pattern, parts)

    return Listing(
        lambda text, line: read_text(text, origin, reading, line),
        lambda line: not line.lstrip().startswith(b"#") and bool(_WITH_81_CELLS.search(line)),
        shape,
        is_plain_text=True,
    )


def table_listing(origin: str, reading: Reading, columns: Columns, delimiter: str) -> Listing:
    def read(text: str, line: int) -> Iterator[Entry]:
        return columns.entries(rows_of(text, delimiter, line), Sheet(origin, []), reading)

    def can_end(line: bytes) -> bool:
        """No cell of several lines has such a line in it."""
        is_row = re.search(rb"[0-9.]{64}", line) or line.count(delimiter.encode()) >= 80
        return bool(is_row) and line.count(b'"') % 2 == 0

    return Listing(read, can_end, lambda head: _table_shape(columns, delimiter, head))


def _table_shape(columns: Columns, delimiter: str, head: str) -> Shape | None:
    roles = [column.role for column in columns.columns]
    if columns.warning or roles.count(Role.PUZZLE) > 1 or delimiter not in ",;\t|":
        return None
    bar = re.escape(delimiter)
    text = rf'(?!#)([^{bar}"\n]{{0,60}}|"(?!#)[^"\n]{{0,60}}")'
    quote = '"' * bool(re.search(f'"{_PUZZLE}"', head))
    key_quote = '"' * bool(re.search(f'"{_KEY}"', head))

    def unquoted(cell: str) -> str:
        return plain(cell).strip().strip('"').strip()

    pieces: list[str] = []
    parts: list[Part] = []
    for column in columns.columns:
        label, role = column.label, column.role
        if column.width > 1:
            pieces.append(rf"([0-9](?:{bar}[0-9]){{80}})")
            parts.append(Part(role))
        elif role is Role.PUZZLE:
            pieces.append(f" ?{quote}({_PUZZLE}){quote}")
            parts.append(Part(role))
        elif role is Role.KEY and column.is_grid:
            pieces.append(f" ?(?:{key_quote}({_KEY}){key_quote})?")
            parts.append(Part(role))
        else:
            pieces.append(text)
            parts.append(_other(label, role, unquoted))
    return _shape(bar.join(pieces), parts)


def _other(label: str, role: Role, value_of: Callable[[str], Any]) -> Part:
    is_about = role in (Role.OTHER, Role.ABOUT)

    def is_harmless(text: str) -> bool:
        value = value_of(text)
        if is_about:
            return not is_suspect(label, role, value)
        entry = record_entry("", "." * 81, [Field(label, role, value)], Reading())
        return entry == Entry(source="", puzzle=Sudoku([0] * 81))

    def name(text: str) -> str:
        return plain(str(value_of(text))).strip()

    is_name = role in (Role.NAME, Role.ABOUT)
    return Part(
        Role.NAME if is_name else Role.OTHER,
        name if is_name else None,
        None if role is Role.NAME else is_harmless,
        is_about,
    )


def json_listing(origin: str, reading: Reading) -> Listing:
    return Listing(
        lambda text, line: read_json_lines(text, origin, reading, line), lambda _: True, _json_shape
    )


def _json_shape(head: str) -> Shape | None:
    """Objects with the keys of the first, and values as plain as its own."""
    try:
        first = parse(LINE_END.split(head.lstrip("\ufeff").lstrip(), maxsplit=1)[0])
    except ValueError:
        return None
    if not isinstance(first, dict) or is_our_own(first) or read_foreign_json(first, ""):
        return None
    pieces: list[str] = []
    parts: list[Part] = []
    string = r'"[^"\\\x00-\x1f]{0,60}"'
    for label, value in first.items():
        role = role_of(label)
        if role in (Role.PUZZLE, Role.KEY) and (grid := _json_grid(value, role)):
            pattern, part = grid, Part(role)
        elif role is Role.NAME:
            pattern = rf"({string}|0|[1-9][0-9]{{0,17}})"
            part = _other(label, role, lambda text: text.strip('"'))
        elif label == "format":
            return None
        else:
            pattern = rf"({string}|{_NUMBER}|true|false|null|\[\])"
            part = _other(label, Role.OTHER if role is Role.PUZZLE else role, json.loads)
        pieces.append(f"{re.escape(json.dumps(label))}: ?{pattern}")
        parts.append(part)
    roles = [part.role for part in parts]
    return (
        _shape(rf"\{{ ?{', ?'.join(pieces)} ?\}}", parts) if roles.count(Role.PUZZLE) == 1 else None
    )


def _json_grid(value: Any, role: Role) -> str | None:
    def listed(item: str, times: int) -> str:
        return rf"\[{item}(?:, ?{item}){{{times - 1}}}\]"

    if isinstance(value, str) and len(value) == 81:
        return f'"({_PUZZLE if role is Role.PUZZLE else _KEY})"'
    if isinstance(value, list) and len(value) in (9, 81):
        return f"({listed('[0-9]', 81) if len(value) == 81 else listed(listed('[0-9]', 9), 9)})"
    return None
