"""Picture: a puzzle as a grid to be drawn, with no knowledge of any family."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, product
from typing import Literal, NamedTuple

from .marks import Disc, Label, Lines, Mark, Point, arrowhead, boxes, middle, style_of

_OUTSIDE = object()
_POINTING = {"<": (-1, 0), ">": (1, 0), "^": (0, -1), "v": (0, 1)}


@dataclass(frozen=True)
class PictureCell:
    """One cell of a Picture. A thick border runs between cells whose `region` differs."""

    text: str = ""
    given: bool = False
    shaded: bool = False
    faulty: bool = False
    region: Hashable = None
    style: Literal["ruled", "solid", "split", "dotted", "bare"] = "ruled"
    """A split cell shows a text such as `7\\12` on the two sides of a diagonal. A dotted cell has
    only its corners, and a bare one is not part of the grid."""
    disc: Literal["", "white", "black"] = ""
    note: str = ""
    """Small print in the top left corner."""
    east: int | str = 0
    """What leads to the next cell on the right: a number of lines, or the sign `<` or `>`."""
    south: int | str = 0
    """The same for the cell below. The signs are `^` and `v`."""


BARE = PictureCell(style="bare")


@dataclass(frozen=True, init=False)
class Picture:
    """A grid, from its rows: `Picture([[1, None], [None, PictureCell("2", given=True)]])`.

    A cell is a PictureCell, None for a blank, or any other value, which is shown as text. Short
    rows are filled with blanks. `legend` has sentences to go under the grid. The built-in families
    draw `marks` over it, which reach up to `margin` outside it; a terminal shows the cells only.
    `origin` is the number of rows and of columns before r1c1, which hold clues outside the grid.
    """

    rows: tuple[tuple[PictureCell, ...], ...]
    legend: tuple[str, ...]
    marks: tuple[Mark, ...]
    margin: float
    origin: tuple[int, int]

    def __init__(
        self,
        rows: Iterable[Iterable[object]],
        *,
        legend: Iterable[str] = (),
        marks: Iterable[Mark] = (),
        margin: float = 0,
        origin: tuple[int, int] = (0, 0),
    ) -> None:
        grid = [tuple(map(_as_cell, row)) for row in rows] or [()]
        columns = max(1, *map(len, grid))
        full = tuple(row + (PictureCell(),) * (columns - len(row)) for row in grid)
        sentences = (legend,) if isinstance(legend, str) else tuple(legend)
        vars(self).update(rows=full, legend=sentences, marks=tuple(marks))
        vars(self).update(margin=margin, origin=origin)

    @property
    def sides(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return len(self.rows), len(self.rows[0])

    @property
    def cells(self) -> list[PictureCell]:
        """All cells, row by row."""
        return [cell for row in self.rows for cell in row]

    def at(self, row: int, column: int) -> PictureCell:
        """The cell at a position counted from 0; a bare one beyond the edges."""
        is_inside = 0 <= row < len(self.rows) and 0 <= column < len(self.rows[0])
        return self.rows[row][column] if is_inside else BARE

    def _marked_against(self, other: Picture) -> Picture:
        """A copy whose faulty cells are those that differ in another of the same size."""

        def look(picture: Picture, row: int, column: int) -> object:
            west, north = picture.at(row, column - 1).east, picture.at(row - 1, column).south
            return replace(picture.at(row, column), faulty=False), west, north

        rows = [
            [replace(x, faulty=look(self, r, c) != look(other, r, c)) for c, x in enumerate(row)]
            for r, row in enumerate(self.rows)
        ]
        return replace(self, rows=rows)


def has_border(one: PictureCell, other: PictureCell) -> bool:
    """Whether a thick line runs between two neighbours."""
    return _area(one) != _area(other)


def _area(cell: PictureCell) -> Hashable:
    is_outside = cell.style == "bare" or (cell.style == "dotted" and cell.region is None)
    return _OUTSIDE if is_outside else cell.region


def _has_ground(cell: PictureCell) -> bool:
    return cell.shaded or cell.style == "solid"


def _has_rule(one: PictureCell, other: PictureCell) -> bool:
    return not {one.style, other.style} <= {"bare", "dotted"}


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
    longest = max(len(cell.text) * (cell.style != "split") for _, cell in cells)
    size = 62 if longest <= 1 else min(52, 130 / longest)
    extras = [mark for at, cell in cells for mark in _decorations(at, cell)]
    if has_small_print([*picture.marks, *extras]) or any(cell.disc for _, cell in cells):
        size = min(size, 54 if longest <= 1 else 44)  # to keep clear of a cell's corners
    given = "bold" if any(cell.text and not cell.given for _, cell in cells) else "given"

    def ink(cell: PictureCell) -> str:
        return "reversed" if cell.style == "solid" else given if cell.given else "entered"

    marks = [
        Lines("thin", list(_grid_lines(picture, _has_rule))),
        Lines("thick", list(_grid_lines(picture, has_border))),
        boxes("solid", [at for at, cell in cells if cell.style == "solid"]),
        boxes("shade", [at for at, cell in cells if cell.style == "split"]),
        boxes("notice", [at for at, cell in cells if cell.shaded]),
        boxes("fault-tint", [at for at, c in cells if c.faulty and not _has_ground(c)]),
        boxes("fault", faulty, 68, 68),
        *(Label(ink(c), at, c.text, size) for at, c in cells if c.text and c.style != "split"),
        *dict.fromkeys(mark for mark in extras if isinstance(mark, Disc)),
        *(mark for mark in extras if not isinstance(mark, Disc)),
        *picture.marks,
    ]
    marks = [mark for mark in marks if not isinstance(mark, Lines) or mark.paths]
    marks.sort(key=lambda mark: style_of(mark).layer)
    margin = max(picture.margin, 6 if extras else 3)
    return Figure(marks, 100 * columns + 2 * margin, 100 * rows + 2 * margin, margin)


def has_small_print(marks: Iterable[Mark]) -> bool:
    return any(isinstance(mark, Label) and mark.size < 30 for mark in marks)


def _decorations(at: Point, cell: PictureCell) -> Iterator[Mark]:
    """The marks of a cell besides its ground and its text."""
    x, y = at
    if cell.disc:
        yield Disc(cell.disc, at, 42 if cell.text else 32)
    if cell.note:
        yield Label("tag", (x - 43, y - 31), cell.note, min(29, 135 / len(cell.note)), "start")
    if cell.style == "dotted":
        yield from (Disc("black", (x + a, y + b), 6) for a, b in product((-50, 50), repeat=2))
    if cell.style == "split":
        below, _, above = cell.text.partition("\\")
        yield Lines("thin", [[(x - 50, y - 50), (x + 50, y + 50)]])
        for text, by in (below, -21), (above, 21):
            yield from [Label("clue", (x + by, y - 1.15 * by), text, 36)] * bool(text)
    for join, (a, b) in (cell.east, (1, 0)), (cell.south, (0, 1)):
        if isinstance(join, str):
            (right, down), (u, v) = _POINTING[join], (x + 50 * a, y + 50 * b)
            yield Disc("backing", (u, v), 17)
            yield arrowhead("sign", (u, v), (u + 10 * right, v + 10 * down), 24)
        elif join:
            shifts = [24 * n - 12 * (join - 1) for n in range(join)]
            starts = [(x + shift * b, y + shift * a) for shift in shifts]
            yield Lines("path", [[(u, v), (u + 100 * a, v + 100 * b)] for u, v in starts])


def _grid_lines(
    picture: Picture, is_between: Callable[[PictureCell, PictureCell], bool]
) -> Iterator[list[Point]]:
    """The lines of the grid that run between such cells, each as long as it can be."""
    for axis, rows in enumerate([picture.rows, tuple(zip(*picture.rows, strict=True))]):
        beyond = (BARE,) * len(rows[0])
        for line, pair in enumerate(pairwise([beyond, *rows, beyond])):
            end = 0
            for is_drawn, run in groupby(map(is_between, *pair)):
                start, end = end, end + 100 * len(list(run))
                if is_drawn:
                    yield [(100 * line, at) if axis else (at, 100 * line) for at in (start, end)]
