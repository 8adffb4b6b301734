"""A visitor's file: its rows as the page lists them, and a copy with the page's changes."""

from __future__ import annotations

import base64
import io
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

from ...models import BaseSudoku, Entry, InputError
from ...models.core.registry import owner_of
from ...models.families.sudoku.writers.formats import ENDINGS, FORMATS, Format
from ...models.families.sudoku.writers.write import write
from ...workshop.sudoku_inputs import as_sudoku
from ..puzzles import texts as any_family
from ..wording import for_the_page
from .texts import puzzle_in, text_of

_ROWS_AT_ONCE = 200


@dataclass(frozen=True)
class Upload:
    data: bytes
    name: str
    """Only a label, and a hint of the format. Nothing is ever opened by it."""
    options: Mapping[str, Any]
    has_any_family: bool = False
    """If not, a puzzle that is no Sudoku is an invalid row."""

    def entries(self) -> list[Entry]:
        return any_family.entries_in(self.data, self.name, self.options)


def rows_in(upload: Upload, start: int) -> dict[str, Any]:
    entries = upload.entries()
    some = entries[start : start + _ROWS_AT_ONCE]
    written = upload.data.decode(errors="replace") if len(entries) == 1 else ""
    rows = [_row(each if upload.has_any_family else as_sudoku(each), written) for each in some]
    return {"total": len(entries), "start": start, "rows": rows}


def _row(entry: Entry, written: str) -> dict[str, Any]:
    row = {"source": entry.source, "name": entry.name[:200], "warning": for_the_page(entry.warning)}
    if not entry.puzzle:
        return row | {"invalid": for_the_page(entry.error)}
    try:
        if not isinstance(entry.puzzle, BaseSudoku):
            owner = owner_of(entry.puzzle.family)
            family = owner.name if owner else entry.puzzle.family
            return row | {"family": family, "text": any_family.text_of(entry, family, written)}
        row["text"] = text_of(entry.puzzle, entry.known_solutions)
        if entry.position:
            row["position"] = text_of(entry.position)
    except InputError as error:
        return row | {"text": None, "invalid": str(error)}
    return row | {"rule_text": entry.rule_text}


def mended(upload: Upload, changes: Mapping[int, str]) -> dict[str, Any]:
    """The file with other Sudoku in some rows: in its own format if that loses none of them."""
    entries, path = upload.entries(), PurePath(upload.name)
    for row, text in changes.items():
        if row >= len(entries):
            raise InputError(f"the file has no row {row}")
        # What the row said of its solutions was about another puzzle.
        outdated = {"position": None, "known_solutions": (), "known_count": None}
        entries[row] = replace(entries[row], puzzle=puzzle_in(text), **outdated)

    def saved_as(format: Format) -> dict[str, Any]:
        _, warnings = write(entries, format, file := io.BytesIO())
        return {
            "name": f"{path.stem}-mended{format.ending}",
            "base64": base64.b64encode(file.getvalue()).decode(),
            "warnings": warnings,
        }

    with suppress(InputError):
        return saved_as(ENDINGS.get(path.suffix.lower(), FORMATS["line"]))
    return saved_as(FORMATS["jsonl"])
