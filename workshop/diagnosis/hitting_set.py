"""Picking a member of each of some sets, within a cost. A set is an int, with a bit a member."""

from __future__ import annotations

from collections.abc import Sequence

from ...solvers import Budget


def members(bits: int) -> list[int]:
    return [n for n in range(bits.bit_length()) if bits >> n & 1]


def hitting_set(sets: Sequence[int], costs: Sequence[int], room: int, budget: Budget) -> int | None:
    """None if every choice costs more than `room`. Each cost is at least 1."""
    if not sets:
        return 0
    budget.check()
    sets = sorted(sets, key=int.bit_count)
    taken = apart = 0
    for each in sets:
        if not each & taken:
            taken, apart = taken | each, apart + 1
    if apart > room:  # sets with nothing in common need a member each
        return None
    tried = 0
    for member in members(sets[0]):
        bit = 1 << member
        if costs[member] <= room:
            left = [each & ~tried for each in sets if not each & bit]
            if (rest := hitting_set(left, costs, room - costs[member], budget)) is not None:
                return rest | bit
        tried |= bit
    return None
