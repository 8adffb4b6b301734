"""Almost locked sets (ALS): cells of one house with one more candidate than there are cells.

Such a set lacks exactly one of its digits. Two sets are linked by a digit if every place for it in
one sees every place for it in the other, for then one of them lacks that digit.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from .....models.core.wording import listed
from ..board import Board, Marks, Move, bivalue_cells, per_position
from ..layout import members, only
from .subsets import choices, open_houses

_MOST_SETS = 2500
"""Larger sets are left out past this many, as the work grows with the square."""


class _Set(NamedTuple):
    cells: int
    digits: int
    seen: dict[int, int]
    """For each digit, the candidates that see all its places in the set."""
    own: int
    """Its candidates, packed as one set of cells for each digit in turn."""
    reach: int
    """All of `seen`, packed likewise."""


_Link = tuple[_Set, int]


def als_xz(board: Board) -> Iterator[Move]:
    pairs = [
        (one, other, links)
        for one, linked in _links(board).values()
        for other, links in linked
        if one.cells < other.cells and (one.reach & other.reach or links & (links - 1))
    ]
    pairs.sort(key=lambda pair: pair[0].cells.bit_count() + pair[1].cells.bit_count())
    for one, other, links in pairs:
        if move := _xz(board, one, other, links):
            yield move


def large_wing(board: Board, size: int) -> Iterator[Move]:
    """The WXYZ- or VWXYZ-wing: a set of `size` cells, linked to a cell with two of its digits."""
    candidates, places, peers = board.candidates, board.places, board.layout.peers
    pairs = [(cell, candidates[cell]) for cell in members(bivalue_cells(board))]
    moves: list[Move] = []
    for cells, digits in _groups(board, size).items():
        for cell, pair in pairs:
            if pair & digits != pair:
                continue
            x, y = members(pair)
            unseen = cells & ~peers[cell]
            links = (not places[x] & unseen) << x | (not places[y] & unseen) << y
            if links and (links == pair or _shared_victims(board, cells | 1 << cell, pair ^ links)):
                sets = _set(board, cells, digits), _set(board, 1 << cell, pair)
                if move := _xz(board, *sets, links):
                    widest = max(candidates[each].bit_count() for each in members(cells))
                    moves.append(move._replace(surcharge=(size - 2 - abs(3 - widest)) / 10))
    yield from sorted(moves, key=lambda move: move.surcharge)


def als_xy_wing(board: Board) -> Iterator[Move]:
    """Two sets are linked to a third by different digits, so one of the two has all the rest."""
    found: list[tuple[int, _Set, _Set, _Set, int, int]] = []
    for middle, linked in _links(board).values():
        board.budget.check()
        for (one, xs), (other, ys) in combinations(linked, 2):
            nested = one.cells & other.cells in (one.cells, other.cells)
            if one.reach & other.reach and (xs | ys).bit_count() > 1 and not nested:
                size = sum(each.cells.bit_count() for each in (one, middle, other))
                found += [
                    (size, one, middle, other, x, y)
                    for x in members(xs)
                    for y in members(ys)
                    if x != y and _both_see(one, other, 1 << x | 1 << y)
                ]
    found.sort(key=lambda wing: wing[0])
    reported: set[object] = set()
    for _, one, middle, other, x, y in found:
        if (lost := tuple(_both_see(one, other, 1 << x | 1 << y))) in reported:
            continue
        reported.add(lost)
        say = board.say
        yield Move(
            f"{_introduce(board, one, middle, other)}; A and B cannot both hold {say.digit(x)}, "
            f"nor B and C both {say.digit(y)}, and B holds at least one of the two; then A lacks "
            f"{say.digit(x)} or C lacks {say.digit(y)}, and has all its other digits; "
            f"{_must_hold(board, lost, 'A or C')}",
            lost,
            [board.whole(each.cells) for each in (one, middle, other)],
        )


def _xz(board: Board, one: _Set, other: _Set, links: int) -> Move | None:
    say = board.say
    lost: Marks = _both_see(one, other, links)
    if links.bit_count() == 1:
        if not lost:
            return None
        reason = (
            f"they cannot both hold {say.digits(links)}, and the one that lacks it has all its "
            f"other digits; {_must_hold(board, lost, 'A or B')}"
        )
    else:
        both = {digit: one.seen[digit] & other.seen[digit] for digit in members(links)}
        for each in one, other:
            for digit in members(each.digits & ~links):
                both[digit] = both.get(digit, 0) | each.seen[digit]
        outside = ~one.cells & ~other.cells
        if not (lost := [(d, cells & outside) for d, cells in both.items() if cells & outside]):
            return None
        reason = (
            f"they cannot both hold {say.digits(links, 'nor both')}, which leaves one of those to "
            "each, and each with all its other digits"
        )
    pattern = [board.whole(one.cells), board.whole(other.cells)]
    return Move(f"{_introduce(board, one, other)}; {reason}", lost, pattern)


def _both_see(one: _Set, other: _Set, but: int) -> list[tuple[int, int]]:
    digits = members(one.digits & other.digits & ~but)
    return [(digit, cells) for digit in digits if (cells := one.seen[digit] & other.seen[digit])]


def _shared_victims(board: Board, cells: int, digit: int) -> int:
    places = board.places[only(digit)]
    return board.layout.seeing(cells & places) & places


def _introduce(board: Board, *sets: _Set) -> str:
    names = listed(
        f"{name} = {board.say.holding(each.cells, each.digits)}"
        for name, each in zip("ABC", sets, strict=False)
    )
    return f"{names} each hold all but one of their candidates"


def _must_hold(board: Board, lost: Marks, sets: str) -> str:
    digits = board.say.digits(sum(1 << digit for digit, _ in lost))
    return f"{sets} holds {digits}, which rules it out of a cell that sees all its places in them"


def _groups(board: Board, size: int) -> dict[int, int]:
    return {
        cells: digits
        for _, items in open_houses(board)
        for cells, digits in choices(items, size, size + 1)
        if digits.bit_count() == size + 1
    }


def _set(board: Board, cells: int, digits: int) -> _Set:
    width, own, reach = len(board.candidates), 0, 0
    seen: dict[int, int] = {}
    for digit in members(digits):
        places = board.places[digit]
        seen[digit] = board.layout.seeing(cells & places) & places
        own |= (cells & places) << digit * width
        reach |= seen[digit] << digit * width
    return _Set(cells, digits, seen, own, reach)


@per_position
def _links(board: Board) -> dict[int, tuple[_Set, list[_Link]]]:
    """Each set, with those that it is linked to, and the digits that link them."""
    groups: dict[int, int] = {}
    for size in range(1, 9 if len(board.places) <= 12 else 6):
        board.budget.check()
        more = _groups(board, size)
        if len(groups) + len(more) > _MOST_SETS:
            break
        groups |= more
    sets = [_set(board, *group) for group in groups.items()]
    linked = {each.cells: (each, list[_Link]()) for each in sets}
    places = board.places
    for index, one in enumerate(sets):
        board.budget.check()
        for other in [each for each in sets[:index] if each.own & one.reach]:
            links = 0
            for digit in members(one.digits & other.digits):
                if not other.cells & places[digit] & ~one.seen[digit]:
                    links |= 1 << digit
            if links and one.cells & other.cells not in (one.cells, other.cells):
                linked[one.cells][1].append((other, links))
                linked[other.cells][1].append((one, links))
    return linked
