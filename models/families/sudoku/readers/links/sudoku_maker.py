"""Parses the JSON in a Sudoku Maker link: its grid, its regions, and what it leaves to drawings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from itertools import product
from math import isqrt
from typing import Any

from ..... import rules
from ...classic import LARGEST
from .draft import Draft, Unsupported, as_list, note_rule_text, number, title
from .sudoku_maker_rules import READERS, Part, objects, read_negatives

_GIVENS, _REGIONS, _CUSTOM, _LINES_DIFFER = 0, 1, 1000, 2003
_DRAWINGS = {2000: ("line", "lines"), 2001: ("cage", "cages"), 2002: ("symbol", "symbols")}
_FOG = 4000, 4001  # it hides clues from a person, and changes no solution
_KEYS = {
    *("type", "size", "width", "height", "minDigit", "maxDigit", "cells", "constraints"),
    *("name", "author", "comment", "messages", "exportSettings", "creationTimestamp", "id"),
}
_KEYS_IN_CELL = {"value", "given", "candidates", "cornerPencilMarks", "colors"}


def read_sudoku_maker(data: Mapping[str, Any]) -> Draft:
    puzzle = data["puzzle"]
    if not str(data["formatVersion"]).startswith("1."):
        raise ValueError(f"Sudoku Maker's format {data['formatVersion']!r:.20} cannot be read")
    cells = objects([cell or {} for cell in as_list(puzzle.get("cells"), "cells")], "cells")
    draft = _grid(puzzle, len(cells))
    every = [Part(draft, each) for each in objects(puzzle.get("constraints"), "constraints")]
    shown = [part for part in every if not part.get("disabled")]
    parts = [part for part in shown if not part.get("solverIgnored")]
    draft.unread += [
        f"{p.name}, which its solver is told to ignore" for p in shown if p not in parts
    ]
    types = {part.type for part in parts}
    if puzzle.get("type") == "custom" and _LINES_DIFFER not in types:
        draft.allow_repeats()
    _read_cells(draft, cells)
    if draft.givens and _GIVENS not in types:
        draft.refuse("given digits", "that are switched off")
    drawn = Counter[str]()
    # Other rules depend on the regions.
    for place, part in sorted(enumerate(parts, 1), key=lambda each: each[1].type != _REGIONS):
        with draft.part(part.name, f"constraint {place} ({part.name})"):
            if part.type in _DRAWINGS:
                noun, key = _DRAWINGS[part.type]
                drawn[noun] += len(part.items(key))
            elif part.type not in _FOG:
                _read_constraint(draft, part)
    with draft.part("negative constraint"):
        read_negatives(draft, parts)
    draft.unread += [f"drawn {noun} ×{count}" for noun, count in drawn.items() if count]
    draft.refuse_others(puzzle, _KEYS)
    draft.name = title(puzzle.get("name"))
    note_rule_text(draft, puzzle.get("comment"))
    return draft


def _grid(puzzle: Mapping[str, Any], count: int) -> Draft:
    if puzzle.get("type") not in (None, "sudoku", "custom"):
        raise ValueError(f"its type is {puzzle['type']!r:.20}, not sudoku or custom")
    height = number(puzzle.get("height") or 0)
    columns = number(puzzle.get("width") or (count // height if height else isqrt(count)))
    rows = height or count // max(columns, 1)
    if rows * columns != count or not 1 <= min(rows, columns) <= max(rows, columns) <= LARGEST:
        raise ValueError(f"its {count} cells do not make a grid of up to {LARGEST}×{LARGEST}")
    low = number(puzzle.get("minDigit", 1))
    usual = 9 if puzzle.get("type") == "custom" else low + max(rows, columns) - 1
    if not 0 <= low <= (high := number(puzzle.get("maxDigit", usual))) <= 2 * LARGEST:
        raise ValueError(f"its digits must run upwards, within 0 to {2 * LARGEST}")
    return Draft(rows, columns, range(low, high + 1))


def _read_cells(draft: Draft, cells: list[Mapping[str, Any]]) -> None:
    """Digits that are not given are the answer key if they fill the grid, and else a mere try."""
    for cell, written in zip(draft.cells(), cells, strict=True):
        draft.refuse_others(written, _KEYS_IN_CELL, "in a cell")
        if written.get("given") and written.get("value") is not None:
            with draft.part("cell", str(cell)):
                draft.givens[cell] = number(written["value"])
    draft.add_solution([written.get("value") for written in cells])


def _read_constraint(draft: Draft, part: Part) -> None:
    if part.type == _CUSTOM:
        definition = part.get("definition")
        name = title(definition.get("name")) if isinstance(definition, Mapping) else ""
        return draft.refuse(name or part.name, "(custom code)")
    if part.type not in (_GIVENS, _REGIONS, _LINES_DIFFER, *READERS):
        raise Unsupported
    if part.type == _REGIONS:
        _read_regions(draft, part.items("regions"))
    found = list(READERS[part.type][1](part)) if part.type in READERS else []
    if part.strays:
        draft.checkable &= part.type != _LINES_DIFFER  # they may differ in some areas only
        raise Unsupported(f"with {min(part.strays):.20}")
    return draft.add(part.name, found)


def _read_regions(draft: Draft, labels: list[object]) -> None:
    if len(labels) != draft.rows * draft.columns:
        raise ValueError(f"it has {len(labels)} cells, not {draft.rows * draft.columns}")
    regions = draft.regions(labels)
    if any(len(region) > len(draft.digits) for region in regions):
        raise Unsupported("with more cells than digits")
    if draft.shape().regions:
        raise Unsupported("of a second layout")
    high, wide = regions[0][-1] if regions else (1, 1)
    corners = product(range(1, draft.rows + 1, high), range(1, draft.columns + 1, wide))
    boxes = [tuple(product(range(r, r + high), range(c, c + wide))) for r, c in corners]
    if regions == boxes and min(high, wide) > 1:
        draft.box = high, wide
    elif regions:
        draft.add("regions", [rules.Jigsaw(tuple(regions))])
