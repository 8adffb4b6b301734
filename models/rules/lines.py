"""Lines drawn through cells."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from operator import eq, le, lt

from ..core.constraints import AllDifferent, Clause
from ..core.marks import Disc, Lines, Mark, middle
from ..core.wording import spaced
from ..families.sudoku.builder import Builder, Constraints
from ..families.sudoku.drawing import figures
from ..families.sudoku.drawing.figures import Drawing
from ..families.sudoku.shape import Grid, Shape
from .bases import Line


class _FromBulb(Line):
    _symmetry = "ordered"

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        bulb = Disc("blob", middle(self.cells[0]), 36)
        return figures.line(self, self.kind, self.cells, bulb, forks=True)


@dataclass(frozen=True)
class Thermometer(_FromBulb):
    """The digits rise from the first cell, the bulb."""

    kind = "thermometer"
    _legend = "Thermometer: digits rise from the bulb."

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.cells)
        return digits == sorted(set(digits))

    def constraints(self, builder: Builder) -> Constraints:
        return builder._tables(pairwise(self.cells), self.label, lt)


@dataclass(frozen=True)
class SlowThermometer(_FromBulb):
    """The digits never fall from the first cell, the bulb."""

    kind = "slow-thermometer"
    _legend = "Slow thermometer ({tag}): digits rise or stay the same from the bulb."
    _letters = "S"

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.cells)
        return digits == sorted(digits)

    def constraints(self, builder: Builder) -> Constraints:
        return builder._tables(pairwise(self.cells), self.label, le)


@dataclass(frozen=True)
class Renban(Line):
    """The cells hold consecutive digits, in any order."""

    kind = "renban"
    _legend = "Renban ({tag}): the line holds consecutive digits, in any order."
    _letters = "R"
    _symmetry = "unordered"

    def holds(self, grid: Grid) -> bool:
        digits = sorted(grid.digits(set(self.cells)))
        return digits == list(range(digits[0], digits[0] + len(digits)))

    def constraints(self, builder: Builder) -> Constraints:
        cells = list(dict.fromkeys(self.cells))
        yield AllDifferent(builder.variables(cells), label=self.label)
        digits = builder.shape.digits
        # However the run lies, it covers these.
        for digit in digits[max(len(digits) - len(cells), 0) : len(cells)]:
            yield Clause(builder._holding(cells, digit), label=self.label)
        pairs = combinations(cells, 2) if len(cells) < len(digits) else ()
        yield from builder._tables(pairs, self.label, _nearer_than, len(cells))


@dataclass(frozen=True)
class Whisper(Line):
    """Neighbours on the line differ by at least `difference`.

    By default that is half the number of digits, rounded up: 5, as in German whispers.
    """

    kind = "whisper"
    _letters = "W"
    difference: int | None = None

    def _least(self, shape: Shape) -> int:
        return (len(shape.digits) + 1) // 2 if self.difference is None else self.difference

    def holds(self, grid: Grid) -> bool:
        steps = pairwise(grid.digits(self.cells))
        return all(max(step) - min(step) >= self._least(grid.shape) for step in steps)

    def constraints(self, builder: Builder) -> Constraints:
        least = self._least(builder.shape)
        return builder._tables(pairwise(self.cells), self.label, _apart_by, least)

    def _explain(self, shape: Shape, tag: str) -> str:
        return f"Whisper ({tag}): neighbours on the line differ by at least {self._least(shape)}."


@dataclass(frozen=True)
class Palindrome(Line):
    """The line reads the same both ways."""

    kind = "palindrome"
    _legend = "Palindrome ({tag}): the line reads the same both ways."
    _letters = "P"
    _ignores_values = True

    def holds(self, grid: Grid) -> bool:
        return grid.digits(self.cells) == grid.digits(reversed(self.cells))

    def constraints(self, builder: Builder) -> Constraints:
        return builder._tables(self._mirrored(), self.label, eq)


@dataclass(frozen=True)
class BetweenLine(Line):
    """The inner digits lie strictly between those at the two ends."""

    kind = "between-line"
    _legend = "Between line: its digits lie strictly between those in its two circles."

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.cells)
        low, high = sorted([digits[0], digits[-1]])
        return all(low < digit < high for digit in digits[1:-1])

    def constraints(self, builder: Builder) -> Constraints:
        threes = [(self.cells[0], cell, self.cells[-1]) for cell in self.cells[1:-1]]
        return builder._tables(threes, self.label, _in_order)

    def _end_marks(self) -> list[Mark]:
        return self._circles()


@dataclass(frozen=True)
class EntropicLine(Line):
    """No three cells in a row on the line have two digits from one group.

    By default the groups are the low, middle and high thirds of the digits.
    """

    kind = "entropic-line"
    _letters = "E"
    groups: tuple[tuple[int, ...], ...] | None = None

    def _groups(self, shape: Shape) -> list[Sequence[int]]:
        third = len(shape.digits) // 3
        return list(self.groups or [shape.digits[n * third : (n + 1) * third] for n in range(3)])

    def misfit(self, shape: Shape) -> str | None:
        groups = self._groups(shape)
        digits = sorted(digit for each in groups for digit in each)
        if len(groups) != 3 or digits != list(shape.digits):
            return "it needs three groups that share out all the digits"
        return super().misfit(shape)

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.cells)
        return all(
            sum(digit in group for digit in digits[start : start + 3]) <= 1
            for start in range(len(digits))
            for group in self._groups(grid.shape)
        )

    def constraints(self, builder: Builder) -> Constraints:
        groups = tuple(self._groups(builder.shape))
        for apart in 1, 2:
            pairs = zip(self.cells, self.cells[apart:], strict=False)
            yield from builder._tables(pairs, self.label, _in_other_groups, groups)

    def _explain(self, shape: Shape, tag: str) -> str:
        return (
            f"Entropic line ({tag}): of any three cells in a row on the line, no two are from the "
            f"same group: {' / '.join(map(spaced, self._groups(shape)))}."
        )


@dataclass(frozen=True)
class ModularLine(Line):
    """No `modulus` cells in a row on the line have two digits with the same remainder."""

    kind = "modular-line"
    _legend = (
        "Modular line ({tag}): any {modulus} cells in a row on the line leave different remainders "
        "when divided by {modulus}."
    )
    _letters = "M"
    modulus: int = 3

    def misfit(self, shape: Shape) -> str | None:
        return super().misfit(shape) if 1 <= self.modulus <= 99 else "its modulus must be 1 to 99"

    def holds(self, grid: Grid) -> bool:
        remainders = [digit % self.modulus for digit in grid.digits(self.cells)]
        windows = (remainders[n : n + self.modulus] for n in range(len(remainders)))
        return all(len(set(window)) == len(window) for window in windows)

    def constraints(self, builder: Builder) -> Constraints:
        modulus = self.modulus
        for apart in range(1, modulus + 1):
            alike = apart == modulus  # the remainders come round again in the same order
            pairs = zip(self.cells, self.cells[apart:], strict=False)
            yield from builder._tables(pairs, self.label, _remainders, modulus, alike)


@dataclass(frozen=True)
class Nabner(Line):
    """No two digits anywhere on the line are equal or consecutive."""

    kind = "nabner"
    _legend = "Nabner ({tag}): no two digits anywhere on the line are equal or consecutive."
    _letters = "N"
    _symmetry = "unordered"

    def misfit(self, shape: Shape) -> str | None:
        return "it has more than 99 cells" if len(self.cells) > 99 else super().misfit(shape)

    def holds(self, grid: Grid) -> bool:
        return all(b > a + 1 for a, b in pairwise(sorted(grid.digits(set(self.cells)))))

    def constraints(self, builder: Builder) -> Constraints:
        pairs = combinations(dict.fromkeys(self.cells), 2)
        return builder._tables(pairs, self.label, _apart_by, 2)


@dataclass(frozen=True)
class LockoutLine(Line):
    """The ends differ by at least `difference`, and the inner digits lie outside their range."""

    kind = "lockout-line"
    _legend = (
        "Lockout line ({tag}): the digits in its diamonds differ by at least {difference}, and its "
        "other digits are above both or below both."
    )
    _letters = "L"
    difference: int = 4

    def misfit(self, shape: Shape) -> str | None:
        return super().misfit(shape) if self.difference > 0 else "its difference must be at least 1"

    def holds(self, grid: Grid) -> bool:
        digits = grid.digits(self.cells)
        low, high = sorted([digits[0], digits[-1]])
        locked = range(low, high + 1)
        return len(locked) > self.difference and not any(d in locked for d in digits[1:-1])

    def constraints(self, builder: Builder) -> Constraints:
        first, last = self.cells[0], self.cells[-1]
        yield from builder._tables([(first, last)], self.label, _apart_by, self.difference)
        threes = [(first, cell, last) for cell in self.cells[1:-1]]
        yield from builder._tables(threes, self.label, _locks_out, self.difference)

    def _end_marks(self) -> list[Mark]:
        ends = middle(self.cells[0]), middle(self.cells[-1])
        diamonds = [[(x - 46, y), (x, y - 46), (x + 46, y), (x, y + 46)] for x, y in ends]
        return [Lines("ring", diamonds, closed=True)]


@dataclass(frozen=True)
class SequenceLine(Line):
    """The digits change by the same amount at each step, which may be 0."""

    kind = "sequence-line"
    _legend = "Sequence line ({tag}): the digits rise or fall in equal steps, or are all the same."
    _letters = "SQ"

    def holds(self, grid: Grid) -> bool:
        return len({b - a for a, b in pairwise(grid.digits(self.cells))}) <= 1

    def constraints(self, builder: Builder) -> Constraints:
        threes = zip(self.cells, self.cells[1:], self.cells[2:], strict=False)
        return builder._tables(threes, self.label, _in_equal_steps)


def _apart_by(least: int, a: int, b: int) -> bool:
    return abs(a - b) >= least


def _nearer_than(limit: int, a: int, b: int) -> bool:
    return abs(a - b) < limit


def _in_other_groups(groups: Sequence[Sequence[int]], a: int, b: int) -> bool:
    return not any(a in group and b in group for group in groups)


def _remainders(modulus: int, alike: bool, a: int, b: int) -> bool:
    return ((a - b) % modulus == 0) == alike


def _in_order(a: int, b: int, c: int) -> bool:
    return a < b < c or a > b > c


def _in_equal_steps(a: int, b: int, c: int) -> bool:
    return a + c == 2 * b


def _locks_out(difference: int, a: int, inner: int, b: int) -> bool:
    return abs(a - b) >= difference and (inner - a) * (inner - b) > 0
