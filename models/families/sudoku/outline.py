"""What a drawing of any grid needs: its shape, its givens, its borders and its rules' names."""

from __future__ import annotations

from ...core.puzzle import Puzzle
from .classic import Sudoku
from .pencil_marks import PencilMarks
from .rule import Shape
from .variant import Variant


def grid_of(puzzle: Puzzle | None) -> Variant | None:
    """The puzzle without any pencil marks, so only to draw. None for another family."""
    if isinstance(puzzle, PencilMarks):
        puzzle = puzzle.sudoku
    if isinstance(puzzle, Sudoku):
        return Variant(puzzle.givens, box=puzzle.box)
    return puzzle if isinstance(puzzle, Variant) else None


def region_numbers(shape: Shape) -> list[int]:
    """Each cell's box or jigsaw region, from 1; or 0 if it is in none."""
    numbers = {cell: number for number, cells in enumerate(shape.regions, 1) for cell in cells}
    return [numbers.get(cell, 0) for cell in shape.cells()]


def rule_names(puzzle: Puzzle | None) -> list[str]:
    return puzzle.rule_names() if isinstance(puzzle, Variant) else []
