"""Recognises links, constraint strings and f-puzzles objects, without importing any rule."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

MAX_CHARACTERS = 2_000_000
_HOSTS = (
    r"f-puzzles\.com|sudokupad\.app|sudokupad\.svencodes\.com|(?:app|test)\.crackingthecryptic\.com"
    r"|cracking-the-cryptic\.web\.app|sudokumaker\.app|sigh\.github\.io"
)
LINK = re.compile(
    rf"(?i:(?:https?://)?(?:[\w-]+\.)?(?:{_HOSTS})(?=[/?#]|$))"
    r"|https?://[^\s?#]+(?:penpa-edit|\?(?:[^\s#]*&)?(?:load=N4Ig|q=(?:\.|%2[Ee])[.~%A-Z]))"
    # The data of a link by itself. Compressed JSON always starts with N4Ig.
    r"|(?:fpuz(?:zles)?|scl|ctc)?N4Ig"
)
# The types that take no arguments, and so are no more than a word.
_WORDS = (
    r"Anti(?:Knight|King|Consecutive|Taxicab)|NoBoxes|Windoku|DisjointSets|Strict(?:XV|Kropki)"
    r"|Global(?:Entropy|Mod)|ChaosConstruction|Doppelganger|DutchFlatmates|RegionSameValues"
)
_CONSTRAINT = re.compile(rf"\.(?:(?:{_WORDS})\b|[A-Z]{{1,2}}[a-z]{{2}}[A-Za-z]*~)|~[Rr]\w[Cc]\w")
_CONTINUATION = re.compile(r".*~|(?:\.{1,2}[A-Z][a-z][A-Za-z]*)*\.?$")
_SEPARATOR = re.compile(r'[,;\t"]')
_ONCE = re.compile(rf"\.(?:Shape|Jigsaw|{_WORDS})\b|~R\wC\w_")

_PUZZLE_KEYS = "json", "fpuzzles", "input", "puzzle", "constraints", "data"
_LINK_KEYS = "url", "link"


def is_link(text: str) -> bool:
    """Whether this line, table cell or whole file is one link or one constraint string.

    False for a list of them, and for a row of a table, whose parts are to be asked in turn.
    """
    text = text.strip()
    if not text.startswith((".", "#")):
        return bool(LINK.match(text)) and "\n" not in text and not _SEPARATOR.search(text)
    if len(text) > MAX_CHARACTERS and "\n" in text:
        return False  # too long for one puzzle, so a list
    lines = constraint_lines(text)
    return (
        bool(lines)
        and lines[0][0] == "."
        and all(_CONTINUATION.match(line) and "://" not in line for line in lines)
        and any(map(_CONSTRAINT.search, lines))
        and not any(map(_SEPARATOR.search, lines))
        and not _is_list(lines)
    )


def constraint_lines(text: str) -> list[str]:
    return [line for line in map(str.strip, text.splitlines()) if line and line[0] != "#"]


def _is_list(lines: list[str]) -> bool:
    """Whether most lines settle a shape, a given or a cage's cell that another settles too."""
    if len(lines) < 2:
        return False
    settled = [set(_ONCE.findall(line)) for line in lines]
    for line, keys in zip(lines, settled, strict=True):
        if len(cages := re.findall(r"\.Cage~[^.]*", line)) > 1:
            keys.update(re.findall(r"R\wC\w", "".join(cages)))
    counts = Counter(key for keys in settled for key in keys)
    return 2 * sum(any(counts[key] > 1 for key in keys) for keys in settled) > len(lines)


def is_fpuzzles(data: object) -> bool:
    rows = data.get("grid") if isinstance(data, Mapping) else None
    return isinstance(rows, list) and any(
        isinstance(row, list) and any(isinstance(cell, Mapping) for cell in row) for row in rows
    )


def lists_cages_or_regions(data: Mapping[str, Any]) -> bool:
    return bool(data.get("cages") or data.get("regions"))


def wrapped_puzzle(data: Mapping[str, Any]) -> Mapping[str, Any] | str | None:
    """The f-puzzles object, link or constraint string that a record holds."""
    for key in *_PUZZLE_KEYS, *_LINK_KEYS:
        value = data.get(key)
        if is_fpuzzles(value):
            return value
        if isinstance(value, str) and is_link(value):
            # Beside a grid, a link without data only says where the grid came from.
            has_grid = any(data.get(each) for each in ("puzzle", "grid", "givens", "cages"))
            if key in _PUZZLE_KEYS or not has_grid or re.search("N4Ig|[?&]q=", value):
                return value
    return None
