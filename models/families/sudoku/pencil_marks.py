"""A Sudoku in which each cell is held to its candidates."""

from __future__ import annotations

import operator
import string
import typing
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from ...core.constraints import Clause, Literal
from ...core.model import Model
from ...core.puzzle import Solution
from .base import BaseSudoku
from .classic import LARGEST, Box, BoxChoice, Sudoku, cell_name, digit_clause
from .variant import Variant

if typing.TYPE_CHECKING:
    from random import Random

MARKS = (string.digits[1:] + string.ascii_uppercase).ljust(LARGEST, "+")
"""The mark of each digit from 1. Its place in a cell says which it is, so past Z one sign does."""


@dataclass(frozen=True, init=False)
class PencilMarks(BaseSudoku):
    """A position: a Sudoku, the digits that each cell may still hold, and which cells are filled.

    `candidates` runs row by row, each cell's in ascending order. They are taken as they are: a
    cell may keep a digit that a peer holds, and one with none leaves the puzzle no solution.
    `filled` has the givens (by default, only those) and the cells entered while solving; each has
    exactly one candidate. Variable `i` of the Model is cell `i`.

    It is no subclass of Sudoku, so that code which knows only givens cannot drop the marks.
    """

    family = "pencilmarks"

    sudoku: Sudoku
    candidates: tuple[tuple[int, ...], ...]
    filled: frozenset[int]

    def __init__(
        self,
        sudoku: Sudoku,
        candidates: Iterable[Iterable[int]],
        filled: Iterable[int] | None = None,
    ) -> None:
        if not isinstance(sudoku, Sudoku):
            raise TypeError(f"{sudoku!r} is not a Sudoku")
        marks = tuple(tuple(sorted(set(map(operator.index, each)))) for each in candidates)
        if filled is None:
            filled = [cell for cell, given in enumerate(sudoku.givens) if given]
        object.__setattr__(self, "sudoku", sudoku)
        object.__setattr__(self, "candidates", marks)
        object.__setattr__(self, "filled", frozenset(map(operator.index, filled)))
        self._validate()

    def _validate(self) -> None:
        size = self.sudoku.size
        if len(self.candidates) != size**2:
            raise ValueError(
                f"there are candidates for {len(self.candidates)} cells, "
                f"but a {size}×{size} grid has {size**2}"
            )
        if outside := self.filled.difference(range(size**2)):
            raise ValueError(f"filled has {min(outside)}, but cells run from 0 to {size**2 - 1}")
        for cell, marks in enumerate(self.candidates):
            given = self.sudoku.givens[cell]
            if marks and not 1 <= marks[0] <= marks[-1] <= size:
                problem = f"has a candidate outside 1 to {size}"
            elif given and marks != (given,):
                problem = f"is given as {given}, so that must be its only candidate"
            elif given and cell not in self.filled:
                problem = "is a given, so it must be filled"
            elif cell in self.filled and len(marks) != 1:
                problem = f"is filled, so it must have one candidate, not {len(marks)}"
            else:
                continue
            raise ValueError(f"{self.variable_name(cell)} {problem}")

    @property
    def sides(self) -> tuple[int, int]:
        return self.sudoku.sides

    def given_digits(self) -> dict[int, int]:
        return self.sudoku.given_digits()

    def as_variant(self) -> Variant:
        from ...rules import Candidates

        plain, size = self._without_marks(), self.sudoku.size
        cells = zip(plain.shape.cells(), plain.givens, self.candidates, strict=True)
        marks = [Candidates(c, each) for c, given, each in cells if not given and len(each) < size]
        return Variant(plain.givens, marks, box=plain.shape.box)

    @property
    def _box(self) -> Box:
        return self.sudoku.box

    def _cell_facts(self) -> list[Literal]:
        digits = range(1, self.sudoku.size + 1)
        facts: list[Literal] = []
        for cell, marks in enumerate(self.candidates):
            if cell in self.filled:
                facts.append(Literal(cell, marks[0]))
            else:
                facts += [~Literal(cell, digit) for digit in digits if digit not in marks]
        return facts

    def _with_cell_facts(self, facts: Iterable[Literal]) -> PencilMarks:
        stated, digits = set(facts), range(1, self.sudoku.size + 1)
        filled = {cell: digit for cell, digit, equal in stated if equal}
        entered = self.filled.difference(self.given_digits())
        sudoku = self.sudoku.with_givens({c: n for c, n in filled.items() if c not in entered})
        candidates = [
            [filled[c]] if c in filled else [n for n in digits if (c, n, False) not in stated]
            for c in range(len(self.candidates))
        ]
        return PencilMarks(sudoku, candidates, filled)

    def __str__(self) -> str:
        """A place for each digit of each cell. It does not say which cells are given or filled."""
        digits = range(1, self.sudoku.size + 1)
        return "".join(
            MARKS[digit - 1] if digit in marks else "."
            for marks in self.candidates
            for digit in digits
        )

    def left_out_of_line(self) -> str:
        return "pencil marks"

    def format(self, solution: Sequence[int]) -> str:
        return self.sudoku.format(solution)

    def parse(self, text: str) -> Solution:
        return self.sudoku.parse(text)

    def variable_name(self, variable: int) -> str:
        return self.sudoku.variable_name(variable)

    def isomorph(self, random: Random) -> tuple[PencilMarks, Callable[[Solution], Solution]]:
        symmetry = self.sudoku._symmetry(random)
        moved = PencilMarks(
            Sudoku(symmetry.move(self.sudoku.givens), self.sudoku.box),
            [[symmetry.digits[digit] for digit in self.candidates[old]] for old in symmetry.cells],
            [new for new, old in enumerate(symmetry.cells) if old in self.filled],
        )
        return moved, symmetry.move

    def to_dict(self) -> dict[str, Any]:
        plain = self.sudoku.to_dict()
        state = {"givens": plain["puzzle"], "filled": sorted(self.filled)}
        return plain | super().to_dict() | state

    def model(self) -> Model:
        plain, size = self.sudoku.model(), self.sudoku.size
        clauses: list[Clause] = []
        for cell, marks in enumerate(self.candidates):
            if cell not in self.filled:
                clauses += [_ruled_out(size, cell, n) for n in range(1, size + 1) if n not in marks]
            elif not self.sudoku.givens[cell]:
                clauses.append(digit_clause(size, cell, marks[0]))
        return plain._with([*plain.constraints, *clauses])

    def fault(self, solution: Sequence[int]) -> str | None:
        if fault := self.sudoku.fault(solution):
            return fault
        for cell, (digit, marks) in enumerate(zip(solution, self.candidates, strict=True)):
            if digit not in marks:
                return f"{self.variable_name(cell)} holds {digit}, which is not a candidate there"
        return None


def candidates_in(text: str, size: int) -> list[list[int]]:
    """The inverse of `str`. Whatever is not the mark of its place counts as a blank."""
    return [
        [n + 1 for n, mark in enumerate(text[start : start + size]) if mark == MARKS[n]]
        for start in range(0, len(text), size)
    ]


@cache
def _ruled_out(size: int, cell: int, digit: int) -> Clause:
    return Clause([~Literal(cell, digit)], label=f"{cell_name(cell, size)}≠{digit}")


def houses(size: int, box: BoxChoice) -> list[Sequence[int]]:
    return [rule.scope for rule in Sudoku([0] * size**2, box).model().constraints]


def allowed_digits(sudoku: Sudoku) -> list[set[int]]:
    """Each cell's given, or else the digits that none of its peers is given."""
    givens = sudoku.givens
    digits = [{given} if given else set(range(1, sudoku.size + 1)) for given in givens]
    for house in houses(sudoku.size, sudoku.box):
        placed = {givens[cell] for cell in house}
        for cell in house:
            if not givens[cell]:
                digits[cell] -= placed
    return digits
