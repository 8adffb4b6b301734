"""Clues outside the grid. Each has the cells of its row or column, in order from the clue."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise, permutations
from typing import ClassVar

from ..constraints.regular import Regular
from ..core.constraints import Clause, Constraint, Linear, Literal, Table
from ..families.sudoku.shape import Builder, Constraints, Grid, Shape
from .bases import OutsideClue
from .copies import Pointer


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
        return self._automaton(builder) if builder.for_search else self._sums(builder)

    def _sums(self, builder: Builder) -> Constraints:
        cells, (low, *fillings, high) = builder.variables(self.cells), builder.shape.digits
        for one, other in permutations(range(len(cells)), 2):
            crusts = [Literal(cells[one], low), Literal(cells[other], high)]
            inner = cells[min(one, other) + 1 : max(one, other)]
            if sum(fillings[: len(inner)]) <= self.total <= sum(fillings[::-1][: len(inner)]):
                yield Linear.sum(inner, equals=self.total, only_if=crusts, label=self.label)
            else:
                yield Clause([~crust for crust in crusts], label=self.label)

    def _automaton(self, builder: Builder) -> Constraints:
        low, *fillings, high = digits = builder.shape.digits
        least, most = [0, *accumulate(fillings)], [0, *accumulate(reversed(fillings))]
        # So many different digits can make the total.
        sizes = [n for n in range(len(least)) if least[n] <= self.total <= most[n]]

        def step(state: str | tuple[int, int], digit: int) -> Hashable:
            """Between the crusts, the state is the number of digits so far, and their total."""
            if isinstance(state, str):
                if digit not in (low, high):
                    return state
                return (0, 0) if state == "before" else None
            count, total = state
            if digit in (low, high):
                return "after" if total == self.total else None
            count, total = count + 1, total + digit
            rest = self.total - total
            fits = any(least[n - count] <= rest <= most[n - count] for n in sizes if n >= count)
            return (count, total) if fits and least[count] <= total <= most[count] else None

        cells = builder.variables(self.cells)
        yield Regular.from_function(
            cells, digits, "before", step, lambda state: state == "after", label=self.label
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

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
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
        return (
            self._tallest(builder)
            if is_usual and not builder.for_search
            else self._automaton(builder)
        )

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

    def _automaton(self, builder: Builder) -> Constraints:
        shape = builder.shape
        is_full = shape.is_latin and len(self.cells) == len(shape.digits)

        def step(state: tuple[int, int], digit: int) -> tuple[int, int] | None:
            tallest, seen = state
            if digit > tallest:
                return (digit, seen + 1) if seen < self.count else None
            return None if digit == tallest > self._ground and shape.is_latin else state

        def accepts(state: tuple[int, int]) -> bool:
            return state[1] == self.count and (state[0] == shape.digits[-1] or not is_full)

        cells, start = builder.variables(self.cells), (self._ground, 0)
        yield Regular.from_function(cells, shape.digits, start, step, accepts, label=self.label)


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
        digits, is_latin = builder.shape.digits, builder.shape.is_latin
        start, found = -1, -2  # any other state is the tallest so far
        shown = [digit for digit in digits if digit != self.digit or not is_latin]
        steps = [(top, d, d) for top in (start, *digits) for d in shown if d >= top + is_latin]
        steps += [(top, self.digit, found) for top in digits if top > self.digit]
        steps += [(found, digit, found) for digit in shown]
        yield Regular(builder.variables(self.cells), steps, start, [found], label=self.label)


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
        for clause in Pointer(self.cells[0], self.cells, self.digit).constraints(builder):
            yield replace(clause, label=self.label)
