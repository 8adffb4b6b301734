"""The Walkthrough: an Explanation with its positions, its passes and each step's changes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ...models import BaseSudoku, Literal, PencilMarks, Shape, Sudoku, Variant
from ...solvers import Position, Step, Stop
from ...solvers.backends.deduction.explainer import Extent
from .explain import Explanation

_NOTATION = {
    "": "r2c8 is the cell in row 2, column 8.",
    "→": (
        'In a chain, → is "then". r1c1=5 (row 1) is the last place for 5 in row 1; with no house '
        "named, 5 is the cell's last candidate. r1c1≠5 follows from another digit in that cell, "
        "or from a 5 in a cell that sees it."
    ),
    "{": "r1c1+r1c2 {1,2,5} is one or more cells, with all their candidates.",
}


@dataclass(frozen=True)
class Walkthrough:
    explanation: Explanation
    extent: Extent

    @property
    def steps(self) -> Sequence[Step]:
        return self.explanation.steps

    @property
    def has_grid(self) -> bool:
        """Neither an invalid row nor a puzzle with an unknown rule has positions to draw."""
        puzzle = self.explanation.entry.puzzle
        return puzzle is not None and not puzzle.unknown_rules

    @cached_property
    def grid(self) -> Variant:
        entry = self.explanation.entry
        puzzle = entry.position or entry.puzzle
        assert isinstance(puzzle, BaseSudoku)
        return puzzle._without_marks()

    @property
    def shape(self) -> Shape:
        return self.grid.shape

    @property
    def cells(self) -> range:
        """A variant's auxiliary variables come after these, and are not on the grid."""
        return range(len(self.grid.givens))

    def on_grid(self, literals: Iterable[Literal]) -> list[Literal]:
        cells = self.cells
        return [literal for literal in literals if literal.variable in cells]

    def pattern_cells(self, step: Step) -> list[int]:
        return sorted({each.variable for part in step.pattern for each in self.on_grid(part)})

    @property
    def has_marks(self) -> bool:
        return isinstance(self.positions[0].puzzle, PencilMarks)

    @property
    def is_stuck(self) -> bool:
        return self.explanation.stop is Stop.STUCK

    @property
    def failed(self) -> bool:
        return self.explanation.stop in (Stop.ERROR, Stop.UNAVAILABLE, Stop.UNSUPPORTED)

    @property
    def fell_short(self) -> bool:
        """Whether it ended neither in a solution nor with the steps that were asked for."""
        return not self.explanation.solved and self.explanation.stop is not Stop.LIMIT

    @cached_property
    def positions(self) -> list[Position]:
        """The start, and the position after each step, unless the steps are alternatives."""
        entry = self.explanation.entry
        if self.extent == "all" and entry.puzzle and self.has_grid:
            return [Position(entry.position or entry.puzzle)]
        return self.explanation.positions()

    @property
    def last_marks(self) -> PencilMarks | None:
        """None for a variant: its marks, read back, would be a puzzle without its rules."""
        puzzle = self.positions[0].puzzle if self.has_grid else None
        sudoku = puzzle.sudoku if isinstance(puzzle, PencilMarks) else puzzle
        if not isinstance(sudoku, Sudoku):
            return None
        return PencilMarks(sudoku, map(self.positions[-1].candidates, self.cells))

    def before(self, index: int) -> Position:
        return self.positions[0 if self.extent == "all" else index]

    def struck(self, index: int) -> list[Literal]:
        """A step's eliminations, and the candidates that its placements take from their peers."""
        step, position = self.steps[index], self.before(index)
        taken = [
            Literal(peer, digit)
            for cell, digit, _ in step.placements
            for peer in position.peers(cell)
            if digit in position.candidates(peer)
        ]
        return self.on_grid([*step.eliminations, *taken])

    @cached_property
    def pass_ends(self) -> list[int]:
        """How many steps are done after each pass.

        A pass is a run of steps by one technique, up to a single that the pass itself opened.
        """
        ends, start = [], 0
        houses = [frozenset(house.scope) for house in self.positions[0].houses]
        for index, step in enumerate(self.steps[1:], 1):
            same = step.technique == self.steps[start].technique != "guess"
            if not same or _is_later_single(step, self.before(start), houses):
                ends.append(start := index)
        return [*ends, len(self.steps)]

    def notation(self) -> list[str]:
        """Notes on the signs that the steps use."""
        texts = [step.text for step in self.steps]
        return [note for sign, note in _NOTATION.items() if any(sign in text for text in texts)]


def _is_later_single(step: Step, position: Position, houses: Sequence[frozenset[int]]) -> bool:
    """Whether this is a single that `position` does not show yet."""
    if step.technique not in ("naked single", "hidden single") or not step.placements:
        return False
    cell, digit, _ = step.placements[0]
    if step.technique == "naked single":
        return len(position.candidates(cell)) > 1
    rivals = {peer for peer in position.peers(cell) if digit in position.candidates(peer)}
    return all(rivals & house for house in houses if cell in house)


def branches(step: Step) -> list[str]:
    """The sentence, cut before each branch of a forcing chain and before their conclusion."""
    if "→" not in step.text or "; if " not in step.text:
        return [step.text]
    return step.text.replace("; if ", ";\nif ").replace("; so ", ";\nso ").split("\n")
