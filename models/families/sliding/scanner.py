"""Finds the boards in a text, without validating them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import isqrt
from typing import NamedTuple

from ...formats.text import LINE_END, plain

BLANKS = frozenset(["_", "__", ".", "..", "-", "--", "*", "x", "X"])

_NUMBER = re.compile(r"([0-9]{1,6})(?:\.0+)?")
GOAL_LABELS = "goal goalstate target targetstate end endstate final finalstate finish desired to"
GOAL_NAME = re.compile(r"\b(?:blank[-_ ](first|last)|spiral|snail)\b", re.IGNORECASE)
_ARROW = re.compile("->|=>|→")
_COST = re.compile(r":\s*([0-9]{1,9}|none)\s*$")
_LABEL = re.compile(r"([^:]*):(?=.*[\s,/])")
_BORDER = re.compile(r"(?=.*[-=]{3}|\+)[-=+|:\s]+")
_NEXT_ROW = re.compile(r"[\])]\s*,?\s*[\[(]")
_WRAPPING = str.maketrans("", "", "[](){}\"'")


@dataclass(frozen=True)
class Draft:
    number: int
    """Its first line."""
    text: str
    rows: list[list[str]]
    shaped: bool = False
    """Whether `rows` are the board's rows, and not all its cells in one."""
    name: str = ""
    goal: str = ""
    cost: str = ""
    height: str = ""
    width: str = ""
    size: str = ""
    """Its shape as a table states it. A size is `2x8`, a side, or a number of cells or tiles."""
    hint: str = ""
    """A goal that a title or a comment names."""
    remark: str = ""
    """The last title or comment above it that names a shape."""
    is_in_table: bool = False
    error: str = ""
    warning: str = ""
    fields: list[int] = field(default_factory=list)
    """For a line of delimited fields, which of them each cell was in."""
    lines: Sequence[int] = ()
    """For a grid, the line of each row."""

    @property
    def cells(self) -> list[str]:
        return [cell for row in self.rows for cell in row]

    def is_goal(self) -> bool:
        """Whether it is labelled as the goal of other boards."""
        return not self.is_in_table and is_goal_label(self.name)


class Words(NamedTuple):
    """A line that is no part of a board."""

    number: int
    text: str


def value_of(cell: str) -> int | None:
    if cell in BLANKS:
        return 0
    return int(number[1]) if (number := _NUMBER.fullmatch(cell)) else None


def is_board(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and set(map(value_of, cells)) == set(range(len(cells)))


def is_nearly_board(cells: Sequence[str], spare: int = 0) -> bool:
    """Whether it is a board but for a typo or two. `spare` allows for tiles that are too high."""
    count = len(cells)
    top = (isqrt(count - 1) + 1) ** 2 + spare if count else 0
    tiles = {value for value in map(value_of, cells) if value is not None and value < top}
    return count >= 5 and len(tiles) >= count - 1 - count // 9


def one_line(number: int, text: str) -> Draft:
    """Parse a line as a board, or as a row of one."""
    body, _, name = text.partition("#")
    # In a board's label, "spiral" may be only its name.
    names = GOAL_NAME.finditer(body)
    goal = next((x for x in names if x[1] or ":" not in _COST.sub("", body[x.end() :])), None)
    body = body.replace(goal[0], "") if goal else body
    cost = _COST.search(body)
    body = body[: cost.start()] if cost else body
    body, *target = _ARROW.split(body, maxsplit=1)
    if label := _LABEL.match(body.rstrip()):
        name, body = f"{label[1].strip()} {name.strip()}", body[label.end() :]
    body = _NEXT_ROW.sub("/", body).translate(_WRAPPING)
    parts = [part for part in body.split("/") if part.strip()] or [""]
    found = [
        [(n, cell) for n, each in enumerate(re.split(r"[,;\t|]", part)) for cell in each.split()]
        for part in parts
    ]
    return Draft(
        number,
        text.strip(),
        [[cell for _, cell in row] for row in found],
        shaped="/" in body,
        name=name.strip(),
        goal="".join(target).strip() or (name_of(goal) if goal else ""),
        cost=cost[1] if cost else "",
        fields=[n for n, _ in found[0]],
    )


def name_of(goal: re.Match[str]) -> str:
    return f"blank-{goal[1].lower()}" if goal[1] else "spiral"


def drafts_in(text: str) -> Iterator[Draft | Words]:
    """The boards, and each line of words. Such a line names the grid that follows it."""
    block: list[Draft] = []
    title, after_gap = "", False
    for number, raw in enumerate(LINE_END.split(text), 1):
        written = plain(raw)
        written = "goal" if _ARROW.fullmatch(written.strip()) else written  # between two grids
        if _BORDER.fullmatch(written.strip()):
            continue
        line = one_line(number, written.partition("//")[0])
        if not (cells := line.cells) and not (
            line.goal or written.partition("#")[0].strip()[-1:] == ":"
        ):
            after_gap = True
            continue
        is_words = 2 * sum(value_of(cell) is not None for cell in cells) <= len(cells)
        is_words = is_words and not (len(cells) == 1 and re.fullmatch("[0-9_.]+", cells[0]))
        is_words = is_words or written.lstrip().startswith('{"')
        if block and (is_words or line.shaped or (after_gap and not _continues(block, cells))):
            yield from _titled(block, title)
            block, title = [], ""
        after_gap = False
        if is_words:
            yield Words(number, written.strip())
            title = written.strip(" \t,;:\"'")
        elif line.shaped:
            yield replace(line, name=line.name or title) if is_goal_label(title) else line
            title = "" if is_goal_label(title) else title
        else:
            block.append(line)
    if block:
        yield from _titled(block, title)


def is_goal_label(text: str) -> bool:
    return re.sub("[^a-z]", "", text.lower()) in GOAL_LABELS.split()


def _continues(block: list[Draft], cells: list[str]) -> bool:
    """Whether a row belongs to the grid above the gap. Two boards would have tiles in common."""
    if len(cells) == 1 or len(cells) != len(block[-1].cells):
        return False
    return set(cells).isdisjoint(cell for line in block for cell in line.cells)


def _titled(block: list[Draft], title: str) -> list[Draft]:
    found = list(_boards(block))
    is_titled = not found[1:] or is_goal_label(title)
    return [replace(found[0], name=found[0].name or title), *found[1:]] if is_titled else found


def _boards(block: list[Draft]) -> Iterator[Draft]:
    """Lines with nothing between them: a board on each, or one grid, or square grids in a stack."""
    size = list(map(value_of, block[0].cells))
    rest = [len(block) - 1, len(block[-1].cells)]
    is_size = len(block) > 2 and size in (rest[:1], rest) and len(size) < rest[1]
    if is_size and is_nearly_board(_grid(block[1:]).cells):
        block = block[1:]  # the first line only gives the size
    elif len(block) == 2 and len(size) == 2 and (size[0] or 0) * (size[1] or 0) == rest[1] > 2:
        yield replace(with_blank(block[1]), height=str(size[0]), width=str(size[1]))
        return
    whole, width = _grid(block), len(block[0].cells)
    if len(block) > 1 and (is_board(whole.cells) or is_nearly_board(whole.cells, spare=width)):
        yield whole
    elif len(block) > width > 1 and is_board(_grid(block[:width]).cells):
        yield from (_grid(block[top : top + width]) for top in range(0, len(block), width))
    elif len(block) == 1 or any(map(_stands_alone, block)):
        yield from map(with_blank, block)
    else:
        yield whole


def _stands_alone(line: Draft) -> bool:
    cells = line.cells
    if len(cells) == 1:
        return len(cells[0]) >= 8
    return is_nearly_board(cells) if len(cells) >= 8 else len(cells) == 4 and is_board(cells)


def with_blank(line: Draft) -> Draft:
    """Take an empty field between two tiles for the blank, if there is no other."""
    cells, fields = line.cells, line.fields
    if line.shaped or not cells or 0 in map(value_of, cells):
        return line
    gaps = [n for n in range(1, len(fields)) if fields[n] > fields[n - 1] + 1]
    return replace(line, rows=[[*cells[: gaps[0]], "0", *cells[gaps[0] :]]]) if gaps else line


def _grid(lines: list[Draft]) -> Draft:
    rows = [line.cells for line in lines]
    if not any(value_of(cell) == 0 for row in rows for cell in row):
        used = sorted({n for line in lines for n in line.fields})
        gaps = [
            (row, place)
            for row, line in zip(rows, lines, strict=True)
            for place, n in enumerate(used)
            if n not in line.fields
        ]
        if len(gaps) == 1:  # an empty cell of a spreadsheet or of a drawing
            gaps[0][0].insert(gaps[0][1], "0")
    return Draft(
        lines[0].number,
        "\n".join(line.text for line in lines),
        rows,
        shaped=True,
        name=" ".join(line.name for line in lines if line.name),
        goal=next((line.goal for line in lines if line.goal), ""),
        cost=lines[-1].cost,
        lines=[line.number for line in lines],
    )
