"""The table of all bundled suites, and writing their files."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from . import colouring, othello, sliding, sudoku

SUITES = sudoku.SUITES | sliding.SUITES | othello.SUITES | colouring.SUITES
"""Each suite's name, and the function that makes the text of its file."""


def write_suites(folder: Path, names: Iterable[str]) -> Iterator[Path]:
    """Write each named suite, and yield its path."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        path = folder / f"{name}.txt"
        path.write_text(SUITES[name](), encoding="utf-8")
        yield path
