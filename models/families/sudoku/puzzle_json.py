"""Our own JSON form of a Sudoku, and the inverse of `to_dict`."""

from __future__ import annotations

from collections.abc import Mapping
from math import isqrt
from typing import Any

from ...core.family import Stored
from .base import BaseSudoku
from .classic import LARGEST, Box, BoxChoice, Sudoku
from .pencil_marks import PencilMarks, candidates_in
from .rule import Rule, rule_from
from .variant import JSON_HEADER, Variant

FORMAT, VERSION = JSON_HEADER["format"], JSON_HEADER["version"]
KEYS = {"format", "version", "puzzle", "size", "digits", "box", "rules"}
"""Those that make up the puzzle. A reader deals with any others, such as `name` and `solution`."""


def to_json(puzzle: BaseSudoku) -> dict[str, Any]:
    return puzzle.as_variant()._json()


def from_json(data: Mapping[str, Any], box: BoxChoice = "auto") -> Sudoku | Variant:
    """Parse a puzzle; `box` is the default. Raises ValueError, with the place and the cause."""
    if (version := data.get("version", VERSION)) != VERSION:
        raise ValueError(f"version is {version!r:.20}, and this puzzlebench reads {VERSION}")
    low, high = _two(data, "digits") or (1, 0)
    givens = parse_givens(data.get("puzzle"))
    rows, columns = _two(data, "size") or (isqrt(len(givens)),) * 2
    if not 1 <= min(rows, columns) <= max(rows, columns) <= LARGEST:
        raise ValueError(f"it needs a puzzle or a size, of up to {LARGEST}×{LARGEST}")
    if givens and len(givens) != rows * columns:
        raise ValueError(f"puzzle has {len(givens)} cells, not {rows * columns}")
    if not isinstance(rules := data.get("rules", []), list):
        raise ValueError("rules must be a list")
    return Variant(
        givens or [None] * (rows * columns),
        _rules(rules) if rules else [],
        box=_two(data, "box") if "box" in data else box,
        digits=range(low, high + 1) if data.get("digits") is not None else None,
        columns=columns,
    ).simplest()


def _two(data: Mapping[str, Any], key: str) -> tuple[int, int] | None:
    value = data.get(key)
    pair = [value, value] if key == "size" and type(value) is int else value
    if pair is None:
        return None
    if not isinstance(pair, list) or list(map(type, pair)) != [int, int]:
        raise ValueError(f"{key} must be a list of two whole numbers, not {value!r:.30}")
    return pair[0], pair[1]


def parse_givens(written: object) -> list[int | None]:
    """Parse one line, a list of cells, or a list of rows that are either."""
    if written is None:
        return []
    cells: list[object] = []
    for part in written if isinstance(written, list) else [written]:
        if isinstance(part, str):
            cells += part.split() if " " in part.strip() else part.strip()
        else:
            cells += part if isinstance(part, list) else [part]
    givens: list[int | None] = []
    for cell in cells:
        if cell in (None, ".", ""):
            givens.append(None)
        elif type(cell) is int or (isinstance(cell, str) and cell.isdecimal() and len(cell) <= 2):
            givens.append(int(cell))
        else:
            number = len(givens) + 1
            raise ValueError(f"cell {number} of puzzle is {cell!r:.20}, not a digit or a dot")
    return givens


def _rules(written: list[object]) -> list[Rule]:
    from ... import rules  # noqa: F401  # pyright: ignore  (defining them fills KINDS)

    try:
        return [rule_from(each, f"rule {number}") for number, each in enumerate(written, 1)]
    except RecursionError:
        raise ValueError("its rules are nested too deeply") from None


def restore(stored: Stored) -> BaseSudoku | None:
    """The puzzle that `to_dict` stored, or None if one of its rules is not known."""
    match stored["family"]:
        case Variant.family:
            puzzle = from_json(stored)
            return None if puzzle.unknown_rules else puzzle
        case PencilMarks.family:
            sudoku = _sudoku(stored["givens"], stored["box"])
            candidates = candidates_in(stored["puzzle"], sudoku.size)
            return PencilMarks(sudoku, candidates, stored["filled"])
        case _:
            return _sudoku(stored["puzzle"], stored["box"])


def features(stored: Stored) -> dict[str, int]:
    """The stored puzzle's size and givens. The size of an oblong grid is its longer side."""
    text = stored.get("givens") or stored.get("puzzle", "")
    cells = text.split() if " " in text else text
    is_variant = stored["family"] == Variant.family
    has_zero = is_variant and stored.get("digits", [1])[0] <= 0
    return {
        "size": max(stored.get("size", ()), default=0) if is_variant else isqrt(len(cells)),
        "clues": len(cells) - cells.count(".") - (0 if has_zero else cells.count("0")),
    }


def _sudoku(text: str, box: Box) -> Sudoku:
    return Sudoku(map(int, text.split() if " " in text else text.replace(".", "0")), box)
