"""A position: the candidates of each cell, and the places of each digit."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import wraps
from typing import Any, NamedTuple, TypeVar

from ....models import Literal, PencilMarks, Puzzle
from ...encodings.simplify import restrict, split_givens
from ...outcome import Budget
from .layout import House, layout_of, members, only, set_of
from .wording import Wording

_T = TypeVar("_T")

Marks = Sequence[tuple[int, int]]
"""Candidates, as pairs of a digit and a set of cells."""
Fact = tuple[int, int, bool]
"""A cell, a digit, and whether the cell holds it."""


class Move(NamedTuple):
    """What a technique found."""

    reason: str
    """The step's sentence, up to the "so" that brings its result."""
    eliminations: Marks = ()
    pattern: Sequence[Marks] = ()
    where: str = ""
    placement: tuple[int, int] | None = None
    """A cell and its digit."""
    links: Sequence[tuple[Fact, Fact]] = ()
    length: int = 0
    """Among the moves of competing techniques, the shortest is played."""
    surcharge: float = 0.0
    """What this instance adds to its technique's rating."""


Find = Callable[["Board"], Iterator[Move]]
"""A technique: its moves in a position, simplest first."""


class Board:
    """A position. A filled cell keeps its digit as its one candidate, and no open peer has it."""

    def __init__(self, puzzle: Puzzle, assume: Iterable[Literal] = ()) -> None:
        model = puzzle.model()
        givens, rules = split_givens(model)
        self.puzzle = puzzle
        self.layout = layout = layout_of(tuple(rules), model.domains)
        self.say = Wording(puzzle.variable_name, layout.codec.values)
        self.decisions = (1 << model.decisions) - 1
        self.budget = Budget()
        self.explains = True
        """Whether moves need their reasons and patterns, which take time to make."""
        self.candidates = layout.codec.masks(restrict(model.domains, [*givens, *assume]))
        self.allowed = self.candidates.copy()
        """Each cell's digits in the puzzle that was proved unique, for uniqueness techniques."""
        self.open = (1 << len(self.candidates)) - 1
        self.missing = [house.needs for house in layout.houses]
        self.memo: dict[object, Any] = {}
        self.settled_rules: dict[int, object] = {}
        self.contradiction = ""
        """Why this position has no solution, once that shows."""
        singles = [cell for cell, digits in enumerate(self.candidates) if digits.bit_count() == 1]
        if isinstance(puzzle, PencilMarks):
            singles = [cell for cell in singles if cell in puzzle.filled]
        self._fill(set_of(singles))

    def _fill(self, filled: int) -> None:
        candidates, layout, say = self.candidates, self.layout, self.say
        self.open &= ~filled
        for house in layout.houses:
            taken = 0
            for cell in members(house.cells & filled):
                if taken & candidates[cell]:
                    digit = say.digits(candidates[cell])
                    self._refute(f"{house.label} has more than one {digit}")
                taken |= candidates[cell]
            self.missing[house.number] &= ~taken
            for cell in members(house.cells & self.open):
                candidates[cell] &= ~taken
        self.places = [0] * len(layout.codec.values)
        """For each digit, the open cells that have it as a candidate."""
        for cell in members(self.open):
            for digit in members(candidates[cell]):
                self.places[digit] |= 1 << cell
        self._check(self.open, (1 << len(self.places)) - 1)
        self._check_rules()

    def copy(self) -> Board:
        board = copy.copy(self)
        board.candidates, board.places = self.candidates.copy(), self.places.copy()
        board.missing, board.memo = self.missing.copy(), {}
        return board

    def play(self, move: Move) -> None:
        """Apply a move, skipping any part of it that is already done."""
        candidates, places = self.candidates, self.places
        self.memo.clear()
        eliminations, changed, touched = move.eliminations, 0, 0
        if move.placement and self.open >> move.placement[0] & 1:
            cell, digit = move.placement
            changed = candidates[cell]
            for other in members(changed):
                places[other] ^= 1 << cell
            candidates[cell] = 1 << digit
            self.open ^= 1 << cell
            for house in self.layout.houses_of[cell]:
                self.missing[house.number] &= ~(1 << digit)
            eliminations = [*eliminations, (digit, self.layout.peers[cell])]
            self._check_rules()
        for digit, cells in eliminations:
            cells &= places[digit]
            places[digit] ^= cells
            changed |= 1 << digit
            touched |= cells
            for cell in members(cells):
                candidates[cell] ^= 1 << digit
        self._check(touched, changed)

    def _check(self, cells: int, digits: int) -> None:
        for cell in members(cells):
            if not self.candidates[cell]:
                self._refute(f"{self.say.cell(cell)} has no candidate left")
        places = self.places
        for house, missing in zip(self.layout.houses, self.missing, strict=True):
            if missing & digits:
                for digit in members(missing & digits):
                    if not places[digit] & house.cells:
                        self._refute(f"{house.label} has no place left for {self.say.digit(digit)}")

    def _check_rules(self) -> None:
        if self.layout.rules:
            values = self.values()
            for rule, scope in zip(self.layout.rules, self.layout.scopes, strict=True):
                if not scope & self.open and not rule.holds(values):
                    self._refute(f"{self.say.rule(rule)} is broken")

    def _refute(self, why: str) -> None:
        self.contradiction = self.contradiction or why

    def values(self) -> list[int]:
        """What the filled cells hold. For the others it means nothing."""
        values = self.layout.codec.values or [0]
        return [values[only(digits)] for digits in self.candidates]

    def narrowest(self) -> int:
        """The first open decision cell with the fewest candidates."""
        cells = members(self.open & self.decisions)
        return min(cells, key=lambda cell: self.candidates[cell].bit_count())

    def digits_in(self, cells: int) -> int:
        digits = 0
        for cell in members(cells):
            digits |= self.candidates[cell]
        return digits

    def marks(self, digits: int, cells: int) -> Marks:
        """Those of the digits that are candidates in those of the cells."""
        places = self.places
        return [(digit, found) for digit in members(digits) if (found := places[digit] & cells)]

    def mark(self, digit: int, cells: int) -> Marks:
        return [(digit, found)] if (found := self.places[digit] & cells) else []

    def whole(self, cells: int) -> Marks:
        """All the candidates of the cells."""
        return self.marks(self.digits_in(cells), cells)

    def homes(self) -> Iterator[tuple[House, int, int]]:
        """Each house, with each digit that it still needs, and the cells where that can go."""
        places, missing = self.places, self.missing
        for house in self.layout.full_houses:
            for digit in members(missing[house.number]):
                yield house, digit, places[digit] & house.cells


def per_position(function: Callable[..., _T]) -> Callable[..., _T]:
    """Cache the result until the next move, for the techniques that share it."""

    @wraps(function)
    def remembered(board: Board, *arguments: object) -> _T:
        key = function, arguments
        if key not in board.memo:
            board.memo[key] = function(board, *arguments)
        return board.memo[key]

    return remembered


@per_position
def bivalue_cells(board: Board) -> int:
    once = twice = more = 0
    for cells in board.places:
        more |= twice & cells
        twice |= once & cells
        once |= cells
    return twice & ~more


@per_position
def conjugate_pairs(board: Board) -> list[list[tuple[House, int, int]]]:
    """For each digit, the houses that have two places for it, and those two cells."""
    pairs: list[list[tuple[House, int, int]]] = [[] for _ in board.places]
    for house, digit, cells in board.homes():
        if cells.bit_count() == 2:
            pairs[digit].append((house, only(cells & -cells), only(cells)))
    return pairs
