"""Which puzzles a comment is about, and a warning where words beside one speak of a variant."""

from __future__ import annotations

import re
from bisect import bisect

from ..core.entry import Entry, warned
from .readers import line_of
from .text import LINE_END

COMMENT = re.compile(r'(?m)^[ \t"]*(?:#|//).*')
VARIANT = re.compile(
    r"(?i)\b(?:(?:variants?|variation|toroidal|torus|wraps?|wrap.?around|mis[eè]re|diagonals?"
    r"|(?:extra|additional|special) rules?|anti[- ]\w+|antik\w+|non.?consecutive)\b|rules?:)"
)
"""Words for other rules than the usual ones, in any family. Sudoku has a longer list."""
_READ_BY_FAMILY = re.compile(r'(?i)[\[{("]|(?:rules?|variant):')


def with_variant_warnings(text: str, origin: str, entries: list[Entry]) -> list[Entry]:
    """The entries, with a warning where a name, a comment or a title speaks of a variant."""
    if not VARIANT.search(text):
        return entries

    def warn(n: int, place: str, found: re.Match[str]) -> None:
        if (puzzle := entries[n].puzzle) and not puzzle.unknown_rules:
            note = f"{place} says {found[0]!r}, but the usual rules were applied"
            entries[n] = warned(entries[n], note)

    entries, names = list(entries), {entry.name for entry in entries}
    for n, entry in enumerate(entries):
        if found := VARIANT.search(entry.name):
            warn(n, "its name", found)
    lines = [line.strip() for line in LINE_END.split(text)]
    starts = [line_of(entry, origin) for entry in entries]
    for number, line in enumerate(lines, 1):
        if _READ_BY_FAMILY.match(line) or line.lstrip("#/ ") in names:
            continue
        if found := VARIANT.search(line):
            before = bisect(starts, number)
            is_within = before and (number == starts[before - 1] or line.find("#") > 0)
            for n in [before - 1] if is_within else reach(number, lines, starts):
                if not VARIANT.search(entries[n].name):
                    warn(n, f"line {number}", found)
    return entries


def reach(number: int, lines: list[str], starts: list[int]) -> range:
    """The entries that a comment is about: up to the next comment, or all, if a gap follows it."""
    first = bisect(starts, number)
    if first == 0 or 0 in starts[:1] or starts[first - 1] == 0:
        return range(len(starts))
    after = next((n for n in range(number, len(lines)) if not COMMENT.match(lines[n])), len(lines))
    if first == len(starts) or (lines[after] and starts[first] > after + 2):
        return range(first - 1, first)  # below the last puzzle, or among a grid's rows
    if not lines[after]:
        return range(first - bool(lines[number - 2]), len(starts))
    end = next((n for n in range(starts[first], len(lines)) if COMMENT.match(lines[n])), len(lines))
    return range(first, bisect(starts, end))
