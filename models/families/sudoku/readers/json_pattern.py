"""The regular expression for the usual line of a long JSON Lines file: see `streaming`."""

from __future__ import annotations

import json
import re
from typing import Any

from .fields import Role, role_of
from .json_tree import is_native
from .links import read_variant_json
from .streaming import PUZZLE, SOLUTION, Capture, LinePattern, field_capture

_NUMBER = r"-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]{1,20})?"


def line_pattern(first: object) -> LinePattern | None:
    """The pattern of objects with the first line's keys, and values as simple as its own."""
    if not isinstance(first, dict) or is_native(first) or read_variant_json(first, ""):
        return None
    pieces: list[str] = []
    captures: list[Capture] = []
    string = r'"[^"\\\x00-\x1f]{0,60}"'
    for label, value in first.items():
        role = role_of(label)
        if role in (Role.PUZZLE, Role.SOLUTION) and (grid := _json_grid(value, role)):
            pattern, part = grid, Capture(role)
        elif role is Role.NAME:
            pattern = rf"({string}|0|[1-9][0-9]{{0,17}})"
            part = field_capture(label, role, lambda text: text.strip('"'))
        elif label == "format":
            return None
        else:
            pattern = rf"({string}|{_NUMBER}|true|false|null|\[\])"
            part = field_capture(label, Role.OTHER if role is Role.PUZZLE else role, json.loads)
        pieces.append(f"{re.escape(json.dumps(label))}: ?{pattern}")
        captures.append(part)
    if [part.role for part in captures].count(Role.PUZZLE) != 1:
        return None
    return LinePattern.of(rf"\{{ ?{', ?'.join(pieces)} ?\}}", captures)


def _json_grid(value: Any, role: Role) -> str | None:
    def listed(item: str, times: int) -> str:
        return rf"\[{item}(?:, ?{item}){{{times - 1}}}\]"

    if isinstance(value, str) and len(value) == 81:
        return f'"({PUZZLE if role is Role.PUZZLE else SOLUTION})"'
    if isinstance(value, list) and len(value) in (9, 81):
        return f"({listed('[0-9]', 81) if len(value) == 81 else listed(listed('[0-9]', 9), 9)})"
    return None
