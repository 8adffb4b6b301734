"""Two strong links on one digit, joined by a weak one: one of the far ends holds the digit."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, pairwise, product
from typing import NamedTuple

from ..board import Board, Move, conjugate_pairs, per_position
from ..layout import BOX, COLUMN, ROW, House


class _Turbot(NamedTuple):
    digit: int
    first: House
    second: House
    cells: tuple[int, int, int, int]
    """In the order of the chain."""
    victims: int


def skyscraper(board: Board) -> Iterator[Move]:
    """Two parallel lines, joined at one end only by a line across them."""
    for found in _turbots(board):
        start, near, far, end = found.cells
        parallel = found.first.kind == found.second.kind in (ROW, COLUMN)
        if parallel and _line_with(board, near, far) and not _line_with(board, start, end):
            yield _move(board, found)


def two_string_kite(board: Board) -> Iterator[Move]:
    """A row and a column, joined in a box."""
    for found in _turbots(board):
        if {found.first.kind, found.second.kind} == {ROW, COLUMN}:
            yield _move(board, found)


def turbot_fish(board: Board) -> Iterator[Move]:
    """Two strong links in any two houses."""
    for found in _turbots(board):
        yield _move(board, found)


def empty_rectangle(board: Board) -> Iterator[Move]:
    """A box has the digit only along one row and one column, and a strong link meets one."""
    layout, say = board.layout, board.say
    for box, digit, cells in board.homes():
        if box.kind != BOX:
            continue
        lines = [line for line in layout.crossings[box.number] if line.kind in (ROW, COLUMN)]
        for met, other in product(lines, repeat=2):
            bent = cells & ~met.cells and cells & ~other.cells
            if met.kind == other.kind or cells & ~met.cells & ~other.cells or not bent:
                continue
            for house, *ends in conjugate_pairs(board)[digit]:
                for near, far in ends, reversed(ends):
                    victims = other.cells & ~box.cells & layout.peers[far] & board.places[digit]
                    if victims and (met.cells & ~box.cells) >> near & 1 and not cells >> far & 1:
                        value = say.digit(digit)
                        yield Move(
                            f"{box.label} has {value} only in {met.label} and {other.label} (at "
                            f"{say.cells(cells)}), and {house.label} has it only at "
                            f"{say.cell(near)} and {say.cell(far)}; either {say.cell(far)} is "
                            f"{value}, or {say.cell(near)} is and the {value} of {box.label} is "
                            f"in {other.label}",
                            [(digit, victims)],
                            [[(digit, cells)], [(digit, 1 << near | 1 << far)]],
                            box.label,
                            links=[((far, digit, False), (near, digit, True))],
                        )


@per_position
def _turbots(board: Board) -> list[_Turbot]:
    peers = board.layout.peers
    found: list[_Turbot] = []
    for digit, pairs in enumerate(conjugate_pairs(board)):
        places = board.places[digit]
        for (first, a, b), (second, c, d) in combinations(pairs, 2):
            for cells in (a, b, c, d), (a, b, d, c), (b, a, c, d), (b, a, d, c):
                start, near, far, end = cells
                if peers[near] >> far & 1 and len(set(cells)) == 4:
                    inner = 1 << near | 1 << far
                    if victims := peers[start] & peers[end] & places & ~inner:
                        found.append(_Turbot(digit, first, second, cells, victims))
    return found


def _line_with(board: Board, one: int, other: int) -> bool:
    return any(h.kind in (ROW, COLUMN) for h in board.layout.holding(1 << one | 1 << other))


def _move(board: Board, found: _Turbot) -> Move:
    digit, value = found.digit, board.say.digit(found.digit)
    start, near, far, end = map(board.say.cell, found.cells)
    facts = [(cell, digit, bool(index % 2)) for index, cell in enumerate(found.cells)]
    ends = sum(1 << cell for cell in found.cells[::3])
    inner = sum(1 << cell for cell in found.cells[1:3])
    return Move(
        f"{found.first.label} has {value} only at {start} and {near}, and {found.second.label} "
        f"only at {far} and {end}; {near} and {far} see each other and cannot both be {value}, "
        f"which makes {start} or {end} a {value}, and {board.say.sees(found.victims)} both",
        [(digit, found.victims)],
        [[(digit, ends)], [(digit, inner)]],
        links=list(pairwise(facts)),
    )
