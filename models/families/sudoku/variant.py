"""Sudoku with further rules, other digits, or an oblong grid."""

from __future__ import annotations

import json
import operator
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from math import isqrt
from typing import Any

from ...core.constraints import Constraint, Global, Literal
from ...core.model import Model
from ...core.puzzle import Solution
from ...core.wording import plural
from .base import BaseSudoku
from .builder import Builder
from .built_in import is_built_in
from .classic import LARGEST, Box, BoxChoice, Sudoku, resolve_box
from .rule import Rule, UnknownRule
from .shape import Cell, Cells, Grid, Shape, grid_boxes

JSON_HEADER = {"format": "puzzlebench", "version": 1}


@dataclass(frozen=True, init=False)
class Variant(BaseSudoku):
    """A grid in which no row, column or box repeats a digit, and each of `rules` holds.

    `givens` runs row by row, with None for a blank; 0 is one too, unless it is a digit. The grid is
    square unless `columns` is given. `digits` are by default from 1 up to its longer side. `box` is
    as for Sudoku, but "auto" means none with a jigsaw. Variable `i` of the Model is cell `i`.
    A solution has the grid's digits, and then those of any extra cells.

    It is no subclass of Sudoku, so that code which knows only givens cannot drop the rules.
    """

    family = "variant"

    givens: tuple[int | None, ...]
    shape: Shape

    def __init__(
        self,
        givens: Iterable[int | None],
        rules: Iterable[Rule] = (),
        *,
        box: BoxChoice = "auto",
        digits: range | None = None,
        columns: int | None = None,
    ) -> None:
        written = [None if given is None else operator.index(given) for given in givens]
        shape = _shape(len(written), columns, digits, box, tuple(rules))
        blanks = (None,) if 0 in shape.digits else (None, 0)
        object.__setattr__(self, "shape", shape)
        object.__setattr__(self, "givens", tuple(None if g in blanks else g for g in written))
        for cell, given in zip(shape.cells(), self.givens, strict=True):
            if given is not None and given not in shape.digits:
                low, high = shape.digits[0], shape.digits[-1]
                raise ValueError(f"{cell} is {given}, but the digits run from {low} to {high}")
        for rule in shape.rules:
            if misfit := rule._fault_in(shape):
                raise ValueError(f"{rule.label}: {misfit}")

    @property
    def rules(self) -> tuple[Rule, ...]:
        return self.shape.rules

    @property
    def unknown_rules(self) -> tuple[str, ...]:
        every = (each for rule in self.rules for each in rule._all_rules())
        return tuple(dict.fromkeys(r.name for r in every if isinstance(r, UnknownRule)))

    @property
    def sides(self) -> tuple[int, int]:
        return self.shape.rows, self.shape.columns

    def given_digits(self) -> dict[int, int]:
        return {cell: digit for cell, digit in enumerate(self.givens) if digit is not None}

    @property
    def _box(self) -> Box:
        return self.shape.box

    def _without_marks(self) -> Variant:
        return self

    def _with_cell_facts(self, facts: Iterable[Literal]) -> Variant:
        givens = {cell: digit for cell, digit, equal in facts if equal}
        return self._with(self.rules, map(givens.get, range(len(self.givens))))

    def _with(self, rules: Iterable[Rule], givens: Iterable[int | None] | None = None) -> Variant:
        """The same grid with other rules, and perhaps other givens."""
        givens, shape = self.givens if givens is None else givens, self.shape
        return Variant(givens, rules, box=shape.box, digits=shape.digits, columns=shape.columns)

    def command_arguments(self) -> list[str]:
        return [json.dumps(self._json(), separators=(",", ":"))]

    def _json(self) -> dict[str, Any]:
        """The form that a puzzle file holds."""
        stored = self.to_dict()
        keys = "puzzle", "size", "digits", "box", "rules"
        return JSON_HEADER | {key: stored[key] for key in keys}

    def rule_names(self) -> list[str]:
        """The kinds of rule that it has, as "cage ×12", beyond rows, columns and usual boxes."""
        shape, usual = self.shape, range(1, max(self.shape.rows, self.shape.columns) + 1)
        kinds = Counter(rule.kind for rule in self.rules if not isinstance(rule, UnknownRule))
        del kinds["extra-cells"]
        return [
            *[f"a {shape.rows}×{shape.columns} grid"] * (shape.rows != shape.columns),
            *[f"digits {shape.digits[0]} to {shape.digits[-1]}"] * (shape.digits != usual),
            *["no boxes"] * (not shape.regions),
            *[f"{plural(len(shape.extras), 'extra cell')} in each solution"] * bool(shape.extras),
            *(f"{kind} ×{count}" if count > 1 else kind for kind, count in kinds.items()),
        ]

    def left_out_of_line(self) -> str:
        return f"variant rules: {', '.join(self.rule_names())}"

    def simplest(self) -> Sudoku | Variant:
        """The same puzzle as a Sudoku, if it is no more than that."""
        shape = self.shape
        plain = shape.rows == shape.columns >= 3 and shape.digits == range(1, shape.rows + 1)
        if self.rules or not plain or (shape.box and shape.box[0] * shape.box[1] != shape.rows):
            return self
        return Sudoku([given or 0 for given in self.givens], shape.box)

    def __str__(self) -> str:
        """The givens alone. `to_dict` has the rules too."""
        return self.format(self.givens)

    def format(self, solution: Sequence[int | None]) -> str:
        digits, count = self.shape.digits, len(self.givens)
        if self.shape.extras and len(solution) > count:
            return f"{self.format(solution[:count])} + {' '.join(map(str, solution[count:]))}"
        if digits[-1] <= 9 and all(value is None or 0 <= value <= 9 for value in solution):
            return "".join("." if value is None else str(value) for value in solution)
        blank = "." if 0 in digits else "0"
        return " ".join(blank if value is None else str(value) for value in solution)

    def parse(self, text: str) -> Solution:
        if self.shape.extras and " + " in text:
            grid, extras = text.split(" + ", 1)
            return *self.parse(grid), *map(int, extras.split())
        cells = text.split()
        if len(cells) < len(self.givens) and self.shape.digits[-1] <= 9:
            cells = "".join(cells)
        return tuple(map(int, cells))

    def variable_name(self, variable: int) -> str:
        if variable < len(self.givens):
            row, column = divmod(variable, self.shape.columns)
            return str(Cell(row + 1, column + 1))
        if (extra := variable - len(self.givens)) < len(self.shape.extras):
            return str(self.shape.extras[extra])
        if name := self._plain[1].get(variable):
            return name
        return f"(helper {extra + 1} of {self._helpers.get(variable)})"

    @cached_property
    def _helpers(self) -> dict[int, str]:
        """For each variable, the label of a constraint on it."""
        return {x: each.label for each in self.model().constraints for x in each.scope}

    def main_part(self, solution: Solution) -> Solution:
        return solution[: len(self.givens)] if self.shape.extras else solution

    def to_dict(self) -> dict[str, Any]:
        shape = self.shape
        return super().to_dict() | {
            "size": [shape.rows, shape.columns],
            "digits": [shape.digits[0], shape.digits[-1]],
            "box": list(shape.box) if shape.box else None,
            "rules": [rule.to_dict() for rule in self.rules],
        }

    def __getstate__(self) -> dict[str, Any]:
        return {"givens": self.givens, "shape": self.shape}  # the Model is far larger

    def model(self) -> Model:
        return self._plain[0]

    def full_model(self) -> Model:
        return self._full[0]

    @cached_property
    def _full(self) -> tuple[Model, dict[int, str]]:
        return self._build(for_search=True)

    @cached_property
    def _plain(self) -> tuple[Model, dict[int, str]]:
        if not self._full[0].globals:
            return self._full
        model, names = self._build(for_search=False)
        return model.decomposed(), names

    def _build(self, for_search: bool) -> tuple[Model, dict[int, str]]:
        """The Model, and the names of its variables."""
        builder = Builder(self.shape)
        builder._for_search = for_search
        decisions, constraints = len(builder._domains), self._constraints(builder)
        make = Model._unchecked if is_built_in(*self.rules) else Model
        return make(builder._domains, constraints, decisions=decisions), builder._names

    def _constraints(self, builder: Builder) -> list[Constraint | Global]:
        constraints: list[Constraint | Global] = [*builder._houses()]
        for rule in self.rules:
            constraints += rule.constraints(builder)
        if builder._definitions:
            constraints += builder._definitions._flush()
        return [*constraints, *builder._givens(self.givens)]

    def fault(self, solution: Sequence[int]) -> str | None:
        """An unknown rule cannot be checked, so it is never the fault."""
        shape = self.shape
        cells = [*shape.cells(), *shape.extras]
        if len(solution) != len(cells):
            return f"it has {len(solution)} cells, not {len(cells)}"
        for cell, given, digit in zip_longest(cells, self.givens, solution):
            if digit not in shape.digits:
                return f"{cell} holds {digit!r}, not a digit of this grid"
            if given not in (None, digit):
                return f"it changes the given {cell}={given} to {digit}"
        grid = Grid(shape, solution)
        broken = (f"it breaks {rule.label}" for rule in self.rules if not rule.holds(grid))
        return self._repeat(solution[: len(self.givens)]) or next(broken, None)

    def clash(self) -> str | None:
        """A row, column or box in which a given is repeated, in words, or None."""
        return self._repeat(self.givens)

    def describe_no_solution(self) -> str:
        clash = self.clash()
        return f"the givens clash: {clash}" if clash else "no solution fits the givens and rules"

    def _repeat(self, values: Sequence[int | None]) -> str | None:
        seen: set[tuple[str, int]] = set()
        for (row, column), digit in zip(self.shape.cells(), values, strict=True):
            houses = [f"row {row}", f"column {column}"] * self.shape.is_latin
            if box := self.shape.box:
                band, stack = (row - 1) // box[0], (column - 1) // box[1]
                houses.append(f"box {band * (self.shape.columns // box[1]) + stack + 1}")
            for house in houses if digit is not None else ():
                if (house, digit) in seen:
                    return f"{house} has more than one {digit}"
                seen.add((house, digit or 0))
        return None


def _shape(
    count: int, columns: int | None, digits: range | None, box: BoxChoice, rules: tuple[Rule, ...]
) -> Shape:
    columns = isqrt(count) if columns is None else columns
    rows = count // max(columns, 1)
    if rows * columns != count or not 1 <= min(rows, columns) <= max(rows, columns) <= LARGEST:
        raise ValueError(f"{count} cells do not make a grid of up to {LARGEST}×{LARGEST}")
    digits = range(1, max(rows, columns) + 1) if digits is None else digits
    if not digits or digits.step != 1 or digits[0] < 0 or digits[-1] > 2 * LARGEST:
        raise ValueError(f"the digits must run in steps of 1, within 0 to {2 * LARGEST}")
    if strays := [rule for rule in rules if not isinstance(rule, Rule)]:
        raise TypeError(f"{strays[0]!r} is not a Rule")
    jigsaw: list[Cells] = [
        each for rule in rules if rule.kind == "jigsaw" for each in vars(rule)["regions"]
    ]
    settled: Box = None if box == "auto" else box and (box[0], box[1])
    if box == "auto" and not jigsaw:
        if rows != columns:
            raise ValueError("an oblong grid needs its box, or none, to be given")
        settled = resolve_box(rows, box)
    if settled is None:
        return Shape(rows, columns, digits, None, tuple(tuple(sorted(c)) for c in jigsaw), rules)
    high, wide = settled
    if min(settled) < 1 or rows % high or columns % wide:
        raise ValueError(f"boxes of {high}×{wide} do not fit a {rows}×{columns} grid")
    return Shape(rows, columns, digits, settled, grid_boxes(rows, columns, high, wide), rules)
