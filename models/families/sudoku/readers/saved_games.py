"""Games saved by SadMan Sudoku (.sdk, .sdx) and Simple Sudoku (.ss): givens, and then progress."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from ....core.entry import Entry
from ....core.reader import Document, Reader
from ....formats.text import LINE_END
from ..classic import Sudoku
from ..pencil_marks import PencilMarks
from .fields import Field, Role, role_of
from .plain_text.reader import read_text
from .record import with_fields
from .symbols import Options

_LONGEST = 2**18
_MOVE = re.compile(r"[A-Z][0-9]{3,6}")
_OLD_ROW = re.compile(r"(?:[0-9.Xx]{3}!){2}[0-9.Xx]{3}|[-!]{9,}")
_SDX_CELL = re.compile(r"[uU][1-9]|0|(?=.)1?2?3?4?5?6?7?8?9?")
_SECTION = re.compile(r"\[([A-Za-z ]+)\]")
_PROGRESS = {"state", "pencilmarks", "pencil marks", "colours", "colors"}


def _read(document: Document) -> list[Entry]:
    """Empty if the document is not a saved game."""
    text, origin, options = document.text, document.origin, Options.of(document)
    if len(text) > _LONGEST:
        return []
    lines = [line.strip() for line in LINE_END.split(text)]
    content = [line for line in lines if line and not line.startswith("#")]
    if len(content) == 9 and any(re.search(r"(?i)\bu[1-9]\b", line) for line in content):
        first = lines.index(content[0]) + 1
        return _sdx([line.split() for line in content], f"{origin}:{first}", options)
    if content and content[0].lower() == "[puzzle]":
        return list(_sections(lines, origin, options))
    moves = 0
    while moves < len(content) and _MOVE.fullmatch(content[-1 - moves]):
        moves += 1
    grid = content[: len(content) - moves]
    is_old = bool(grid) and all(map(_OLD_ROW.fullmatch, grid)) and "!" in grid[0] + grid[-1]
    if is_old or (moves and grid and grid[-1].startswith("*-")):
        kept = "\n".join("" if _MOVE.fullmatch(line) else line for line in lines)
        return list(read_text(kept.replace("!", "|") if is_old else kept, origin, options))
    return []


def _sections(lines: list[str], origin: str, options: Options) -> Iterator[Entry]:
    kept: list[str] = []
    fields: list[Field] = []
    section = ""
    for line in lines:
        if heading := _SECTION.fullmatch(line):
            section = heading[1].lower()
            if section != "puzzle" and section not in _PROGRESS:
                role = role_of(section)
                role = role if role in (Role.SOLUTION, Role.RULE) else Role.KIND
                fields.append(Field(section, role, ""))
        elif section and section != "puzzle" and section not in _PROGRESS:
            fields[-1] = fields[-1]._replace(value=f"{fields[-1].value} {line}")
        kept.append(line if section == "puzzle" and not heading else "")
    for entry in read_text("\n".join(kept), origin, options):
        try:
            yield with_fields(entry, fields, options.values)
        except ValueError as error:
            yield replace(entry, puzzle=None, error=str(error))


def _sdx(rows: list[list[str]], source: str, options: Options) -> list[Entry]:
    """A lone digit is a given, `u5` was entered by the player, and others are candidates."""
    cells = [cell for row in rows for cell in row]
    if sum(bool(_SDX_CELL.fullmatch(cell)) for cell in cells) < 72:
        return []
    try:
        for number, row in enumerate(rows, 1):
            if len(row) != 9:
                raise ValueError(f"row {number} has {len(row)} cells, not 9")
            if odd := [cell for cell in row if not _SDX_CELL.fullmatch(cell)]:
                raise ValueError(f"row {number} has {odd[0]!r:.20}, not a digit or candidates")
        sudoku = Sudoku([int(cell) if len(cell) == 1 else 0 for cell in cells], options.box)
    except ValueError as error:
        return [Entry(source=source, error=str(error), text="\n".join(map(" ".join, rows)))]
    marks = [range(1, 10) if cell == "0" else map(int, cell.lstrip("uU")) for cell in cells]
    filled = [n for n, cell in enumerate(cells) if sudoku.givens[n] or cell[0] in "uU"]
    return [Entry(source=source, puzzle=sudoku, position=PencilMarks(sudoku, marks, filled))]


SAVED_GAME = Reader(
    lambda document: bool(document.cached(_read)),
    lambda document: document.cached(_read),
    is_sure=False,
)
