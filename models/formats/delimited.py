"""CSV and its kin, as rows of texts."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterator

from .sheet import Row
from .text import LINE_END, plain

_MOST_LINES_IN_A_CELL = 60
_HINT = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE)
_LONG_RUN = re.compile("[0-9.]{64}")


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
            if end and cells and not any("\n" in c and _LONG_RUN.search(c) for c in cells):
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
