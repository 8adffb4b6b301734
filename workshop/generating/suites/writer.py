"""The table of all bundled suites, and writing their files."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from ....models.formats.atomic import write_folder
from . import colouring, othello, pencil, problems, sliding, sudoku

SUITES = sudoku.SUITES | sliding.SUITES | othello.SUITES | colouring.SUITES | pencil.SUITES
SUITES |= problems.SUITES
"""Each suite's name, and the function that makes the text of its file."""


def write_suites(folder: Path, names: Iterable[str]) -> list[Path]:
    """Write the named suites, all or none, and return their paths."""
    return write_folder(folder, ((f"{name}.txt", SUITES[name]().encode()) for name in names))
