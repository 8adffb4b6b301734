"""Gives a JSON line's `parameters` to its entries, whatever their family."""

from __future__ import annotations

import json
import math
from dataclasses import replace
from typing import Any

from ..core.entry import Entry, warned
from .readers import line_of
from .text import LINE_END

_KEY = '"parameters"'


def with_parameters(text: str, origin: str, entries: list[Entry], first: int = 1) -> list[Entry]:
    """The entries of a text that begins at line `first`."""
    if _KEY not in text:
        return entries
    lines = enumerate(LINE_END.split(text), first)
    stated = {number: _stated(line) for number, line in lines if _KEY in line}
    return [_given(entry, stated.get(line_of(entry, origin))) for entry in entries]


def _stated(line: str) -> Any:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):  # its reader reports it
        return None
    return record.get("parameters") if isinstance(record, dict) else None


def _given(entry: Entry, stated: Any) -> Entry:
    if not (stated and entry.puzzle):
        return entry
    if isinstance(stated, dict) and all(map(_is_plain, stated.values())):
        return replace(entry, parameters=stated)
    return warned(entry, "its parameters are not used, as they are not named numbers and texts")


def _is_plain(value: object) -> bool:
    return isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value))
