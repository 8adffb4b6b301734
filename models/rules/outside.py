"""Clues outside the grid. Each has the cells of its row or column, in order from the clue."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import accumulate, pairwise, permutations
from typing import ClassVar

from ..constraints.regular import Regular
from ..core.constraints import Clause, Linear, Literal, Table
from ..families.sudoku.builder import Builder, Constraints
from ..families.sudoku.shape import Grid, Shape
from .bases import OutsideClue
from .copies import pointing


@dataclass(frozen=True)
class Sandwich(OutsideClue):
    """The digits between the lowest and the highest, 1 and 9, add up to `total`."""

    kind = "sandwich"
    _legend = (
        "Sandwich: a plain number outside is the total of the digits between the {low} and the "
        "{high} of its row or column."
    )
    _symmetry = "reversible"
    total: int

    def misfit(self, shape: Shape) -> str | None:
        full = len(self.cells) == len(shape.digits) > 1 and shape.is_latin
        return super().misfit(shape) if full else "its line must hold every digit"

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.cells)
        start, end = sorted([digits.index(min(digits)), digits.index(max(digits))])
        return sum(digits[start + 1 : end]) == self.total

    def constraints(self, builder: Builder) -> Constraints:
        cells, digits = builder.variables(self.cells), builder.shape.digits
        sums = partial(self._sums, cells, digits)
        if not builder._for_search:
            return sums()
        return [_sandwich(self.total, digits)._on(cells, self.label, restate=sums)]

    def _sums(self, cells: list[int], digits: range) -> Iterator[Linear | Clause]:
        low, *fillings, high = digits
        for one, other in permutations(range(len(cells)), 2):
            crusts = [Literal(cells[one], low), Literal(cells[other], high)]
            inner = cells[min(one, other) + 1 : max(one, other)]
            if sum(fillings[: len(inner)]) <= self.total <= sum(fillings[::-1][: len(inner)]):
                yield Linear.sum(inner, equals=self.total, only_if=crusts, label=self.label)
            else:
                yield Clause([~crust for crust in crusts], label=self.label)


@lru_cache(128)
def _sandwich(target: int, digits: range) -> Regular:
    low, *fillings, high = digits
    least, most = [0, *accumulate(fillings)], [0, *accumulate(reversed(fillings))]
    # So many different digits can make the total.
    sizes = [n for n in range(len(least)) if least[n] <= target <= most[n]]

    def step(state: str | tuple[int, int], digit: int) -> Hashable:
        """Between the crusts, the state is the number of digits so far, and their total."""
        if isinstance(state, str):
            if digit not in (low, high):
                return state
            return (0, 0) if state == "before" else None
        count, total = state
        if digit in (low, high):
            return "after" if total == target else None
        count, total = count + 1, total + digit
        rest = target - total
        fits = any(least[n - count] <= rest <= most[n - count] for n in sizes if n >= count)
        return (count, total) if fits and least[count] <= total <= most[count] else None

    return Regular.from_function(
        range(len(digits)), digits, "before", step, lambda state: state == "after"
    )


@dataclass(frozen=True)
class XSum(OutsideClue):
    """If the first digit is X, the first X digits add up to `total`."""

    kind = "x-sum"
    _legend = (
        "X-sum: a number after x is the total of the first X digits from that side, X being the"
        " first."
    )
    _sign = "x"
    total: int

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.cells)
        return digits[0] <= len(digits) and sum(digits[: digits[0]]) == self.total

    def constraints(self, builder: Builder) -> Constraints:
        cells = builder.variables(self.cells)
        for count in builder.shape.digits:
            first = Literal(cells[0], count)
            if count > len(cells):
                yield Clause([~first], label=self.label)
            else:
                rest = self.total - count
                yield Linear.sum(cells[1:count], equals=rest, only_if=[first], label=self.label)


@dataclass(frozen=True)
class Skyscraper(OutsideClue):
    """Just `count` of the digits are higher than all those before them."""

    kind = "skyscraper"
    _ground: ClassVar[int] = -1
    _legend = (
        "Skyscraper: a number after s counts the digits, from that side, that are higher than "
        "all before them."
    )
    _sign, _number = "s", "count"
    count: int

    def holds(self, grid: Grid) -> bool:
        return len(set(accumulate(grid.digits(self.cells), max))) == self.count

    def constraints(self, builder: Builder) -> Constraints:
        is_usual = builder.shape.is_latin and self._ground < builder.shape.digits[0]
        if is_usual and not builder._for_search:
            return self._tallest(builder)
        shape, cells = builder.shape, builder.variables(self.cells)
        automaton = _skyline(self.count, self._ground, len(cells), shape.digits, shape.is_latin)
        return [automaton._on(cells, self.label)]

    def _tallest(self, builder: Builder) -> Constraints:
        digits = builder.shape.digits
        rows = [(top, new, max(top, new), int(new > top)) for top, new in permutations(digits, 2)]
        tallest, seen = builder.variable(self.cells[0]), list[int]()
        for cell in self.cells[1:]:
            taller = builder.auxiliary(digits, f"(the tallest up to {cell} in {self.label})")
            seen.append(builder.auxiliary((0, 1), f"(whether {cell} is seen in {self.label})"))
            yield Table([tallest, builder.variable(cell), taller, seen[-1]], rows, label=self.label)
            tallest = taller
        yield Linear.sum(seen, equals=self.count - 1, label=self.label)


@lru_cache(64)
def _skyline(count: int, ground: int, length: int, digits: range, is_latin: bool) -> Regular:
    is_full = is_latin and length == len(digits)

    def step(state: tuple[int, int], digit: int) -> tuple[int, int] | None:
        tallest, seen = state
        if digit > tallest:
            return (digit, seen + 1) if seen < count else None
        return None if digit == tallest > ground and is_latin else state

    def accepts(state: tuple[int, int]) -> bool:
        return state[1] == count and (state[0] == digits[-1] or not is_full)

    return Regular.from_function(range(length), digits, (ground, 0), step, accepts)


@dataclass(frozen=True)
class ParkSkyscraper(Skyscraper):
    """As Skyscraper, but a 0 is a park, which is never counted."""

    kind = "park-skyscraper"
    _legend = (
        "Skyscraper with parks: a number after p counts the digits, from that side, that are above "
        "0 and higher than all before them."
    )
    _sign = "p"
    _ground: ClassVar[int] = 0

    def holds(self, grid: Grid) -> bool:
        return len(set(accumulate(grid.digits(self.cells), max)) - {0}) == self.count


@dataclass(frozen=True)
class HiddenSkyscraper(OutsideClue):
    """The first digit that is lower than one before it is `digit`."""

    kind = "hidden-skyscraper"
    _legend = (
        "Hidden skyscraper: a number after h is the first digit, from that side, that is lower "
        "than the one before it."
    )
    _sign, _number = "h", "digit"
    digit: int

    def holds(self, grid: Grid) -> bool:
        hidden = [digit for before, digit in pairwise(grid.digits(self.cells)) if digit < before]
        return hidden[:1] == [self.digit]

    def constraints(self, builder: Builder) -> Constraints:
        automaton = _first_hidden(self.digit, builder.shape.digits, builder.shape.is_latin)
        yield automaton._on(builder.variables(self.cells), self.label)


@lru_cache(64)
def _first_hidden(hidden: int, digits: range, is_latin: bool) -> Regular:
    start, found = -1, -2  # any other state is the tallest so far
    shown = [digit for digit in digits if digit != hidden or not is_latin]
    steps = [(top, d, d) for top in (start, *digits) for d in shown if d >= top + is_latin]
    steps += [(top, hidden, found) for top in digits if top > hidden]
    steps += [(found, digit, found) for digit in shown]
    return Regular((), steps, start, [found])


@dataclass(frozen=True)
class NumberedRoom(OutsideClue):
    """If the first digit is N, the Nth is `digit`."""

    kind = "numbered-room"
    _legend = "Numbered room: a number after n is the Nth digit from that side, N being the first."
    _sign, _number = "n", "digit"
    digit: int

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.cells)
        return 1 <= digits[0] <= len(digits) and digits[digits[0] - 1] == self.digit

    def constraints(self, builder: Builder) -> Constraints:
        return pointing(builder, self.cells[0], self.cells, self.digit, self.label)
