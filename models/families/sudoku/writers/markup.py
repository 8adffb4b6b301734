"""JSON, JSON Lines and OpenSudoku's XML. Each function gives the lines of a file."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from html import escape
from itertools import chain, islice
from typing import Any

from ....core.entry import Entry
from ..base import BaseSudoku
from ..puzzle_json import to_json
from .plain_text import one_line


def json_lines(entries: Iterable[Entry]) -> Iterator[str]:
    return (json.dumps(_object(entry)) for entry in entries)


def json_file(entries: Iterable[Entry]) -> Iterator[str]:
    """One puzzle is an object, with a line for each key and rule. Several are a list of them."""
    entries = iter(entries)
    first, *second = islice(entries, 2)
    if not second:
        yield _laid_out(first, "")
        return
    yield "["
    for entry in chain(second, entries):
        yield f"{_laid_out(first, '  ')},"
        first = entry
    yield from [_laid_out(first, "  "), "]"]


def _object(entry: Entry) -> dict[str, Any]:
    assert isinstance(entry.puzzle, BaseSudoku)
    keys = list(map(entry.puzzle.format, entry.known_solutions))
    besides = {"name": entry.name, "solution": keys and keys[0], "warning": entry.warning}
    return to_json(entry.puzzle) | {key: value for key, value in besides.items() if value}


def _laid_out(entry: Entry, indent: str) -> str:
    def text(key: str, value: Any) -> str:
        if key != "rules" or not value:
            return json.dumps(value)
        return "[\n" + ",\n".join(f"    {json.dumps(rule)}" for rule in value) + "\n  ]"

    pairs = ",\n".join(f'  "{key}": {text(key, value)}' for key, value in _object(entry).items())
    return indent + f"{{\n{pairs}\n}}".replace("\n", f"\n{indent}")


def opensudoku(entries: Iterable[Entry]) -> Iterator[str]:
    yield from ['<?xml version="1.0" encoding="UTF-8"?>', "<opensudoku>", "  <name>Puzzles</name>"]
    for entry in entries:
        name = f' name="{escape(one_line(entry.name))}"' if entry.name else ""
        yield f'  <game data="{str(entry.puzzle).replace(".", "0")}"{name} />'
    yield "</opensudoku>"
