"""`why` for pencil puzzles, whose clues are dropped from the puzzle and not from its Model."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from ...models import Cell
from ...models.pencil import layers
from ...models.pencil.kinds import NumberPuzzle
from ...models.pencil.puzzle import PencilPuzzle
from .analysis import Findings
from .clues import Clue
from .oracle import Oracle


def find_conflict(puzzle: PencilPuzzle, oracle: Oracle, found: Findings) -> None:
    """Drop clues while there is still no solution: halves first, since most play no part."""
    clues, dropped = puzzle.clues(), set[layers.Clue]()
    chunks = [clues] * bool(clues)
    try:
        while chunks:
            chunk = chunks.pop()
            if not oracle.find(puzzle.without([*dropped, *chunk])):
                dropped.update(chunk)
            elif half := len(chunk) // 2:
                chunks += chunk[:half], chunk[half:]
    finally:
        found["conflict"] = _named(puzzle, (clue for clue in clues if clue not in dropped))


def find_redundant(puzzle: PencilPuzzle, oracle: Oracle, found: Findings) -> None:
    found["redundant"] = ()
    for clue in puzzle.clues():
        if len(oracle.find(puzzle.without([clue]), 2)) == 1:
            found["redundant"] += _named(puzzle, [clue])


def meaning_of_dropping(puzzle: PencilPuzzle) -> str:
    """A remark for genres in which a clue's cell is part of the board, as an island is."""
    stays = any(isinstance(each, layers.Clues) and each.dropped for each in puzzle.layers)
    return " (the cell stays a clue, with no number)" * stays


def cells_of(
    puzzle: PencilPuzzle, varying: Mapping[int, tuple[int, ...]]
) -> dict[Cell, tuple[int, ...]]:
    """The cells of the variables that vary, with their values if those are numbers to write."""
    has_numbers = isinstance(puzzle, NumberPuzzle)
    cells = {cell: values for n, values in varying.items() for cell in puzzle.places[n]}
    return {_cell(puzzle, cell): cells[cell] if has_numbers else () for cell in sorted(cells)}


def _cell(puzzle: PencilPuzzle, cell: int) -> Cell:
    return Cell.parse(puzzle.grid.name(cell))


def _named(puzzle: PencilPuzzle, clues: Iterable[layers.Clue]) -> tuple[Clue, ...]:
    """A clue outside the grid has no cells."""
    cells = {clue.label: puzzle.grid.at(*puzzle.position_of(clue)) for clue in clues}
    return tuple(
        Clue(label, "rule", () if cell is None else (_cell(puzzle, cell),))
        for label, cell in cells.items()
    )
