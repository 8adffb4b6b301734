"""What a classic Sudoku, a variant and a grid of pencil marks have in common."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Self

from ...core.constraints import Literal
from ...core.puzzle import Puzzle

if TYPE_CHECKING:
    from ...core.picture import Picture
    from .variant import Variant


class BaseSudoku(Puzzle):
    """A grid of digits in which no row or column repeats one. Variable `i` is cell `i`."""

    @property
    @abstractmethod
    def sides(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""

    @abstractmethod
    def given_digits(self) -> dict[int, int]:
        """The givens, by the numbers of their cells."""

    @property
    @abstractmethod
    def _box(self) -> tuple[int, int] | None: ...

    def as_variant(self) -> Variant:
        """The same puzzle in the most general form. Pencil marks become rules."""
        return self._without_marks()

    def _without_marks(self) -> Variant:
        """The grid, givens and rules, for drawing. With pencil marks it is another puzzle."""
        from .variant import Variant  # a subclass of this one

        rows, columns = self.sides
        return Variant(map(self.given_digits().get, range(rows * columns)), box=self._box)

    def _cell_facts(self) -> list[Literal]:
        """All that it states of single cells: digits that they hold, or cannot hold."""
        return [Literal(cell, digit) for cell, digit in self.given_digits().items()]

    @abstractmethod
    def _with_cell_facts(self, facts: Iterable[Literal]) -> BaseSudoku:
        """The same grid and rules, with these in place of `_cell_facts()`."""

    def with_givens(self, givens: Mapping[int, int]) -> Self:
        """The same grid and rules, with these givens and nothing else."""
        return self._with_cell_facts(Literal(*each) for each in givens.items())  # pyright: ignore

    def to_picture(self, solution: Sequence[int] | None = None) -> Picture:
        from .drawing.picture import picture_of  # most commands draw nothing

        return picture_of(self, solution)

    def command_arguments(self) -> list[str]:
        return [str(self), "--box", "x".join(map(str, self._box)) if self._box else "none"]
