"""Warnings that hold for Sudoku in any text: of its comments, and of grids of another genre."""

from __future__ import annotations

import re
from functools import lru_cache

from ....core.entry import Entry, warned
from ....core.reader import Document
from ....formats.comments import COMMENT, reach
from ....formats.readers import line_of
from ....formats.text import LINE_END
from ..classic import Sudoku
from ..pencil_marks import PencilMarks
from .fields import rule_in

_BOX = re.compile(r"(?i)\b(?:box(?:es)?|blocks?|boardsize)\b")
_SIDES = re.compile(r"(?i)\b([0-9]{1,2})(?: rows)? ?(?:[x×]|by) ?([0-9]{1,2})\b")
_GENRE = re.compile(
    r"(?i)\b(?:binairo|calcudoku|fillomino|hashi|hitori|kakuro|ken.?ken|mathdoku|nurikabe|shikaku"
    r"|slither.?link|str[0-9]?ts|suguru|takuzu)\b"
)
"""Other puzzles whose grids of numbers can pass for a Sudoku."""
_NO_BOXES = re.compile(r"(?i)\blatin.?squares?\b|\b(?:no|without) boxes\b")
_ALIKE = str.maketrans("0123456789", "1" * 10)
_OTHER_GENRE = (
    "its givens clash in most rows, so it may be no Sudoku; name another kind with --family"
)
_HEADED = "its title may name a genre that we do not know; it was read as a Sudoku"


def with_remarks(document: Document, entries: list[Entry]) -> list[Entry]:
    """The entries with their warnings. Comments above them all are about them all."""
    entries = list(map(with_own_remarks, entries))
    if not (comments := notable_comments(document.text)):
        return entries
    lines = [line.strip() for line in LINE_END.split(document.text)]
    starts = [line_of(entry, document.origin) for entry in entries]
    for number, comment in comments:
        for n in reach(number, lines, starts):
            entries[n] = warned(entries[n], comment_warning(comment, entries[n].puzzle))
    return entries


def notable_comments(text: str) -> list[tuple[int, str]]:
    """The comments that speak of rules or boxes, each with its line."""
    if "#" not in text and "//" not in text:
        return []
    text, number, at = LINE_END.sub("\n", text) if "\r" in text else text, 1, 0
    found: list[tuple[int, str]] = []
    for comment in COMMENT.finditer(text):
        if is_notable(comment[0].translate(_ALIKE)):
            number, at = number + text.count("\n", at, comment.start()), comment.start()
            found.append((number, comment[0].strip(' \t",;')))
    return found


def with_own_remarks(entry: Entry) -> Entry:
    """The entry with the warnings that its own name and givens call for."""
    return with_genre_hint(_with_name_warning(entry))


@lru_cache(1024)  # a long list may number its puzzles in comments and names
def is_notable(comment: str) -> bool:
    return bool(rule_in(comment)) or any(x.search(comment) for x in (_BOX, _NO_BOXES, _GENRE))


def comment_warning(comment: str, puzzle: object, what: str = "the comment") -> str:
    """Empty if the comment says nothing that the puzzle lacks. A variant lists its own rules."""
    sudoku = puzzle.sudoku if isinstance(puzzle, PencilMarks) else puzzle
    if not isinstance(sudoku, Sudoku):
        return ""
    start = f"{what} {comment[:60]!r} names"
    if rule_in(comment):
        return f"{start} a rule that was not applied"
    if _GENRE.search(comment):
        return f"{start} another genre, but it was read as a Sudoku"
    sides = [(int(high), int(wide)) for high, wide in _SIDES.findall(comment)]
    boxes = [box for box in sides if box[0] * box[1] == sudoku.size and _BOX.search(comment)]
    if boxes[:1] not in ([], [sudoku.box]) or (sudoku.box and _NO_BOXES.search(comment)):
        return f"{start} other boxes than were applied; say --box"
    return ""


def _with_name_warning(entry: Entry) -> Entry:
    if not entry.name or entry.warning:
        return entry
    if _has_heading(entry):
        return warned(entry, _HEADED)
    if is_notable(entry.name.translate(_ALIKE)):
        return warned(entry, comment_warning(entry.name, entry.puzzle, "the title"))
    return entry


def _has_heading(entry: Entry) -> bool:
    """Whether its title is like a pencil puzzle's first line: a name, and the grid's two sides."""
    if not isinstance(entry.puzzle, Sudoku) or "sudoku" in entry.name.lower():
        return False
    return entry.name.split()[-2:] == [str(entry.puzzle.size)] * 2


def with_genre_hint(entry: Entry) -> Entry:
    """The entry, with a warning if its givens clash in most rows or in most columns."""
    if not isinstance(puzzle := entry.puzzle, Sudoku):
        return entry
    size, cells = puzzle.size, puzzle._cells
    for apart, step in (size, 1), (1, size):
        sound = 0
        for start in range(0, size * apart, apart):
            givens = cells[start : start + size * step : step].replace(b"\0", b"")
            sound += len(set(givens)) == len(givens)
            if 2 * sound >= size:  # a long list must stay quick
                break
        else:
            return warned(entry, _OTHER_GENRE)
    return entry
