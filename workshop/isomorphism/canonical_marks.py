"""The canonical form of pencil marks: the same search, with a set of digits in each cell."""

from __future__ import annotations

from collections.abc import Sequence

from ...models import PencilMarks, Sudoku, Variant
from ...solvers import Budget
from .canonical import Search

_Marks = frozenset[int]


def without_rules(puzzle: Variant) -> Sudoku | PencilMarks | Variant:
    """With digits from 1, if it has no rules but candidates. A lone candidate is a given."""
    shape, size = puzzle.shape, puzzle.shape.rows
    is_plain = shape.columns == len(shape.digits) == size >= 3
    if not is_plain or (shape.box and shape.box[0] * shape.box[1] != size):
        return puzzle
    from ...models.rules import Candidates

    marks = [set(shape.digits) if given is None else {given} for given in puzzle.givens]
    for rule in puzzle.rules:
        if type(rule) is not Candidates:
            return puzzle
        marks[shape.index(rule.cell)].intersection_update(rule.digits)
    cells = [[digit - shape.digits[0] + 1 for digit in each] for each in marks]
    if all(len(each) in (1, size) for each in cells):
        return Sudoku([0 if each[1:] else each[0] for each in cells], shape.box)
    return PencilMarks(Sudoku([0] * size**2, shape.box), cells)


def canonical_marks(puzzle: PencilMarks, budget: Budget) -> PencilMarks:
    """As `canonical_form`. Only the candidates count, and not which cells are given or filled."""
    size, box = puzzle.sudoku.size, puzzle.sudoku.box
    high, wide = box if box and 1 not in box else (size, size)
    cells = list(map(frozenset, puzzle.candidates))
    views = [[cells[start : start + size] for start in range(0, size**2, size)]]
    if high == wide:
        views.append([cells[start::size] for start in range(size)])
    planes = min(_MarkSearch(view, high, wide, budget).run() for view in views)
    marks = [[n for n, held in enumerate(planes[c :: size**2], 1) if held] for c in range(size**2)]
    return PencilMarks(Sudoku([0] * size**2, box), marks)


class _MarkSearch(Search):
    def __init__(
        self, rows: Sequence[Sequence[_Marks]], high: int, wide: int, budget: Budget
    ) -> None:
        self._marks, size = rows, len(rows)
        digits = frozenset(range(1, size + 1))
        # A cell is known by the fewer of what it has and lacks, so an open one is like a blank.
        facts = [
            (row, column, 2 * size + digit - 1, 1 + len(marks))
            for row, cells in enumerate(rows)
            for column, marks in enumerate(cells, size)
            for digit in (marks if 0 < 2 * len(marks) <= size else digits - marks)
        ]
        super().__init__(size, facts, high, wide, budget)

    def _arrange(self, order: list[int]) -> bytes:
        """For each digit, which cells may hold it. Sorting those planes relabels the digits."""
        size = self._size
        cells = [self._marks[row][line - size] for row in order[:size] for line in order[size:]]
        planes = [bytes([digit in marks for marks in cells]) for digit in range(1, size + 1)]
        return b"".join(sorted(planes, reverse=True))
