"""The implication network of a position: the arrays for `implications`, and its proofs."""

from __future__ import annotations

import sys
from array import array
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, chain
from typing import NamedTuple

from ....native.loader import Kernel, load_kernel
from ..board import Board, Fact
from ..layout import House, members
from .implications import ASSUMED, UNPROVED, chain_kernel

_WORK_AT_ONCE = 200_000
"""Premises times candidates in one call, so that the clock and Ctrl-C are heeded."""


@cache
def load_chain_kernel() -> Kernel:
    """The kernel, compiled if it can be. As plain Python it finds the same chains, but slowly."""
    try:
        return load_kernel(chain_kernel, quiet=not (sys.stderr and sys.stderr.isatty()))
    except ImportError:
        return load_kernel(chain_kernel, compiled=False)


class Group(NamedTuple):
    candidates: list[int]
    house: House | None
    """None for the candidates of a cell."""
    needed: bool


class Network:
    """`across_digits` lets a chain pass from digit to digit within a cell."""

    def __init__(self, board: Board, across_digits: bool) -> None:
        self._budget = board.budget
        cells = members(board.open)
        self.candidates = [(c, digit) for c in cells for digit in members(board.candidates[c])]
        self.groups: list[Group] = []
        groups_of: list[list[int]] = []
        numbers: dict[tuple[int, int], int] = {}
        for candidate, (cell, digit) in enumerate(self.candidates):
            groups_of.append([])
            for house in [None] * across_digits + board.layout.houses_of[cell]:
                key = (house.number, digit) if house else (-1, cell)
                group = numbers.setdefault(key, len(numbers))
                if group == len(self.groups):
                    needed = not house or bool(board.missing[house.number] >> digit & 1)
                    self.groups.append(Group([], house, needed))
                self.groups[group].candidates.append(candidate)
                groups_of[-1].append(group)
        facts = 2 * len(self.candidates)
        self._cause = _filled(facts)
        self._arrays = [
            _table([group.candidates for group in self.groups]),
            _table(groups_of),
            array("i", [group.needed for group in self.groups]),
            self._cause,
            *map(_filled, (facts, facts, 2 * len(self.groups), 4 * facts + 1)),
        ]
        self._kernel = load_chain_kernel()
        self._pointers = list(map(self._kernel.pointer, self._arrays))

    def fact(self, number: int) -> Fact:
        return *self.candidates[number >> 1], bool(number & 1)

    def prove(self, premises: Sequence[Sequence[int]], dynamic: bool) -> list[tuple[int, int, int]]:
        """What the premises prove, cheapest first: its inferences, the fact, and the premise."""
        facts = 2 * len(self.candidates)
        arrays = _, cost, proof = _table(premises), _filled(facts, UNPROVED), _filled(facts)
        pointers = [*self._pointers, *map(self._kernel.pointer, arrays)]
        step = _WORK_AT_ONCE // (facts + 1) + 1 if self._kernel.compiled else 1
        for first in range(0, len(premises), step):
            self._budget.check()
            self._kernel.cheapest_proofs(
                *pointers, first, min(first + step, len(premises)), int(dynamic)
            )
        return sorted((cost[f], f, proof[f]) for f in range(facts) if cost[f] < UNPROVED)

    def follow(self, start: int, dynamic: bool) -> int:
        """Assume a fact. Returns a candidate that comes out both true and false, or -1."""
        return self._kernel.follow(*self._pointers, start, int(dynamic))

    def group_behind(self, fact: int) -> Group | None:
        """After `follow`: the group in which a true fact was all that was left."""
        return self.groups[self._cause[fact]] if fact & 1 and self._cause[fact] >= 0 else None

    def parents(self, fact: int) -> list[int]:
        if group := self.group_behind(fact):
            return [2 * other for other in group.candidates if other != fact >> 1]
        return [] if self._cause[fact] == ASSUMED else [self._cause[fact]]

    def derivation(self, *lasts: int) -> list[int]:
        """The facts that these rest on, each after its parents."""
        order: dict[int, None] = {}
        stack = list(reversed(lasts))
        while stack:
            waiting = [parent for parent in self.parents(stack[-1]) if parent not in order]
            if waiting:
                stack += reversed(waiting)
            else:
                order[stack.pop()] = None
        return list(order)


def _filled(size: int, value: int = 0) -> array[int]:
    return array("i", [value]) * (size + 1)


def _table(rows: Sequence[Sequence[int]]) -> array[int]:
    starts = accumulate(map(len, rows), initial=len(rows) + 1)
    return array("i", chain(starts, *rows))
