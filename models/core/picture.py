"""Picture: a puzzle as a grid to be drawn, with no knowledge of any family."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise, product
from typing import NamedTuple

from .marks import Label, Lines, Mark, Point, boxes, middle, style_of


@dataclass(frozen=True)
class PictureCell:
    """One cell of a Picture. A thick border runs between cells whose `region` differs."""

    text: str = ""
    given: bool = False
    shaded: bool = False
    faulty: bool = False
    region: Hashable = None


@dataclass(frozen=True, init=False)
class Picture:
    """A grid, from its rows: `Picture([[1, None], [None, PictureCell("2", given=True)]])`.

    A cell is a PictureCell, None for a blank, or any other value, which is shown as text. Short
    rows are filled with blanks. `legend` has sentences to go under the grid. The built-in families
    draw `marks` over it, which reach up to `margin` outside it; a terminal shows the cells only.
    """

    rows: tuple[tuple[PictureCell, ...], ...]
    legend: tuple[str, ...]
    marks: tuple[Mark, ...]
    margin: float

    def __init__(
        self,
        rows: Iterable[Iterable[object]],
        *,
        legend: Iterable[str] = (),
        marks: Iterable[Mark] = (),
        margin: float = 0,
    ) -> None:
        grid = [tuple(map(_as_cell, row)) for row in rows] or [()]
        columns = max(1, *map(len, grid))
        full = tuple(row + (PictureCell(),) * (columns - len(row)) for row in grid)
        sentences = (legend,) if isinstance(legend, str) else tuple(legend)
        vars(self).update(rows=full, legend=sentences, marks=tuple(marks), margin=margin)

    @property
    def sides(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return len(self.rows), len(self.rows[0])

    @property
    def cells(self) -> list[PictureCell]:
        """All cells, row by row."""
        return [cell for row in self.rows for cell in row]


def _as_cell(value: object) -> PictureCell:
    if isinstance(value, PictureCell):
        return value
    return PictureCell("" if value is None else str(value))


def inner_borders(picture: Picture) -> list[list[list[bool]]]:
    """For each line between two rows, where it parts two regions; then the same for columns."""
    rows = [[cell.region for cell in row] for row in picture.rows]
    return [
        [[a != b for a, b in zip(*pair, strict=True)] for pair in pairwise(lines)]
        for lines in (rows, zip(*rows, strict=True))
    ]


class Figure(NamedTuple):
    """A Picture as marks in painting order. The grid's corner is at (0, 0), inside `margin`."""

    marks: Sequence[Mark]
    width: float
    height: float
    margin: float


def lay_out(picture: Picture) -> Figure:
    """Turn the cells and borders into marks too, so that SVG and PDF need to draw only marks."""
    rows, columns = picture.sides
    places = map(middle, product(range(1, rows + 1), range(1, columns + 1)))
    cells = list(zip(places, picture.cells, strict=True))
    faulty = [at for at, cell in cells if cell.faulty]
    longest = max(len(cell.text) for _, cell in cells)
    size = 62 if longest <= 1 else min(52, 130 / longest)
    if has_small_print(picture.marks):
        size = min(size, 54 if longest <= 1 else 44)  # to keep clear of a cell's corners
    given = "bold" if any(cell.text and not cell.given for _, cell in cells) else "given"
    marks = [
        Lines("thin", list(_grid_lines(picture, thick=False))),
        Lines("thick", list(_grid_lines(picture, thick=True))),
        boxes("notice", [at for at, cell in cells if cell.shaded]),
        boxes("fault-tint", faulty),
        boxes("fault", faulty, 68, 68),
        *(Label(given if c.given else "entered", at, c.text, size) for at, c in cells if c.text),
        *picture.marks,
    ]
    marks = [mark for mark in marks if not isinstance(mark, Lines) or mark.paths]
    marks.sort(key=lambda mark: style_of(mark).layer)
    margin = max(picture.margin, 3)
    return Figure(marks, 100 * columns + 2 * margin, 100 * rows + 2 * margin, margin)


def has_small_print(marks: Iterable[Mark]) -> bool:
    return any(isinstance(mark, Label) and mark.size < 30 for mark in marks)


def _grid_lines(picture: Picture, thick: bool) -> Iterator[list[Point]]:
    """Every line of the grid, or only its frame and the borders of its regions."""
    for axis, inner in enumerate(inner_borders(picture)):
        edge = [True] * picture.sides[1 - axis]
        for line, borders in enumerate([edge, *inner, edge]):
            end = 0
            for is_drawn, run in groupby(borders if thick else edge):
                start, end = end, end + 100 * len(list(run))
                if is_drawn:
                    yield [(100 * line, at) if axis else (at, 100 * line) for at in (start, end)]
