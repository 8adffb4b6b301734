"""Streams of 9×9 puzzles, and the regular expression for a long list's usual line.

A line that matches is a classic 9×9 puzzle that needs no message, so bulk work makes no Entry for
it. Every other line goes to the stream's `read`, which would give the same for the matching ones.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from ....core.entry import Entry
from ....core.reader import Document, Stream
from ....formats.text import LINE_END, plain
from ..classic import Sudoku
from .fields import Field, Role, may_state_rule
from .plain_text.reader import read_text
from .record import record_entry
from .remarks import comment_warning, is_notable, notable_comments, with_own_remarks
from .symbols import Options

PUZZLE, SOLUTION = "[0-9.]{81}", "[1-9]{81}"
_SAMPLE = 20
_WORD = "[A-Za-z0-9]++"
# Neither could be cells, nor a number that was a puzzle.
_BEFORE = (
    rf"(?![0-9.]*[Ee]\+)(?=[A-Za-z]|[^ \t,;]{{1,17}}[ \t,;]{PUZZLE}|[0-9]{{1,12}}[a-f])"
    rf"(?=.{{1,40}}[ \t,;]{PUZZLE}){_WORD}(?:[ _.-](?!{PUZZLE}){_WORD}){{0,3}}"
)
_AFTER = r"[A-Za-z0-9](?:[A-Za-z0-9 \t,;._'()-]{0,38}[A-Za-z0-9)])?"
_WITH_81_CELLS = re.compile(
    rb"(?:^|[ \t,;:|\"])(?=(?:[.*_-]{0,78}[0-9]){3}|\.{81})[0-9.*_-]{81}(?:[ \t,;:|\"]|\s*$)"
)


class Capture(NamedTuple):
    """What a group of a LinePattern holds."""

    role: Role
    name: Callable[[str], str] | None = None
    """Gives its share of the puzzle's name."""
    is_harmless: Callable[[str], bool] | None = None
    ignores_digits: bool = False
    """Whether `is_harmless` gives the same whichever digits the text has."""


class LinePattern(NamedTuple):
    regex: re.Pattern[str]
    """It matches every line once. For an unusual line, all its groups are empty."""
    captures: Sequence[Capture]

    @classmethod
    def of(cls, usual: str, captures: Sequence[Capture]) -> LinePattern:
        return cls(re.compile(rf"(?:{usual})[ ]*\n|[^\n]*\n()"), captures)


@dataclass(frozen=True)
class SudokuStream(Stream):
    pattern: LinePattern | None
    """None for bare puzzles, which the kernel scans, or if no quick way is known."""
    is_plain_text: bool

    def can_scan(self, block: bytes) -> bool:
        """Whether the kernel may scan the block. It skips comments, so none may name a rule."""
        if not (self.is_plain_text and b"#" in block):
            return self.is_plain_text
        comments = set(re.findall(rb"#[^\r\n]*", block.translate(None, b"0123456789")))
        return not notable_comments(b"\n".join(comments).decode("latin-1"))


def sudoku_stream(
    start: Document,
    read: Callable[[str, int], Iterator[Entry]],
    can_end: Callable[[bytes], bool],
    pattern: LinePattern | None,
    is_plain_text: bool = False,
) -> SudokuStream | None:
    """None unless most of the list seems to be classic 9×9 puzzles."""
    if Options.of(start) not in (Options(), Options((3, 3))):
        return None
    if _rule_comments(start.text):  # each puzzle needs a warning
        return None
    first = [] if is_plain_text else list(islice(read(start.text, 1), _SAMPLE))
    classic = sum(type(each.puzzle) is Sudoku and each.puzzle.size == 9 for each in first)
    if not is_plain_text and 2 * classic < _SAMPLE:
        return None

    def read_block(text: str, first: int) -> Iterator[Entry]:
        # Its warning cannot reach the puzzles of other blocks, so it is a row by itself.
        for line, warning in _rule_comments(text):
            yield Entry(source=f"{start.origin}:{first + line - 1}", error=warning)
        yield from map(with_own_remarks, read(text, first))

    return SudokuStream(Sudoku.family, read_block, can_end, pattern, is_plain_text, first=first)


def _rule_comments(text: str) -> list[tuple[int, str]]:
    found = ((n, comment_warning(each, Sudoku([0] * 81))) for n, each in notable_comments(text))
    return [(line, warning) for line, warning in found if warning]


def text_stream(start: Document) -> SudokuStream | None:
    """A line with 81 cells in a row is never part of a grid, and takes no title."""
    origin, options = start.origin, Options.of(start)
    name = Capture(Role.NAME, str, lambda text: not is_notable(text), ignores_digits=True)
    captures = [name, Capture(Role.PUZZLE), Capture(Role.SOLUTION), name]
    gap = r"(?:[,;] ?|[ \t])"
    usual = (
        rf"(?:(?!{PUZZLE})({_BEFORE}){gap})?({PUZZLE})(?:{gap}({SOLUTION}))?(?:{gap}({_AFTER}))?"
    )
    lengths = [len(line.strip()) for line in LINE_END.split(start.text[: 2**15]) if len(line) >= 81]
    return sudoku_stream(
        start,
        lambda text, line: read_text(text, origin, options, line),
        lambda line: not line.lstrip().startswith(b"#") and bool(_WITH_81_CELLS.search(line)),
        None if 2 * lengths.count(81) > len(lengths) else LinePattern.of(usual, captures),
        is_plain_text=True,
    )


def field_capture(label: str, role: Role, value_of: Callable[[str], Any]) -> Capture:
    is_about = role in (Role.OTHER, Role.ABOUT)

    def is_harmless(text: str) -> bool:
        value = value_of(text)
        if is_about:
            return not may_state_rule(label, role, value)
        entry = record_entry("", "." * 81, [Field(label, role, value)], Options())
        return entry == Entry(source="", puzzle=Sudoku([0] * 81))

    def name(text: str) -> str:
        return plain(str(value_of(text))).strip()

    is_name = role in (Role.NAME, Role.ABOUT)
    return Capture(
        Role.NAME if is_name else Role.OTHER,
        name if is_name else None,
        None if role is Role.NAME else is_harmless,
        is_about,
    )
