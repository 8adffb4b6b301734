"""Converts between a Sudoku, pencil marks and a variant."""

from __future__ import annotations

from ....core.puzzle import Puzzle
from ..classic import Sudoku
from ..pencil_marks import PencilMarks, allowed_digits
from ..variant import Variant


def simplify(puzzle: Puzzle) -> Puzzle:
    """A variant as a Sudoku, or as pencil marks, if it is no more than that."""
    if not isinstance(puzzle, Variant):
        return puzzle
    shape = puzzle.shape
    if any(rule.kind != "candidates" for rule in puzzle.rules):
        return puzzle
    sudoku = puzzle._with(rules=()).simplest()
    if not isinstance(sudoku, Sudoku):
        return puzzle
    marks = [{given} if given else set(shape.digits) for given in sudoku.givens]
    for rule in puzzle.rules:
        marks[shape.index(vars(rule)["cell"])].intersection_update(vars(rule)["digits"])
    if any(given and not each for given, each in zip(sudoku.givens, marks, strict=True)):
        return puzzle
    return PencilMarks(sudoku, marks) if puzzle.rules else sudoku


def sudoku_in(puzzle: Puzzle | None) -> Sudoku:
    sudoku = puzzle.sudoku if isinstance(puzzle, PencilMarks) else puzzle
    assert isinstance(sudoku, Sudoku)
    return sudoku


def marked(puzzle: Puzzle | None) -> PencilMarks:
    """The puzzle as pencil marks. A Sudoku gets the candidates that its givens allow."""
    if isinstance(puzzle, PencilMarks):
        return puzzle
    return PencilMarks(sudoku_in(puzzle), allowed_digits(sudoku_in(puzzle)))


def are_equivalent(one: Puzzle, other: Puzzle) -> bool:
    """Whether they differ at most in which of the settled cells count as given."""
    one, other = simplify(one), simplify(other)
    if one == other:
        return True
    if not (isinstance(one, Sudoku | PencilMarks) and isinstance(other, Sudoku | PencilMarks)):
        return False
    if sudoku_in(one).box != sudoku_in(other).box:
        return False
    return _allowed(one) == _allowed(other)


def _allowed(puzzle: Sudoku | PencilMarks) -> tuple[tuple[int, ...], ...]:
    if isinstance(puzzle, PencilMarks):
        return puzzle.candidates
    digits = tuple(range(1, puzzle.size + 1))
    return tuple((given,) if given else digits for given in puzzle.givens)
