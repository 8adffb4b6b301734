"""Converts between puzzles and the text that the page holds. No text is taken for a path."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any, cast

from ...models import BaseSudoku, Entry, InputError, Puzzle, Solution
from ...models.families.sudoku.puzzle_json import to_json
from ...models.families.sudoku.writers.conversions import are_equivalent, simplify
from ...workshop import generate
from ...workshop.sudoku_inputs import as_sudoku
from ..puzzles.texts import CANNOT_HOLD, MOST_TEXT, only_entry


def text_of(puzzle: Puzzle, keys: Sequence[Solution] = ()) -> str:
    """A text that reads back as the same puzzle, with its answer key if possible."""
    for text in _forms(cast(BaseSudoku, puzzle), keys):
        if len(text) <= MOST_TEXT and _reads_as(text, puzzle):
            return text
    raise InputError(CANNOT_HOLD)


def _forms(puzzle: BaseSudoku, keys: Sequence[Solution]) -> Iterator[str]:
    if keys:
        yield json.dumps(to_json(puzzle) | {"solution": puzzle.format(keys[0])})
    if not (puzzle.rule_names() or puzzle.unknown_rules):
        yield str(puzzle)
    yield json.dumps(to_json(puzzle))


def _reads_as(text: str, puzzle: Puzzle) -> bool:
    with suppress(InputError):
        return are_equivalent(puzzle_in(text), puzzle)
    return False


@lru_cache(maxsize=4)
def entry_in(text: str) -> Entry:
    entry = as_sudoku(only_entry(text)[0])
    if not entry.puzzle:
        raise InputError(entry.error)
    return replace(entry, puzzle=simplify(entry.puzzle))


def puzzle_in(text: str) -> BaseSudoku:
    return cast(BaseSudoku, entry_in(text).puzzle)


def generated(options: Mapping[str, Any], seconds: float) -> dict[str, Any]:
    symmetry = "none" if options["variant"] else "rotational"
    try:
        [made] = generate(**options, symmetry=symmetry, time_limit=seconds)
    except TimeoutError as error:
        raise InputError(str(error)) from None
    return {"text": text_of(made.puzzle)}
