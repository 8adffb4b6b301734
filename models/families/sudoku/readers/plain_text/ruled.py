"""Grids that are ruled with lines: where their borders run, and spaces that stand for blanks."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate, groupby, pairwise

from .....formats.text import plain
from ...classic import BoxChoice
from ..borders import drawn_box
from .lines import Line

_RULE = re.compile(r"(?=.*[-=]{2})[-+=*|:.'\s]+")
_HEAVY = str.maketrans({"┃": "||", "║": "||", "━": "=", "═": "="})


def box_of(rows: Sequence[Line], between: Sequence[str], asked: BoxChoice) -> tuple[BoxChoice, str]:
    """The box and a warning. `between` are the lines as written, from the first row to the last."""
    size = len(rows)
    if size == 9 and not re.search(r"[^0-9.,;_*\s]", "".join(between)):
        return asked, ""
    lines = [plain(line.translate(_HEAVY)).partition(" #")[0].strip() for line in between]
    places = [row.number - rows[0].number for row in rows]
    texts = [lines[place] for place in places]
    gaps = [lines[above + 1 : below] for above, below in pairwise(places)]

    def across(bar: str) -> list[set[int]]:
        return [_cuts(re.split(bar, text), size) for text in texts]

    def down(mark: str) -> set[int]:
        return {n for n, gap in enumerate(gaps, 1) if any(re.search(mark, line) for line in gap)}

    bars, rules = across(r"\|"), down(r"^[^#]*[-=]{2}")
    if is_ruled := 2 * sum(len(cuts) == size - 1 for cuts in bars) > size:
        bars = across(r"\|\|")
    if len(rules) == size - 1:
        rules = down("==")
    if is_ruled and rules == {1}:  # as under the heading of a table in Markdown
        rules = set()
    if any(bars) or rules:
        return drawn_box(size, bars, [rules] * size, asked)
    if asked == "auto" and size != 9:
        # Wider spaces and empty lines may be mere layout, so they count only if they make boxes.
        spaces = [wide or narrow for wide, narrow in zip(across(" {2,}"), across(" "), strict=True)]
        if all(cuts == spaces[0] for cuts in spaces):
            with suppress(ValueError):
                return drawn_box(size, spaces, [down("^$")] * size, asked)
    return asked, ""


def _cuts(parts: list[str], size: int) -> set[int]:
    """After how many cells each part ends, be the cells spaced or not."""
    words = [re.findall(r"[^\s|,;:]+", part) for part in parts]
    for counts in [len(each) for each in words], [len("".join(each)) for each in words]:
        if sum(counts) == size:
            return set(accumulate(counts)) - {0, size}
    return set()


def with_dots(lines: list[str]) -> list[str]:
    """The lines, with a dot in each empty cell of a ruled grid that has spaces for its blanks."""
    filled = [plain(line.translate(_HEAVY)).rstrip() for line in lines]
    lines = lines.copy()
    is_drawn = [bool("|" in line or _RULE.fullmatch(line)) for line in filled]
    for drawn, run in groupby(range(len(filled)), is_drawn.__getitem__):
        block = [n for n in run if drawn and not _RULE.fullmatch(filled[n])]
        if block and (rows := _dotted([filled[n] for n in block])):
            for n, row in zip(block, rows, strict=True):
                lines[n] = row
    return lines


def _dotted(rows: list[str]) -> list[str] | None:
    """None unless the rows make one square grid, in which the bars and the digits line up."""
    bars = [[found.start() for found in re.finditer(r"\|", row)] for row in rows]
    if any(each != bars[0] for each in bars) or re.search(r"[^\w |]|_|\b0", "".join(rows)):
        return None
    parts = [re.split(r"\|+", row) for row in rows]
    if any(row[0].strip() or row[-1] for row in parts):  # no frame
        width = len(parts[0][1]) if len(parts[0]) > 2 else len(parts[0][0])
        parts = [[row[0].rjust(width), *row[1:-1], row[-1].ljust(width)] for row in parts]
    else:
        parts = [row[1:-1] for row in parts]
    if len(rows) < 4 or len(parts[0]) < 2 or len(rows) % len(parts[0]):
        return None
    each = len(rows) // len(parts[0])
    boxes = [[_cells(part, each) for part in row] for row in parts]
    found = [box for row in boxes for box in row]
    # Digits in only one place of each part show rows of padding, not more cells.
    if not all(found) or not all(map(any, zip(*found, strict=True))) or all(map(all, found)):
        return None
    return list(map(_joined, rows, boxes))


def _joined(row: str, boxes: list[list[str]]) -> str:
    """The cells between the row's own bars."""
    bars = re.findall(r"\|+", row)
    bars = bars if len(bars) > len(boxes) else ["", *bars, ""]
    parts = [" ".join(cell or "." for cell in box) for box in boxes]
    return "".join(bar + part for bar, part in zip(bars, [*parts, ""], strict=True))


def _cells(part: str, count: int) -> list[str]:
    """The part cut into equal cells; or none, if its digits do not fall into them."""
    if count == 1:
        return [part.strip()] if len(part.strip()) <= 2 else []
    part = " " * (len(part) == 2 * count - 1) + part
    step = len(part) // count
    cells = [part[n * step : (n + 1) * step] for n in range(count)]
    is_aligned = step != 2 or all(cell[0] == " " for cell in cells)
    is_whole = step and len(part) % count <= 1 and not part[count * step :].strip()
    return [cell.strip() for cell in cells] if is_whole and is_aligned else []
