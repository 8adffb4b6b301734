"""Converts between puzzles and the text that the page holds. No text is taken for a path."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any, cast

from ...models import BaseSudoku, Entry, InputError, Puzzle, Solution
from ...models.core.registry import check_options
from ...models.families.sudoku.classic import BoxChoice
from ...models.families.sudoku.puzzle_json import to_json
from ...models.families.sudoku.writers.conversions import are_equivalent, simplify
from ...models.formats.inputs import read_bytes
from ...workshop import generate
from ...workshop.sudoku_inputs import as_sudoku

_ROWS_AT_ONCE = 200
_MOST_TEXT = 400_000
_ADVICE = {
    r"[;,] (or )?try (a longer|a larger|another) --[a-z-]+": "",
    r"; `puzzlebench why` names them": "",
    r"; solve, count, verify and compare take it": "",
    r"\bsat ran out": "the search ran out",
    r"say --box none": "set Boxes to none",
    r"--box\b": "Boxes",
    r"--symbols\b": "Symbols",
}


def for_the_page(message: str) -> str:
    """A message without the advice that only the command line can follow."""
    for pattern, instead in _ADVICE.items():
        message = re.sub(pattern, instead, message)
    return message


def rows_in(
    data: bytes, name: str, box: BoxChoice, symbols: str | None, start: int
) -> dict[str, Any]:
    check_options(options := {"box": box, "symbols": symbols})
    entries = read_bytes(data, name, options)
    rows = [_row(as_sudoku(entry)) for entry in entries[start : start + _ROWS_AT_ONCE]]
    return {"total": len(entries), "start": start, "rows": rows}


def _row(entry: Entry) -> dict[str, Any]:
    row = {"source": entry.source, "name": entry.name[:200], "warning": for_the_page(entry.warning)}
    if not entry.puzzle:
        return row | {"invalid": for_the_page(entry.error)}
    try:
        row["text"] = text_of(entry.puzzle, entry.known_solutions)
        if entry.position:
            row["position"] = text_of(entry.position)
    except InputError as error:
        return row | {"text": None, "invalid": str(error)}
    return row


def text_of(puzzle: Puzzle, keys: Sequence[Solution] = ()) -> str:
    """A text that reads back as the same puzzle, with its answer key if possible."""
    for text in _forms(cast(BaseSudoku, puzzle), keys):
        if len(text) <= _MOST_TEXT and _reads_as(text, puzzle):
            return text
    raise InputError("the page cannot hold this puzzle; use the command line for it")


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
    entries = read_bytes(text.encode(errors="replace").decode(), "text", {})
    if len(entries) != 1:
        raise InputError(f"the text holds {len(entries)} puzzles, not one")
    entry = as_sudoku(entries[0])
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
