"""The formats that can be written, and what each can hold."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from itertools import groupby
from pathlib import Path

from ....core.entry import Entry
from ....pencil.formats.writer import lines_of
from ....pencil.puzzle import PencilPuzzle
from ..base import BaseSudoku
from ..classic import LARGEST, Box, resolve_box
from ..pencil_marks import PencilMarks
from ..readers.links.puzz_link import BOXES
from ..variant import Variant
from . import tables, text
from .conversions import marked, simplify, sudoku_in

_Write = Callable[[Iterable[Entry], Path], None]
_LOST_WARNING = "would lose its warning ({}), unless you say --drop-warnings"


@dataclass(frozen=True)
class Format:
    name: str
    ending: str
    write: _Write
    _: KW_ONLY
    sizes: Container[int] = range(LARGEST + 1)
    several: bool = True
    marks: bool = False
    """Whether every puzzle is written as its candidates."""
    position: bool = False
    """Whether pencil marks can stand beside the givens."""
    everything: bool = False
    invalid: bool = False
    """Whether a row that could not be read can be written as it was typed."""
    columns: bool = False
    """Whether it keeps the other columns of a table, such as an author."""

    def loss(self, entry: Entry) -> str | None:
        """Why the entry cannot be written, in words that follow the format's name."""
        if not entry.puzzle:
            return None if self.invalid else "cannot hold a row that could not be read"
        if isinstance(entry.puzzle, PencilPuzzle):
            return None if self.everything else self._pencil_loss(entry)
        puzzle = entry.puzzle if self.everything else simplify(entry.puzzle)
        if not isinstance(puzzle, BaseSudoku):
            return f"cannot hold a puzzle of the family {puzzle.family}"
        if self.everything:
            return None
        if isinstance(puzzle, Variant):
            rules = [*puzzle.rule_names(), *puzzle.unknown_rules]
            return f"would lose its rules ({', '.join(rules) or 'its boxes'})"
        if entry.warning:
            return _LOST_WARNING.format(entry.warning)
        beside = entry.position and not self.position
        if (beside or isinstance(puzzle, PencilMarks)) and not self.marks:
            return "would lose its pencil marks"
        size, box = sudoku_in(puzzle).size, sudoku_in(puzzle).box
        if box is None:
            return "would not say that it has no boxes"
        if box != _usual_box(size):
            return f"would lose its boxes of {box[0]}×{box[1]}"
        if not self.sizes:
            return "cannot hold a Sudoku"
        if size not in self.sizes:
            return f"cannot hold a {size}×{size} grid"
        if self.marks and self.name != "candidates":
            marks = marked(entry.position or puzzle)
            if () in marks.candidates:
                cell = marks.variable_name(marks.candidates.index(()))
                return f"cannot show that {cell} has no candidate"
        return None

    def _pencil_loss(self, entry: Entry) -> str | None:
        try:
            lines_of(entry, self.name)
        except ValueError as error:
            return str(error)
        return _LOST_WARNING.format(entry.warning) if entry.warning else None

    def fit(self, entry: Entry) -> Entry:
        """The entry as it is written. It must have no `loss`."""
        if not entry.puzzle:
            return entry
        puzzle = entry.puzzle if self.position else entry.position or entry.puzzle
        puzzle = puzzle if self.everything else simplify(puzzle)
        puzzle = marked(puzzle) if self.marks else puzzle
        return entry if puzzle is entry.puzzle else replace(entry, puzzle=puzzle)


def _usual_box(size: int) -> Box:
    try:
        return resolve_box(size, "auto")
    except ValueError:
        return None


def _text(lines: Callable[[Iterable[Entry]], Iterator[str]]) -> _Write:
    def write(entries: Iterable[Entry], path: Path) -> None:
        with path.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{line}\n" for line in lines(entries))

    return write


def _with_genres(name: str, sudoku: Callable[[Iterable[Entry]], Iterator[str]]) -> _Write:
    """A text format that also has a form for pencil puzzles."""

    def lines(entries: Iterable[Entry]) -> Iterator[str]:
        for is_pencil, run in groupby(entries, lambda each: isinstance(each.puzzle, PencilPuzzle)):
            if is_pencil:
                yield from (line for entry in run for line in lines_of(entry, name))
            else:
                yield from sudoku(run)

    return _text(lines)


# Of those with one ending, the first is the one that the ending stands for.
_ALL = (
    Format("line", ".txt", _with_genres("line", text.lines), invalid=True),
    Format("grid", ".txt", _with_genres("grid", text.grids)),
    Format("rows", ".txt", _with_genres("rows", text.rows)),
    Format("candidates", ".txt", _text(text.lines), marks=True, sizes=range(26)),
    Format("marks", ".txt", _text(text.marks), marks=True, sizes=range(10)),
    Format("sdk", ".sdk", _text(text.sdk), sizes=[9], several=False),
    Format("sdm", ".sdm", _text(text.sdm), sizes=[9]),
    Format("ss", ".ss", _text(text.ss), sizes=[9], several=False, position=True),
    Format("sdx", ".sdx", _text(text.sdx), sizes=[9], several=False, marks=True),
    Format("opensudoku", ".opensudoku", _text(text.opensudoku), sizes=[9]),
    Format("link", ".txt", _with_genres("link", text.links), sizes=BOXES),
    Format("game-id", ".txt", _with_genres("game-id", text.lines), sizes=()),
    Format("non", ".non", _with_genres("non", text.lines), sizes=(), several=False),
    Format("csv", ".csv", partial(tables.separated, delimiter=","), invalid=True, columns=True),
    Format("tsv", ".tsv", partial(tables.separated, delimiter="\t"), invalid=True, columns=True),
    Format("xlsx", ".xlsx", tables.xlsx, invalid=True, columns=True),
    Format("xlsx-grids", ".xlsx", tables.xlsx_grids),
    Format("json", ".json", _text(text.json_file), everything=True, invalid=True),
    Format("jsonl", ".jsonl", _text(text.json_lines), everything=True, invalid=True),
)
FORMATS = {each.name: each for each in _ALL}
ENDINGS = {each.ending: each for each in reversed(_ALL)} | {".xml": FORMATS["opensudoku"]}
