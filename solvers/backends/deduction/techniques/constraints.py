"""Sums, tables and clauses: a candidate goes if its constraint cannot hold with it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from .....models import Clause, Constraint, Linear, Literal, Table
from ..board import Board, Move
from ..layout import members, set_of

_MOST_STATES = 20_000
"""Past this many partial sums, only the least and greatest totals are used."""

_Support = dict[int, int]
"""For some of a constraint's cells, the digits with which it can hold."""
_BROKEN = {-1: 0}
_State = tuple[int, int]
"""A partial sum, and the digits that it has used."""


def unsupported(board: Board, kind: type[Constraint]) -> Iterator[Move]:
    layout = board.layout
    for index, (rule, scope) in enumerate(zip(layout.rules, layout.scopes, strict=True)):
        if not isinstance(rule, kind) or not scope & board.open:
            continue
        state = [board.candidates[cell] for cell in members(scope)]
        if board.settled_rules.get(index) == state:
            continue
        board.budget.check()
        support = _support(board, rule)
        if not all(support.values()):
            support = dict.fromkeys(members(scope & board.open)[:1], 0)
        lost = [
            mark
            for cell, digits in support.items()
            for mark in board.marks(board.candidates[cell] & ~digits, 1 << cell)
        ]
        if lost:
            reason = _reason(board, rule, scope) + (
                " in only some ways" if all(support.values()) else " in no way"
            )
            kept = [mark for c, digits in support.items() for mark in board.marks(digits, 1 << c)]
            yield Move(reason, lost, [kept], rule.label)
        else:
            board.settled_rules[index] = state


def _reason(board: Board, rule: Constraint, scope: int) -> str:
    say = board.say
    cells = ", ".join(say.holding(1 << cell, board.candidates[cell]) for cell in members(scope))
    total = ""
    plain = isinstance(rule, Linear) and not rule.only_if and {w for w, _ in rule.terms} == {1}
    if isinstance(rule, Linear) and plain and rule.at_least == rule.at_most:
        total = f", a total of {rule.at_most},"
    return f"with {cells}, {say.rule(rule)}{total} can be met"


def _support(board: Board, rule: Constraint) -> _Support:
    if isinstance(rule, Table):
        return _table(board, rule)
    if isinstance(rule, Linear):
        return _linear(board, rule)
    assert isinstance(rule, Clause)
    return _one_of(board, rule.literals)


def _meeting(board: Board, literal: Literal) -> int:
    """The candidates with which a literal holds."""
    bit = board.layout.codec.bits.get(literal.value, 0)
    return board.candidates[literal.variable] & (bit if literal.equal else ~bit)


def _one_of(board: Board, literals: Sequence[Literal]) -> _Support:
    possible: _Support = {}
    for literal in literals:
        if digits := _meeting(board, literal):
            possible[literal.variable] = possible.get(literal.variable, 0) | digits
    return {} if len(possible) > 1 else possible or _BROKEN


def _table(board: Board, table: Table) -> _Support:
    bits, cells = board.layout.codec.bits, table.variables
    pairs = list(combinations(range(len(cells)), 2))
    same = [(i, j) for i, j in pairs if cells[i] == cells[j]]
    differ = [(i, j) for i, j in pairs if board.layout.peers[cells[i]] >> cells[j] & 1]
    support = dict.fromkeys(cells, 0)
    for row in table.rows:
        digits = [bits.get(v, 0) & board.candidates[c] for c, v in zip(cells, row, strict=True)]
        if (
            all(digits)
            and all(row[i] == row[j] for i, j in same)
            and all(row[i] != row[j] for i, j in differ)
        ):
            for cell, digit in zip(cells, digits, strict=True):
                support[cell] |= digit
    return support


def _linear(board: Board, rule: Linear) -> _Support:
    if not all(_meeting(board, literal) for literal in rule.only_if):
        return {}
    weights: dict[int, int] = {}
    for weight, cell in rule.terms:
        weights[cell] = weights.get(cell, 0) + weight
    low = -float("inf") if rule.at_least is None else rule.at_least
    high = float("inf") if rule.at_most is None else rule.at_most
    support = _by_sums(board, weights, low, high) or _by_bounds(board, weights, low, high)
    if not any(_meeting(board, ~literal) for literal in rule.only_if):
        return support
    return {} if all(support.values()) else _one_of(board, [~each for each in rule.only_if])


def _by_sums(board: Board, weights: dict[int, int], low: float, high: float) -> _Support | None:
    terms = tuple([(weight, board.candidates[cell]) for cell, weight in weights.items()])
    distinct = board.layout.see_each_other(set_of(weights))
    found = ways_to_sum(tuple(board.layout.codec.values), terms, low, high, distinct)
    return dict(zip(weights, found.support, strict=True)) if found else None


class Ways(NamedTuple):
    """The ways in which some cells can make a total."""

    support: Sequence[int]
    """For each cell, the digits that it has in some way."""
    combinations: Sequence[int]
    """The sets of digits that the ways use. Empty if digits may repeat."""


@lru_cache(maxsize=20_000)
def ways_to_sum(
    values: tuple[int, ...],
    terms: tuple[tuple[int, int], ...],
    low: float,
    high: float,
    distinct: bool,
    barred: frozenset[int] = frozenset(),
) -> Ways | None:
    """Follow every partial sum, and the digits that it has used if they must be distinct.

    A term is a weight and its cell's candidates. No way uses one of the `barred` combinations.
    """

    def onward(state: _State, weight: int, digits: int) -> Iterator[tuple[int, _State]]:
        total, used = state
        for digit in members(digits & ~used):
            yield digit, (total + weight * values[digit], used | distinct << digit)

    layers = [{(0, 0)}]
    for term in terms:
        layers.append({after for state in layers[-1] for _, after in onward(state, *term)})
        if len(layers[-1]) > _MOST_STATES:
            return None
    good = {state for state in layers.pop() if low <= state[0] <= high and state[1] not in barred}
    combinations = sorted({used for _, used in good if used})
    support: list[int] = []
    for term in reversed(terms):
        ways = [(s, d) for s in layers.pop() for d, after in onward(s, *term) if after in good]
        good = {state for state, _ in ways}
        support.append(set_of(digit for _, digit in ways))
    return Ways(support[::-1], combinations)


def _by_bounds(board: Board, weights: dict[int, int], low: float, high: float) -> _Support:
    values = board.layout.codec.values
    amounts = {
        cell: {digit: weight * values[digit] for digit in members(board.candidates[cell])}
        for cell, weight in weights.items()
    }
    least, most = (sum(pick(each.values()) for each in amounts.values()) for pick in (min, max))
    if least > high or most < low:
        return _BROKEN
    return {
        cell: set_of(
            digit
            for digit, amount in each.items()
            if least - min(each.values()) + amount <= high
            and most - max(each.values()) + amount >= low
        )
        for cell, each in amounts.items()
    }
