"""Converts puzzles to another format, and reports whatever is not kept."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from ..models import Entry, Inputs, read
from ..models.families.sudoku.classic import BoxChoice
from ..models.formats.inputs import read_lazily
from .sudoku_inputs import as_grid


@dataclass(frozen=True, kw_only=True)
class Conversion:
    """What `convert` wrote, and what it left out."""

    format: str
    count: int
    """How many puzzles were written. If none, no file was."""
    text: str = ""
    """What was written, if there was no `out`."""
    invalid: Sequence[Entry] = ()
    """The rows that could not be read, and so were left out."""
    warnings: Sequence[str] = ()
    """What the format did not keep, such as names and answer keys."""


def convert(
    inputs: Inputs,
    format: str | None = None,
    *,
    out: str | os.PathLike[str] | IO[bytes] | None = None,
    box: BoxChoice = "auto",
    symbols: str | None = None,
    encoding: str | None = None,
    family: str | None = None,
    drop_warnings: bool = False,
    on_invalid: Callable[[Entry], object] | None = None,
) -> Conversion:
    """Write the puzzles in a format, by default the one that the ending of `out` stands for.

    What is written is read back and compared before it is kept. InputError is raised, and nothing
    written, if a rule, a warning, pencil marks, the shape of the boxes or a puzzle would be lost.
    `out` is a path, or a binary stream for text. `on_invalid` is called with each row that cannot
    be read. With `drop_warnings`, the entries' warnings are given back instead of being written.
    """
    from ..models.families.sudoku.writers.write import choose, write
    from ..models.formats.atomic import refuse_if_input
    from ..models.formats.long_list import entries_in

    kept = io.BytesIO()
    target = Path(out) if isinstance(out, str | os.PathLike) else out or kept
    path = target if isinstance(target, Path) else None
    chosen = choose(format, path)
    several = isinstance(inputs, Iterable) and not isinstance(inputs, str | bytes)
    items = list(inputs) if several else [inputs]  # pyright: ignore
    if path:
        refuse_if_input(path, items)
    invalid: list[Entry] = []

    def is_valid(entry: Entry) -> bool:
        if not entry.puzzle:
            invalid.append(entry)
            if on_invalid:
                on_invalid(entry)
        return bool(entry.puzzle)

    dropped: dict[str, str] = {}

    def unwarned(entry: Entry) -> Entry:
        if not (drop_warnings and entry.warning):
            return entry
        dropped.setdefault(entry.warning, f"{entry.source}: {entry.warning}")
        return replace(entry, warning="")

    if all(isinstance(item, str) for item in items):
        parts = read_lazily(
            map(str, items), box=box, symbols=symbols, encoding=encoding, family=family
        )
    else:
        parts = [read(items, box=box, symbols=symbols, encoding=encoding, family=family)]  # pyright: ignore
    entries = filter(is_valid, map(as_grid, entries_in(parts)))
    count, warnings = write(map(unwarned, entries), chosen, target)
    warnings = [*dropped.values(), *warnings]
    text = kept.getvalue().decode()
    return Conversion(
        format=chosen.name, count=count, text=text, invalid=invalid, warnings=warnings
    )
