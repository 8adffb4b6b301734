"""What a line of an Othello file looks like."""

from __future__ import annotations

import re

from ...formats.text import LINE_END, plain
from .notation import words_in
from .position import MARKS, OthelloPosition

_MARK = f"[{re.escape(''.join(MARKS))}]"
_COMMENT = re.compile(r"(?:^|\s)(?:[#%]|//).*")
_FIELD_MARKS = str.maketrans(dict.fromkeys('",\t|', " ") | dict.fromkeys("–—\u2212", "-"))

BOARD = re.compile(rf"{_MARK}{{20}}|(?:{_MARK}{{8}}[ /]+){{3}}|(?:{_MARK} +){{20}}")
ROW = re.compile(rf"(?:[1-8][ :;]*)?((?:{_MARK}[ ;]*){{5,12}})[1-8]?")
FRAME = re.compile(r"(?i)[ ;]*a[ ;]*b[ ;]*c[ ;]*d[ ;]*e[ ;]*f[ ;]*g[ ;]*h|[-+= ]*[+=][-+= ]*")
SIDE = re.compile(
    r"(?i)(?:(?:side(?: to move)?|to move|to play|turn)[ :=;]*)?"
    rf"(black|white|(?![-._]){_MARK})(?: to (?:move|play)\.?)?"
)
SQUARE = re.compile(r"(?i)[a-h][1-8]")
_TRANSCRIPT = re.compile(r"(?i)(?:(?:\d+[.)] *|\d+ +)?(?:[a-h][1-8]|pass)[ ;]*)+")
_JSON_MOVES = re.compile(r'"moves"\s*:\s*("[^"]*|\[[^]]*)')
_SAMPLE, _SAMPLE_LINES = 4096, 16


def tidy(line: str) -> str:
    """Without its comment, or what a spreadsheet puts between fields."""
    return _COMMENT.sub("", plain(line)).translate(_FIELD_MARKS).strip().strip("; ")


def with_short_side(line: str) -> str:
    """With "Black to move" as "B", and so on."""
    return re.sub(r"(?i) (?:(b)lack|(w)hite)\b.*| to (?:move|play).*", r" \1\2", line)


def recognises(head: str) -> bool:
    """A Sudoku has digits or many letters, so a board of X and O, or a legal opening, is none."""
    lines = [line for line in LINE_END.split(head[: 4 * _SAMPLE]) if tidy(line[:9])]
    lines = [tidy(line[:400]) for line in lines[:_SAMPLE_LINES]]
    if moves := _JSON_MOVES.search(head, 0, _SAMPLE):
        return _opens_a_game(tidy(moves[1][:80].lstrip("[")), 2)
    rows = [row[1] for line in lines if (row := ROW.fullmatch(line))]
    if len(rows) >= 4 and _has_both_colours("".join(rows)):
        return True
    if any(_is_board(line) or (SQUARE.search(line) and _opens_a_game(line, 4)) for line in lines):
        return True
    # A short or faulty game must have the text to itself: a1,a2,a3… also heads a table of cells.
    others = [line for line in lines if not _TRANSCRIPT.fullmatch(line)]
    if len(others) == len(lines) or any(re.search(r"[\d._-]", line) for line in others):
        return False
    return any(_opens_a_game(line, 1) or len(SQUARE.findall(line)) >= 3 for line in lines)


def _is_board(line: str) -> bool:
    marks = re.sub(r"[ /]", "", with_short_side(line).partition(";")[0])
    if not 24 <= len(marks) <= 80 or not set(marks) <= MARKS.keys():
        return False
    # After a wipe-out there is one colour, and then the form must be exact.
    return _has_both_colours(marks) or bool(re.match(r"[-XO]{64} +[XO] *(;|$)", line))


def _has_both_colours(marks: str) -> bool:
    return {"black", "white"} <= {MARKS.get(mark) for mark in set(marks)}


def _opens_a_game(line: str, length: int) -> bool:
    words = words_in(line[:60])[:length]
    try:
        return len(words) == length and bool(OthelloPosition.start().replay(words))
    except ValueError:
        return False
