"""From a block of a long list to arrays, for the lines that have its usual shape."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from ...models.families.sudoku.readers.fields import Role
from ...models.families.sudoku.readers.streaming import LinePattern
from ...solvers.backends.fast.driver import Digits, Numbers

_DIGITS = bytes.maketrans(b".0123456789", bytes([0, *range(10)]))
_BETWEEN_CELLS = b"[], ;|\t"
_ALIKE = str.maketrans("0123456789", "1" * 10)
_NO_KEY = "0" * 81


class Shaped(NamedTuple):
    puzzles: Digits
    lines: Numbers
    """Each one's line, from 0; and last, how many lines the text has."""
    odd: list[tuple[int, int, str]]
    """Each stretch of other lines: the puzzles before it, its first line, and its text."""
    keys: Sequence[Digits] = ()
    """For each column of solutions; zeros where a line gives none."""
    names: Sequence[str] = ()
    texts: Sequence[str] | None = None
    """Every line, so that a puzzle that calls for a message can be read in full."""


def match_lines(text: str, pattern: LinePattern) -> Shaped:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text += "" if text.endswith("\n") else "\n"
    texts = text.split("\n")[:-1]
    columns = list(
        zip(pattern.captures, zip(*pattern.regex.findall(text), strict=True), strict=False)
    )
    written = next(column for part, column in columns if part.role is Role.PUZZLE)
    fits = np.fromiter(map(bool, written), np.bool_, len(texts))
    for part, column in columns:
        if part.is_harmless:
            # So that numbered names are a few values to be looked at, not thousands.
            values = (
                "\n".join(column).translate(_ALIKE).split("\n") if part.ignores_digits else column
            )
            if suspects := {each for each in set(values) if each and not part.is_harmless(each)}:
                fits &= [value not in suspects for value in values]
    puzzles = _digits(list(compress(written, fits.tolist())))
    # A nearly full grid may be a solution, and a nearly empty one may be a rounded number.
    is_usual = ((puzzles == 0).sum(axis=1) >= 4) & puzzles[:, 17:].any(axis=1)
    fits[fits] = is_usual
    chosen, lines = fits.tolist(), np.flatnonzero(fits)
    keys = [
        _digits([key or _NO_KEY for key in compress(column, chosen)])
        for part, column in columns
        if part.role is Role.KEY and any(column)
    ]
    shares = [
        map(part.name, compress(column, chosen))
        for part, column in columns
        if part.name and any(column)
    ]
    joined = (" ".join(filter(None, some)) for some in zip(*shares, strict=True))
    names = list(shares[0] if len(shares) == 1 else joined)
    odd: list[tuple[int, int, str]] = []
    if len(lines) < len(texts):
        for row, (before, after) in enumerate(pairwise([-1, *lines.tolist(), len(texts)])):
            if any(between := texts[before + 1 : after]):
                odd.append((row, before + 1, "\n".join(between)))
    return Shaped(puzzles[is_usual], np.append(lines, len(texts)), odd, keys, names, texts)


def _digits(grids: list[str]) -> Digits:
    cells = "".join(grids).encode().translate(_DIGITS, _BETWEEN_CELLS)
    return np.frombuffer(cells, np.uint8).reshape(len(grids), 81)
