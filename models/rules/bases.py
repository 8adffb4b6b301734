"""What rules that look alike have in common: lines, cages, outside clues, and unmarked rules."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, wraps
from typing import TYPE_CHECKING, Any, ClassVar

from ..core.constraints import Linear, Literal
from ..core.marks import Disc, Mark, middle
from ..core.wording import capital, spaced
from ..families.sudoku.builder import Builder, Constraints
from ..families.sudoku.drawing import figures
from ..families.sudoku.drawing.figures import Drawing
from ..families.sudoku.rule import Rule
from ..families.sudoku.shape import Cell, Cells, Shape, in_line

if TYPE_CHECKING:
    from ..core.constraint_builder import ConstraintBuilder


def repeated(cells: Cells) -> str | None:
    twice = [cell for index, cell in enumerate(cells) if cell in cells[:index]]
    return f"it has {twice[0]} twice" if twice else None


def equal_sums(builder: Builder, groups: Iterable[Cells], label: str) -> Iterator[Linear]:
    shortest, *others = sorted(map(builder.variables, groups), key=len) or [[]]
    for group in others:
        terms = [(1, cell) for cell in group] + [(-1, cell) for cell in shortest]
        yield Linear(terms, at_least=0, at_most=0, label=label)


def digits_held(builder: Builder, model: ConstraintBuilder, cells: Cells) -> dict[int, Literal]:
    """For each digit, a literal that holds just when one of the cells has it."""
    own, digits = set(builder.variables(cells)), builder.shape.digits
    held = {digit: model.any_of(places) for digit, places in builder._places(cells).items()}
    # Implied, but found sooner: they have what the rest of a full house cannot.
    for house in builder._houses():
        if len(house.variables) == len(digits) and len(own.intersection(house.variables)) > 1:
            rest = [x for x in house.variables if x not in own]
            for digit, is_held in held.items():
                model.clause(is_held, *(Literal(x, digit) for x in rest))
    return held


def cached_by_size(constraints: Callable[[Any, Builder], Constraints]) -> Any:
    """Keeps the constraints of a rule that adds no variable, and needs only the size and digits."""

    @lru_cache(4)
    def made(rule: Rule, rows: int, columns: int, digits: range) -> Constraints:
        return tuple(constraints(rule, Builder(Shape(rows, columns, digits, None, (), ()))))

    @wraps(constraints)
    def reuse(rule: Rule, builder: Builder) -> Constraints:
        return iter(made(rule, builder.shape.rows, builder.shape.columns, builder.shape.digits))

    return reuse


class Unmarked(Rule):
    """A rule of the whole grid, which its sentence in the legend states in full."""

    _symmetry = "unordered"

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        return Drawing()


@dataclass(frozen=True)
class Line(Rule):
    """A rule on the cells of a line. By default it reads the same from either end."""

    _symmetry = "reversible"
    cells: Cells

    def misfit(self, shape: Shape) -> str | None:
        return None if self.cells else "it has no cells"

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        return figures.line(self, self.kind, self.cells, *self._end_marks())

    def _spell_out(self, tag_of: Callable[[Rule], str]) -> str:
        if not self._letters:
            return super()._spell_out(tag_of)
        return f"{capital(self.kind)} ({tag_of(self)}): {spaced(self.cells)}"

    def _end_marks(self) -> list[Mark]:
        return []

    def _circles(self) -> list[Mark]:
        return [Disc("ring", middle(self.cells[end]), 40) for end in (0, -1)]

    def _mirrored(self) -> list[tuple[Cell, Cell]]:
        """The pairs of cells that lie as far from either end."""
        return [(self.cells[n], self.cells[-1 - n]) for n in range(len(self.cells) // 2)]


@dataclass(frozen=True)
class Caged(Rule):
    """A rule on the cells of a dashed cage. A sign before its clue tells its kind."""

    _symmetry = "unordered"
    _sign: ClassVar[str] = ""
    cells: Cells

    def misfit(self, shape: Shape) -> str | None:
        return repeated(self.cells)

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        return figures.cage(self, self.cells, self._sign + self._clue())

    def _clue(self) -> str:
        total = vars(self).get("total")
        return "" if total is None else str(total)


@dataclass(frozen=True)
class OutsideClue(Rule):
    """A number outside the grid. Its cells are those of its row or column, in order from it."""

    _symmetry = "ordered"
    _needs_grid = True
    _sign: ClassVar[str] = ""
    _number: ClassVar[str] = "total"
    """The field that is printed."""
    cells: Cells

    def misfit(self, shape: Shape) -> str | None:
        fits = in_line(self.cells) and not repeated(self.cells)
        return None if fits else "its cells must be those of a row or a column"

    def _draw(self, shape: Shape, tag: str) -> Drawing | None:
        return figures.outside(self, self.cells, shape, f"{self._sign}{vars(self)[self._number]}")
