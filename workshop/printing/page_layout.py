"""Lays puzzles and answers out on pages. Lengths are in points."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from ...models.core.marks import Label, Lines
from ...models.core.picture import Figure
from ...models.formats.wrapping import wrap

if TYPE_CHECKING:
    from .pdf import Pdf

_MM = 72 / 25.4
PAPERS = {"a4": (210 * _MM, 297 * _MM), "letter": (612.0, 792.0)}
_SIDE, _TOP, _BOTTOM, _GAP = 15 * _MM, 22 * _MM, 19 * _MM, 8 * _MM
_LEADING = 1.28
_LARGEST_CELL = 22 * _MM
_SMALLEST_CELL, _SMALLEST_MARKED_CELL = 4 * _MM, 6 * _MM
_MOST_TITLE_LINES = 4


class _Layout(NamedTuple):
    columns: int
    rows: int
    title_size: float
    legend_size: float


_LAYOUTS = {
    12: _Layout(3, 4, 8, 7),
    6: _Layout(2, 3, 9.5, 7),
    4: _Layout(2, 2, 10.5, 8),
    2: _Layout(1, 2, 12, 8.5),
    1: _Layout(1, 1, 14, 10),
}


@dataclass(frozen=True)
class Item:
    """A puzzle or an answer. With no figure, it is only text."""

    title: str
    level: str
    figure: Figure | None
    legend: Sequence[str]
    has_small_print: bool = False


class _Block(NamedTuple):
    heading: list[str]
    legend: list[str]
    scale: float
    width: float
    """Of the heading and the legend."""
    fits: bool


class Book:
    def __init__(self, pdf: Pdf, paper: str, title: str) -> None:
        self._pdf, self._title = pdf, title
        self._width, self._height = PAPERS[paper]
        self._area = self._width - 2 * _SIDE, self._height - _TOP - _BOTTOM
        self.pages = 0

    def add(self, items: Sequence[Item], per_page: int, section: str = "") -> list[int]:
        """Add pages for the items. Returns the indices of those that needed a larger slot."""
        layouts = [layout for count, layout in _LAYOUTS.items() if count <= per_page]
        done, enlarged = 0, []
        while done < len(items):
            layout, blocks = self._fullest(items[done : done + per_page], layouts)
            self._new_page(section)
            if section and not done:
                self._pdf.bookmark(section, 0)
            wide, high = self._slot(layout)
            for place, block in enumerate(blocks):
                item, (row, column) = items[done], divmod(place, layout.columns)
                left, top = _SIDE + column * (wide + _GAP), _TOP + row * (high + _GAP)
                if not section:
                    self._pdf.bookmark(item.title, top)
                self._draw(item, block, layout, left + (wide - block.width) / 2, top)
                if layout != layouts[0] and not self._typeset(item, layouts[0]).fits:
                    enlarged.append(done)
                done += 1
        return enlarged

    def _fullest(
        self, items: Sequence[Item], layouts: Sequence[_Layout]
    ) -> tuple[_Layout, list[_Block]]:
        """The layout that takes the most of the next items, each at a size that can be read."""
        best: tuple[_Layout, list[_Block]] = layouts[-1], []
        for layout in layouts:
            if (count := layout.columns * layout.rows) > len(best[1]):
                blocks = (self._typeset(item, layout) for item in items[:count])
                fitting = list(takewhile(lambda block: block.fits, blocks))
                best = (layout, fitting) if len(fitting) > len(best[1]) else best
        if len(best[1]) > 1 or (best[1] and best[0] == layouts[0]):
            return best
        return (layouts[-1], [self._typeset(items[0], layouts[-1])])

    def _slot(self, layout: _Layout) -> tuple[float, float]:
        wide, high = self._area
        return (wide + _GAP) / layout.columns - _GAP, (high + _GAP) / layout.rows - _GAP

    def _typeset(self, item: Item, layout: _Layout) -> _Block:
        """Fit an item to a slot. Its text is as wide as the grid, unless that shrinks the grid."""
        wide, high = self._slot(layout)
        figure, measure = item.figure, self._pdf.measure
        level = measure(f"   {item.level}", layout.legend_size + 1) * bool(item.level)

        def within(width: float) -> _Block:
            size = layout.title_size
            heading = wrap(item.title, width - level, lambda text: measure(text, size, True))
            if len(heading) > _MOST_TITLE_LINES:
                heading[_MOST_TITLE_LINES - 1 :] = [f"{heading[_MOST_TITLE_LINES - 1][:-2]}…"]
            legend = [
                line
                for each in item.legend
                for line in wrap(each, width, lambda text: measure(text, layout.legend_size))
            ]
            room = high - (len(heading) * _LEADING + 0.3) * size
            room -= (len(legend) * _LEADING + 0.5 * bool(legend)) * layout.legend_size
            if not figure:
                return _Block(heading, legend, 0, width, room >= 0)
            widest = min(width / figure.width, _LARGEST_CELL / 100)
            scale = min(widest, room / figure.height)
            least = _SMALLEST_MARKED_CELL if item.has_small_print else _SMALLEST_CELL
            if scale < least / 100:  # on a page of its own, the legend continues overleaf
                scale = min(widest, 0.8 * high / figure.height) if room < 0.8 * high else scale
                return _Block(heading, legend, scale, width, False)
            return _Block(heading, legend, scale, width, True)

        block = within(wide)
        if figure and block.fits:
            narrow = within(max(figure.width * block.scale, 0.45 * wide))
            if narrow.fits and narrow.scale >= 0.9 * block.scale:
                return narrow
        return block

    def _draw(self, item: Item, block: _Block, layout: _Layout, x: float, y: float) -> None:
        draw, size, small = self._pdf.draw, layout.title_size, layout.legend_size
        if item.level:
            at = x + block.width, y + 0.865 * size - 0.365 * (small + 1)
            draw([Label("quiet", at, item.level, small + 1, "end")])
        for line in block.heading:
            draw([Label("bold", (x, y + size / 2), line, size, "start")])
            y += _LEADING * size
        y += 0.3 * size
        if figure := item.figure:
            scale = block.scale
            left = x + (block.width - figure.width * scale) / 2
            draw(figure.marks, (left + figure.margin * scale, y + figure.margin * scale), scale)
            y += figure.height * scale + small / 2
        for line in block.legend:
            if y + small > self._height - _BOTTOM + 1:
                draw([Label("bold", (x, y + small / 2), "More rules overleaf.", small, "start")])
                self._new_page("")
                draw([Label("bold", (x, _TOP + small / 2), "Rules, continued", small, "start")])
                y = _TOP + 2 * small
            draw([Label("clue", (x, y + small / 2), line, small, "start")])
            y += _LEADING * small

    def _new_page(self, section: str) -> None:
        pdf, right, y = self._pdf, self._width - _SIDE, _TOP - 9 * _MM
        pdf.add_page()
        self.pages += 1
        room = self._area[0] - pdf.measure(f"   {section}", 11, True)
        # A long title shrinks to fit, and only then is cut.
        size = max(min(11, 11 * room / max(pdf.measure(self._title, 11), 1)) - 0.01, 7)
        lines = wrap(self._title, room, lambda text: pdf.measure(text, size))
        if lines:
            pdf.draw([Label("clue", (_SIDE, y), lines[0] + "…" * (len(lines) > 1), size, "start")])
        if section:
            pdf.draw([Label("bold", (right, y), section, 11, "end")])
        if lines or section:
            pdf.draw([Lines("thin", [[(0, 0), (4 * self._area[0], 0)]])], (_SIDE, y + 9), 0.25)
        pdf.draw([Label("quiet", (self._width / 2, self._height - 12 * _MM), str(self.pages), 9)])
