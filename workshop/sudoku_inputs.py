"""Reading for the tools that take only Sudoku, or Sudoku and pencil puzzles."""

from __future__ import annotations

from ..models import Entry, Inputs, read
from ..models.core.registry import owner_of
from ..models.families.sudoku import FAMILY, BoxChoice


def read_sudoku(
    inputs: Inputs, box: BoxChoice, symbols: str | None, encoding: str | None
) -> list[Entry]:
    return list(map(as_sudoku, read(inputs, box=box, symbols=symbols, encoding=encoding)))


def read_grids(
    inputs: Inputs, box: BoxChoice, symbols: str | None, encoding: str | None, family: str | None
) -> list[Entry]:
    entries = read(inputs, box=box, symbols=symbols, encoding=encoding, family=family)
    return list(map(as_grid, entries))


def as_grid(entry: Entry) -> Entry:
    """For the tools that take pencil puzzles too."""
    from ..models.pencil.puzzle import PencilPuzzle

    return entry if isinstance(entry.puzzle, PencilPuzzle) else as_sudoku(entry)


def as_sudoku(entry: Entry) -> Entry:
    """A puzzle of another registered family becomes an invalid row that names it."""
    family = entry.puzzle and owner_of(entry.puzzle.family)
    if not family or family is FAMILY:
        return entry
    noun = family.noun or f"a puzzle of the family {family.name}"
    error = f"this is {noun}, not a Sudoku; solve, count, verify and compare take it"
    return Entry(source=entry.source, name=entry.name, suite=entry.suite, error=error)
