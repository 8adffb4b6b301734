"""Colouring: along the conjugate pairs of a digit, all cells of one colour or the other hold it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from itertools import permutations, product
from operator import or_
from typing import NamedTuple

from ..board import Board, Fact, Move, conjugate_pairs, per_position
from ..layout import members, only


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
            start = f"{_following(board, digit)}, {_either(board, cluster, 'AB')}"
            pattern = [[(digit, one)], [(digit, other)]]
            for colour in cluster.colours:
                if clash := seeing(colour) & colour:
                    pair = 1 << only(clash) | 1 << only(board.layout.peers[only(clash)] & colour)
                    reason = f"{start}; but {say.cells(pair)} see each other"
                    yield Move(reason, [(digit, colour)], pattern, links=cluster.links)
            if victims := seeing(one) & seeing(other) & board.places[digit] & ~one & ~other:
                reason = f"{start}; {say.sees(victims)} a cell of A and a cell of B"
                yield Move(reason, [(digit, victims)], pattern, links=cluster.links)


def multi_colouring(board: Board) -> Iterator[Move]:
    """Two clusters, where a colour of one sees a colour of the other, so that not both are true."""
    say, layout = board.say, board.layout
    for digit, clusters in enumerate(_clusters(board)):
        board.budget.check()
        seen = {colour: layout.seeing_any(colour) for each in clusters for colour in each.colours}
        for first, second in permutations(clusters, 2):
            wraps: list[tuple[str, int]] = []
            traps: list[tuple[str, int]] = []
            for a, b in product((0, 1), repeat=2):
                one, not_one = first.colours[a], first.colours[1 - a]
                other, not_other = second.colours[b], second.colours[1 - b]
                if not (near := seen[other] & one):
                    continue
                far = layout.peers[only(near)] & other
                sight = f"{say.cell(only(near))} sees {say.cell(only(far))}"
                if seen[one] & not_other:
                    wraps.append((f"{'AB'[a]} sees a cell of C and a cell of D", one))
                elif victims := seen[not_one] & seen[not_other] & board.places[digit]:
                    sets = f"{'BA'[a]} or {'DC'[b]} holds it"
                    traps.append(
                        (f"as {sight}, {sets}, and {say.sees(victims)} a cell of each", victims)
                    )
            trapped = ("; ".join(why for why, _ in traps), reduce(or_, (v for _, v in traps), 0))
            for why, victims in [*wraps[:1], *[trapped] * bool(traps)]:
                yield Move(
                    f"{_following(board, digit)}, {_either(board, first, 'AB')}, and likewise "
                    f"{_either(board, second, 'CD')}; {why}",
                    [(digit, victims)],
                    [[(digit, colour)] for colour in (*first.colours, *second.colours)],
                    links=first.links + second.links,
                )


def _following(board: Board, digit: int) -> str:
    return f"following the houses that have two places for {board.say.digit(digit)}"


def _either(board: Board, cluster: _Cluster, names: str) -> str:
    one, other = (
        f"{name} = {{{', '.join(map(board.say.cell, members(colour)))}}}"
        for name, colour in zip(names, cluster.colours, strict=True)
    )
    return f"it fills either the set {one} or the set {other}"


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
