"""Makes the Family record of a genre."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from ..core.family import Family, Stored, suites_beside
from ..core.reader import Reader
from ..core.registry import all_families
from .formats import reader
from .puzzle import PencilPuzzle

_GENRES: dict[str, type[PencilPuzzle]] = {}


def all_genres() -> list[type[PencilPuzzle]]:
    return [_GENRES[family.name] for family in all_families() if family.name in _GENRES]


def family_of(genre: type[PencilPuzzle], readers: Sequence[Reader] = ()) -> Family:
    """`readers` are for file formats that the genre has to itself."""
    _GENRES[genre.family] = genre

    def features(stored: Stored) -> dict[str, int]:
        [entry] = reader.read(genre, stored["puzzle"], "")
        if not isinstance(puzzle := entry.puzzle, genre):
            return {}
        grid = puzzle.grid
        size = {"size": grid.width} if grid.width == grid.height else {}
        return size | {"cells": len(grid.cells), "clues": len(puzzle.clues())}

    return Family(
        name=genre.family,
        title=genre.title,
        noun=f"a{'n' * (genre.title[0] in 'AEIOU')} {genre.title} puzzle",
        read=partial(reader.read, genre),
        recognises=partial(reader.recognises, genre),
        claims=partial(reader.claims, genre),
        readers=lambda: readers,
        features=features,
        suites=suites_beside(__file__, genre.family),
    )
