"""Colouring: along the conjugate pairs of a digit, all cells of one colour or the other hold it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations, product
from typing import NamedTuple

from ._board import Board, Fact, Move, conjugate_pairs, per_position
from ._layout import members, only


class _Cluster(NamedTuple):
    colours: tuple[int, int]
    links: list[tuple[Fact, Fact]]


def simple_colouring(board: Board) -> Iterator[Move]:
    """A colour that sees itself is false (a wrap), and so is a cell that sees both (a trap)."""
    say, seeing = board.say, board.layout.seeing_any
    for digit, clusters in enumerate(_clusters(board)):
        for cluster in clusters:
            one, other = cluster.colours
            if (one | other).bit_count() < 3:
                continue
            start = f"following the houses with two places for {say.digit(digit)}, "
            start += _either(board, digit, cluster)
            pattern = [[(digit, one)], [(digit, other)]]
            for colour in cluster.colours:
                if clash := seeing(colour) & colour:
                    pair = 1 << only(clash) | 1 << only(board.layout.peers[only(clash)] & colour)
                    reason = f"{start}; but {say.cells(pair)} see each other"
                    yield Move(reason, [(digit, colour)], pattern, links=cluster.links)
            if victims := seeing(one) & seeing(other) & board.places[digit] & ~one & ~other:
                reason = f"{start}; {say.sees(victims)} a cell of each set"
                yield Move(reason, [(digit, victims)], pattern, links=cluster.links)


def multi_colouring(board: Board) -> Iterator[Move]:
    """Two clusters, where a colour of one sees a colour of the other."""
    say, seeing = board.say, board.layout.seeing_any
    for digit, clusters in enumerate(_clusters(board)):
        board.budget.check()
        seen = {colour: seeing(colour) for each in clusters for colour in each.colours}
        for first, second in permutations(clusters, 2):
            for (a, not_a), (b, not_b) in product(
                *((c.colours, c.colours[::-1]) for c in (first, second))
            ):
                if not seen[a] & b:
                    continue
                if seen[a] & not_b:
                    victims = a
                    end = f"{say.cells(a)} cannot be {say.digit(digit)} beside either of the last two sets"
                else:
                    victims = seen[not_a] & seen[not_b] & board.places[digit]
                    if not victims:
                        continue
                    near = only(seen[b] & a)
                    end = (
                        f"{say.cell(near)} sees {say.cell(only(board.layout.peers[near] & b))}, "
                        f"which leaves the set of {say.cell(members(not_a)[0])} or that of "
                        f"{say.cell(members(not_b)[0])} to hold it, and {say.sees(victims)} a cell "
                        "of each"
                    )
                yield Move(
                    f"following the houses with two places for {say.digit(digit)}, "
                    f"{_either(board, digit, first)}; likewise, {_either(board, digit, second)}; "
                    + end,
                    [(digit, victims)],
                    [[(digit, colour)] for colour in (*first.colours, *second.colours)],
                    links=first.links + second.links,
                )


def _either(board: Board, digit: int, cluster: _Cluster) -> str:
    one, other = (", ".join(map(board.say.cell, members(colour))) for colour in cluster.colours)
    return f"it is in all of ({one}) or else in all of ({other})"


@per_position
def _clusters(board: Board) -> list[list[_Cluster]]:
    return [
        list(_colour(digit, [(a, b) for _, a, b in pairs]))
        for digit, pairs in enumerate(conjugate_pairs(board))
    ]


def _colour(digit: int, pairs: list[tuple[int, int]]) -> Iterator[_Cluster]:
    partners: dict[int, list[int]] = {}
    for a, b in pairs:
        partners.setdefault(a, []).append(b)
        partners.setdefault(b, []).append(a)
    side: dict[int, bool] = {}
    for root in sorted(partners):
        if root in side:
            continue
        side[root] = False
        reached, colours = [root], [0, 0]
        links: list[tuple[Fact, Fact]] = []
        for cell in reached:
            colours[side[cell]] |= 1 << cell
            for partner in partners[cell]:
                if partner not in side:
                    side[partner] = not side[cell]
                    reached.append(partner)
                    links.append(((cell, digit, side[cell]), (partner, digit, side[partner])))
        yield _Cluster((colours[0], colours[1]), links)
