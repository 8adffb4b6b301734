"""Finds the grids that are drawn in a sheet's cells. One with an empty edge has several places."""

from __future__ import annotations

import string
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, product
from typing import NamedTuple

from .....formats.sheet import Sheet
from ...classic import LARGEST, SMALLEST, resolve_box
from ..symbols import Options, is_symbol, sudoku_from

_FAR = 2**31
_COUNTING = [
    [str(n) for n in range(1, LARGEST + 1)],
    [str(n) for n in range(LARGEST)],
    list(string.ascii_uppercase),
]


class Window(NamedTuple):
    starts: Sequence[int]
    offsets: Sequence[int]
    """Of the grid's lines from its start. Boxes may have an empty line between them."""
    missing: int
    """How many lines at its edges are empty."""

    def lines(self, start: int) -> list[int]:
        return [start + offset for offset in self.offsets]

    def reach(self) -> range:
        return range(self.starts[0], self.starts[-1] + self.offsets[-1] + 1)


def cover(used: Sequence[int], bounds: range, size: int, box: int) -> list[Window] | None:
    """The fewest grids that take in every used line, or None if that leaves one too empty."""
    plain = _cover(used, bounds, range(size))
    if plain is None and 1 < box < size:
        return _cover(used, bounds, [n + n // box for n in range(size)])
    return plain


def _cover(used: Sequence[int], bounds: range, offsets: Sequence[int]) -> list[Window] | None:
    length = offsets[-1] + 1
    groups: list[Sequence[int]] = []
    at = 0
    while at < len(used):
        end = bisect_left(used, used[at] + length)
        groups.append(used[at:end])
        at = end
    # Each start is as late as can be going forward, and as early as can be going back.
    latest, earliest = [group[0] for group in groups], list[int]()
    end = len(used)
    while end:
        earliest.insert(0, used[end - 1] - length + 1)
        end = bisect_right(used, earliest[0] - 1)
    for n in range(len(groups)):
        earliest[n] = max(earliest[n], earliest[n - 1] + length if n else bounds.start)
    for n in reversed(range(len(groups))):
        latest[n] = min(latest[n], (latest[n + 1] if n + 1 < len(groups) else bounds.stop) - length)
    windows: list[Window] = []
    for first, last in zip(earliest, latest, strict=True):
        starts, missing = list[int](), length
        for start in range(first, last + 1):
            inside = used[bisect_left(used, start) : bisect_left(used, start + length)]
            if inside and all(line - start in offsets for line in inside):
                starts.append(start)
                missing = min(missing, length - (inside[-1] - inside[0] + 1))
        if not starts or missing > min(2, len(offsets) // 2):
            return None
        windows.append(Window(starts, offsets, missing))
    return windows


@dataclass
class DrawnGrid:
    """A grid, with the places that it may have. Rows are indexes into the sheet's rows."""

    rows: Window
    columns: Window
    ceiling: int
    """The first row below the title, or 0."""
    is_first: bool
    """Whether no grid lies between it and the ceiling."""
    valid: list[tuple[int, int]]
    """The places at which no givens clash. One row or column out, they nearly always do."""
    is_size_certain: bool = True


class Unread(NamedTuple):
    rows: list[int]
    columns: list[int]


class GridFinder:
    def __init__(self, sheet: Sheet, options: Options) -> None:
        self.sheet, self.options = sheet, options
        self.symbols: dict[int, dict[int, str]] = {}
        self.texts: dict[int, dict[int, str]] = {}
        for index, row in enumerate(sheet.rows):
            for column, cell in enumerate(row.cells):
                if cell:
                    kind = self.symbols if is_symbol(cell, options) else self.texts
                    kind.setdefault(index, {})[column] = cell
        self.usual_sizes: set[int] = set()
        """Those of the workbook's grids whose size is certain."""
        self._left = 0
        self._drop_numbers_of_titles()
        self._drop_serial_numbers()

    def _drop_numbers_of_titles(self) -> None:
        """Treat the number in `Puzzle | 7` as text. Beside a grid, it could pass for a given."""
        rich = [row for index, row in self.symbols.items() if index not in self.texts]
        left = min((min(row) for row in rich), default=0)
        for index in [index for index in self.symbols if index in self.texts]:
            texts = self.texts[index]
            if all(
                column > left and any(map(str.isalpha, texts.get(column - 1, "")))
                for column in self.symbols[index]
            ) and not any(text.startswith("#") for text in texts.values()):
                texts |= self.symbols.pop(index)

    def _drop_serial_numbers(self) -> None:
        """1, 2, 3… alone in their rows, at even steps of more than a grid, are titles."""
        if not self.symbols:
            return
        first, last = min(self.symbols), max(self.symbols)
        column = min(self.symbols[first])
        size = max(self._digits(list(self.symbols)[1:9]), default=LARGEST)
        for step in range(size + 1, size + 6):
            rows = range(first, last, step)
            numbered = all(
                self.symbols.get(r) == {column: str(n)} for n, r in enumerate(rows[:99], 1)
            )
            if numbered and len(rows) > 1 and last - rows[-1] >= size:
                for row in rows[:99]:
                    self.texts[row] = self.texts.get(row, {}) | self.symbols.pop(row)
                return

    def grids(self) -> Iterator[DrawnGrid | Unread]:
        columns = {column for row in self.symbols.values() for column in row}
        near = range(min(columns, default=0) - 2, max(columns, default=0) + 1)
        walls = {
            index
            for index, texts in self.texts.items()
            if index not in self.symbols and any(column in near for column in texts)
        }
        lines = sorted({*walls, *self.symbols})
        runs = [(wall, list(run)) for wall, run in groupby(lines, walls.__contains__)]
        for n, (wall, rows) in enumerate(runs):
            if not wall:
                top = runs[n - 1][1][-1] + 1 if n else 0
                bounds = range(top, runs[n + 1][1][0] if n + 1 < len(runs) else _FAR)
                yield from self._section(rows, bounds)

    def _section(self, rows: list[int], bounds: range) -> Iterator[DrawnGrid | Unread]:
        """The grids between two titles."""
        if found := self._fit(rows, bounds) or self._without_labels(rows, bounds):
            yield from found
            return
        # One damaged grid need not cost the whole ones around it.
        blocks = [
            [row for _, row in run]
            for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0])
        ]
        fits = [
            self._fit(block, range(block[0], block[-1] + 1)) if len(blocks) > 1 else None
            for block in blocks
        ]
        pairs = zip(blocks, fits, strict=True)
        for whole, run in groupby(pairs, lambda pair: pair[1] is not None):
            some = list(run)
            if whole:
                grids = [grid for _, fit in some for grid in fit or ()]
                for grid in grids:
                    grid.ceiling, grid.is_first = bounds.start, grid.rows.starts[0] == rows[0]
                yield from grids
            else:
                unread = [row for block, _ in some for row in block]
                yield Unread(unread, self._columns(unread))

    def _without_labels(self, rows: list[int], bounds: range) -> list[DrawnGrid] | None:
        """Drop a row of 1, 2, 3… or A, B, C… above the grids, and such a column beside them."""
        head = list(self.symbols[rows[0]].values())
        has_head = _counts(head) and len(rows) > 1
        body = rows[has_head:]
        side = self._columns(body)[0]
        has_side = _counts([self.symbols[row].get(side, "") for row in body])
        if not (has_head or has_side):
            return None
        saved = self.symbols
        self.symbols = {
            row: kept
            for row in body
            if (kept := {c: v for c, v in saved[row].items() if not has_side or c != side})
        }
        self._left = side + 1 if has_side else 0
        inner = range(rows[0] + 1 if has_head else bounds.start, bounds.stop)
        found = self._fit(list(self.symbols), inner) if self.symbols else None
        self.symbols, self._left = saved, 0
        for grid in found or ():
            if has_head and (first := min(saved[rows[0]])) in grid.columns.starts:
                grid.columns = grid.columns._replace(starts=[first])
            if has_side and body[0] in grid.rows.starts:
                grid.rows = grid.rows._replace(starts=[body[0]])
            places = set(product(grid.rows.starts, grid.columns.starts))
            grid.valid = [place for place in grid.valid if place in places]
        return found

    def _columns(self, rows: list[int]) -> list[int]:
        return sorted({column for row in rows for column in self.symbols.get(row, ())})

    def _fit(self, rows: list[int], bounds: range) -> list[DrawnGrid] | None:
        """The grids of the size that fits the cells best."""
        digits = sorted(self._digits(rows))
        # A few mistyped cells must not change the size.
        top = digits[-1 - min(max(2, len(digits) // 50), len(digits) // 8)] if digits else 0
        sizes = [self.options.size] if self.options.size else range(max(top, SMALLEST), LARGEST + 1)
        ranked: list[tuple[float, list[DrawnGrid]]] = []
        for size in sizes:
            highest = max((digit for digit in digits if digit <= size), default=0)
            least = 5 if size == 9 else size - 1 if size < 9 else max(size - 1, 10)
            if not self.options.size and highest < least:
                continue
            if size == SMALLEST and self.options.box is not None:
                continue
            if grids := self._grids(rows, bounds, size):
                strays = sum(digit > size for digit in digits)
                cost = (sum(map(_cost, grids)) + strays / 2) / len(grids)
                odds = (size - highest) / 2 + 0.6 * (size != 9) - 2 * (size in self.usual_sizes)
                ranked.append((cost + odds, grids))
        ranked.sort(key=lambda pair: pair[0])
        if len(ranked) > 1 and ranked[1][0] < ranked[0][0] + 1:
            for grid in ranked[0][1]:
                grid.is_size_certain = not all(other.valid for other in ranked[1][1])
        return ranked[0][1] if ranked else None

    def _digits(self, rows: list[int]) -> list[int]:
        values = self.options.values
        cells = [cell for row in rows for cell in self.symbols[row].values() if values.get(cell)]
        letters = {cell.lower() for cell in cells if cell.isalpha()}
        if self.options.symbols or not letters:
            return [values[cell] for cell in cells]
        if len(letters) == 1:  # a blank, or a typo
            return [values[cell] for cell in cells if not cell.isalpha()]
        from_a = 9 * all(map(str.isalpha, cells))
        return [values[cell] - from_a for cell in cells]

    def _grids(self, rows: list[int], bounds: range, size: int) -> list[DrawnGrid] | None:
        try:
            high, wide = resolve_box(size, self.options.box) or (size, size)
        except ValueError:
            high = wide = size
        sides = range(self._left, _FAR)
        grids: list[DrawnGrid] = []
        for n, band in enumerate(cover(rows, bounds, size, high) or ()):
            inside = [row for row in band.reach() if row in self.symbols]
            used = self._columns(inside)
            if (stacks := cover(used, sides, size, wide)) is None:
                return None
            for stack in stacks:
                columns = [column for column in used if column in stack.reach()]
                own = [row for row in inside if any(c in self.symbols[row] for c in columns)]
                # So sparse a grid is more likely a part of one that is drawn on a larger scale.
                if size > 4 and 3 * max(len(own), len(columns)) < 2 * size:
                    return None
                if 3 * len(own) < size:
                    return None
                valid = [
                    (top, left)
                    for top, left in product(band.starts, stack.starts)
                    if self._is_valid(band.lines(top), stack.lines(left))
                ]
                grids.append(DrawnGrid(band, stack, bounds.start, n == 0, valid))
        return grids or None

    def _is_valid(self, rows: list[int], columns: list[int]) -> bool:
        cells = self.sheet.cells(rows, columns)
        try:
            return not sudoku_from(cells, len(rows), self.options)[0].clash()
        except ValueError:
            return False


def _cost(grid: DrawnGrid) -> float:
    missing = grid.rows.missing + grid.columns.missing
    return missing / 4 if grid.valid else 3 + missing


def _counts(cells: list[str]) -> bool:
    return len(cells) >= 4 and any(cells == labels[: len(cells)] for labels in _COUNTING)
