"""Splits one line of text into its cells, what follows them, and its comment."""

from __future__ import annotations

import re
import string
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from math import isqrt
from typing import Literal

from ...classic import LARGEST
from ..symbols import BLANKS, VALUES, Symbols

SEPARATORS = ',;:|"#\u00a0' + string.whitespace
LONG = 14
"""An unbroken run of this many cells is never just one box of a row."""

FIELD = re.compile(f"[^{re.escape(SEPARATORS)}]+")
_COMMENT = re.compile(r"\s#")
_RULE = re.compile(r"[-+=*_|\s]+")
_GRID = re.compile(r"(?=[0._*-]*[1-9A-P])(?:[0-9._*-]{16}|[0-9A-P._*-]{81})")
_LONG_RUN = re.compile(f"[0-9.]{{{LARGEST + 1},}}")
_WORD = re.compile(r"[^\W\d_]{3}")
_NUMBERED = re.compile(
    r"(?:N[or°º]\.? ?|№ ?|p\. ?)[0-9]{1,5}(?:[ :,]+[^\W\d].*)?"
    r"|[0-9]{1,4}[.):]?(?: -)? +[^\W\d_](?!xx|oo)[a-zà-ÿ]{2}\D*[0-9]{0,4}"
    r"|(?:19|20)[0-9]{2}-[01][0-9]-[0-3][0-9]|[0-3]?[0-9][./][0-3]?[0-9][./](?:19|20)[0-9]{2}"
)
"""Titles with more digits than letters: `No. 12`, `3. Easy`, and dates."""


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    cells: Sequence[str]
    rest: str
    """What follows the cells, up to a comment."""
    comment: str
    after_gap: bool
    """Whether an empty line or a comment comes just before."""
    before: str = ""
    """A name that comes before the cells."""
    form: Literal["cells", "groups", "library", "link", "exponent"] = "cells"
    symbolic: Sequence[str] | None = None
    """The cells as they are written, if that is in the user's own symbols."""

    @property
    def body(self) -> str:
        """The text without its comment."""
        return _COMMENT.split(self.text, maxsplit=1)[0] if "#" in self.text else self.text

    @property
    def width(self) -> int:
        return len(self.cells)

    def digits(self) -> list[int]:
        """The digits that can be read, blanks left out."""
        return [digit for cell in self.cells if (digit := VALUES.get(cell))]

    def stands_alone(self) -> bool:
        """Whether this has a form that only a whole puzzle has."""
        return bool(self.before) or self.form != "cells"

    def is_words(self) -> bool:
        """Whether this is a title or other prose, not an attempt at cells."""
        if self.stands_alone() or self.symbolic:
            return False
        if isinstance(self.cells, str) and _LONG_RUN.fullmatch(self.cells):  # the usual case
            return False
        if self.width > LARGEST and sum(map(VALUES.__contains__, self.cells)) > self.width / 2:
            return False
        if _NUMBERED.fullmatch(self.text):
            return True
        start = self.text.lstrip(string.punctuation + " ")
        marks = sum(mark in string.digits or mark in BLANKS for mark in self.text)
        if not _WORD.match(start) and 2 * marks >= sum(map(str.isalpha, self.text)):
            return False
        letters = {cell for cell in self.cells if VALUES.get(cell, 99) > 9}
        if self.width >= 4 and len(letters) == 1 and not self.rest.strip(SEPARATORS):
            return False  # the letter may be its blank
        # Above 9×9 letters are digits, so a word may yet be a row.
        from_a = 9 if self.blanks() and not self.rest.strip(SEPARATORS) else 0
        letters_fit = all(VALUES.get(cell, 99) <= self.width + from_a for cell in self.cells)
        return not (self.width > 9 and letters_fit)

    def is_title(self) -> bool:
        """Whether this is words that could not be hiding a puzzle."""
        if not self.is_words():
            return False
        digits = sum(mark in string.digits for mark in self.text)
        blanks = sum(mark in BLANKS and mark != "0" for mark in self.text)
        unbroken = max(map(len, FIELD.findall(self.text)), default=0)
        return not (digits >= 3 and max(digits + blanks, unbroken) >= 16)

    def has_late_grid(self) -> bool:
        """Whether a grid follows something that could not be set apart as its name."""
        return self.width < 16 and any(map(_GRID.match, FIELD.findall(self.rest)))

    def is_drawn(self) -> bool:
        """Whether this could be a border. One of dashes alone could also be a row of blanks."""
        return bool(_RULE.fullmatch(self.text))

    def is_border(self) -> bool:
        """Whether this is drawn with a mark that no row of blanks has."""
        return self.is_drawn() and ("+" in self.text or "=" in self.text)

    def blanks(self) -> set[str]:
        """The marks that it uses for blanks."""
        return {cell[:1] for cell in self.cells if VALUES.get(cell) == 0}


def split_line(number: int, text: str, after_gap: bool = False) -> Line:
    text = text.strip()
    body, *comment = _COMMENT.split(text, maxsplit=1)
    cells, rest = _split_cells(body)
    return Line(number, text, cells, rest, "".join(comment).strip(), after_gap)


def _split_cells(body: str) -> tuple[Sequence[str], str]:
    first = FIELD.search(body)
    if first and len(first[0]) >= LONG:
        return first[0], body[first.end() :]
    if "," in body:
        # Between commas an empty field is a blank, so it must keep its place.
        cells = [cell.strip() for cell in body.split(",")]
        if all(len(cell) <= 2 for cell in cells):
            return cells, ""
    fields = list(FIELD.finditer(body))
    if not first:
        return "", ""
    # Two to four pairs are the boxes of a small row ("1. .4"), not two-digit numbers.
    pairs = len(fields) <= 4 and all(len(field[0]) == 2 for field in fields)
    if len(first[0]) <= 2 and not pairs:
        fields = list(takewhile(lambda field: len(field[0]) <= 2, fields))
        fields = _without_solution(_without_name(fields, body))
        return [field[0] for field in fields], body[fields[-1].end() :]
    fields = list(takewhile(lambda field: len(field[0]) == len(first[0]), fields))
    return "".join(field[0] for field in fields), body[fields[-1].end() :]


def _without_name(fields: list[re.Match[str]], body: str) -> list[re.Match[str]]:
    """Drop the start of a name ("by Bob", "- Monday") from the end of spaced cells."""
    *others, last = (field[0] for field in fields)
    if len(others) < LONG:
        return fields
    if last not in VALUES:
        is_name = len(last) == 2 and last[0].isalpha()
    else:
        alike = any(map(str.isalpha, others)) if last.isalpha() else last in others
        is_name = not (last.isdigit() or alike) and bool(FIELD.search(body, fields[-1].end()))
    return fields[:-1] if is_name else fields


def _without_solution(fields: list[re.Match[str]]) -> list[re.Match[str]]:
    """Cut spaced numbers in two if they are a puzzle and then a full grid."""
    half = len(fields) // 2
    size = isqrt(half)
    if size < 4 or len(fields) != 2 * size * size:
        return fields
    full = all(1 <= VALUES.get(field[0], 0) <= size for field in fields[half:])
    return fields[:half] if full else fields


def in_symbols(line: Line, symbols: Symbols) -> Line:
    """The line with numbers for cells, if it is an attempt at a puzzle or a row."""
    values, size, body = symbols.values, len(symbols), line.body

    def fits(cells: Line | str, widths: tuple[int, ...]) -> bool:
        marks = cells if isinstance(cells, str) else cells.cells
        near = any(abs(len(marks) - width) <= width // 8 for width in widths)
        return near and sum(mark not in values for mark in marks) <= len(marks) // 8

    if line.is_drawn():
        return line
    if not fits(line, (size, size * size)):
        grid = next((field for field in FIELD.finditer(body) if fits(field[0], (size**2,))), None)
        if grid is None:
            return line
        before = body[: grid.start()].strip(SEPARATORS)
        if len(before) > size * size / 2:  # it may be the puzzle, and this its solution
            return line
        line = replace(line, cells=grid[0], rest=body[grid.end() :], before=before)
    numbers = [
        "?" if mark not in values else str(values[mark]) if values[mark] else mark
        for mark in line.cells
    ]
    return replace(line, cells=numbers, symbolic=line.cells)
