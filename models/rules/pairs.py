"""Marks between two cells, and what their absence says."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations
from operator import gt
from typing import Any, ClassVar

from ..core.constraints import Linear, Table
from ..core.marks import Disc, Label, arrowhead, boxes, centre, middle, toward
from ..core.wording import capital, spaced
from ..families.sudoku.builder import Builder, Constraints
from ..families.sudoku.drawing import figures
from ..families.sudoku.drawing.figures import Drawing
from ..families.sudoku.rule import Rule
from ..families.sudoku.shape import Cell, Grid, Shape
from .bases import Unmarked

Pair = tuple[Cell, Cell]
_SIDE_BY_SIDE = (0, 1), (1, 0)


def _neighbours(grid: Grid, exempt: Iterable[Pair]) -> Iterator[tuple[int, int]]:
    """The digits of each two cells that share a side, the smaller first."""
    skipped = set(map(frozenset, exempt))
    for row, column in grid.shape.cells():
        for other in (row - 1, column), (row, column - 1):
            if other in grid.shape and frozenset([(row, column), other]) not in skipped:
                low, high = sorted([grid[row, column], grid[other]])
                yield low, high


def _for_neighbours(
    builder: Builder, rule: Rule, exempt: Iterable[Pair], allows: Callable[..., bool], *form: Any
) -> Constraints:
    shape, skipped = builder.shape, {tuple(sorted(pair)) for pair in exempt}
    tables = _on_each_side(shape.rows, shape.columns, shape.digits, rule.kind, allows, *form)
    return [table for pair, table in tables if pair not in skipped]


@lru_cache(8)
def _on_each_side(
    rows: int, columns: int, digits: range, kind: str, allows: Callable[..., bool], *form: Any
) -> list[tuple[Pair, Table]]:
    builder = Builder(Shape(rows, columns, digits, None, (), ()))
    return [
        ((one, other), table)
        for one, other in builder.shape.pairs(*_SIDE_BY_SIDE)
        for table in builder._tables([(one, other)], f"{kind} {one} {other}", allows, *form)
    ]


def _differ_by(value: int, a: int, b: int) -> bool:
    return abs(a - b) == value


def _in_ratio(value: int, a: int, b: int) -> bool:
    return a == b * value or b == a * value


def _need_no_dot(differences: Sequence[int], ratios: Sequence[int], a: int, b: int) -> bool:
    return abs(a - b) not in differences and not any(_in_ratio(n, a, b) for n in ratios)


def _need_no_total(totals: Sequence[int], a: int, b: int) -> bool:
    return a + b not in totals


@dataclass(frozen=True)
class _Mark(Rule):
    _symmetry = "unordered"
    cells: Pair

    @property
    def label(self) -> str:
        return f"{self.kind} {self.cells[0]} {self.cells[1]}"


class _Dot(_Mark):
    _colour: ClassVar[str]
    _usual: ClassVar[int]
    value: int

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        at, value = centre(map(middle, self.cells)), self.value
        if value == self._usual:
            return figures.on_edge(self, self.cells, Disc(self._colour, at, 11))
        style = "reversed" if self._colour == "black" else "clue"
        number = Label(style, at, str(value), 23 if value < 10 else 18)
        return figures.on_edge(self, self.cells, Disc(self._colour, at, 16), number)

    def _spell_out(self, tag_of: Callable[[Rule], str]) -> str:
        return f"{capital(self._colour)} dot: {spaced(self.cells)}; {self.kind} {self.value}"


@dataclass(frozen=True)
class Difference(_Dot):
    """A white Kropki dot: the two digits differ by `value`."""

    kind = "difference"
    _colour, _usual = "white", 1
    value: int = 1

    def holds(self, grid: Grid) -> bool:
        low, high = sorted(grid.digits(self.cells))
        return low + self.value == high

    def constraints(self, builder: Builder) -> Constraints:
        return builder._tables([self.cells], self.label, _differ_by, self.value)

    def _explain(self, shape: Shape, tag: str) -> str:
        if self.value == 1:
            return "White dot: the two digits differ by 1."
        return "White dot with a number: the two digits differ by that number."


@dataclass(frozen=True)
class Ratio(_Dot):
    """A black Kropki dot: one digit is `value` times the other."""

    kind = "ratio"
    _colour, _usual = "black", 2
    value: int = 2

    def holds(self, grid: Grid) -> bool:
        return any(a * self.value == b for a, b in permutations(grid.digits(self.cells)))

    def constraints(self, builder: Builder) -> Constraints:
        return builder._tables([self.cells], self.label, _in_ratio, self.value)

    def _explain(self, shape: Shape, tag: str) -> str:
        if self.value == 2:
            return "Black dot: one digit is twice the other."
        return "Black dot with a number: one digit is that many times the other."


@dataclass(frozen=True)
class XV(_Mark):
    """The two digits add up to `total`: 10 for an X, and 5 for a V."""

    kind = "xv"
    _signs: ClassVar = {5: "V", 10: "X"}
    total: int

    def holds(self, grid: Grid) -> bool:
        return sum(grid.digits(self.cells)) == self.total

    def constraints(self, builder: Builder) -> Constraints:
        yield Linear.sum(builder.variables(self.cells), equals=self.total, label=self.label)

    def _explain(self, shape: Shape, tag: str) -> str:
        if sign := self._signs.get(self.total):
            return f"{sign}: the two digits add up to {self.total}."
        return "A bare number between two cells is their total."

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        at, text = centre(map(middle, self.cells)), self._signs.get(self.total, str(self.total))
        backing = boxes("backing", [at], 6 + 20 * len(text), 32)
        return figures.on_edge(self, self.cells, backing, Label("clue", at, text, 32))


@dataclass(frozen=True)
class GreaterThan(_Mark):
    """The first cell's digit is greater than the second's."""

    kind = "greater-than"
    _legend = "Greater than: a sign between two cells points at the smaller digit."
    _symmetry = "ordered"

    def holds(self, grid: Grid) -> bool:
        return grid[self.cells[0]] > grid[self.cells[1]]

    def constraints(self, builder: Builder) -> Constraints:
        return builder._tables([self.cells], self.label, gt)

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        greater, smaller = map(middle, self.cells)
        at = centre([greater, smaller])
        sign = arrowhead("sign", greater, toward(at, smaller, 9), 22)
        return figures.on_edge(self, self.cells, boxes("backing", [at], 34, 34), sign)

    def _spell_out(self, tag_of: Callable[[Rule], str]) -> str:
        return f"{self.cells[0]} is greater than {self.cells[1]}"


@dataclass(frozen=True)
class NonConsecutive(Unmarked):
    """No two cells that share a side hold consecutive digits."""

    kind = "non-consecutive"
    _legend = "Non-consecutive: cells that share a side never differ by 1."

    def holds(self, grid: Grid) -> bool:
        return all(low + 1 != high for low, high in _neighbours(grid, ()))

    def constraints(self, builder: Builder) -> Constraints:
        return _for_neighbours(builder, self, (), _need_no_dot, (1,), ())


class _Negative(Unmarked):
    _marks: ClassVar[tuple[type[_Mark], ...]]
    _needs_grid = True
    exempt: tuple[Pair, ...] | None

    @property
    def label(self) -> str:
        return self.kind

    def misfit(self, shape: Shape) -> str | None:
        inner = (each for rule in shape.rules for each in rule._all_rules() if each is not rule)
        is_unclear = self.exempt is None and any(isinstance(each, self._marks) for each in inner)
        return "with a mark inside another rule, it must list what is exempt" * is_unclear or None

    def _marked(self, shape: Shape) -> list[Pair]:
        return [rule.cells for rule in shape.rules if isinstance(rule, self._marks)]

    def _exempt(self, shape: Shape) -> Iterable[Pair]:
        return self._marked(shape) if self.exempt is None else self.exempt

    def _sentence(self, shape: Shape, name: str, sign: str, bans: dict[str, Sequence[int]]) -> str:
        never = ", nor ".join(f"{verb} {' or '.join(map(str, n))}" for verb, n in bans.items() if n)
        if not never:
            return f"{name}: nothing is ruled out."
        if set(map(frozenset, self._exempt(shape))) == set(map(frozenset, self._marked(shape))):
            return f"{name}: cells that share a side with no {sign} on it never {never}."
        pairs = ", ".join(f"{one}–{other}" for one, other in self._exempt(shape))
        return f"{name}: cells that share a side never {never}{f', except {pairs}' * bool(pairs)}."


@dataclass(frozen=True)
class NegativeKropki(_Negative):
    """Cells that share a side have none of these differences and ratios, unless they are exempt.

    By default, the pairs that have a dot are.
    """

    kind = "negative-kropki"
    _marks = Difference, Ratio
    differences: tuple[int, ...] = (1,)
    ratios: tuple[int, ...] = (2,)
    exempt: tuple[Pair, ...] | None = None

    def holds(self, grid: Grid) -> bool:
        return not any(
            high - low in self.differences or any(low * n == high for n in self.ratios)
            for low, high in _neighbours(grid, self._exempt(grid.shape))
        )

    def misfit(self, shape: Shape) -> str | None:
        is_sound = min(self.ratios, default=1) >= 1
        return super().misfit(shape) if is_sound else "a ratio must be at least 1"

    def constraints(self, builder: Builder) -> Constraints:
        exempt = self._exempt(builder.shape)
        return _for_neighbours(builder, self, exempt, _need_no_dot, self.differences, self.ratios)

    def _explain(self, shape: Shape, tag: str) -> str:
        bans = {"differ by": self.differences, "have the ratio": self.ratios}
        return self._sentence(shape, "Negative Kropki", "dot", dict(bans))


@dataclass(frozen=True)
class NegativeXV(_Negative):
    """Cells that share a side have none of these totals, unless they are exempt.

    By default, the pairs that have an X or a V are.
    """

    kind = "negative-xv"
    _marks = (XV,)
    totals: tuple[int, ...] = (5, 10)
    exempt: tuple[Pair, ...] | None = None

    def holds(self, grid: Grid) -> bool:
        pairs = _neighbours(grid, self._exempt(grid.shape))
        return set(map(sum, pairs)).isdisjoint(self.totals)

    def constraints(self, builder: Builder) -> Constraints:
        exempt = self._exempt(builder.shape)
        return _for_neighbours(builder, self, exempt, _need_no_total, self.totals)

    def _explain(self, shape: Shape, tag: str) -> str:
        return self._sentence(shape, "Negative XV", "X, V or total", {"add up to": self.totals})
