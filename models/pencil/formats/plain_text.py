"""Plain text: the genre's name, a line `ROWS COLUMNS`, each layer, and perhaps a solution."""

from __future__ import annotations

import csv
import re
from collections import deque
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from ...core.puzzle import Solution
from ...core.wording import plural
from ..grid import Grid
from ..kinds import ShadingPuzzle
from ..layers import BLANKS, HEADER, Layer
from ..puzzle import PencilPuzzle

SIZE = re.compile(r"([0-9]{1,6})\s+([0-9]{1,6})(?:\s+(\S+))?")
_SOLUTION = re.compile(r"(?i)(?:solution|answer)\b:?[\s,;]*")
_RULE = re.compile(r"(?i)(?:rules?|variant):\s*(?=\S)")
_PACKED = re.compile(r"[^\s,;|]+")


class Line(NamedTuple):
    number: int
    text: str


def heading(genre: type[PencilPuzzle]) -> re.Pattern[str]:
    """The genre's name, alone or before the size."""
    name = genre.family.replace("-", "[-_ ]?")
    return re.compile(rf"(?i){name}s?:?(?:[\s,;]*$|[\s,;]+(?=\(?[0-9/]))")


def take_puzzle(genre: type[PencilPuzzle], lines: deque[Line]) -> PencilPuzzle:
    """Read one puzzle off the front of the lines. Raises ValueError."""
    first = heading(genre).sub("", lines.popleft().text, 1) or _take(lines, "its size").text
    spaced = re.sub(r"(?<=[0-9]) ?[x×] ?(?=[0-9])|[(),;]", " ", first).strip()
    if not (size := SIZE.fullmatch(spaced)):
        advice = "; start it with # if it is a comment" * first[0].isalpha()
        raise ValueError(
            f"{first[:30]!r} is not a size: the number of rows, and of columns{advice}"
        )
    genre.check_size(grid := Grid(int(size[1]), int(size[2])))
    if size[3] and not any(layer.sites is HEADER for layer in genre.layers):
        raise ValueError(f"{size[3][:20]!r} after the size means nothing in {genre.title}")
    values = {
        layer.name: {0: layer.value(size[3] or "-", grid, 0)}
        if layer.sites is HEADER
        else _take_layer(layer, grid, lines)
        for layer in genre.layers
    }
    return genre(grid, take_rules(lines), **values)


def take_rules(lines: deque[Line]) -> list[str]:
    """The further rules that lines such as `rule: no 2×2 islands` state."""
    rules: list[str] = []
    while lines and _RULE.match(lines[0].text):
        rules.append(_RULE.sub("", lines.popleft().text, 1))
    return rules


def has_solution(lines: deque[Line]) -> bool:
    """Whether the word for a solution comes next."""
    return bool(lines and _SOLUTION.match(lines[0].text))


def _take_layer(layer: Layer[Any], grid: Grid, lines: deque[Line]) -> dict[int, Any]:
    (count, width), words = layer.sites.shape(grid), list[str]()
    rows = [line.text for line in islice(lines, count)]
    is_packed = count > 1 and all(len(row) == width and _PACKED.fullmatch(row) for row in rows)
    for _ in range(count if width else 0):
        number, text = _take(lines, f"all its {layer.name.replace('_', ' ')}")
        found = (
            [text] if layer.token.has_spaces else list(text) if is_packed else _words(text, width)
        )
        if len(found) != width:
            raise ValueError(
                f"line {number} has {plural(len(found), 'entry', 'entries')}, not {width}"
            )
        words += found
    return {site: layer.value(word, grid, site) for site, word in enumerate(words)}


def _words(row: str, width: int) -> list[str]:
    """A row's entries. Between commas, semicolons or bars, an empty one is a blank."""
    if (len(words := row.split()) == width and "|" not in row) or len(row) > 9999:
        return words
    unframed = row[1:].removesuffix("|") if row.startswith("|") else row
    for delimiter in "|;,":
        fields = next(csv.reader([unframed], delimiter=delimiter), [])
        if len(fields) >= width > 1 and not "".join(fields[width:]).strip():
            return [field.strip() or BLANKS[0] for field in fields[:width]]
    return words


def take_solution(puzzle: PencilPuzzle, lines: deque[Line]) -> Solution | None:
    """Read the solution that follows a puzzle, if one does. Raises ValueError.

    With no word `solution` above it, it must solve the puzzle, be full, or be no puzzle itself.
    """
    if has_solution(lines):
        text = _SOLUTION.sub("", lines.popleft().text, 1)
        return read_solution(puzzle, text if text[:1] == "[" else _take_rows(puzzle, lines, text))
    if not (lines and SIZE.fullmatch(lines[0].text)):
        return None
    try:
        key = puzzle.parse(rows := _take_rows(puzzle, lines.copy()))
    except ValueError:
        return None
    is_full = not isinstance(puzzle, ShadingPuzzle) and set(rows.split()).isdisjoint(BLANKS)
    if not (is_full or puzzle.check(key)):
        with suppress(ValueError):
            take_puzzle(type(puzzle), lines.copy())
            return None
    _take_rows(puzzle, lines)
    return key


def _take_rows(puzzle: PencilPuzzle, lines: deque[Line], first: str = "") -> str:
    grid, rows = puzzle.grid, [first or _take(lines, "its solution").text]
    words = rows[0].split()
    has_size = words[:2] == [str(grid.height), str(grid.width)] and SIZE.fullmatch(rows[0])
    # In a narrow grid, a row of numbers can look like the size.
    if has_size and len(words) == grid.width:
        has_size = len(lines) >= grid.height and lines[grid.height - 1].text[0].isdigit()
    rows += [_take(lines, "its whole solution").text for _ in range(grid.height - (not has_size))]
    return "\n".join(" ".join(_words(row, grid.width)) for row in rows)


def read_solution(puzzle: PencilPuzzle, text: str) -> Solution:
    try:
        return puzzle.parse(text)
    except ValueError as error:
        raise ValueError(f"the solution given with it cannot be read: {error}") from None


def _take(lines: deque[Line], what: str) -> Line:
    if not lines:
        raise ValueError(f"it ends before {what}")
    return lines.popleft()
