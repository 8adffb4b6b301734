"""Turns drawn grids into entries, placing one with an empty edge by the others' layout."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import product

from .....core.entry import Entry, warned
from .....formats.sheet import Sheet, address
from ...classic import Sudoku, cell_name
from ..borders import drawn_box
from ..fields import Role, role_of, warn_of_rules
from ..record import is_grid_like, record_entry
from ..symbols import Options, sudoku_from
from .drawn_grids import DrawnGrid, GridFinder, Unread

_REMEDY = "put 0 in its empty corners"


def read_drawings(sheets: Sequence[Sheet], options: Options) -> list[list[Entry]]:
    """Each sheet's entries."""
    drawings = [GridFinder(sheet, options) for sheet in sheets]
    found = [list(drawing.grids()) for drawing in drawings]
    grids = [each for some in found for each in some if isinstance(each, DrawnGrid)]
    if not all(grid.is_size_certain for grid in grids):
        sizes = {len(g.rows.offsets) for g in grids if g.is_size_certain and g.valid}
        for drawing in drawings:
            drawing.usual_sizes = sizes
        found = [list(drawing.grids()) for drawing in drawings]
    placer = Placer([each for some in found for each in some if isinstance(each, DrawnGrid)])
    return [
        _with_solutions(list(_Reader(drawing, some, placer).entries()))
        for drawing, some in zip(drawings, found, strict=True)
    ]


class _Reader:
    def __init__(
        self, drawing: GridFinder, found: list[DrawnGrid | Unread], placer: Placer
    ) -> None:
        self.sheet, self.options, self.texts = drawing.sheet, drawing.options, drawing.texts
        self.found, self.placer = found, placer
        self.grids = [each for each in found if isinstance(each, DrawnGrid)]
        self.titles: dict[tuple[int, int], str] = {}

    def entries(self) -> Iterator[Entry]:
        notes = [text for row in self.texts.values() for text in row.values()]
        about_all = warn_of_rules(self.sheet.name or "")
        entries = [
            self._grid(each) if isinstance(each, DrawnGrid) else self._unread(each)
            for each in self.found
        ]
        titles = set(self.titles.values())
        about_all = about_all or warn_of_rules(*(note for note in notes if note not in titles))
        for entry in entries:
            warnings = [entry.warning, warn_of_rules(entry.name) or about_all]
            warning = "; ".join(filter(None, warnings))
            yield replace(entry, warning=warning) if entry.puzzle else entry
        series = {re.sub("[0-9]+", "0", title) for title in titles if re.search("[0-9]", title)}
        for row, texts in self.texts.items():
            for column, text in texts.items():
                if len(text) >= 64 and is_grid_like(text, self.options):
                    yield record_entry(self._source(row, column), text, [], self.options)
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

    def _title(self, ceiling: int, top: int, columns: range) -> str:
        """The nearest text above it, or else beside its first row."""
        for row in (*range(top - 1, max(ceiling - 3, -1), -1), top):
            texts = sorted(self.texts.get(row, {}).items())
            reach = range(columns.start - 2, columns.stop if row < top else columns.start)
            own = [(c, text) for c, text in texts if c in columns and c in reach]
            own = own or [(c, text) for c, text in texts if c in reach]
            if 0 < len(own) <= max(3, len(columns) - 3):  # more are the labels of columns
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
            text="\n".join(",".join(self.sheet.cells([row], span[:99])) for row in rows[:99]),
        )

    def _grid(self, grid: DrawnGrid) -> Entry:
        under = self.texts.get(grid.ceiling - 1, {})
        top, left, confidence = self.placer.place(grid, self.grids, list(under))
        is_valid = (top, left) in grid.valid
        rows, columns = grid.rows.lines(top), grid.columns.lines(left)
        span = range(left, columns[-1] + 1)
        name = self._title(grid.ceiling if grid.is_first else top + 2, top, span)
        source, size, cells = self._source(top, left), len(rows), self.sheet.cells(rows, columns)
        area = f"{self._address(top, left)}:{self._address(rows[-1], columns[-1])}"
        try:
            self._check_whole(rows, columns, cells)
            across, down = self._borders(rows, columns)
            box, note = drawn_box(size, across, down, self.options.box)
            puzzle = sudoku_from(cells, size, replace(self.options, box=box))[0]
            if confidence is Confidence.NONE:
                raise ValueError(
                    f"a first or last row or column is empty, so it is not clear that the grid "
                    f"is {area}; {_REMEDY}"
                )
        except ValueError as error:
            message = str(error)
            for n, (row, column) in enumerate(product(rows, columns)):
                if message.startswith(f"{cell_name(n, size)} "):
                    message = message.replace(" ", f" ({self._address(row, column)}) ", 1)
            text = "\n".join(",".join(cells[n : n + size]) for n in range(0, len(cells), size))
            return Entry(source=source, error=message, name=name, text=text)
        is_cut = grid.rows.missing + grid.columns.missing > 0 and not is_valid
        warning = f"the grid was taken to be {area}; if it is not, {_REMEDY}"
        is_sure = confidence is Confidence.SURE and grid.is_size_certain and not is_cut
        entry = Entry(source=source, puzzle=puzzle, name=name, warning="" if is_sure else warning)
        return warned(entry, note)

    def _borders(self, rows: list[int], columns: list[int]) -> list[list[set[int]]]:
        """Where the heaviest lines inside the grid cross each row, and each column."""
        weight = self.sheet.borders
        across = [[weight(r, c, False) for c in columns[1:]] for r in rows]
        down = [[weight(r, c, True) for r in rows[1:]] for c in columns]
        most = max(max(line, default=0) for line in across + down)
        inner = range(1, len(rows) - 1)
        if any(
            min(*across[r][c - 1 : c + 1], *down[c][r - 1 : r + 1]) == most
            for r, c in product(inner, inner)
        ):
            return [[], []]  # lines round single cells, such as the givens, draw no regions
        return [
            [{n for n, each in enumerate(line, 1) if each == most} for line in lines]
            for lines in (across, down)
        ]

    def _check_whole(self, rows: list[int], columns: list[int], cells: list[str]) -> None:
        size, values = len(rows), self.options.values
        if self.sheet.name is None:
            if rows[-1] >= len(self.sheet.rows):
                raise ValueError(
                    f"the file ends before the grid's last row; if it is empty, {_REMEDY}"
                )
            for row in (self.sheet.rows[index] for index in rows):
                if len(row.cells) <= columns[-1]:
                    raise ValueError(f"line {row.number} ends before the grid's last column")
        if sum(values.get(cell) == 0 for cell in cells if cell) > max(cells.count(""), 4):
            # Where blanks are written out, an empty line is no part of the grid.
            for n in range(size):
                if not any(cells[n * size : (n + 1) * size]) or not any(cells[n::size]):
                    raise ValueError("the grid lacks a row or a column")


def _with_solutions(entries: list[Entry]) -> list[Entry]:
    """Join to each puzzle a lone grid that follows it, if that is titled as its solution."""

    def is_solution(entry: Entry | None) -> bool:
        return bool(
            entry and isinstance(entry.puzzle, Sudoku) and role_of(entry.name) is Role.SOLUTION
        )

    joined: list[Entry] = []
    for before, entry, after in zip([None, *entries], entries, [*entries[1:], None], strict=False):
        is_lone = before and before.puzzle and not is_solution(before) and not is_solution(after)
        if is_lone and is_solution(entry) and isinstance(entry.puzzle, Sudoku):
            joined[-1] = replace(joined[-1], known_solutions=(entry.puzzle.givens,))
        else:
            joined.append(entry)
    return joined


class Confidence(Enum):
    SURE = auto()
    LIKELY = auto()
    NONE = auto()


class Placer:
    def __init__(self, grids: Sequence[DrawnGrid]) -> None:
        # Where some grid certainly lies; and where one could, but would then have clashing givens.
        self._offsets: set[tuple[bool, int]] = set()
        self._lefts: set[int] = set()
        self._bad_offsets: set[tuple[bool, int]] = set()
        self._bad_lefts: set[int] = set()
        for grid in grids:
            tops, lefts = grid.rows.starts, grid.columns.starts
            if len(tops) == 1 and grid.is_first:
                self._offsets.add(_offset(grid, tops[0]))
            if len(lefts) == 1:
                self._lefts.add(lefts[0])
            if grid.valid:
                good_tops, good_lefts = zip(*grid.valid, strict=True)
                self._bad_lefts.update(left for left in lefts if left not in good_lefts)
                if grid.is_first:
                    self._bad_offsets.update(_offset(grid, n) for n in tops if n not in good_tops)

    def place(
        self, grid: DrawnGrid, on_its_sheet: Sequence[DrawnGrid], titles: Sequence[int]
    ) -> tuple[int, int, Confidence]:
        """Its first row and column. `titles` are the columns of the texts above it."""
        tops, lefts = self._tops(grid, on_its_sheet), self._sides(grid, on_its_sheet)
        places = list(product(tops, sorted(lefts, key=lambda left: left not in titles)))
        valid = [place for place in places if place in grid.valid]
        if not valid:
            return *places[0], Confidence.NONE if grid.valid or len(places) > 1 else Confidence.SURE
        like_others = [
            (top, left)
            for top, left in valid
            if left not in self._bad_lefts
            and not (grid.is_first and _offset(grid, top) in self._bad_offsets)
        ]
        top, left = (best := like_others or valid)[0]
        if len(best) == 1:
            return top, left, Confidence.SURE if (top, left) == places[0] else Confidence.LIKELY
        is_usual = (top == grid.ceiling or all(place[0] == top for place in best)) and (
            left in (titles or [0]) or all(place[1] == left for place in best)
        )
        return top, left, Confidence.LIKELY if is_usual else Confidence.NONE

    def _tops(self, grid: DrawnGrid, others: Sequence[DrawnGrid]) -> Sequence[int]:
        starts = grid.rows.starts
        if len(starts) == 1:
            return starts
        if grid.is_first and (found := [n for n in starts if _offset(grid, n) in self._offsets]):
            return found
        bands = {e.rows.starts[0]: e.rows.starts for e in others if e.ceiling == grid.ceiling}
        return _evenly_spaced(starts, list(bands.values()))

    def _sides(self, grid: DrawnGrid, others: Sequence[DrawnGrid]) -> Sequence[int]:
        starts = grid.columns.starts
        if found := [n for n in starts if n in self._lefts]:
            return found
        return _evenly_spaced(
            starts, [each.columns.starts for each in others if each.rows is grid.rows]
        )


def _offset(grid: DrawnGrid, top: int) -> tuple[bool, int]:
    """How far it lies below its title, or else below the top of the sheet."""
    return grid.ceiling > 0, top - grid.ceiling


def _evenly_spaced(starts: Sequence[int], all_starts: list[Sequence[int]]) -> Sequence[int]:
    """The starts that leave the grids evenly spaced, if any do."""
    if len(all_starts) < 3 or starts not in all_starts:
        return starts
    place = all_starts.index(starts)
    even = {
        first + place * (second - first)
        for first, second in product(*all_starts[:2])
        if all(first + n * (second - first) in some for n, some in enumerate(all_starts))
    }
    return sorted(even) or starts
