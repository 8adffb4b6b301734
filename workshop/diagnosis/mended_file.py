"""The file of `repair --out`: every row of the input, with the broken puzzles mended."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from ...models import Entry, InputError
from ...models.families.sudoku.writers.formats import FORMATS
from ...models.families.sudoku.writers.write import choose, refuse_loss, write
from ...models.formats.atomic import Staged, refuse_if_input
from ..sudoku_inputs import as_grid
from .repair import Repair


class MendedFile:
    """It is made before the search, so that a file that could not be written is refused at once."""

    def __init__(
        self, path: Path, format: str | None, entries: list[Entry], inputs: Iterable[str]
    ) -> None:
        self._path, self._format, self._entries = path, choose(format, path), entries
        for entry in entries:
            if entry.puzzle and not as_grid(entry).puzzle:
                raise InputError(
                    f"{entry.source}: --out would lose this; it keeps Sudoku and pencil puzzles"
                )
        if not format and self._format.name == "line" and any(map(self._format.loss, entries)):
            self._format = FORMATS["jsonl"]  # as `generate` writes variants
        refuse_if_input(path, inputs)
        refuse_loss(entries, self._format)
        with closing(Staged(path)):
            pass

    def write(self, repairs: Sequence[Repair]) -> list[str]:
        """Write it, and return warnings about what its format does not keep."""
        rows = list(map(_row, self._entries, repairs))
        warnings = write(rows, self._format, self._path)[1]
        mended = (row for row, old in zip(rows, self._entries, strict=False) if row is not old)
        if self._format.columns and any(label for row in mended for label, _ in row._columns):
            warnings.append("other columns are copied, so a rating or count there may be outdated")
        return warnings


def is_changed(repair: Repair) -> bool:
    return bool(repair.correction or repair.add or repair.remove)


def _row(entry: Entry, repair: Repair) -> Entry:
    """What the row said of the broken puzzle's solutions is renewed."""
    solution = (repair.correction or repair).solution
    if not (solution and is_changed(repair)):
        return entry
    return replace(
        entry,
        puzzle=repair.mended,
        position=None,
        known_solutions=(solution,) if entry.known_solutions else (),
        known_count=None if entry.known_count is None else 1,
    )
