"""Wings and remote pairs: a few cells of two or three candidates, one of which holds a digit."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, pairwise

from ..board import Board, Move, bivalue_cells, conjugate_pairs
from ..layout import members, only, set_of

_MOST_PATHS = 5000


def wing(board: Board, pivot_size: int) -> Iterator[Move]:
    """The XY-wing, whose pivot has two candidates, or the XYZ-wing, whose pivot also has z."""
    candidates, peers, say = board.candidates, board.layout.peers, board.say
    bivalue = bivalue_cells(board)
    for pivot in members(board.open):
        digits = candidates[pivot]
        if digits.bit_count() != pivot_size:
            continue
        near = members(peers[pivot] & bivalue)
        pincers = [c for c in near if (candidates[c] & digits).bit_count() == pivot_size - 1]
        for one, other in combinations(pincers, 2):
            z = candidates[one] & candidates[other]
            if z.bit_count() != 1 or candidates[one] ^ candidates[other] != digits & ~z:
                continue
            cells = 1 << one | 1 << other
            holders = (cells | 1 << pivot) & board.places[only(z)]
            if victims := board.layout.seeing(holders) & board.places[only(z)]:
                cases = [
                    f"if it is {say.digits(candidates[cell] ^ z)}, "
                    f"{say.holding(1 << cell, candidates[cell])} is {say.digits(z)}"
                    for cell in (one, other)
                ]
                itself = f", unless it is {say.digits(z)} itself" if z & digits else ""
                yield Move(
                    f"look at {say.holding(1 << pivot, digits)}{itself}: {', and '.join(cases)}; "
                    f"{say.cells(holders, 'or')} must be {say.digits(z)}, and "
                    f"{say.sees(victims)} {'both' if pivot_size == 2 else 'all three'}",
                    [(only(z), victims)],
                    [board.whole(1 << pivot), board.whole(cells)],
                )


def w_wing(board: Board) -> Iterator[Move]:
    """Two like pairs that cannot both hold x, for a house would then have no place for it."""
    candidates, peers, say = board.candidates, board.layout.peers, board.say
    for one, other in combinations(members(bivalue_cells(board)), 2):
        if candidates[one] != candidates[other] or peers[one] >> other & 1:
            continue
        cells, digits = 1 << one | 1 << other, members(candidates[one])
        for x, z in digits, reversed(digits):
            victims = peers[one] & peers[other] & board.places[z]
            for house, a, b in conjugate_pairs(board)[x] if victims else ():
                ends = 1 << a | 1 << b
                if (
                    ends & peers[one]
                    and ends & peers[other]
                    and not ends & ~(peers[one] | peers[other])
                ):
                    yield Move(
                        f"{say.cells(cells)} are each {say.digits(candidates[one], 'or')}, and if "
                        f"both were {say.digit(x)}, {house.label} would lose both its places for "
                        f"it ({say.cells(ends)}); one of them is {say.digit(z)}, and "
                        f"{say.sees(victims)} both",
                        [(z, victims)],
                        [board.whole(cells), [(x, ends)]],
                    )
                    break


def remote_pair(board: Board) -> Iterator[Move]:
    """A path of like pairs, whose digits alternate along it."""
    say, layout = board.say, board.layout
    alike: dict[int, int] = {}
    for cell in members(bivalue_cells(board)):
        alike[board.candidates[cell]] = alike.get(board.candidates[cell], 0) | 1 << cell
    paths = [[cell] for cells in alike.values() if cells.bit_count() > 3 for cell in members(cells)]
    seen: set[tuple[int, int]] = set()
    while paths:
        board.budget.check()
        longer: list[list[int]] = []
        for path in paths:
            digits, cells = board.candidates[path[0]], set_of(path)
            for cell in members(layout.peers[path[-1]] & alike[digits] & ~cells):
                if (key := (cells, cell)) not in seen and len(seen) < _MOST_PATHS:
                    seen.add(key)
                    longer.append([*path, cell])
            if len(path) < 4 or len(path) % 2:
                continue
            odd, even = set_of(path[::2]), set_of(path[1::2])
            both = layout.seeing_any(odd) & layout.seeing_any(even) & ~cells
            ends = layout.peers[path[0]] & layout.peers[path[-1]] & both
            if board.marks(digits, ends):
                x, y = members(digits)
                facts = [(cell, (x, y)[index % 2], True) for index, cell in enumerate(path)]
                yield Move(
                    f"{' – '.join(map(say.cell, path))} are each {say.digits(digits, 'or')}, and "
                    f"each sees the next, which makes them alternate; a cell that sees one of "
                    f"{say.cells(odd)} and one of {say.cells(even)} sees both digits",
                    board.marks(digits, both),
                    [board.whole(odd), board.whole(even)],
                    links=list(pairwise(facts)),
                )
        paths = longer
