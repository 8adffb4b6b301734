"""Tables, automata, graphs and combinations, in the forms that their propagators read."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, chain

from ....models import Connected, Literal
from .memory import ACCEPTS, BITS, DIGITS, TOTALS

Rows = Sequence[Sequence[int]]
_MOST_SETS = 300

BIT = {value: 1 << value for value in range(BITS)}


def mask_of(literal: Literal) -> int:
    """The values that make it true."""
    bit = BIT.get(literal.value, 0)
    return bit if literal.equal else ~bit


@cache
def combinations() -> array[int]:
    """Where the sets of each size and total begin, and then the sets, as masks."""
    sets: list[list[int]] = [[] for _ in range((DIGITS + 1) * TOTALS)]
    totals = [0]
    for value in range(DIGITS):
        totals += [total + value for total in totals]
    for mask, total in enumerate(totals):
        sets[mask.bit_count() * TOTALS + total].append(mask)
    return array("q", chain(accumulate(map(len, sets), initial=len(sets) + 1), *sets))


def pair(rows: Rows, width: int) -> array[int]:
    """For variables whose values are below `width`."""
    partners = [0] * width
    for first, second in rows:
        if 0 <= first < width:
            partners[first] |= BIT.get(second, 0)
    return array("q", partners)


def cliques(rows: Rows, width: int, size: int) -> array[int]:
    """The sets of `size` values of which each two are a row, in either order. Empty if too many."""
    partners = pair([*rows, *(row[::-1] for row in rows)], width)
    sets = [(0, (1 << width) - 1)]  # each with the greater values that may join it
    for _ in range(size):
        sets = [
            (chosen | 1 << value, left & partners[value] & -2 << value)
            for chosen, left in sets
            for value in range(width)
            if left >> value & 1
        ]
        if len(sets) > _MOST_SETS:
            return array("q")
    return array("q", [chosen for chosen, _ in sets])


def table(rows: Rows, width: int, columns: int) -> array[int]:
    words = -(-len(rows) // BITS)
    sets = array("q", [0]) * (columns * width * words)
    for number, row in enumerate(rows):
        word, bit = number // BITS, 1 << number % BITS
        for column, value in enumerate(row):
            if 0 <= value < width:
                sets[(column * width + value) * words + word] |= bit
    return array("q", [words, width]) + sets


def automaton(transitions: Rows, start: int, accepting: Sequence[int]) -> array[int]:
    masks: dict[int, dict[int, int]] = {start: {}}
    for state, value, after in transitions:
        moves = masks.setdefault(state, {})
        moves[after] = moves.get(after, 0) | BIT.get(value, 0)
        masks.setdefault(after, {})
    number, ends = {state: place for place, state in enumerate(masks)}, set(accepting)
    endings = (ACCEPTS | masks[state].get(state, 0) if state in ends else 0 for state in masks)
    numbers = [len(masks), *endings]
    numbers += accumulate((3 * len(each) for each in masks.values()), initial=2 * len(masks) + 2)
    for place, moves in enumerate(masks.values()):
        for after, mask in moves.items():
            numbers += place, mask, number[after]
    return array("q", numbers)


def graph(rule: Connected, constant: int) -> array[int]:
    """`constant` is any variable with a mask. What is always on has it as its switch."""

    def switch(on: Literal | None) -> tuple[int, int]:
        return (on.variable, mask_of(on)) if on else (constant, -1)

    arcs: list[list[int]] = [[] for _ in rule.vertices]
    for edge, (one, other, on) in enumerate(rule.edges):
        arcs[one] += *switch(on), other, edge
        arcs[other] += *switch(on), one, edge
    starts = accumulate(map(len, arcs), initial=3 * len(arcs) + 2)
    return array("q", chain([len(arcs)], *map(switch, rule.vertices), starts, *arcs))
