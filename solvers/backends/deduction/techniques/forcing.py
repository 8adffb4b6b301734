"""Forcing chains: what follows from every way to fill a cell or place a digit, or from a denial."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ..board import Board, Fact, Move, per_position
from ..wording import supposing
from .chains import surcharge_for
from .network import Group, Network


class _Premise(NamedTuple):
    facts: Sequence[int]
    """One of these holds. A fact on its own is to be refuted."""
    group: Group | None = None


def cell_forcing(board: Board, in_cell: bool = True) -> Iterator[Move]:
    network = _network(board, True)
    premises = [p for p in _choices(network) if p.group and (not p.group.house) == in_cell]
    yield from _moves(board, network, premises, dynamic=False)


region_forcing = partial(cell_forcing, in_cell=False)


def nishio(board: Board) -> Iterator[Move]:
    """A dynamic chain on one digit, to a contradiction."""
    network = _network(board, False)
    yield from _moves(board, network, _single_facts(network), dynamic=True)


def dynamic_forcing(board: Board) -> Iterator[Move]:
    """Each inference may rest on all that came before it in its branch."""
    network = _network(board, True)
    either = [_Premise((2 * each + 1, 2 * each)) for each in range(len(network.candidates))]
    yield from _moves(
        board, network, _single_facts(network) + _choices(network) + either, dynamic=True
    )


@per_position
def _network(board: Board, across_digits: bool) -> Network:
    return Network(board, across_digits)


def _choices(network: Network) -> list[_Premise]:
    groups = [group for group in network.groups if group.needed and len(group.candidates) > 1]
    return [_Premise([2 * each + 1 for each in group.candidates], group) for group in groups]


def _single_facts(network: Network) -> list[_Premise]:
    return [_Premise((fact,)) for fact in range(2 * len(network.candidates))]


def _moves(
    board: Board, network: Network, premises: list[_Premise], dynamic: bool
) -> Iterator[Move]:
    for cost, proved, index in network.prove([each.facts for each in premises], dynamic):
        cell, digit, true = network.fact(proved)
        move = Move(
            "",
            eliminations=() if true else [(digit, 1 << cell)],
            placement=(cell, digit) if true else None,
            length=cost,
            surcharge=surcharge_for(cost),
        )
        yield (
            _explained(board, network, move, premises[index], proved, dynamic)
            if board.explains
            else move
        )


def _explained(
    board: Board, network: Network, move: Move, premise: _Premise, proved: int, dynamic: bool
) -> Move:
    branches: list[str] = []
    links: list[tuple[Fact, Fact]] = []
    for start in premise.facts:
        clash = network.follow(start, dynamic)
        lasts = [proved] if len(premise.facts) > 1 else [2 * clash + 1, 2 * clash]
        facts = network.derivation(*lasts)
        links += [(network.fact(p), network.fact(f)) for f in facts for p in network.parents(f)]
        ending = []
        if len(premise.facts) == 1:
            lasts, ending = _contradiction(board, network, start, clash)
            facts = [fact for fact in facts if fact >> 1 != clash or fact in (start, *lasts)]
        # A dynamic chain has too many false facts to list, and each is plain from a true one.
        shown = [f for f in facts if f & 1 or not dynamic or f in (start, *lasts)]
        branches.append(supposing([_step(board, network, f) for f in shown] + ending))
    reason = "; ".join([*_introduce(board, network, premise), *branches])
    involved = dict.fromkeys(
        [*map(network.fact, premise.facts), *(f for pair in links for f in pair)]
    )
    pattern = [[(d, 1 << c) for c, d, true in involved if true == side] for side in (True, False)]
    return move._replace(reason=reason, pattern=pattern, links=list(dict.fromkeys(links)))


def _contradiction(
    board: Board, network: Network, start: int, clash: int
) -> tuple[list[int], list[str]]:
    """How a refuted branch ends: the facts to show on the clashing candidate, and a phrase."""
    group = network.group_behind(2 * clash + 1)
    if clash == start >> 1 or not group:
        return [start ^ 1], ["a contradiction"]
    cell, digit, _ = network.fact(2 * clash)
    if group.house:
        return [], [f"{group.house.label} has no place left for {board.say.digit(digit)}"]
    return [], [f"{board.say.cell(cell)} has no candidate left"]


def _introduce(board: Board, network: Network, premise: _Premise) -> list[str]:
    if not premise.group:
        return []
    say = board.say
    cell, digit, _ = network.fact(premise.facts[0])
    if house := premise.group.house:
        cells = say.cells(board.places[digit] & house.cells, "or")
        return [f"the {say.digit(digit)} of {house.label} is in {cells}"]
    return [f"{say.cell(cell)} is {say.digits(board.candidates[cell], 'or')}"]


def _step(board: Board, network: Network, fact: int) -> str:
    cell, digit, true = network.fact(fact)
    group = network.group_behind(fact)
    where = f" ({group.house.label})" if group and group.house else ""
    return board.say.fact(digit, 1 << cell, true) + where
