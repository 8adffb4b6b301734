"""The constraints that Interactive Sudoku Solver places on cells."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from ..... import rules
from ...rule import Cell, Cells, Rule
from .draft import Draft, Unsupported, adjacent, distinct, number, residues

_Reader = Callable[[Draft, list[str]], Iterable[Rule]]
_CELL = re.compile(r"[Rr]([1-9a-gA-G])[Cc]([1-9a-gA-G])")


def cell_of(name: str) -> Cell:
    """Rows and columns count in base 17: RaCg is r10c16."""
    if match := _CELL.fullmatch(name):
        return Cell(int(match[1], 17), int(match[2], 17))
    if name == "LOOP":
        raise Unsupported("as a loop")
    if re.fullmatch(r"(?:V[A-Z]+|CC|DG[A-Z])[0-9]*", name):
        raise Unsupported("on cells outside the grid")
    raise ValueError(f"{name!r:.20} is not a cell, such as R2C8")


def _cells(draft: Draft, names: list[str]) -> Cells:
    return draft.inside(map(cell_of, names))


def _first(arguments: list[str]) -> str:
    if not arguments:
        raise ValueError("it has no arguments")
    return arguments[0]


def _option(arguments: list[str], default: int) -> tuple[int, list[str]]:
    """A leading number, which older strings leave out, and the other arguments."""
    if _CELL.fullmatch(_first(arguments)):
        return default, arguments
    return number(arguments[0]), arguments[1:]


def _line(make: Callable[[Cells], Rule], check: Callable[[Cells], Cells] = tuple) -> _Reader:
    return lambda draft, arguments: [make(check(_cells(draft, arguments)))]


def _marks(make: Callable[[tuple[Cell, Cell]], Rule]) -> _Reader:
    """The mark is between each two of the cells that share a side, in the order given."""

    def read(draft: Draft, arguments: list[str]) -> list[Rule]:
        cells = list(dict.fromkeys(_cells(draft, arguments)))
        pairs = [(a, b) for n, a in enumerate(cells) for b in cells[n + 1 :] if adjacent(a, b)]
        if not pairs:
            raise Unsupported("that is not between neighbours")
        return list(map(make, pairs))

    return read


def _diagonal(draft: Draft, arguments: list[str]) -> Iterator[Rule]:
    if arguments not in (["1"], ["-1"]):
        raise ValueError("its direction must be 1 or -1")
    yield rules.Diagonal("rising" if arguments == ["1"] else "falling")


def _cage(draft: Draft, arguments: list[str]) -> Iterator[Rule]:
    yield rules.Cage(_cells(draft, arguments[1:]), number(_first(arguments) or 0) or None)


def _sum(draft: Draft, arguments: list[str]) -> Iterator[Rule]:
    total, weighted, weights = _first(arguments).partition("_=_")
    cells = distinct(_cells(draft, arguments[1:]))
    if weighted and weights.split("_") != ["1"] * len(cells):
        raise Unsupported("with coefficients")
    yield rules.Sum(cells, number(total))


def _arrow(draft: Draft, arguments: list[str]) -> Iterator[Rule]:
    cells = distinct(_cells(draft, arguments))
    if len(cells) < 2:
        raise Unsupported("with no shaft")
    yield rules.Arrow(cells[:1], cells[1:])


def _pill_arrow(draft: Draft, arguments: list[str]) -> Iterator[Rule]:
    size, names = _option(arguments, 2)
    cells = distinct(_cells(draft, names))
    if size not in (2, 3) or len(cells) <= size:
        raise ValueError("it needs a pill of 2 or 3 cells, and a shaft")
    pill = tuple(sorted(cells[:size]))
    if {(b.row - a.row, b.column - a.column) for a, b in pairwise(pill)} - {(0, 1), (1, 0), (1, 1)}:
        raise Unsupported("whose pill has no clear reading order")
    yield rules.Arrow(pill, cells[size:])


def _double_arrow(draft: Draft, arguments: list[str]) -> Iterator[Rule]:
    cells = distinct(_cells(draft, arguments))
    if len(cells) != 3:
        raise Unsupported
    yield rules.Arrow(cells[1:2], cells[::2])


def _equal_sum(draft: Draft, arguments: list[str]) -> Iterator[Rule]:
    segments = [_cells(draft, each.split("~")) for each in "~".join(arguments).split("~-~")]
    shortest, *others = sorted(segments, key=len)
    if len(shortest) > 1:
        raise Unsupported
    for segment in others:
        distinct(shortest + segment)
        yield rules.Arrow(shortest, segment)


def _whisper(draft: Draft, arguments: list[str]) -> Iterator[Rule]:
    least, names = _option(arguments, 5)  # whatever the size of the grid
    yield rules.Whisper(_cells(draft, names), least)


def _entropic(draft: Draft, arguments: list[str]) -> Iterator[Rule]:
    if draft.digits != range(1, 10):
        raise Unsupported("with digits other than 1 to 9")
    yield rules.EntropicLine(_cells(draft, arguments))


def _modular(draft: Draft, arguments: list[str]) -> Iterator[Rule]:
    if (modulus := number(_first(arguments))) != 3:
        raise Unsupported(f"with the modulus {modulus}")
    yield rules.EntropicLine(_cells(draft, arguments[1:]), residues(draft.digits))


def _same_values(draft: Draft, arguments: list[str]) -> Iterator[Rule]:
    cells = _cells(draft, arguments[1:])
    if number(arguments[0]) != len(cells):
        raise Unsupported("with sets of several cells")
    yield rules.Clone(cells[:-1], cells[1:])


def _required(cells: Cells, values: list[str]) -> Iterator[Rule]:
    if not 1 <= len(values) <= len(cells) <= 4:
        raise Unsupported("with no digits, too many, or more than four cells")
    yield rules.Quadruple(distinct(cells), tuple(map(number, values)))


def _quad(draft: Draft, arguments: list[str]) -> Iterator[Rule]:
    row, column = cell_of(_first(arguments))
    square = draft.inside(Cell(row + r, column + c) for r in (0, 1) for c in (0, 1))
    return _required(square, arguments[1:])


def _indexing(draft: Draft, arguments: list[str]) -> Iterator[Rule]:
    if _first(arguments) not in ("R", "C"):
        raise Unsupported(f"of the type {arguments[0]!r:.20}")
    for cell in _cells(draft, arguments[1:]):
        yield rules.Indexer(cell, "row" if arguments[0] == "R" else "column")


def _little_killer(draft: Draft, arguments: list[str]) -> Iterator[Rule]:
    """It names the first cell of its diagonal, and each edge has one direction."""
    if len(arguments) != 2:
        raise ValueError("it needs a sum and a cell")
    [cell] = _cells(draft, arguments[1:])
    if cell.column == 1 and cell.row < draft.rows:
        step = 1, 1
    elif cell.row == 1 and cell.column > 1:
        step = 1, -1
    elif cell.column == draft.columns and cell.row < draft.rows:
        step = -1, -1
    elif cell.row == draft.rows and 1 < cell.column < draft.columns:
        step = -1, 1
    else:
        raise ValueError(f"no diagonal starts at {cell}")
    yield rules.LittleKiller(draft.ray(cell, *step), number(arguments[0]))


def _row_or_column(draft: Draft, name: str) -> Cells:
    if not re.fullmatch(r"[RC][0-9]{1,2}", name):  # in base 10, unlike a cell
        raise ValueError(f"{name!r:.20} is not a row or a column, such as R2")
    by_row, place = name[0] == "R", int(name[1:])
    [first] = draft.inside([Cell(place, 1) if by_row else Cell(1, place)])
    return draft.ray(first, int(not by_row), int(by_row))


def _sandwich(draft: Draft, arguments: list[str]) -> Iterator[Rule]:
    if len(arguments) != 2:
        raise ValueError("it needs a sum, and a row or a column")
    yield rules.Sandwich(_row_or_column(draft, arguments[1]), number(arguments[0]))


def _both_ends(make: Callable[[Cells, int], Rule]) -> _Reader:
    def read(draft: Draft, arguments: list[str]) -> Iterator[Rule]:
        cells = _row_or_column(draft, _first(arguments))
        if len(arguments) > 3 or not any(arguments[1:]):
            raise ValueError("it needs a clue for one end or for both")
        for line, clue in zip((cells, cells[::-1]), arguments[1:], strict=False):
            if clue and number(clue) < 1:
                raise ValueError("its clue must be at least 1")
            if clue:
                yield make(line, number(clue))

    return read


def _skyscraper(draft: Draft, arguments: list[str]) -> Iterable[Rule]:
    if 0 in draft.digits:
        raise Unsupported("with the digit 0")  # to ISS it is no building, and to us the lowest
    return _both_ends(rules.Skyscraper)(draft, arguments)


READERS: dict[str, _Reader] = {
    "Diagonal": _diagonal,
    "AllDifferent": _line(rules.ExtraRegion),
    "Cage": _cage,
    "Sum": _sum,
    "LittleKiller": _little_killer,
    "Arrow": _arrow,
    "PillArrow": _pill_arrow,
    "DoubleArrow": _double_arrow,
    "EqualSum": _equal_sum,
    "WhiteDot": _marks(rules.Difference),
    "BlackDot": _marks(rules.Ratio),
    "X": _marks(lambda pair: rules.XV(pair, 10)),
    "V": _marks(lambda pair: rules.XV(pair, 5)),
    "GreaterThan": _marks(rules.GreaterThan),
    "Thermo": _line(rules.Thermometer),
    "Palindrome": _line(rules.Palindrome),
    "Between": _line(rules.BetweenLine),
    "Renban": _line(rules.Renban, distinct),
    "RegionSumLine": _line(rules.RegionSumLine, distinct),
    "Zipper": _line(rules.ZipperLine, distinct),
    "Whisper": _whisper,
    "Entropic": _entropic,
    "Modular": _modular,
    "SameValues": _same_values,
    "Quad": _quad,
    "ContainAtLeast": lambda draft, arguments: _required(
        _cells(draft, arguments[1:]), arguments[0].split("_")
    ),
    "Indexing": _indexing,
    "Sandwich": _sandwich,
    "Lunchbox": lambda draft, arguments: [
        rules.Sandwich(_cells(draft, arguments[1:]), number(arguments[0]))
    ],
    "XSum": _both_ends(rules.XSum),
    "Skyscraper": _skyscraper,
}
