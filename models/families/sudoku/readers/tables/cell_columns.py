"""Where the grid lies in a table that has a column for each of 81 cells."""

from __future__ import annotations

from itertools import groupby, pairwise
from typing import NamedTuple

from .....formats.sheet import Row, address, is_symbol
from ...classic import Sudoku
from ..plain_text.layout import commonest
from ..symbols import Reading


class Wide(NamedTuple):
    starts: list[int]
    """The first column of the puzzle, and perhaps of its solution."""
    data: list[Row]
    header: Row | None


def cell_columns(rows: list[Row], is_text: bool, reading: Reading) -> Wide | None:
    """None if it is no such table. Raises ValueError if the grid's columns are in doubt."""
    if reading.size not in (None, 9) or not any(len(row.cells) >= 65 for row in rows):
        return None
    header = next((row for row in rows[:20] if _labelled(row)), None)
    data = [
        row
        for row in rows
        if (not header or row.number > header.number)
        and sum(is_symbol(cell, reading) for cell in row.cells) >= 5
    ]
    if not data:
        return None
    if header:
        return Wide(_labelled(header), data, header)
    width = commonest(len(row.cells) for row in data)
    if not (span := _span(data, width)):
        return None
    low, high = span
    used = [column for column in range(low, high) if any(row.at(column) for row in data)]
    if len(used) < 8 or used[-1] - used[0] < 60 or _are_side_by_side(used, len(data)):
        return None
    ids = [row.at(used[0]) for row in data]
    counted = all(map(str.isdecimal, ids)) and all(int(a) + 1 == int(b) for a, b in pairwise(ids))
    if counted and (len(ids) > 2 or (high - used[0]) % 81 == 1):
        low = used.pop(0) + 1
    length = 162 if used[-1] - used[0] > 140 else 81
    if high == width and not is_text:  # a workbook does not show empty columns at the end
        high += length
    starts = range(max(low, used[-1] - length + 1), min(used[0], high - length) + 1)
    if not starts and is_text and (high - low) ** 0.5 % 1 == 0:
        return None  # a larger puzzle
    # Cells that are one column out nearly always clash.
    sound = [n for n in {*starts, *starts[:1], used[0] + 1} if not _clash(data[0], n, reading)]
    if not starts or (sound and starts[0] not in sound) or (len(starts) > 1 and not sound):
        first, last = (address(data[0].number, column) for column in (used[0], used[-1]))
        raise ValueError(
            f"cells run from {first} to {last}, and it is not plain which 81 columns are the grid; "
            "add a header row, r1c1 to r9c9"
        )
    return Wide(list(range(starts[0], starts[0] + length, 81)), data, None)


def _labelled(row: Row) -> list[int]:
    """Where runs of 81 labels start, such as r1c1 to r9c9, or 1 to 81."""
    starts: list[int] = []
    for is_label, run in groupby(enumerate(row.cells), lambda c: any(map(str.isdigit, c[1]))):
        labels = list(run)
        if is_label and len(labels) in (81, 162) and len({text for _, text in labels}) >= 81:
            starts += range(labels[0][0], labels[-1][0], 81)
    return starts


def _span(data: list[Row], width: int) -> tuple[int, int] | None:
    """The longest run of columns that hold hardly anything but single symbols."""

    def is_narrow(column: int) -> bool:
        return sum(len(row.at(column).removesuffix(".0")) > 1 for row in data) <= len(data) // 2

    runs = [list(run) for narrow, run in groupby(range(width), is_narrow) if narrow]
    longest = max(runs, key=len, default=[])
    return (longest[0], longest[-1] + 1) if len(longest) > 60 else None


def _are_side_by_side(used: list[int], rows: int) -> bool:
    """Whether empty columns come at even steps, as between drawn grids."""
    steps = range(5, min(rows + 3, 21))
    starts = range(used[0] - 2, used[0] + 1)  # the first grid's first columns may be empty
    return any(
        not {*used}.intersection(range(start + step - 1, used[-1], step))
        for step in steps
        for start in starts
    )


def _clash(row: Row, start: int, reading: Reading) -> bool:
    digits = [reading.values.get(row.at(start + n), 0) for n in range(81)]
    return bool(Sudoku([digit if digit <= 9 else 0 for digit in digits], None).clash())
