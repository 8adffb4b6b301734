"""From the grids that are drawn on a workbook's sheets to entries."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, product

from .._entry import Entry
from .._hints import caution_about
from .._sudoku import Sudoku, cell_name
from .._symbols import Reading, sudoku_from
from ._drawn import Drawing, Drawn, Unread
from ._fields import Role, role_of
from ._record import is_grid_like, record_entry
from ._sheet import Sheet, address

_CURE = "put 0 in its empty corners"


class Habits:
    """How the grids whose place is plain are laid out. The others are taken to be like them."""

    def __init__(self, sheets: Sequence[Sequence[Drawn]]) -> None:
        self.drops: set[tuple[bool, int]] = set()
        self.lefts: set[int] = set()
        for grids in sheets:
            for grid in grids:
                if len(grid.rows.starts) == 1 and grid.is_first:
                    self.drops.add((grid.ceiling > 0, grid.rows.starts[0] - grid.ceiling))
                if len(grid.columns.starts) == 1:
                    self.lefts.add(grid.columns.starts[0])

    def tops(self, grid: Drawn, neighbours: Sequence[Drawn]) -> list[int]:
        starts = grid.rows.starts
        if grid.is_first:
            found = [n for n in starts if (grid.ceiling > 0, n - grid.ceiling) in self.drops]
            if found:
                return found
        bands = list({each.rows.starts[0]: each.rows.starts for each in neighbours}.values())
        return _in_step(starts, bands)

    def sides(self, grid: Drawn, neighbours: Sequence[Drawn]) -> list[int]:
        starts = grid.columns.starts
        stacks = [each.columns.starts for each in neighbours if each.rows is grid.rows]
        return [n for n in starts if n in self.lefts] or _in_step(starts, stacks)


def _in_step(starts: Sequence[int], all_starts: list[Sequence[int]]) -> list[int]:
    """The starts that leave the grids evenly spaced."""
    if len(all_starts) < 3:
        return list(starts)
    place = all_starts.index(starts)
    return sorted(
        {
            first + place * (second - first)
            for first, second in product(*all_starts[:2])
            if all(first + n * (second - first) in some for n, some in enumerate(all_starts))
        }
    )


def read_drawings(sheets: Sequence[Sheet], reading: Reading) -> list[list[Entry]]:
    """Each sheet's entries."""
    drawings = [Drawing(sheet, reading) for sheet in sheets]
    found = [list(drawing.grids()) for drawing in drawings]
    habits = Habits([[each for each in some if isinstance(each, Drawn)] for some in found])
    return [
        _with_keys(list(_Reader(drawing, some, habits).entries()))
        for drawing, some in zip(drawings, found, strict=True)
    ]


class _Reader:
    def __init__(self, drawing: Drawing, found: list[Drawn | Unread], habits: Habits) -> None:
        self.sheet, self.reading, self.texts = drawing.sheet, drawing.reading, drawing.texts
        self.found, self.habits = found, habits
        self.grids = [each for each in found if isinstance(each, Drawn)]
        self.titles: dict[tuple[int, int], str] = {}

    def entries(self) -> Iterator[Entry]:
        notes = [text for row in self.texts.values() for text in row.values()]
        about_all = caution_about(self.sheet.name or "")
        entries = [
            self._grid(each) if isinstance(each, Drawn) else self._unread(each)
            for each in self.found
        ]
        titles = set(self.titles.values())
        about_all = about_all or caution_about(*(note for note in notes if note not in titles))
        for entry in entries:
            warnings = [entry.warning, caution_about(entry.name) or about_all]
            yield (
                replace(entry, warning="; ".join(filter(None, warnings))) if entry.puzzle else entry
            )
        series = {re.sub("[0-9]+", "0", title) for title in titles if re.search("[0-9]", title)}
        for row, texts in self.texts.items():
            for column, text in texts.items():
                if len(text) >= 64 and is_grid_like(text, self.reading):
                    yield record_entry(self._source(row, column), text, [], self.reading)
                elif text not in titles and re.sub("[0-9]+", "0", text) in series:
                    error = "no grid was found under this title"
                    yield Entry(source=self._source(row, column), error=error, name=text)

    def _source(self, row: int, column: int) -> str:
        if self.sheet.name is None and column >= 4:  # grids side by side share their lines
            return f"{self.sheet.origin}:{self._address(row, column)}"
        return self.sheet.source(self._number(row), column)

    def _number(self, row: int) -> int:
        rows = self.sheet.rows
        return rows[row].number if row < len(rows) else rows[-1].number + row + 1 - len(rows)

    def _address(self, row: int, column: int) -> str:
        return address(self._number(row), column)

    def _cells(self, rows: Sequence[int], columns: Sequence[int]) -> list[str]:
        known = self.sheet.rows
        return [known[r].at(c) if r < len(known) else "" for r in rows for c in columns]

    def _title(self, ceiling: int, top: int, columns: range) -> str:
        """The nearest text above it, or else beside its first row."""
        for row in (*range(top - 1, max(ceiling - 3, -1), -1), top):
            texts = sorted(self.texts.get(row, {}).items())
            reach = range(columns.start - 2, columns.stop if row < top else columns.start)
            own = [(c, text) for c, text in texts if c in columns and c in reach]
            own = own or [(c, text) for c, text in texts if c in reach]
            if 0 < len(own) <= 3:  # more are the labels of columns
                self.titles |= {(row, column): text for column, text in own}
                return " ".join(text for _, text in own)
        return ""

    def _unread(self, unread: Unread) -> Entry:
        rows, columns = unread
        span = range(columns[0], columns[-1] + 1)
        height = rows[-1] - rows[0] + 1
        return Entry(
            source=self._source(rows[0], columns[0]),
            name=self._title(rows[0], rows[0], span),
            error=(
                f"{self._address(rows[0], span[0])}:{self._address(rows[-1], span[-1])} is "
                f"{height} by {len(span)} cells, which cannot be cut into whole grids; look for a "
                "missing row or a stray cell, and put a title above each grid"
            ),
            text="\n".join(",".join(self._cells([row], span[:99])) for row in rows[:99]),
        )

    def _grid(self, grid: Drawn) -> Entry:
        top, left, doubt = self._place(grid)
        rows, columns = grid.rows.lines(top), grid.columns.lines(left)
        span = range(left, columns[-1] + 1)
        name = self._title(grid.ceiling, top, span) if grid.is_first else ""
        source, size, cells = self._source(top, left), len(rows), self._cells(rows, columns)
        area = f"{self._address(top, left)}:{self._address(rows[-1], columns[-1])}"
        try:
            self._check_whole(rows, columns, cells)
            puzzle = sudoku_from(cells, size, self.reading)[0]
            if puzzle.clash() and (doubt or self._fits_elsewhere(grid)):
                raise ValueError(
                    f"a first or last row or column is empty, so it is not plain that the grid "
                    f"is {area}; {_CURE}"
                )
        except ValueError as error:
            message = str(error)
            for n, (row, column) in enumerate(product(rows, columns)):
                if message.startswith(f"{cell_name(n, size)} "):
                    message = message.replace(" ", f" ({self._address(row, column)}) ", 1)
            text = "\n".join(",".join(cells[n : n + size]) for n in range(0, len(cells), size))
            return Entry(source=source, error=message, name=name, text=text)
        is_cut = grid.rows.missing + grid.columns.missing > 0 and puzzle.clash()
        warning = f"the grid was taken to be {area}, with an empty edge; if it is not, {_CURE}"
        return Entry(
            source=source, puzzle=puzzle, name=name, warning=warning * bool(doubt or is_cut)
        )

    def _place(self, grid: Drawn) -> tuple[int, int, bool]:
        """Its first row and column, and whether they rest on no more than what is most usual."""
        tops, lefts = grid.rows.starts, grid.columns.starts
        if len(tops) > 1:
            same = [each for each in self.grids if each.ceiling == grid.ceiling]
            tops = self.habits.tops(grid, same) or tops
        if len(lefts) > 1:
            lefts = self.habits.sides(grid, self.grids) or lefts
        title = self.texts.get(grid.ceiling - 1, {})
        lefts = sorted(lefts, key=lambda left: left not in title)
        places = list(product(tops, lefts))
        # One row or column out, givens nearly always clash in some box.
        sound = [place for place in places if not self._clashes(grid, *place)]
        return *(sound or places)[0], len(places) > 1

    def _clashes(self, grid: Drawn, top: int, left: int) -> bool:
        cells = self._cells(grid.rows.lines(top), grid.columns.lines(left))
        try:
            return bool(sudoku_from(cells, len(grid.rows.offsets), self.reading)[0].clash())
        except ValueError:
            return True

    def _fits_elsewhere(self, grid: Drawn) -> bool:
        places = product(grid.rows.starts, grid.columns.starts)
        return not all(self._clashes(grid, *place) for place in places)

    def _check_whole(self, rows: list[int], columns: list[int], cells: list[str]) -> None:
        size, values = len(rows), self.reading.values
        if self.sheet.name is None:
            for row in (self.sheet.rows[index] for index in rows):
                if len(row.cells) <= columns[-1]:
                    raise ValueError(f"line {row.number} ends before the grid's last column")
        if sum(values.get(cell) == 0 for cell in cells if cell) > max(cells.count(""), 4):
            # Where blanks are written out, an empty line is no part of the grid.
            for n in range(size):
                if not any(cells[n * size : (n + 1) * size]) or not any(cells[n::size]):
                    raise ValueError("the grid lacks a row or a column")


def _with_keys(entries: list[Entry]) -> list[Entry]:
    """Join to each puzzle a lone grid that follows it, if that is titled as its solution."""

    def is_key(entry: Entry | None) -> bool:
        return bool(entry and isinstance(entry.puzzle, Sudoku) and role_of(entry.name) is Role.KEY)

    joined: list[Entry] = []
    for (before, entry), after in zip(
        pairwise([None, *entries]), [*entries[1:], None], strict=False
    ):
        assert entry
        is_lone = before and before.puzzle and not is_key(before) and not is_key(after)
        if is_lone and is_key(entry) and isinstance(entry.puzzle, Sudoku):
            joined[-1] = replace(joined[-1], known_solutions=(entry.puzzle.givens,))
        else:
            joined.append(entry)
    return joined
