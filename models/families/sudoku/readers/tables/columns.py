"""Tables with a puzzle in each row: finds what each column holds, and reads the rows."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import NamedTuple

from .....core.entry import Entry
from .....formats.sheet import Row, Sheet, address
from ...classic import LARGEST, Sudoku
from ..fields import Field, Role, role_of, warn_of_rules
from ..links.detect import is_link
from ..plain_text.layout import most_common
from ..record import cells_of, is_grid_like, record_entry, tidy
from ..spreadsheet_damage import is_lossy_number, lost_zeros
from ..symbols import Options, is_symbol

SAMPLE = 250
"""The first so many rows that are not empty settle the columns."""
_RULER = re.compile(r"\|?(?::?-{3,}:?\|)+:?-{3,}:?\|?")  # under a Markdown header
_ROW_OF_A_GRID = re.compile(r"[ |]*+(?:[0-9.][ |]*+){6,}")
_COMMENT = re.compile(r"#(?![A-Z/0-9]*[!?]?$)")


@dataclass(frozen=True)
class Column:
    start: int
    label: str
    role: Role
    width: int = 1
    """81 where each cell of a grid has a column."""
    is_grid: bool = False

    def value(self, row: Row) -> str | list[str]:
        if self.width == 1:
            return row.at(self.start)
        cells = [row.at(self.start + n) for n in range(self.width)]
        return cells if any(cells) or self.role is Role.PUZZLE else ""


@dataclass(frozen=True)
class Columns:
    columns: Sequence[Column]
    has_header: bool
    headings: frozenset[int]
    """The rows of the header and the titles."""
    warning: str
    usual: int
    """The length of most puzzles."""

    def entries(self, rows: Iterable[Row], sheet: Sheet, options: Options) -> Iterator[Entry]:
        puzzles = [column for column in self.columns if column.role is Role.PUZZLE]
        for row in rows:
            if row.number in self.headings or not any(row.cells):
                continue
            if len(row.cells) > 1 and _RULER.fullmatch("|".join(row.cells)):
                continue
            if is_comment(row) and not is_grid_like(puzzles[0].value(row), options):
                continue
            filled = [column for column in puzzles if column.value(row)]
            for column in filled or puzzles[:1]:
                entry = self._entry(row, column, puzzles, sheet, options)
                if entry.puzzle and (fault := self._fault(row, column, entry, sheet)):
                    entry = Entry(source=entry.source, error=fault, name=entry.name)
                if entry.error:
                    entry = replace(entry, text=",".join(row.cells).rstrip(",")[:8000])
                if self.warning and not entry.warning:
                    entry = replace(entry, warning=self.warning)
                yield entry

    def _entry(
        self, row: Row, puzzle: Column, puzzles: list[Column], sheet: Sheet, options: Options
    ) -> Entry:
        def owner(key: Column) -> Column:
            return next((each for each in puzzles[::-1] if each.start < key.start), puzzles[0])

        fields = [
            Field(column.label, column.role, column.value(row))
            for column in self.columns
            if column.role is not Role.PUZZLE
            and (column.role is not Role.SOLUTION or owner(column) is puzzle)
        ]
        fields += [Field("", Role.OTHER, cell) for cell in row.cells[self._width :]]
        if len(puzzles) > 1:
            fields.append(Field("", Role.NAME, puzzle.label))
        source = sheet.source(row.number, puzzle.start)
        return record_entry(source, puzzle.value(row), fields, options)

    @property
    def _width(self) -> int:
        return self.columns[-1].start + self.columns[-1].width

    def _fault(self, row: Row, column: Column, entry: Entry, sheet: Sheet) -> str:
        """Why the cell that was read may not be the row's puzzle, or not all of it."""
        is_short = sheet.name is None and len(row.cells) < self._width
        used = len(row.cells) - next((n for n, c in enumerate(row.cells[::-1]) if c), 0)
        if column.width > 1:
            is_long = used > self._width or (sheet.name is None and len(row.cells) > self._width)
            count = len(row.cells) if is_short else max(used, self._width + 1)
            fault = f"the row has {count} columns, but the table has {self._width}"
            return fault if is_short or is_long else ""
        is_full = isinstance(entry.puzzle, Sudoku) and all(entry.puzzle._cells)
        if (is_full and is_short) or re.search(
            "[0-9.]{64}", re.sub(r"https?://\S+", "", entry.name)
        ):
            return "the row's values are not in the columns that the other rows have them in"
        text = tidy(row.at(column.start))
        if self.usual == 81 and len(text) in (49, 64) and (zeros := lost_zeros(text, 81)):
            return f"the puzzle has {len(text)} cells, but the others have 81{zeros}"
        return ""


def is_comment(row: Row) -> bool:
    return bool(_COMMENT.match(row.at(0)))


def find_columns(sheet: Sheet, options: Options) -> Columns | None:
    """The columns, if each row has a puzzle. Raises ValueError if they are ambiguous."""
    rows = [row for row in sheet.rows[: 20 * SAMPLE] if any(row.cells)][:SAMPLE]
    if wide := cell_columns(rows, sheet.name is None, options):
        blocks, data = wide.starts, wide.data
        grids = dict.fromkeys(blocks, 81)
        full = {start for start in blocks[1:] if all(data[0].at(start + n) for n in range(81))}
        keys = [n for n in _grids_in(data[0], options) if _is_mostly_full(n, data, options)]
        grids, full = grids | dict.fromkeys(keys, 1), full.union(keys)
    else:
        found = [(row, _grids_in(row, options)) for row in rows]
        data = [row for row, some in found if some]
        drawn = sum(sum(is_symbol(c, options) for c in r.cells) >= 3 for r, s in found if not s)
        if not data or drawn > max(len(data), 3):
            return None
        is_small = all(len(row.at(column)) <= LARGEST for row, some in found for column in some)
        if is_small and 2 * len(data) < len(rows) - 2:
            return None  # sparse rows of a large grid
        if sum(cell.isdigit() and len(cell) <= 9 for cell in data[0].cells) > 60:
            return None  # groups of candidates, and then their solution
        places = [column for _, some in found for column in some]
        most = max(map(places.count, set(places)))
        grids = {column: 1 for column in sorted(set(places)) if 4 * places.count(column) >= most}
        links = [c for c in grids if all(is_link(r.at(c)) for r, s in found if c in s)]
        if len(links) < len(grids):  # beside a grid, a link is the same puzzle with its rules
            grids = {column: 1 for column in grids if column not in links}
        full = {column for column in grids if _is_mostly_full(column, data, options)}
    above = [row for row in rows if row.number < data[0].number]
    header = wide.header if wide and wide.header else _header(above, data, grids)
    width = len(header.cells) if header else most_common(len(row.cells) for row in data)
    columns = _columns(header, max(width, max(grids) + grids[max(grids)]), grids, full)
    titles = [
        row
        for row in above
        if (row.number < header.number if header else not _may_be_data(row, data, grids))
        and not re.search("[0-9.]{14}", "".join(row.cells))
        and not _ROW_OF_A_GRID.fullmatch(" ".join(row.cells))
    ]
    first = next(column for column in columns if column.role is Role.PUZZLE)
    # The puzzles' own heading may name their kind. A link states its rules itself.
    kinds = [c.label for c in columns if c.role is Role.PUZZLE and not is_link(data[0].at(c.start))]
    return Columns(
        columns,
        header is not None,
        frozenset(row.number for row in [*titles, *filter(None, [header])]),
        warn_of_rules(sheet.name or "", *(cell for row in titles for cell in row.cells), *kinds),
        most_common(len(tidy(row.at(first.start))) for row in data),
    )


def _grids_in(row: Row, options: Options) -> list[int]:
    return [
        column
        for column, cell in enumerate(row.cells)
        if len(cell) > 4 and cell.strip("-_*= ") and is_grid_like(cell, options)
    ]


def _is_mostly_full(column: int, data: list[Row], options: Options) -> bool:
    def is_full(text: str) -> bool:
        try:
            return is_lossy_number(text) or 0 not in map(options.values.get, cells_of(text))
        except ValueError:
            return False

    texts = [row.at(column) for row in data if row.at(column)]
    return 2 * sum(map(is_full, texts)) > len(texts)


def _header(above: list[Row], data: list[Row], grids: dict[int, int]) -> Row | None:
    """The row that names the columns; not one that has lost its puzzle."""
    labelled = [row for row in above if any(_is_label(row.at(column)) for column in grids)]
    used = {column for row in data for column, cell in enumerate(row.cells) if cell}

    def roles(row: Row) -> int:
        return sum(role_of(cell) is not Role.OTHER for cell in row.cells if _is_label(cell))

    def names_each(row: Row) -> bool:
        # A column of row numbers may have no name.
        return all(_is_label(row.at(column)) or not (column or row.at(0)) for column in used)

    whole = [row for row in labelled if names_each(row)]
    if not whole:
        whole = [row for row in labelled if roles(row) and sum(map(bool, row.cells)) > 1]
    if len(used) == 1:  # nothing tells a title from a header, so the header must say what it is
        whole = [row for row in whole if roles(row)]
    return max(whole[::-1], key=roles, default=None)


def _is_label(cell: str) -> bool:
    is_words = cell == "#" or (any(map(str.isalpha, cell)) and not cell.startswith("#"))
    return is_words and len(cell) <= 60 and sum(map(str.isdigit, cell)) < 9


def _may_be_data(row: Row, data: list[Row], grids: dict[int, int]) -> bool:
    filled = [column for column, cell in enumerate(row.cells) if cell]
    if not any(map(str.isalpha, "".join(row.cells))) or row.at(filled[0]).startswith("#"):
        return True
    beside = any(data[0].at(column) and column not in grids for column in filled)
    return len(filled) > 1 or (beside and row.number + 1 == data[0].number)


def _columns(header: Row | None, width: int, grids: dict[int, int], full: set[int]) -> list[Column]:
    columns: list[Column] = []
    start = 0
    while start < width:
        span = grids.get(start, 1)
        label = header.at(start) if header and span == 1 else ""
        columns.append(Column(start, label, role_of(label), span, start in grids))
        start += span
    ambiguous = (Role.PUZZLE, Role.OTHER, Role.KIND)
    maybe = [c for c in columns if c.start in grids and c.role in ambiguous]
    puzzles = (
        [c for c in maybe if c.role is Role.PUZZLE and c.start not in full]
        or [c for c in maybe if c.start not in full]
        or maybe[:1]
        or [c for c in columns if c.role is Role.PUZZLE][:1]
        or [c for c in columns if c.start in grids][:1]
    )
    is_named = any(c.role is Role.NAME and c not in puzzles for c in columns)

    def role(column: Column) -> Role:
        if column in puzzles:
            return Role.RULE if column.role is Role.RULE and len(puzzles) > 1 else Role.PUZZLE
        if column in maybe:
            return Role.SOLUTION if column.start in full else Role.OTHER
        if column.role in (Role.PUZZLE, Role.OTHER):
            return Role.OTHER if is_named else Role.ABOUT
        return column.role

    return [replace(column, role=role(column)) for column in columns]


class CellColumns(NamedTuple):
    starts: list[int]
    """The first column of the puzzle, and perhaps of its solution."""
    data: list[Row]
    header: Row | None


def cell_columns(rows: list[Row], is_text: bool, options: Options) -> CellColumns | None:
    """Find a column for each of 81 cells, or None. Raises ValueError if they are ambiguous."""
    if options.size not in (None, 9) or not any(len(row.cells) >= 65 for row in rows):
        return None
    header = next((row for row in rows[:20] if _labelled(row)), None)
    data = [
        row
        for row in rows
        if (not header or row.number > header.number)
        and sum(is_symbol(cell, options) for cell in row.cells) >= 5
    ]
    if not data:
        return None
    if header:
        return CellColumns(_labelled(header), data, header)
    width = most_common(len(row.cells) for row in data)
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
    valid = [n for n in {*starts, *starts[:1], used[0] + 1} if not _clash(data[0], n, options)]
    if not starts or (valid and starts[0] not in valid) or (len(starts) > 1 and not valid):
        first, last = (address(data[0].number, column) for column in (used[0], used[-1]))
        raise ValueError(
            f"cells run from {first} to {last}, and it is not clear which 81 columns are the grid; "
            "add a header row, r1c1 to r9c9"
        )
    return CellColumns(list(range(starts[0], starts[0] + length, 81)), data, None)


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


def _clash(row: Row, start: int, options: Options) -> bool:
    digits = [options.values.get(row.at(start + n), 0) for n in range(81)]
    return bool(Sudoku([digit if digit <= 9 else 0 for digit in digits], None).clash())
