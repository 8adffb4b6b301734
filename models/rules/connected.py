"""Rules on connected areas, and on regions that the solver must find."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, pairwise, product, repeat, takewhile

from ..constraints.connected import Connected
from ..core.constraint_builder import ConstraintBuilder
from ..core.constraints import AllDifferent, Literal, Table
from ..core.wording import spaced
from ..families.sudoku.builder import Builder, Constraints
from ..families.sudoku.rule import Rule
from ..families.sudoku.shape import Cell, Cells, Grid, Shape, grouped, is_connected

_Sides = list[tuple[int, int]]
_SMALL_REGION = 6
"""Up to this size, most implied constraints take longer to make than they save."""
_AGREE_IF = (-1, -2, 3), (-1, 2, -3)
_TRANSITIVE = (-1, -2, 3), (-1, 2, -3), (1, -2, -3)


def _sharing_sides(count: int, columns: int) -> _Sides:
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
        is_small = self.size <= _SMALL_REGION
        # If so, `_keep_distinct` gives each region each digit once, and so its size.
        are_houses = shape.is_latin and self.size == shape.columns == len(shape.digits)
        for number in numbers:
            inside = [Literal(label, number) for label in labels]
            model.add(Connected(inside, sides, label=self.label))
            if not (is_small and are_houses):
                model.exactly(inside, self.size)
            for n, literal in enumerate(inside if earlier else ()):
                model.implies([literal], *earlier[:n])
            earlier = inside
            if not is_small:
                self._keep_unbroken(model, inside, sides, shape.columns)
        if self.size > 1:
            self._join_neighbours(builder, model, sides)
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
            in_region = [[Literal(label, n) for n in numbers] for label in labels]
            for digit in shape.digits:
                regions = model.variables(shape.rows, numbers)
                model.add(AllDifferent(regions, label=self.label))
                in_row = [[Literal(region, n) for n in numbers] for region in regions]
                for place, cell in enumerate(cells):
                    both = in_region[place], in_row[place // shape.columns]
                    model._array(_AGREE_IF, zip(repeat(Literal(cell, digit)), *both))
            return
        rows = [(*pair, n) for n, pair in enumerate(product(numbers, shape.digits))]
        pairs = model.variables(len(cells), range(len(rows)))
        model.add(AllDifferent(pairs, label=self.label))
        for three in zip(labels, cells, pairs, strict=True):
            model.add(Table(three, rows, label=self.label))

    def _keep_unbroken(
        self, model: ConstraintBuilder, inside: list[Literal], sides: _Sides, columns: int
    ) -> None:
        """Implied: a region steps across each row, column or diagonal between two that it is in."""
        joins = {side: model.all_of(inside[n] for n in side) for side in sides}
        for down, across in (1, 0), (0, 1), (1, 1), (1, -1):
            line_of = [n // columns * down + n % columns * across for n in range(len(inside))]
            members, steps = (
                defaultdict[int, list[Literal]](list),
                defaultdict[int, list[Literal]](list),
            )
            for line, literal in zip(line_of, inside, strict=True):
                members[line].append(literal)
            for (one, other), join in joins.items():
                if line_of[one] != line_of[other]:
                    steps[min(line_of[one], line_of[other])].append(join)
            is_in = {line: model.any_of(members[line]) for line in sorted(members)}
            leaves = {line: model.any_of(steps[line]) for line in steps}
            for low, high in combinations(is_in, 2):
                model.implies([is_in[low], is_in[high]], *[leaves[low]] * (high - low < self.size))

    def _join_neighbours(self, builder: Builder, model: ConstraintBuilder, sides: _Sides) -> None:
        """Implied too. These name no region, so what is learned from them holds for all."""
        shape, labels, width = builder.shape, builder.variables(self.cells), builder.shape.columns
        cells = shape.cells()

        @cache
        def same(one: int, other: int) -> Literal:
            return builder._equal(model, labels[one], labels[other])

        for n in range(len(labels)):
            model.clause(*(same(*side) for side in sides if n in side))
        if self.size <= _SMALL_REGION:
            return
        for row, column in product(range(shape.rows - 1), range(width - 1)):
            a, b, c, d = square = [row * width + column + n for n in (0, 1, width, width + 1)]
            for three in combinations(square, 3):
                model._clauses(_TRANSITIVE, [same(*two) for two in combinations(three, 2)])
            model.implies([same(a, d), same(b, c)], same(a, b))  # regions cannot cross
            for pair in (a, d), (b, c):
                twins = (builder._choices(cells[n]) for n in pair)
                model._array(((-1, -2, -3),), zip(repeat(same(*pair)), *twins))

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
            for pair in pairwise(builder.variables([self.origin, *arm])):
                reached = [model.all_of([*reached, builder._equal(model, *pair)])]
                terms.append((1, model.indicator(reached[0])))
        model.linear(terms, self.offset - 1, self.offset - 1)
        return model._flush()

    def _spell_out(self, tag_of: Callable[[Rule], str]) -> str:
        head = f"{self.cell} is {f'{1 - self.offset} plus ' * (self.offset != 1)}the number"
        if all(len(arm) == 1 for arm in self.arms):
            return f"{head} of these that equal {self.origin}: {spaced(map(spaced, self.arms))}"
        arms = "; ".join(map(spaced, self.arms))
        return f"{head} of cells that equal {self.origin}, in unbroken runs along: {arms}"
