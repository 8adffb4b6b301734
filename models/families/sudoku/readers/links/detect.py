"""Recognises links, constraint strings and f-puzzles objects, without importing any rule."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from ...shape import Cell, Cells, grouped, is_connected

MAX_CHARACTERS = 2_000_000
_HOSTS = (
    r"f-puzzles\.com|sudokupad\.app|sudokupad\.svencodes\.com|(?:app|test)\.crackingthecryptic\.com"
    r"|cracking-the-cryptic\.web\.app|sudokumaker\.app|sigh\.github\.io"
    r"|puzz\.link|pzv\.jp|pzplus\.tck\.mn|pzprxs\.vercel\.app|chiark\.greenend\.org\.uk"
)
GRID_IN_LINK = r"(?<![0-9A-Za-z.])[0-9.]{81}(?![0-9A-Za-z]|\.[0-9.])"
# Simon Tatham's game IDs do not name their game. `9x9:` or `12:` may also label a row of cells.
GAME_ID = re.compile(
    r"[0-9]{1,3}(?:x[0-9]{1,3}[a-z0-9]{0,12}[:#](?!(?=[1-9A-P]*+[.0])[0-9A-P.]{16,}+(?:$|[,;]))"
    r"|(?:[a-z][a-z0-9]{0,11})?:(?![0-9A-Pa-p.]{81}|[0-9._*-]{16})(?=\S*[a-z/LRUD]))[^\s:]{4,}$"
)
SOLO = re.compile(
    r"(?P<rows>[1-9][0-9]?(?=[xk]*j)|[2-7](?=x[2-7]))(?:x(?P<columns>[2-7]))?(?P<flags>[jxk]{0,3})"
    r"(?:[rm][248]d?|a|d[tbiaeu])*:(?P<parts>(?P<givens>[a-z0-9_]+)(?:,[a-z_][a-z0-9_,]*)?)"
)
LINK = re.compile(
    rf"(?i:(?:https?://)?(?:[\w-]+\.)?(?:{_HOSTS})(?=[/?#]|$))"
    r"|https?://[^\s?#]+(?:penpa-edit|\?(?:[^\s#]*&)?(?:load=N4Ig|q=(?:\.|%2[Ee])[.~%A-Z]))"
    rf"|(?:https?://|www\.)\S*?{GRID_IN_LINK}"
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
ARROW_KILLER = re.compile(r"(?=(?:[^<>^v]*[<>^v]){9})[0-9A-Za-j<>^v`',.]{81}$")
CODED_KILLER = re.compile(r"3x3:d?:k:[0-9:]*$")
_JIGSAW_SIZES = {times * size**2: size for size in range(4, 10) for times in (1, 2)}
_URL = re.compile(r"https?://\S+")
_SEPARATOR = re.compile(r'[,;\t"]')
_ONCE = re.compile(rf"\.(?:Shape|Jigsaw|{_WORDS})\b|~R\wC\w_")

_PUZZLE_KEYS = "json", "fpuzzles", "input", "puzzle", "constraints", "data"
_LINK_KEYS = "url", "link"


def is_link(text: str) -> bool:
    """Whether this line, table cell or whole file is one link or one constraint string.

    False for a list of them, and for a row of a table, whose parts are to be asked in turn.
    """
    text = text.strip()
    if GAME_ID.match(text) or is_solo(text) or (_URL.fullmatch(text) and "greenend.org.uk" in text):
        return True  # its commas separate nothing
    if is_compact(text):
        return True
    if not text.startswith((".", "#")):
        return bool(LINK.match(text)) and not re.search(r'[,;\t"\r\n]', text)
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


def is_compact(text: str) -> bool:
    """Whether it is a killer or a jigsaw on one line."""
    return bool(ARROW_KILLER.match(text) or CODED_KILLER.match(text) or jigsaw_regions(text))


def jigsaw_regions(text: str) -> list[Cells]:
    """The regions that a line ends with, after any givens; none unless they are connected."""
    size = _JIGSAW_SIZES.get(len(text), 0)
    givens, layout = text[: -(size**2)], text[-(size**2) :]
    # Digits alone are a filled grid, however faulty.
    if not (
        size
        and layout.isalnum()
        and (givens or not layout.isdigit())
        and layout[0] in layout[1] + layout[size]
    ):
        return []
    if givens.strip(".0123456789") or set(Counter(layout).values()) != {size}:
        return []
    cells = (Cell(place // size + 1, place % size + 1) for place in range(size**2))
    regions = list(grouped(cells, layout).values())
    return regions if all(map(is_connected, regions)) else []


def is_sudoku_maker(data: object) -> bool:
    puzzle = data.get("puzzle") if isinstance(data, Mapping) and "formatVersion" in data else None
    return isinstance(puzzle, Mapping)


def is_solo(text: str) -> bool:
    """Solo's parameters are the sides of a box, so its grid is far larger than another game's."""
    if not (found := SOLO.fullmatch(text)):
        return False
    words = re.findall("[a-z]|[0-9]+", found["givens"])
    cells = sum(1 if word.isdigit() else ord(word) - ord("a") + 1 for word in words)
    return bool(found["flags"]) or cells > 2 * int(found["rows"]) * int(found["columns"])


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
    if data.get("game") == "solo" and isinstance(data.get("id"), str):
        return data["id"]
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
