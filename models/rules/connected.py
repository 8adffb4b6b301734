"""Rules on connected areas, and on regions that the solver must find."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations, product, takewhile

from ..constraints.connected import Connected
from ..core.constraint_builder import ConstraintBuilder
from ..core.constraints import AllDifferent, Literal, Table
from ..core.marks import SIDES
from ..core.wording import spaced
from ..families.sudoku.rule import Rule
from ..families.sudoku.shape import (
    Builder,
    Cell,
    Cells,
    Constraints,
    Grid,
    Shape,
    grouped,
    is_connected,
)


def _sharing_sides(count: int, columns: int) -> list[tuple[int, int]]:
    """The pairs of neighbours among so many places, laid out row by row."""
    across = [(n, n + 1) for n in range(count - 1) if (n + 1) % columns]
    return across + [(n, n + columns) for n in range(count - columns)]


@dataclass(frozen=True)
class ConnectedDigits(Rule):
    """The cells that hold any of the digits are one area, of `size` cells if that is given.

    It applies to the grid, or else to `cells`, laid out in rows of `columns`.
    """

    kind = "connected-digits"
    _legend = "Connected digits: cells are connected through the sides that they share."
    _symmetry = "ordered"
    digits: tuple[int, ...]
    size: int | None = None
    cells: Cells | None = None
    columns: int | None = None

    def misfit(self, shape: Shape) -> str | None:
        fits = self.columns is None if self.cells is None else (self.columns or 0) > 0
        return None if fits else "it needs both cells and a number of columns, or neither"

    def holds(self, grid: Grid) -> bool:
        cells, columns = self._layout(grid.shape)
        area = [divmod(n, columns) for n, cell in enumerate(cells) if grid[cell] in self.digits]
        return is_connected(area) and self.size in (None, len(area))

    def constraints(self, builder: Builder) -> Constraints:
        model, (cells, columns) = builder._bulk_model(self.label), self._layout(builder.shape)
        inside = [model.member(cell, self.digits) for cell in builder.variables(cells)]
        model.clause(*inside)
        model.add(Connected(inside, _sharing_sides(len(cells), columns), label=self.label))
        if self.size is not None:
            model.exactly(inside, self.size)
        return model._flush()

    def _layout(self, shape: Shape) -> tuple[Sequence[Cell], int]:
        return shape.cells() if self.cells is None else self.cells, self.columns or shape.columns

    def _spell_out(self, tag_of: Callable[[Rule], str]) -> str:
        among = f" among {spaced(self.cells)}, in rows of {self.columns}," if self.cells else ""
        size = "" if self.size is None else f" of {self.size} cells"
        digits = " or ".join(map(str, self.digits))
        return f"The cells{among} that hold {digits} are one connected area{size}"


@dataclass(frozen=True)
class ChaosRegions(Rule):
    """The grid falls into connected regions of `size` cells, in which no digit repeats.

    `cells` has an extra cell for each cell of the grid, which holds the number of its region.
    Regions are numbered from the lowest digit, in reading order, so each layout is one solution.
    """

    kind = "chaos-regions"
    cells: Cells
    size: int

    def misfit(self, shape: Shape) -> str | None:
        count = shape.rows * shape.columns
        if len(set(self.cells)) != count or len(self.cells) != count:
            return "it needs an extra cell for each cell of the grid"
        fits = self.size > 0 and not count % self.size and count // self.size <= len(shape.digits)
        return None if fits else "its regions must fill the grid, and be no more than the digits"

    def holds(self, grid: Grid) -> bool:
        regions = grouped(grid.shape.cells(), grid.digits(self.cells))
        return list(regions) == list(grid.shape.digits[: len(regions)]) and all(
            len(cells) == self.size and grid.differ(cells) and is_connected(cells)
            for cells in regions.values()
        )

    def constraints(self, builder: Builder) -> Constraints:
        model, shape = builder._bulk_model(self.label), builder.shape
        labels, cells = builder.variables(self.cells), builder.variables(shape.cells())
        numbers = shape.digits[: len(cells) // self.size]
        self._keep_distinct(model, shape, labels, cells, numbers)
        sides, earlier = _sharing_sides(len(cells), shape.columns), list[Literal]()
        for number in numbers:
            inside = [Literal(label, number) for label in labels]
            model.add(Connected(inside, sides, label=self.label))
            model.exactly(inside, self.size)
            for n, literal in enumerate(inside if earlier else ()):
                model.implies([literal], *earlier[:n])
            earlier = inside
        self._keep_near(model, shape, labels, numbers)
        return model._flush()

    def _keep_distinct(
        self,
        model: ConstraintBuilder,
        shape: Shape,
        labels: list[int],
        cells: list[int],
        numbers: range,
    ) -> None:
        """Cells differ in their region or in their digit."""
        if shape.is_latin and shape.columns == len(shape.digits):
            # Each row has the digit once, so a variable can say in which region.
            for digit in shape.digits:
                regions = model.variables(shape.rows, numbers)
                model.add(AllDifferent(regions, label=self.label))
                for place, n in product(range(len(cells)), numbers):
                    here = Literal(cells[place], digit)
                    both = Literal(labels[place], n), Literal(regions[place // shape.columns], n)
                    model._clauses(((-1, -2, 3), (-1, 2, -3)), (here, *both))
            return
        rows = [(*pair, n) for n, pair in enumerate(product(numbers, shape.digits))]
        pairs = model.variables(len(cells), range(len(rows)))
        model.add(AllDifferent(pairs, label=self.label))
        for three in zip(labels, cells, pairs, strict=True):
            model.add(Table(three, rows, label=self.label))

    def _keep_near(
        self, model: ConstraintBuilder, shape: Shape, labels: list[int], numbers: range
    ) -> None:
        """Implied by connectivity, but found sooner: a region reaches only so far."""
        label_of = dict(zip(shape.cells(), labels, strict=True))
        for one, other in combinations(label_of, 2):
            if other.row - one.row + abs(other.column - one.column) >= self.size:
                for n in numbers:
                    model.clause(~Literal(label_of[one], n), ~Literal(label_of[other], n))
        for (row, column), label in label_of.items() if self.size > 1 else ():
            beside = [Cell(row + down, column + across) for down, across in SIDES]
            others = [label_of[cell] for cell in beside if cell in shape]
            for n in numbers:
                model.implies([Literal(label, n)], *(Literal(other, n) for other in others))

    def _explain(self, shape: Shape, tag: str) -> str:
        return (
            f"Chaos construction: divide the grid into connected regions of {self.size} cells, in "
            "which no digit repeats."
        )

    def _spell_out(self, tag_of: Callable[[Rule], str]) -> str:
        first, last = self.cells[0], self.cells[-1]
        run = tuple(Cell(first.row, n) for n in range(first.column, last.column + 1))
        names = f"{first} to {last}" if self.cells == run else spaced(self.cells)
        return f"{names} hold the number of each cell's region, row by row"


@dataclass(frozen=True)
class MatchCount(Rule):
    """The digit in `cell`, plus `offset`, counts `origin` and the cells that match its digit.

    Along each of the `arms`, counting stops at the first cell that differs.
    """

    kind = "match-count"
    _symmetry = "ordered"
    cell: Cell
    origin: Cell
    arms: tuple[Cells, ...]
    offset: int = 0

    def holds(self, grid: Grid) -> bool:
        runs = (takewhile(grid[self.origin].__eq__, grid.digits(arm)) for arm in self.arms)
        return grid[self.cell] + self.offset == 1 + sum(len(list(run)) for run in runs)

    def constraints(self, builder: Builder) -> Constraints:
        model, terms = builder._bulk_model(self.label), [(-1, builder.variable(self.cell))]
        for arm in self.arms:
            reached: list[Literal] = []
            for cell in builder.variables(arm):
                is_equal = model.equal(builder.variable(self.origin), cell)
                reached = [model.all_of([*reached, is_equal])]
                terms.append((1, model.indicator(reached[0])))
        model.linear(terms, self.offset - 1, self.offset - 1)
        return model._flush()

    def _spell_out(self, tag_of: Callable[[Rule], str]) -> str:
        head = f"{self.cell} is {f'{1 - self.offset} plus ' * (self.offset != 1)}the number"
        if all(len(arm) == 1 for arm in self.arms):
            return f"{head} of these that equal {self.origin}: {spaced(map(spaced, self.arms))}"
        arms = "; ".join(map(spaced, self.arms))
        return f"{head} of cells that equal {self.origin}, in unbroken runs along: {arms}"
