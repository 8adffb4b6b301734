"""CSV and its kin, as rows of texts."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from ..families.sudoku.readers.symbols import Reading
from .sheet import Row, Sheet, is_symbol
from .text import LINE_END, plain

_MOST_LINES_IN_A_CELL = 60
_HINT = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE)
_A_PUZZLE = re.compile("[0-9.]{64}")


def delimiter_of(head: str) -> str:
    """The one that cuts most lines into the same number of fields."""
    lines = [line for line in LINE_END.split(plain(head)) if line.strip() and line[0] != "#"][:200]
    if lines and (hint := _HINT.match(lines[0])):
        return hint[1]
    bare = [re.sub('"[^"]*"', "", line) for line in lines]

    def score(delimiter: str) -> tuple[int, int]:
        counts = Counter(filter(None, (line.count(delimiter) for line in bare)))
        return max(((times, count) for count, times in counts.items()), default=(0, 0))

    return max("\t;,|", key=score) if any(score(each)[0] for each in "\t;,|") else ","


def rows_of(text: str, delimiter: str, first_line: int = 1) -> Iterator[Row]:
    """An empty line has no cells. A quote that is never closed spoils only its own line."""
    lines, at = LINE_END.split(text), 0
    while at < len(lines):
        line, number = plain(lines[at]), at + first_line
        at += 1
        if not line.strip(" ") or (number == 1 and _HINT.match(line)):
            yield Row(number, [])
            continue
        if line.count('"') % 2:
            ahead = lines[at : at + _MOST_LINES_IN_A_CELL]
            end = next((n for n, each in enumerate(ahead, 1) if each.count('"') % 2), 0)
            cells = _split(plain("\n".join([line, *ahead[:end]])), delimiter, strict=True)
            if end and cells and not any("\n" in c and _A_PUZZLE.search(c) for c in cells):
                at += end
                yield Row(number, cells)
                continue
            line = line.replace('"', "")
        yield Row(number, _split(line, delimiter, strict=False) or [line])


def _split(line: str, delimiter: str, strict: bool) -> list[str] | None:
    if '"' not in line:
        return [cell.strip() for cell in line.split(delimiter)]
    try:
        [cells] = csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=strict)
    except (csv.Error, ValueError):
        return None
    return [cell.strip() for cell in cells]


def is_drawn_in_fields(rows: list[Row], reading: Reading) -> bool:
    """Whether most lines are rows of grids with a field for each cell."""
    lines = [row.cells for row in rows if any(row.cells) and not row.at(0).startswith("# ")]
    drawn = [
        cells
        for cells in lines
        if len(cells) >= 3
        and 4 * sum(not c or is_symbol(c, reading) for c in cells) >= 3 * len(cells)
    ]
    return len(drawn) >= 2 and 2 * len(drawn) > len(lines)


def as_saved_sheet(rows: list[Row], origin: str, reading: Reading) -> Sheet | None:
    """The sheet, if a spreadsheet's margins or empty rows may lie around the grids.

    If not, each line is one row of one grid, and the reader of plain text is the surer one.
    """
    rows = [Row(row.number, []) if row.at(0).startswith("# ") else row for row in rows]
    paragraphs = [list(run) for full, run in groupby(rows, lambda row: bool(row.cells)) if full]
    kept = [row for paragraph in paragraphs for row in paragraph]
    widths = Counter(len(row.cells) for row in kept if len(row.cells) > 1)
    [(width, times)] = widths.most_common(1)
    if 4 * times < 3 * widths.total():
        return None
    sheet = Sheet(origin, kept)
    cells = [cell for row in kept for cell in row.cells]
    is_bare = all(not cell or is_symbol(cell, reading) for cell in cells)
    top = max(reading.values.get(cell, 0) for cell in cells)
    columns = list(zip(*(row.cells for row in kept if len(row.cells) == width), strict=True))
    has_margin = not (any(columns[0]) and any(columns[-1]))
    if has_margin and top < width:
        return sheet
    if is_bare and all(len(paragraph) == width for paragraph in paragraphs):
        return None if top > 9 or width != 10 else sheet
    if len(paragraphs) == 1:
        # Too few empty rows to make up a grid's worth can only be rows of the grids.
        is_packed = len(kept) % width == 0 and sum(not any(row.cells) for row in kept) < width
        return None if is_bare and is_packed else sheet
    is_tall = any(len(p) > width + 1 and not all(any(row.cells) for row in p) for p in paragraphs)
    is_wide = width > top + 1 and all(len(paragraph) < width for paragraph in paragraphs)
    return sheet if is_tall or (is_wide and "" in cells) else None


def with_commas(rows: list[Row], reading: Reading) -> str:
    """The text again, with the one delimiter between which the plain reader keeps empty fields."""
    lines = [""] * rows[-1].number
    for number, cells in rows:
        words = [cell for cell in cells if cell and not is_symbol(cell, reading)]
        is_title = len(words) > sum(map(bool, cells)) / 2
        whole = [cell.removesuffix(".0") if cell in reading.values else cell for cell in cells]
        lines[number - 1] = " ".join(filter(None, cells)) if is_title else ",".join(whole)
    return "\n".join(lines)
