"""Rules that count digits."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from ..core.constraints import AllDifferent, Literal
from ..core.marks import Disc, middle
from ..core.wording import spaced
from ..families.sudoku.builder import Builder, Constraints
from ..families.sudoku.drawing import figures
from ..families.sudoku.drawing.figures import Drawing
from ..families.sudoku.rule import Rule
from ..families.sudoku.shape import Cell, Cells, Grid, Shape, grouped, in_line
from .bases import Caged, repeated


@dataclass(frozen=True)
class Contains(Rule):
    """The cells hold each of the digits, at least as often as it is listed."""

    kind = "contains"
    _symmetry = "unordered"
    cells: Cells
    digits: tuple[int, ...]

    def holds(self, grid: Grid) -> bool:
        return Counter(self.digits) <= Counter(grid.digits(self.cells))

    def constraints(self, builder: Builder) -> Constraints:
        model = builder._bulk_model(self.label)
        for digit in sorted(set(self.digits)):
            model.at_least(builder._holding(self.cells, digit), self.digits.count(digit))
        return model._flush()

    def _spell_out(self, tag_of: Callable[[Rule], str]) -> str:
        return f"The digits {spaced(self.digits)} are among those in {spaced(self.cells)}"


@dataclass(frozen=True)
class LookAndSay(Caged):
    """The cells hold each of `digits` just as often as it is listed, and none that is `absent`."""

    kind = "look-and-say"
    _legend = (
        "Look-and-say: a cage marked 2×3 holds exactly two 3s. Digits that are not named are free."
    )
    _sign = "×"
    digits: tuple[int, ...]
    absent: tuple[int, ...] = ()

    def holds(self, grid: Grid) -> bool:
        held = grid.digits(self.cells)
        named = [digit for digit in held if digit in self.digits]
        return sorted(named) == sorted(self.digits) and set(held).isdisjoint(self.absent)

    def constraints(self, builder: Builder) -> Constraints:
        model = builder._bulk_model(self.label)
        for count, digit in self._counts():
            model.exactly(builder._holding(self.cells, digit), count)
        return model._flush()

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        is_legible = 0 < len(self._clue()) <= 7
        return figures.cage(self, self.cells, self._clue()) if is_legible else None

    def _spell_out(self, tag_of: Callable[[Rule], str]) -> str:
        return f"Look-and-say {self._clue()}: {spaced(self.cells)}"

    def _clue(self) -> str:
        return spaced(f"{count}{self._sign}{digit}" for count, digit in self._counts())

    def _counts(self) -> list[tuple[int, int]]:
        counts = [(count, digit) for digit, count in Counter(self.digits).items()]
        return counts + [(0, digit) for digit in self.absent]


@dataclass(frozen=True)
class EqualityCage(Caged):
    """The digits differ; half are odd and half even; half are low and half high."""

    kind = "equality-cage"
    _legend = (
        "Equality cage: the digits in a cage marked = differ. Half are odd and half even; half are "
        "below the middle of {low} to {high}, and half above it."
    )
    _sign = "="

    def holds(self, grid: Grid) -> bool:
        digits, ends = grid.digits(self.cells), grid.shape.digits[0] + grid.shape.digits[-1]
        odd = sum(digit % 2 for digit in digits)
        low, high = sum(2 * d < ends for d in digits), sum(2 * d > ends for d in digits)
        return grid.differ(self.cells) and len(digits) == 2 * odd == 2 * low == 2 * high

    def constraints(self, builder: Builder) -> Constraints:
        model, cells = builder._bulk_model(self.label), builder.variables(self.cells)
        digits = builder.shape.digits
        model.add(AllDifferent(cells, label=self.label))
        half = len(digits) // 2
        for low, high in (digits[::2], digits[1::2]), (digits[:half], digits[len(digits) - half :]):
            lows = [model.member(cell, low) for cell in cells]
            model.exactly(lows, len(cells) // 2)
            for cell, is_low in zip(cells, lows, strict=True):
                model.clause(is_low, *(Literal(cell, digit) for digit in high))
        if len(cells) % 2:
            model.clause()
        return model._flush()


@dataclass(frozen=True)
class CountingCircles(Rule):
    """A digit in one of the cells is in just that many of them."""

    kind = "counting-circles"
    _legend = "Counting circles ({tag}): a digit in one of them is in just that many of them."
    _letters, _is_numbered = "CC", True
    _symmetry = "unordered"
    cells: Cells

    def misfit(self, shape: Shape) -> str | None:
        return repeated(self.cells)

    def holds(self, grid: Grid) -> bool:
        return all(digit == count for digit, count in Counter(grid.digits(self.cells)).items())

    def constraints(self, builder: Builder) -> Constraints:
        """A digit is in a row at most once, so it is enough to count rows; or columns."""
        model, digits, size = builder._bulk_model(self.label), builder.shape.digits, len(self.cells)
        partitions = [[(cell,) for cell in self.cells]]
        if builder.shape.is_latin and all(cell in builder.shape for cell in self.cells):
            partitions = [grouped(self.cells, n).values() for n in zip(*self.cells, strict=True)]
        used = {digit: model.boolean().variable for digit in digits if digit}
        model.linear(list(used.items()), size, size)
        for cell in self.cells if 0 in digits else ():
            model.clause(~builder.literal(cell, 0))
        for groups in partitions:
            places = list(map(builder._places, groups))
            for digit, is_used in used.items():
                held = [model.any_of(each[digit]) for each in places]
                model.linear([(-digit, is_used), *[(1, model.indicator(x)) for x in held]], 0, 0)
        return model._flush()

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        rings = [Disc("ring", middle(cell), 32) for cell in self.cells]
        spots = figures.middles(self, self.cells, forks=False)
        return Drawing(rings, spots, "none is drawn", notes=[(cell, tag) for cell in self.cells])

    def _spell_out(self, tag_of: Callable[[Rule], str]) -> str:
        return f"Counting circles ({tag_of(self)}): {spaced(self.cells)}"


@dataclass(frozen=True)
class CountDistinct(Rule):
    """The digit in `cell` is the number of different digits in `cells`."""

    kind = "count-distinct"
    _symmetry = "unordered"
    cell: Cell
    cells: Cells

    def holds(self, grid: Grid) -> bool:
        return grid[self.cell] == len(set(grid.digits(self.cells)))

    def constraints(self, builder: Builder) -> Constraints:
        model = builder._bulk_model(self.label)
        used = list(map(model.any_of, builder._places(self.cells).values()))
        terms = [(1, model.indicator(each)) for each in used]
        model.linear([*terms, (-1, builder.variable(self.cell))], 0, 0)
        return model._flush()

    def _spell_out(self, tag_of: Callable[[Rule], str]) -> str:
        return f"{self.cell} counts the different digits in {spaced(self.cells)}"


@dataclass(frozen=True)
class SameDigits(Rule):
    """Each of the groups holds the same digits, as often, in any order."""

    kind = "same-digits"
    _symmetry = "unordered"
    _ignores_values = True
    groups: tuple[Cells, ...]

    def misfit(self, shape: Shape) -> str | None:
        is_even = len(set(map(len, self.groups))) == 1 and self.groups[0]
        return None if is_even else "it needs groups of cells, all of one size"

    def holds(self, grid: Grid) -> bool:
        return len({tuple(sorted(grid.digits(group))) for group in self.groups}) == 1

    def constraints(self, builder: Builder) -> Constraints:
        model = builder._bulk_model(self.label)
        may_repeat = not any(_is_in_house(builder.shape, group) for group in self.groups)
        for first, *others in zip(*(builder._places(x).values() for x in self.groups), strict=True):
            is_used = model.any_of(first)
            for places in others:
                model.implies([is_used], *places)
                for place in places:
                    model.implies([place], is_used)
                if may_repeat:
                    terms = [(1, model.indicator(place)) for place in first]
                    model.linear(terms + [(-1, model.indicator(place)) for place in places], 0, 0)
        return model._flush()

    def _spell_out(self, tag_of: Callable[[Rule], str]) -> str:
        return f"These hold the same digits, in any order: {'; '.join(map(spaced, self.groups))}"


def _is_in_house(shape: Shape, cells: Cells) -> bool:
    if len(set(cells)) < len(cells) or not all(cell in shape for cell in cells):
        return False
    return (shape.is_latin and in_line(cells)) or any(set(cells) <= set(r) for r in shape.regions)
