"""Writers of plain text, JSON and XML. Each gives the lines of a file."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from html import escape
from itertools import chain, islice
from typing import Any

from ....core.entry import Entry
from ....core.wording import printable
from ..base import BaseSudoku
from ..classic import Sudoku
from ..pencil_marks import PencilMarks
from ..puzzle_json import to_json
from ..readers.links.puzz_link import write_puzz_link
from ..readers.plain_text.lines import split_line
from ..variant import JSON_HEADER
from .conversions import marked, sudoku_in

_SYMBOLS = ".123456789ABCDEFGHIJKLMNOP"


def one_line(name: str) -> str:
    return printable(" ".join(name.split()))


def as_typed(entry: Entry) -> str:
    """An invalid row on one line. A backslash stands for a line's end, so no grid is joined up."""
    # A table's row has the name among its cells.
    text = entry.text.removeprefix(f"{entry.name},").removesuffix(f",{entry.name}")
    return " \\ ".join(map(one_line, (text or entry.error).splitlines()))


def title(name: str) -> str:
    """The name as a title that cannot be taken for cells, as "17" could; or else nothing."""
    texts = one_line(name), f"Grid {one_line(name)}"
    return next((text for text in texts if split_line(0, text).is_title()), "")


def lines(entries: Iterable[Entry]) -> Iterator[str]:
    """A Sudoku or a candidate string, then any answers, then the name as a comment."""
    for entry in entries:
        line = _with_answers(entry) if entry.puzzle else as_typed(entry)
        yield f"{line} # {one_line(entry.name)}" if entry.name else line


def _with_answers(entry: Entry) -> str:
    puzzle, keys, count = entry.puzzle, entry.known_solutions, entry.known_count
    assert puzzle
    size, texts = sudoku_in(puzzle).size, [str(puzzle), *map(puzzle.format, keys)]
    if size > 9 and (count is not None or len(keys) > 1):
        # Only one grid can follow spaced numbers, so these are written a symbol to a cell.
        if size >= len(_SYMBOLS):
            return " ".join(texts[:2])
        head = _as_symbols(puzzle.givens) if isinstance(puzzle, Sudoku) else texts[0]
        texts = [head, *map(_as_symbols, keys)]
    return " ".join(texts) if count is None else ":".join([texts[0], str(count), *texts[1:]])


def _as_symbols(digits: Sequence[int]) -> str:
    return "".join(_SYMBOLS[digit] if 0 <= digit < len(_SYMBOLS) else "." for digit in digits)


def links(entries: Iterable[Entry]) -> Iterator[str]:
    return (write_puzz_link(sudoku_in(entry.puzzle)) for entry in entries)


def sdm(entries: Iterable[Entry]) -> Iterator[str]:
    return (str(entry.puzzle).replace(".", "0") for entry in entries)


def rows(entries: Iterable[Entry]) -> Iterator[str]:
    return _titled(entries, lambda entry: _bare(sudoku_in(entry.puzzle)))


def grids(entries: Iterable[Entry]) -> Iterator[str]:
    def draw(entry: Entry) -> list[str]:
        sudoku = sudoku_in(entry.puzzle)
        return _bordered(sudoku, _cells(sudoku))

    return _titled(entries, draw)


def marks(entries: Iterable[Entry]) -> Iterator[str]:
    return _titled(entries, lambda entry: _mark_grid(marked(entry.puzzle)))


def sdk(entries: Iterable[Entry]) -> Iterator[str]:
    for entry in entries:
        if entry.name:
            yield f"#D{one_line(entry.name)}"
        yield from _bare(sudoku_in(entry.puzzle))


def ss(entries: Iterable[Entry]) -> Iterator[str]:
    """With a position, as Simple Sudoku copies it: the givens, any progress, and the marks."""
    for entry in entries:
        sudoku, position = sudoku_in(entry.puzzle), entry.position
        yield from _simple_sudoku(sudoku)
        if isinstance(position, PencilMarks):
            cells = enumerate(position.candidates)
            progress = Sudoku(each[0] if cell in position.filled else 0 for cell, each in cells)
            if progress != sudoku:
                yield from ["", *_simple_sudoku(progress)]
            yield from ["", *_mark_grid(position)]


def sdx(entries: Iterable[Entry]) -> Iterator[str]:
    """Each cell's candidates. A `u` marks a digit that was entered, not given."""
    for entry in entries:
        position = marked(entry.puzzle)
        # With a `u` the marks read as progress, which does not bind the solution.
        filled = position.filled if entry.position else ()
        entered = {cell for cell in filled if not position.sudoku.givens[cell]}
        cells = ["u" * (cell in entered) + text for cell, text in enumerate(_groups(position))]
        yield from map(" ".join, _cut(cells, 9))


def _titled(entries: Iterable[Entry], draw: Callable[[Entry], list[str]]) -> Iterator[str]:
    for number, entry in enumerate(entries):
        if number:
            yield ""
        if entry.name:
            yield title(entry.name) or f"# {one_line(entry.name)}"
        yield from draw(entry)


def _cut(cells: Sequence[str], length: int) -> list[Sequence[str]]:
    return [cells[start : start + length] for start in range(0, len(cells), length)]


def _cells(sudoku: Sudoku) -> list[str]:
    return [str(given or ".").rjust(len(str(sudoku.size))) for given in sudoku.givens]


def _groups(position: PencilMarks) -> list[str]:
    return ["".join(map(str, each)) for each in position.candidates]


def _bare(sudoku: Sudoku) -> list[str]:
    return list(map((" " if sudoku.size > 9 else "").join, _cut(_cells(sudoku), sudoku.size)))


def _simple_sudoku(sudoku: Sudoku) -> list[str]:
    drawn = ["|".join([row[:3], row[3:6], row[6:]]) for row in _bare(sudoku)]
    return [*drawn[:3], "-" * 11, *drawn[3:6], "-" * 11, *drawn[6:]]


def _mark_grid(position: PencilMarks) -> list[str]:
    return _bordered(position.sudoku, _groups(position))


def _bordered(sudoku: Sudoku, cells: Sequence[str]) -> list[str]:
    size = sudoku.size
    high, wide = sudoku.box or (size, size)
    widths = [max(map(len, cells[column::size])) for column in range(size)]
    drawn: list[str] = []
    border = ""
    for number, row in enumerate(_cut(cells, size)):
        padded = [cell.ljust(width) for cell, width in zip(row, widths, strict=True)]
        stacks = [f" {' '.join(stack)} " for stack in _cut(padded, wide)]
        border = f"+{'+'.join('-' * len(stack) for stack in stacks)}+"
        drawn += [border] * (number % high == 0) + [f"|{'|'.join(stacks)}|"]
    return [*drawn, border]


def json_lines(entries: Iterable[Entry]) -> Iterator[str]:
    return (json.dumps(_object(entry)) for entry in entries)


def json_file(entries: Iterable[Entry]) -> Iterator[str]:
    """One puzzle is an object, with a line for each key and rule. Several are a list of them."""
    entries = iter(entries)
    first, *second = islice(entries, 2)
    if not second:
        yield _laid_out(first, "")
        return
    yield "["
    for entry in chain(second, entries):
        yield f"{_laid_out(first, '  ')},"
        first = entry
    yield from [_laid_out(first, "  "), "]"]


def _object(entry: Entry) -> dict[str, Any]:
    if not entry.puzzle:
        with suppress(ValueError, RecursionError):
            if isinstance(typed := json.loads(entry.text), dict):
                return typed  # pyright: ignore[reportUnknownVariableType]
        return {"puzzle": as_typed(entry)} | ({"name": entry.name} if entry.name else {})
    puzzle = entry.puzzle
    data = to_json(puzzle) if isinstance(puzzle, BaseSudoku) else JSON_HEADER | puzzle.to_dict()
    keys = list(map(puzzle.format, entry.known_solutions))
    besides = {"name": entry.name, "solution": keys and keys[0], "warning": entry.warning}
    besides |= {"parameters": dict(entry.parameters)}
    return data | {key: value for key, value in besides.items() if value}


def _laid_out(entry: Entry, indent: str) -> str:
    def text(key: str, value: Any) -> str:
        if key != "rules" or not (value and isinstance(value, list)):
            return json.dumps(value)
        return "[\n" + ",\n".join(f"    {json.dumps(rule)}" for rule in value) + "\n  ]"

    pairs = ",\n".join(f'  "{key}": {text(key, value)}' for key, value in _object(entry).items())
    return indent + f"{{\n{pairs}\n}}".replace("\n", f"\n{indent}")


def opensudoku(entries: Iterable[Entry]) -> Iterator[str]:
    yield from ['<?xml version="1.0" encoding="UTF-8"?>', "<opensudoku>", "  <name>Puzzles</name>"]
    for entry in entries:
        name = f' name="{escape(one_line(entry.name))}"' if entry.name else ""
        yield f'  <game data="{str(entry.puzzle).replace(".", "0")}"{name} />'
    yield "</opensudoku>"
