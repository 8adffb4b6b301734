"""Fish: some lines have a digit only in as many crossing lines, perhaps but for a few fins."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, groupby
from typing import NamedTuple

from ..board import Board, Move, per_position
from ..layout import COLUMN, ROW, House, members, set_of
from ..wording import labels, number
from .subsets import choices, rest_of

_MOST_FIN_LINES = 3


class _Fish(NamedTuple):
    digit: int
    bases: list[House]
    covers: list[House]
    body: int
    fins: int
    victims: int

    @property
    def is_sashimi(self) -> bool:
        """Whether it would be no fish at all without its fins."""
        return any((base.cells & self.body).bit_count() < 2 for base in self.bases)


def fish(board: Board, size: int) -> Iterator[Move]:
    for found in _find_fish(board, size, finned=False):
        yield _move(board, found)


def finned_fish(board: Board, size: int, sashimi: bool) -> Iterator[Move]:
    for found in _finned(board, size):
        if found.is_sashimi == sashimi:
            yield _move(board, found)


def siamese_fish(board: Board) -> Iterator[Move]:
    """Two finned fish on the same lines, as one step."""
    for size in 2, 3, 4:
        for _, same_lines in groupby(_finned(board, size), lambda each: (each.digit, each.bases)):
            for one, other in combinations(same_lines, 2):
                if (both := one.victims | other.victims) not in (one.victims, other.victims):
                    yield Move(
                        f"{_reason(board, one)}; likewise, {_reason(board, other)}",
                        [(one.digit, both)],
                        [
                            [(one.digit, one.body & other.body)],
                            [(one.digit, one.fins | other.fins)],
                        ],
                    )


@per_position
def _finned(board: Board, size: int) -> list[_Fish]:
    return list(_find_fish(board, size, finned=True))


@per_position
def _spreads(board: Board) -> list[tuple[int, str, str, list[tuple[int, int]]]]:
    """For each digit and direction: the lines that need it, with the crossing lines that it has."""
    spreads: list[tuple[int, str, str, list[tuple[int, int]]]] = []
    lines = board.layout.lines
    for kind, across in (ROW, COLUMN), (COLUMN, ROW):
        crossing = board.layout.line_numbers[across]
        items: dict[int, list[tuple[int, int]]] = {}
        for index, line in enumerate(lines[kind]):
            for digit in members(board.missing[line.number]):
                covers = [crossing[cell] for cell in members(board.places[digit] & line.cells)]
                if len(covers) > 1 and min(covers) >= 0:
                    items.setdefault(digit, []).append((1 << index, set_of(covers)))
        spreads += [(digit, kind, across, each) for digit, each in sorted(items.items())]
    return spreads


def _find_fish(board: Board, size: int, finned: bool) -> Iterator[_Fish]:
    layout = board.layout
    for digit, kind, across, items in _spreads(board):
        board.budget.check()
        places = board.places[digit]
        for chosen, touched in choices(items, size, size + _MOST_FIN_LINES * finned):
            if touched.bit_count() < size + finned:
                continue
            bases = [layout.lines[kind][index] for index in members(chosen)]
            cells = rest_of(bases, 0) & places
            crossed = [layout.lines[across][index] for index in members(touched)]
            exposed = rest_of(crossed, cells) & places
            spare = len(crossed) - size
            # A line can hold fins only if a possible victim in another line sees them all.
            sights = [
                (line, seen)
                for line in (crossed if spare else ())
                if (seen := layout.seeing(line.cells & cells) & exposed & ~line.cells)
            ]
            for fin_lines in combinations(sights, spare):
                victims, fins = exposed, 0
                for line, seen in fin_lines:
                    victims &= seen
                    fins |= line.cells & cells
                if victims:
                    covers = [line for line in crossed if not line.cells & fins]
                    yield _Fish(digit, bases, covers, cells ^ fins, fins, victims)


def _move(board: Board, found: _Fish) -> Move:
    pattern = [[(found.digit, cells)] for cells in (found.body, found.fins) if cells]
    return Move(_reason(board, found), [(found.digit, found.victims)], pattern)


def _reason(board: Board, found: _Fish) -> str:
    say, digit = board.say, board.say.digit(found.digit)
    body = f"{labels(found.covers)} (at {say.cells(found.body)})"
    if not found.fins:
        return (
            f"{labels(found.bases)} can have their {digit}s only in {body}, "
            f"and that gives each of these {number(len(found.covers))} {found.covers[0].kind}s "
            f"its {digit}"
        )
    several = found.fins.bit_count() > 1
    fins = "the fins" if several else "the fin"
    return (
        f"{labels(found.bases)} can have their {digit}s only in {body} and at {fins} "
        f"{say.cells(found.fins)}; either {'a fin' if several else fins} is {digit}, or those "
        f"{found.bases[0].kind}s supply the {digit} of each of those {found.covers[0].kind}s; "
        f"from within them, {say.sees(found.victims)} {fins}"
    )
