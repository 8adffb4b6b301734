"""Canonical forms of Sudoku and pencil marks, by individualisation and refinement.

Rows, columns and digits get colours that depend on how the givens join them, and never on their
numbers. Where two lines keep one colour, each is singled out in turn. Once all differ, the colours
put them in order. The result is always an isomorph, so a collision of colours can cost time, but
cannot join distinct puzzles. Users store these forms: a change of arithmetic changes them all.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from operator import itemgetter

from ...models import PencilMarks, Sudoku, Variant
from ...solvers import Budget

_PRIME = 2**61 - 1
_ROW, _COLUMN, _DIGIT, _CHOSEN, _STIR = (pow(37, 1000 + 77 * n, _PRIME) for n in range(5))

_Lines = tuple[int, ...]
"""The rows are numbered from 0, and the columns follow them."""
_Given = tuple[int, int, int, int]
"""The places of its row, column and digit among the colours; and a weight."""


def canonical_form(puzzle: Sudoku, budget: Budget) -> Sudoku:
    """A form that two puzzles share if and only if they are isomorphic. Raises TimeoutError."""
    size, cells = puzzle.size, bytes(puzzle.givens)
    high, wide = puzzle.box if puzzle.box and 1 not in puzzle.box else (size, size)
    rows = [cells[start : start + size] for start in range(0, len(cells), size)]
    views = [rows]
    if high == wide:
        columns = [cells[start::size] for start in range(size)]
        across, down = _blanks(rows, high), _blanks(columns, wide)
        views = [rows] * (across <= down) + [columns] * (down <= across)
    return Sudoku(min(_GridSearch(view, high, wide, budget).run() for view in views), puzzle.box)


def _blanks(rows: Sequence[bytes], high: int) -> list[list[int]]:
    counts = [row.count(0) for row in rows]
    return sorted(sorted(counts[top : top + high]) for top in range(0, len(rows), high))


class _Search(ABC):
    """The least grid that the colours lead to, without transposing."""

    def __init__(
        self, size: int, givens: list[_Given], high: int, wide: int, budget: Budget
    ) -> None:
        self._size, self._budget = size, budget
        self._chutes = [
            [slice(start, start + step) for start in range(first, first + size, step)]
            for first, step in ((0, high), (size, wide))
        ]
        """The bands, and the stacks."""
        self._givens = givens
        # Empty lines of one band are alike, so their order need not be searched.
        self._used = list({line for given in self._givens for line in given[:2]})
        self._best: tuple[_Lines, bytes] | None = None
        self._leaves: dict[bytes, tuple[list[int], _Lines]] = {}
        self._automorphisms: list[dict[int, int]] = []

    def run(self) -> bytes:
        size = self._size
        colours = self._refine([_ROW] * size + [_COLUMN] * size + [_DIGIT] * size)
        if not self._alike(colours):
            return self._arrange(self._order(colours))
        self._weigh()
        self._descend(self._refine(colours), (), ())
        assert self._best
        return self._best[1]

    def _refine(self, colours: list[int]) -> list[int]:
        """Split the colours until the lines all differ, or nothing more splits."""
        count = len(set(colours))
        while True:
            self._budget.check()
            sums = [colour * _STIR + 1 for colour in colours]
            for row, column, digit, weight in self._givens:
                product = colours[row] * colours[column] * (colours[digit] + weight)
                sums[row] += product
                sums[column] += product
                sums[digit] += product
            for chutes in self._chutes:
                for chute in chutes:
                    lines = sums[chute]
                    total = sum(lines) % _PRIME
                    sums[chute] = [line * (line + total) for line in lines]
            colours = [each % _PRIME for each in sums]
            before, count = count, len(set(colours))
            if count <= before or len({colours[line] for line in self._used}) == len(self._used):
                return colours

    def _weigh(self) -> None:  # noqa: B027
        """Weight the givens by a costlier invariant, before any line is singled out."""

    def _alike(self, colours: list[int]) -> list[int]:
        """The most lines that share a colour, if any do.

        The largest class makes rows and columns take turns; rows alone split no Latin square.
        """
        counts = Counter([colours[line] for line in self._used])
        if len(counts) == len(self._used):
            return []
        colour, _ = max(counts.items(), key=itemgetter(1, 0))
        return [line for line in self._used if colours[line] == colour]

    def _descend(self, colours: list[int], path: _Lines, trace: _Lines) -> int:
        """Search below the lines singled out in `path`. Gives the depth at which to go on."""
        trace += (sum(colours),)
        if self._best and trace > self._best[0][: len(trace)]:
            return len(path)
        if not (alike := self._alike(colours)):
            return self._leaf(self._order(colours), path, trace)
        tried: set[int] = set()
        for line in alike:
            if line in tried:
                continue
            chosen = colours.copy()
            chosen[line] = (chosen[line] + _CHOSEN) % _PRIME
            depth = self._descend(self._refine(chosen), (*path, line), trace)
            if depth < len(path):
                return depth
            tried = self._images(tried | {line}, path)
        return len(path)

    def _leaf(self, order: list[int], path: _Lines, trace: _Lines) -> int:
        grid = self._arrange(order)
        self._best = min(self._best or (trace, grid), (trace, grid))
        earlier_order, earlier_path = self._leaves.setdefault(grid, (order, path))
        if earlier_path == path:
            return len(path)
        move = dict(zip(earlier_order, order, strict=True))
        self._automorphisms.append(move)
        if tuple(move[line] for line in earlier_path) != path:
            return len(path)
        # From where the two paths part, this branch mirrors one that is finished.
        return next(depth for depth, line in enumerate(path) if line != earlier_path[depth])

    def _images(self, lines: set[int], path: _Lines) -> set[int]:
        """Where the automorphisms found so far can take them, while leaving `path` in place."""
        moves = [move for move in self._automorphisms if all(move[line] == line for line in path)]
        waiting = list(lines)
        for line in waiting:
            new = {move[line] for move in moves} - lines
            lines |= new
            waiting += new
        return lines

    def _order(self, colours: list[int]) -> list[int]:
        lines = list(zip(colours, range(2 * self._size), strict=False))
        return [
            line
            for chutes in self._chutes
            for chute in sorted(sorted(lines[each]) for each in chutes)
            for _, line in chute
        ]

    @abstractmethod
    def _arrange(self, order: list[int]) -> bytes:
        """The grid with its lines in that order, the same however its digits are named."""


class _GridSearch(_Search):
    def __init__(self, rows: Sequence[bytes], high: int, wide: int, budget: Budget) -> None:
        self._rows, size = rows, len(rows)
        givens = [
            (row, column, 2 * size + digit - 1, 1)
            for row, digits in enumerate(rows)
            for column, digit in enumerate(digits, size)
            if digit
        ]
        super().__init__(size, givens, high, wide, budget)

    def _weigh(self) -> None:
        """Count the rectangles `ab/ba` of each given. Nothing else splits a full grid."""
        weights = Counter[tuple[int, int]]()
        for (top, upper), (bottom, lower) in combinations(enumerate(self._rows), 2):
            pairs = list(zip(upper, lower, strict=True))
            counts = Counter(pairs)
            for column, (a, b) in enumerate(pairs, self._size):
                if a and b and (b, a) in counts:
                    weights[top, column] += counts[b, a]
                    weights[bottom, column] += counts[b, a]
        self._givens = [(r, c, digit, 1 + weights[r, c]) for r, c, digit, _ in self._givens]

    def _arrange(self, order: list[int]) -> bytes:
        """The lines in that order, and the digits numbered as they first appear."""
        size = self._size
        pick = itemgetter(*[line - size for line in order[size:]])
        grid = b"".join([bytes(pick(self._rows[row])) for row in order[:size]])
        digits = bytes(dict.fromkeys(b"\0" + grid))
        return grid.translate(bytes.maketrans(digits, bytes(range(len(digits)))))


def without_rules(puzzle: Variant) -> Sudoku | PencilMarks | Variant:
    """The puzzle as a Sudoku or pencil marks, digits from 1, if its only rules are candidates."""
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


class _MarkSearch(_Search):
    def __init__(
        self, rows: Sequence[Sequence[frozenset[int]]], high: int, wide: int, budget: Budget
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
