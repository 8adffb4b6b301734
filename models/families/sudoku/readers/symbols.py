"""Maps the symbols in a grid's cells to digits, under the options `box` and `symbols`."""

from __future__ import annotations

import re
import string
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from ....core.entry import InputError
from ....core.reader import Document
from ..classic import LARGEST, SMALLEST, BoxChoice, Sudoku, cell_name

BLANKS = ".0-_*"
VALUES = {
    **{str(number): number for number in range(100)},
    **{f"{number:02}": number for number in range(10)},
    **{f"{number}.0": number for number in range(50)},  # as pandas writes a column with blanks
    **{letter: number for number, letter in enumerate(string.ascii_uppercase, 10)},
    **{letter: number for number, letter in enumerate(string.ascii_lowercase, 10)},
    **{blank * times: 0 for blank in BLANKS for times in (0, 1, 2)},
}
"""The digit that each symbol stands for; 0 is a blank."""

_ORDER = string.digits + string.ascii_uppercase
_RANGE = re.compile("([0-9A-Z])-([0-9A-Z])")
_USUAL = re.compile("[1-9.]+|[0-9]+")
_DIGITS = bytes.maketrans(b".0123456789", bytes([0, *range(10)]))


@dataclass(frozen=True)
class Symbols:
    """What stands for the digits 1, 2, 3 and so on."""

    marks: tuple[str, ...]

    @cached_property
    def values(self) -> Mapping[str, int]:
        """The digit that each symbol stands for; 0 is a blank."""
        values = {mark: 0 for mark, value in VALUES.items() if value == 0}
        for digit, mark in enumerate(self.marks, 1):
            padded = [mark.zfill(2)] if mark.isdigit() else []
            values |= dict.fromkeys([mark, mark.lower(), *padded], digit)
        return values

    def __len__(self) -> int:
        return len(self.marks)


@cache
def parse_symbols(text: str) -> Symbols:
    """Parse `0-F`, `1-9A-G`, `A-P`, `0-15`, or a list of all the symbols."""
    if numbers := re.fullmatch("([01])-([1-9][0-9])", text):
        marks = tuple(map(str, range(int(numbers[1]), int(numbers[2]) + 1)))
    else:
        symbolic = "".join(text.upper().replace(",", " ").split())
        marks = tuple(
            _RANGE.sub(lambda m: _ORDER[_ORDER.index(m[1]) : _ORDER.index(m[2]) + 1], symbolic)
        )
    distinct = len(set(marks)) == len(marks) and all(map(str.isalnum, marks))
    if not distinct or not SMALLEST <= len(marks) <= LARGEST:
        raise InputError(
            f"symbols must be {SMALLEST} to {LARGEST} different letters or digits, "
            f"such as 1-9A-G, 0-F or A-P, not {text!r}"
        )
    return Symbols(marks)


@dataclass(frozen=True)
class Options:
    """Sudoku's options: what the user says about a file that cannot say it itself."""

    box: BoxChoice = "auto"
    symbols: Symbols | None = None

    @classmethod
    def of(cls, document: Document) -> Options:
        box, symbols = document.options.get("box", "auto"), document.options.get("symbols")
        return cls(box, None if symbols is None else parse_symbols(symbols))

    @property
    def values(self) -> Mapping[str, int]:
        return self.symbols.values if self.symbols else VALUES

    @property
    def size(self) -> int | None:
        if self.symbols:
            return len(self.symbols)
        return self.box[0] * self.box[1] if isinstance(self.box, tuple) else None


def sudoku_from(
    cells: Sequence[str], size: int, options: Options
) -> tuple[Sudoku, Mapping[str, int]]:
    """The puzzle, and the value of each symbol, by which to read its solution."""
    symbols = options.symbols
    if symbols and len(symbols) != size:
        raise ValueError(f"the grid is {size}×{size}, but --symbols gives {len(symbols)} symbols")
    if size == 9 and not symbols and isinstance(cells, str) and _USUAL.fullmatch(cells):
        return Sudoku(cells.encode().translate(_DIGITS), options.box), VALUES  # far quicker
    values = symbols.values if symbols else _values_in(cells, size)
    digits = [values.get(cell, size + 1) for cell in cells]
    if max(digits) > size:
        strays = [cell for cell, digit in enumerate(digits) if digit > size]
        blanks = "".join(mark for mark in BLANKS if values[mark] == 0)
        digit = "one of --symbols" if symbols else f"a digit of a {size}×{size} grid"
        remedy = "; --symbols names other digits" if len(strays) > 3 and not symbols else ""
        remedy = "" if len(cells[strays[0]]) > 2 else remedy
        raise ValueError(
            f"{cell_name(strays[0], size)} is {cells[strays[0]][:20]!r}, "
            f"which is neither a blank ({blanks}) nor {digit}{remedy}"
        )
    return Sudoku(digits, options.box), values


def from_zero(size: int, numbers: bool) -> Symbols:
    return Symbols(tuple(map(str, range(size))) if numbers else tuple(_ORDER[:size]))


def _values_in(cells: Sequence[str], size: int) -> Mapping[str, int]:
    used = set(cells)
    strays = {mark for mark in used if VALUES.get(mark, 99) > size}
    blanks = {mark for mark in used if VALUES.get(mark) == 0}
    if not strays:
        zeros = blanks & {"0", "00"}
        if zeros and zeros != blanks and all(VALUES[mark] < size for mark in used):
            return _with_zero(cells, size)
        return VALUES
    if len({mark.lower() for mark in strays}) == 1 and not blanks - {""}:
        # One that is too common to be a digit, in a grid with no other blank.
        mark = min(strays)
        is_common = size < sum(map(cells.count, strays)) < len(cells)
        if len(mark) == 1 and not mark.isdigit() and is_common:
            return {**VALUES, **dict.fromkeys(strays, 0)}
    letters = used - blanks
    if 9 < size <= 26 and all(mark.isalpha() for mark in letters):
        return Symbols(tuple(string.ascii_uppercase[:size])).values
    return VALUES


def _with_zero(cells: Sequence[str], size: int) -> Mapping[str, int]:
    """The symbols' values in a grid that has 0 and another blank, but not its highest digit."""
    zeros = [n for n, cell in enumerate(cells) if cell in ("0", "00")]
    lines = Counter(line for n in zeros for line in (("r", n // size), ("c", n % size)))
    like_a_digit = len(zeros) >= 2 and max(lines.values()) == 1
    if size <= 9 and not (like_a_digit and size == 9 and len(zeros) > 2):
        return VALUES
    symbols = from_zero(size, numbers=size > 36 or any(len(cell) > 1 for cell in cells))
    if size > 9 and like_a_digit:
        return symbols.values
    raise ValueError(
        f"both 0 and another blank appear, and {size} does not, so the digits seem to start at 0; "
        f"say --symbols 0-{symbols.marks[-1]} if they do, or write every blank alike"
    )


def solution_digits(cells: Sequence[str], size: int, values: Mapping[str, int]) -> tuple[int, ...]:
    """A solution's digits, with 0 for an unknown symbol."""
    if values is VALUES and size > 9 and len(cells) == size * size:
        if cells.count("0") == size:  # the puzzle happens to have no 0
            raise ValueError(
                "the solution's digits start at 0, and the puzzle's may; say which with --symbols"
            )
        if all(map(str.isalpha, cells)):
            raise ValueError("the solution is all letters; say which they are with --symbols")
    return tuple([values.get(cell, 0) for cell in cells])


def is_symbol(cell: str, options: Options) -> bool:
    """Whether it could fill one cell of a grid."""
    return (
        len(cell) == 1
        or (len(cell) == 2 and cell.isdigit())
        or (cell != "" and cell in options.values)
    )
