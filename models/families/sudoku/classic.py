"""Sudoku of any box shape, and Latin squares."""

from __future__ import annotations

import operator
import typing
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from math import isqrt
from typing import Any

from ...core.constraints import AllDifferent, Clause, Literal
from ...core.model import Model
from ...core.puzzle import Solution
from .base import BaseSudoku

if typing.TYPE_CHECKING:
    from random import Random

SMALLEST, LARGEST = 3, 49
_ONE_DIGIT = frozenset(range(10))
_CHARACTERS = bytes.maketrans(bytes(range(10)), b".123456789")

Box = tuple[int, int] | None
"""The rows and columns of a box, or None for a Latin square."""
BoxChoice = Box | typing.Literal["auto"]


class Symmetry(typing.NamedTuple):
    """The cell that each cell takes its digit from, and each digit's new name."""

    cells: list[int]
    digits: dict[int, int]

    def move(self, grid: Solution) -> Solution:
        if len(grid) != len(self.cells):
            return grid  # a malformed answer key stays malformed
        return tuple([self.digits.get(grid[cell], grid[cell]) for cell in self.cells])


@dataclass(frozen=True, init=False, repr=False)
class Sudoku(BaseSudoku):
    """A square grid whose rows, columns and boxes each hold every digit once.

    `givens` runs row by row, with 0 for a blank. Givens may clash: that puzzle has no solution.
    `box` is (rows, columns), None for a Latin square, or "auto": as square as can be, and wider
    than high. Variable `i` of the Model is cell `i`.
    """

    family = "sudoku"

    _cells: bytes  # a sixth of a tuple's memory, which counts in a long run
    box: Box
    size: int

    def __init__(self, givens: Iterable[int], box: BoxChoice = "auto") -> None:
        digits = givens if type(givens) is bytes else tuple(map(operator.index, givens))
        size = isqrt(len(digits))
        if size * size != len(digits) or not SMALLEST <= size <= LARGEST:
            raise ValueError(
                f"{len(digits)} cells do not make a square grid "
                f"from {SMALLEST}×{SMALLEST} to {LARGEST}×{LARGEST}"
            )
        box = resolve_box(size, box if box in ("auto", None) else tuple(box))
        object.__setattr__(self, "size", size)
        object.__setattr__(self, "box", box)
        if min(digits) < 0 or max(digits) > size:
            cell = next(i for i, digit in enumerate(digits) if not 0 <= digit <= size)
            raise ValueError(
                f"{self.variable_name(cell)} is {digits[cell]}, "
                f"but the digits of a {size}×{size} grid run from 1 to {size}"
            )
        object.__setattr__(self, "_cells", bytes(digits))

    @cached_property
    def givens(self) -> tuple[int, ...]:
        return tuple(self._cells)

    @property
    def sides(self) -> tuple[int, int]:
        return self.size, self.size

    def given_digits(self) -> dict[int, int]:
        return {cell: digit for cell, digit in enumerate(self._cells) if digit}

    @property
    def _box(self) -> Box:
        return self.box

    def _with_cell_facts(self, facts: Iterable[Literal]) -> Sudoku:
        givens = {cell: digit for cell, digit, equal in facts if equal}
        return Sudoku([givens.get(cell, 0) for cell in range(len(self._cells))], self.box)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({tuple(self._cells)}, box={self.box})"

    def __str__(self) -> str:
        return self.format(self._cells)

    def format(self, solution: Sequence[int]) -> str:
        if self.size <= 9 and _ONE_DIGIT.issuperset(solution):
            return bytes(iter(solution)).translate(_CHARACTERS).decode()
        return super().format(solution)

    def parse(self, text: str) -> Solution:
        cells = text.split()
        if len(cells) < len(self._cells) and (self.size <= 9 or len(cells) == 1):
            cells = "".join(cells)
        # Only above 9×9 can a letter be a digit, and only if the text is as long as the grid.
        base = 36 if self.size > 9 and isinstance(cells, str) and len(cells) == self.size**2 else 10
        return tuple([0 if cell == "." else int(cell, base) for cell in cells])

    def isomorph(self, random: Random) -> tuple[Sudoku, Callable[[Solution], Solution]]:
        move = self._symmetry(random).move
        return Sudoku(move(tuple(self._cells)), self.box), move

    def _symmetry(self, random: Random) -> Symmetry:
        size = self.size
        high, wide = self.box or (size, size)

        def shuffled(group: int) -> list[int]:
            """Rows or columns, each kept within its band or stack."""
            starts = random.sample(range(0, size, group), size // group)
            return [start + n for start in starts for n in random.sample(range(group), group)]

        rows, columns = shuffled(high), shuffled(wide)
        # Transposing would turn oblong boxes on their side.
        down, across = (1, size) if high == wide and random.random() < 0.5 else (size, 1)
        cells = [row * down + column * across for row in rows for column in columns]
        return Symmetry(cells, dict(enumerate(random.sample(range(1, size + 1), size), 1)))

    def variable_name(self, variable: int) -> str:
        return cell_name(variable, self.size)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"box": list(self.box) if self.box else None}

    def model(self) -> Model:
        givens = [digit_clause(self.size, cell, n) for cell, n in enumerate(self._cells) if n]
        empty = _empty_model(self.size, self.box)
        return empty._with([*empty.constraints, *givens])

    def fault(self, solution: Sequence[int]) -> str | None:
        if len(solution) != len(self._cells):
            return f"it has {len(solution)} cells, not {len(self._cells)}"
        digits = range(1, self.size + 1)
        for cell, (given, digit) in enumerate(zip(self._cells, solution, strict=True)):
            if digit == 0:
                return f"{self.variable_name(cell)} is blank"
            if digit not in digits:
                return f"{self.variable_name(cell)} holds {digit!r}, not a digit of this grid"
            if given and digit != given:
                return f"it changes the given {self.variable_name(cell)}={given} to {digit}"
        return self._repeat(solution)

    def clash(self) -> str | None:
        """A row, column or box in which a given is repeated, in words, or None."""
        return self._repeat(self._cells)

    def describe_no_solution(self) -> str:
        clash = self.clash()
        reason = f"the givens clash: {clash}" if clash else "no solution fits the givens"
        if self.box and self.box[0] != self.box[1]:
            return f"{reason} (with boxes of {self.box[0]}×{self.box[1]}; --box sets others)"
        return reason

    def _is_lightweight(self) -> bool:
        return type(self) is Sudoku and self.size <= 9  # a subclass may have harder rules

    def _repeat(self, grid: Sequence[int]) -> str | None:
        # Slices the grid afresh, not through the Model, so as to catch a mistake there.
        size = self.size
        rows = [grid[start : start + size] for start in range(0, len(grid), size)]
        groups = {"row": rows, "column": [grid[column::size] for column in range(size)]}
        if self.box:
            high, wide = self.box
            groups["box"] = [
                [digit for row in rows[top : top + high] for digit in row[left : left + wide]]
                for top in range(0, size, high)
                for left in range(0, size, wide)
            ]
        for kind, group in groups.items():
            for number, digits in enumerate(group, 1):
                if len(set(digits)) < size:
                    for digit in digits:
                        if digit and digits.count(digit) > 1:
                            return f"{kind} {number} has more than one {digit}"
        return None


def cell_name(cell: int, size: int) -> str:
    return f"r{cell // size + 1}c{cell % size + 1}"


@cache
def resolve_box(size: int, box: BoxChoice) -> Box:
    if box is None:
        return None
    if box == "auto":
        high = max(rows for rows in range(1, isqrt(size) + 1) if size % rows == 0)
        if high == 1:
            raise ValueError(
                f"a {size}×{size} grid cannot be cut into boxes; for a Latin square, say --box none"
            )
        return high, size // high
    high, wide = box
    if high < 1 or high * wide != size:
        raise ValueError(f"boxes of {high}×{wide} do not fit a {size}×{size} grid")
    return high, wide


@cache
def _empty_model(size: int, box: Box) -> Model:
    def houses_of(row: int, column: int) -> Iterator[str]:
        yield f"row {row + 1}"
        yield f"column {column + 1}"
        if box:
            high, wide = box
            yield f"box {row // high * high + column // wide + 1}"

    cells: dict[str, list[int]] = {}
    for cell in range(size * size):
        for label in houses_of(*divmod(cell, size)):
            cells.setdefault(label, []).append(cell)
    houses = [AllDifferent(members, label=label) for label, members in cells.items()]
    return Model([range(1, size + 1)] * size**2, houses)


@cache
def digit_clause(size: int, cell: int, digit: int) -> Clause:
    return Clause([Literal(cell, digit)], label=f"{cell_name(cell, size)}={digit}")
