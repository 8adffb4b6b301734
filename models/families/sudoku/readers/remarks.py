"""Warnings that hold for Sudoku in any text: of its comments, and of grids of another genre."""

from __future__ import annotations

import re
from bisect import bisect
from functools import lru_cache

from ....core.entry import Entry, warned
from ....core.reader import Document
from ....formats.readers import line_of
from ....formats.text import LINE_END
from ..classic import Sudoku
from ..pencil_marks import PencilMarks
from .fields import rule_in

_COMMENT = re.compile(r'(?m)^[ \t"]*(?:#|//).*')
_BOX = re.compile(
    r"(?i)\b(?:box(?:es)?|blocks?|boardsize)\D{0,12}?([0-9]{1,2}) ?[x×] ?([0-9]{1,2})"
)
_NO_BOXES = re.compile(r"(?i)\blatin.?squares?\b|\b(?:no|without) boxes\b")
_ALIKE = str.maketrans("0123456789", "1" * 10)
_OTHER_GENRE = (
    "its givens clash in most rows, so it may be no Sudoku; name another kind with --family"
)
_HEADED = "its title may name a genre that we do not know; it was read as a Sudoku"


def with_remarks(document: Document, entries: list[Entry]) -> list[Entry]:
    """The entries with their warnings. Comments above them all are about them all."""
    entries = [warned(e, _HEADED) if _has_heading(e) else e for e in map(with_genre_hint, entries)]
    if not (comments := notable_comments(document.text)):
        return entries
    lines = [line.strip() for line in LINE_END.split(document.text)]
    starts = [line_of(entry, document.origin) for entry in entries]
    for number, comment in comments:
        for n in _reach(number, lines, starts):
            entries[n] = warned(entries[n], comment_warning(comment, entries[n].puzzle))
    return entries


def notable_comments(text: str) -> list[tuple[int, str]]:
    """The comments that speak of rules or boxes, each with its line."""
    if "#" not in text and "//" not in text:
        return []
    text, number, at = LINE_END.sub("\n", text) if "\r" in text else text, 1, 0
    found: list[tuple[int, str]] = []
    for comment in _COMMENT.finditer(text):
        if _is_notable(comment[0].translate(_ALIKE)):
            number, at = number + text.count("\n", at, comment.start()), comment.start()
            found.append((number, comment[0].strip(' \t",;')))
    return found


@lru_cache(1024)  # a long list may number its puzzles in comments
def _is_notable(comment: str) -> bool:
    return bool(rule_in(comment) or _BOX.search(comment) or _NO_BOXES.search(comment))


def comment_warning(comment: str, puzzle: object) -> str:
    """Empty if the comment says nothing that the puzzle lacks. A variant lists its own rules."""
    sudoku = puzzle.sudoku if isinstance(puzzle, PencilMarks) else puzzle
    if not isinstance(sudoku, Sudoku):
        return ""
    if rule_in(comment):
        return f"the comment {comment[:60]!r} names a rule that was not applied"
    box = (int(sides[1]), int(sides[2])) if (sides := _BOX.search(comment)) else None
    if box == sudoku.box or (box and box[0] * box[1] != sudoku.size):
        return ""
    return f"the comment {comment[:60]!r} names other boxes than were applied; say --box"


def _reach(number: int, lines: list[str], starts: list[int]) -> range:
    """The entries that a comment is about: up to the next comment, or all, if a gap follows it."""
    first = bisect(starts, number)
    if first == 0 or 0 in starts[:1] or starts[first - 1] == 0:
        return range(len(starts))
    after = next((n for n in range(number, len(lines)) if not _COMMENT.match(lines[n])), len(lines))
    if first == len(starts) or (lines[after] and starts[first] > after + 2):
        return range(first - 1, first)  # below the last puzzle, or among a grid's rows
    if not lines[after]:
        return range(first - bool(lines[number - 2]), len(starts))
    end = next(
        (n for n in range(starts[first], len(lines)) if _COMMENT.match(lines[n])), len(lines)
    )
    return range(first, bisect(starts, end))


def _has_heading(entry: Entry) -> bool:
    """Whether its title is like a pencil puzzle's first line: a name, and the grid's two sides."""
    if not (entry.name and isinstance(entry.puzzle, Sudoku)) or "sudoku" in entry.name.lower():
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
