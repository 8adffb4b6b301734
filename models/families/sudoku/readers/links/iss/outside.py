"""The clues that Interactive Sudoku Solver places outside the grid."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from ...... import rules
from ....rule import Rule
from ....shape import Cell, Cells
from ..draft import number
from .cells import IssDraft

IssReader = Callable[[IssDraft, list[str]], Iterable[Rule]]


def _little_killer(draft: IssDraft, arguments: list[str]) -> Iterator[Rule]:
    """It names the first cell of its diagonal, and each edge has one direction."""
    if len(arguments) != 2:
        raise ValueError("it needs a sum and a cell")
    [cell] = draft.named(arguments[1:])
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


def row_or_column(draft: IssDraft, name: str) -> Cells:
    if not re.fullmatch(r"[RC][0-9]{1,2}", name):  # in base 10, unlike a cell
        raise ValueError(f"{name!r:.20} is not a row or a column, such as R2")
    by_row, place = name[0] == "R", int(name[1:])
    [first] = draft.inside([Cell(place, 1) if by_row else Cell(1, place)])
    return draft.ray(first, int(not by_row), int(by_row))


def _sandwich(draft: IssDraft, arguments: list[str]) -> Iterator[Rule]:
    if len(arguments) != 2:
        raise ValueError("it needs a sum, and a row or a column")
    yield rules.Sandwich(row_or_column(draft, arguments[1]), number(arguments[0]))


def _both_ends(make: Callable[[Cells, int], Rule], least: int = 1) -> IssReader:
    def read(draft: IssDraft, arguments: list[str]) -> Iterator[Rule]:
        cells = row_or_column(draft, "".join(arguments[:1]))
        if len(arguments) > 3 or not any(arguments[1:]):
            raise ValueError("it needs a clue for one end or for both")
        for line, clue in zip((cells, cells[::-1]), arguments[1:], strict=False):
            if clue and number(clue) < least:
                raise ValueError(f"its clue must be at least {least}")
            if clue:
                yield make(line, number(clue))

    return read


def _skyscraper(draft: IssDraft, arguments: list[str]) -> Iterable[Rule]:
    kind = rules.ParkSkyscraper if 0 in draft.digits else rules.Skyscraper
    return _both_ends(kind)(draft, arguments)


def _full_rank(draft: IssDraft, arguments: list[str]) -> Iterable[Rule]:
    return _both_ends(partial(rules.FullRank, may_tie=draft.ranks_may_tie))(draft, arguments)


OUTSIDE_CLUES: dict[str, IssReader] = {
    "LittleKiller": _little_killer,
    "Sandwich": _sandwich,
    "XSum": _both_ends(rules.XSum),
    "Skyscraper": _skyscraper,
    "HiddenSkyscraper": _both_ends(rules.HiddenSkyscraper, least=0),
    "NumberedRoom": _both_ends(rules.NumberedRoom, least=0),
    "FullRank": _full_rank,
}
