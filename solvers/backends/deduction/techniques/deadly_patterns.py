"""Deadly patterns: candidates that, left to themselves, would give a second solution.

So in a puzzle known to have only one, some cell of the pattern holds an extra digit.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, product
from math import prod
from typing import NamedTuple

from ..board import Board, bivalue_cells, per_position
from ..layout import members, only, set_of

_LONGEST_LOOP = 12
_MOST_LOOP_CELLS = 24
_MOST_READINGS = 64


class Deadly(NamedTuple):
    cells: int
    digits: int
    """The two that could be swapped; none for a bivalue universal grave (BUG)."""
    extras: dict[int, int]
    """The cells that have other candidates, and those candidates."""
    whole: bool = True
    """Whether every cell is open and has both digits."""


@per_position
def rectangles(board: Board) -> list[Deadly]:
    """Rectangles with a corner of just the two digits. The other corners may have lost one."""
    return _two_digit_patterns(board, 4, loose=True)


@per_position
def loops(board: Board) -> list[Deadly]:
    """Whole patterns of any length, shortest first, in which few cells have extras."""
    found = _two_digit_patterns(board, _LONGEST_LOOP, loose=False)
    return sorted(found, key=lambda each: each.cells.bit_count())


def entered_rectangles(board: Board) -> Iterator[Deadly]:
    """Rectangles with two or three corners that were filled while solving."""
    filled = ~board.open & _free(board)
    entered = [0] * len(board.places)
    for cell in members(filled):
        if board.allowed[cell] != board.candidates[cell]:
            entered[only(board.candidates[cell])] |= 1 << cell
    for one, other in combinations(range(len(entered)), 2):
        if (entered[one] | entered[other]).bit_count() < 2:
            continue
        board.budget.check()
        digits = 1 << one | 1 << other
        among = entered[one] | entered[other] | board.places[one] | board.places[other]
        swappable = _swappable(board, digits, among)
        for cells in _balanced(board, swappable, swappable & filled, 4, digits, few_extras=True):
            if (cells & filled).bit_count() in (2, 3):
                yield _pattern(board, cells, digits)


def _free(board: Board) -> int:
    """The cells where a swap could break no rule but a house."""
    return board.decisions & ~board.layout.ruled


def _swappable(board: Board, digits: int, among: int) -> int:
    allowed, candidates = board.allowed, board.candidates
    return set_of(
        cell
        for cell in members(among & _free(board))
        if allowed[cell] & digits == digits and candidates[cell] & digits
    )


def _two_digit_patterns(board: Board, most: int, loose: bool) -> list[Deadly]:
    starts: dict[int, int] = {}
    for cell in members(bivalue_cells(board)):
        starts[board.candidates[cell]] = starts.get(board.candidates[cell], 0) | 1 << cell
    found: list[Deadly] = []
    for digits, cells in starts.items():
        board.budget.check()
        one, other = (board.places[digit] for digit in members(digits))
        if not loose and (one & other).bit_count() < 4:
            continue
        swappable = _swappable(board, digits, one | other if loose else one & other)
        longest = most if swappable.bit_count() <= _MOST_LOOP_CELLS else min(most, 6)
        patterns = _balanced(
            board, swappable, cells & swappable, longest, digits, few_extras=not loose
        )
        found += [_pattern(board, each, digits) for each in patterns]
    return found


def _pattern(board: Board, cells: int, digits: int) -> Deadly:
    candidates = board.candidates
    extras = {cell: extra for cell in members(cells) if (extra := candidates[cell] & ~digits)}
    whole = all(candidates[cell] & digits == digits for cell in members(cells))
    return Deadly(cells, digits, extras, whole)


def _balanced(
    board: Board, swappable: int, starts: int, most: int, digits: int, few_extras: bool
) -> Iterator[int]:
    """Sets of cells in two colours, of which each house has one of each or none at all."""
    layout, candidates = board.layout, board.candidates
    plain = set_of(cell for cell in members(swappable) if not candidates[cell] & ~digits)

    def fits(*colours: int) -> bool:
        """Whether the digits could still go in that way round. If neither, it is no threat."""
        ways = zip(members(digits), colours, strict=True)
        return all(
            candidates[cell] >> digit & 1 for digit, cells in ways for cell in members(cells)
        )

    def grow(colours: tuple[int, int], lone: int) -> Iterator[int]:
        """`lone` is the set of houses that have just one cell so far."""
        cells = colours[0] | colours[1]
        if not lone:
            if cells.bit_count() > 3 and any(fits(*way) for way in (colours, colours[::-1])):
                yield cells
            return
        if cells.bit_count() >= most:
            return
        house = layout.houses[only(lone & -lone)]
        side = 1 if colours[0] & house.cells else 0
        for cell in members(house.cells & swappable & ~cells):
            odd = (cells | 1 << cell) & ~plain
            if layout.peers[cell] & colours[side] or (
                few_extras
                and odd.bit_count() > 2
                and (board.digits_in(odd) & ~digits).bit_count() > 1
            ):
                continue
            more = colours[side] | 1 << cell
            houses = layout.house_sets[cell]
            yield from grow((colours[0], more) if side else (more, colours[1]), lone ^ houses)

    for start in members(starts):
        board.budget.check()
        yield from grow((1 << start, 0), layout.house_sets[start])
        swappable &= ~(1 << start)


@per_position
def bug_patterns(board: Board) -> list[Deadly]:
    """BUGs: ways to leave each open cell two candidates, and each house two places for a digit."""
    layout, places = board.layout, board.places
    crowded = members(board.open & ~bivalue_cells(board))
    if not 0 < len(crowded) <= 8 or board.open & ~_free(board):
        return []
    readings: list[list[int]] = []
    for cell in crowded:
        digits = members(board.candidates[cell])
        spare = [
            digit
            for digit in digits
            if all((places[digit] & h.cells).bit_count() != 2 for h in layout.houses_of[cell])
        ]
        if len(digits) < 3 or len(spare) < len(digits) - 2:
            return []
        readings.append(list(map(set_of, combinations(spare, len(digits) - 2))))
    if prod(map(len, readings)) > _MOST_READINGS:
        return []
    found: list[Deadly] = []
    for reading in product(*readings):
        extras, left = dict(zip(crowded, reading, strict=True)), places.copy()
        for cell, digits in extras.items():
            for digit in members(digits):
                left[digit] ^= 1 << cell
        if all((each & h.cells).bit_count() in (0, 2) for each in left for h in layout.houses):
            found.append(Deadly(board.open, 0, extras))
    return found
