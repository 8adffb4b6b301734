"""What an f-puzzles object shows or says to a person, beyond its constraints."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from ...rule import Cell
from .draft import Draft, is_blank, listed, note_rule_text, title

DRAWINGS = "line", "cage", "text", "circle", "rectangle"
SHADING = "c", "cArray", "highlight"
# SudokuPad keeps its own fields, and fog, in the values of cages.
_NOTE = re.compile(
    r"(title|author|rules|solution|msg\w+|customstyle|foglight):\s*(.*)|fow|foglight",
    re.IGNORECASE | re.DOTALL,
)
_SHADED = "extraregion", "clone", "minimum", "maximum", "rowindexer", "columnindexer", "boxindexer"


def is_note(cage: Mapping[str, Any]) -> re.Match[str] | None:
    value = cage.get("value")
    return _NOTE.fullmatch(value.strip()) if isinstance(value, str) else None


def read_notes(
    draft: Draft, data: Mapping[str, Any], grid: Mapping[Cell, Mapping[str, Any]]
) -> None:
    texts = [data.get("ruleset")]
    for cage in _parts(data, "cage") + _parts(data, "killercage"):
        if (note := is_note(cage)) and note[1]:
            match note[1].lower():
                case "rules":
                    texts.append(note[2])
                case "title":
                    draft.name = draft.name or title(note[2])
                case "solution":
                    draft.add_solution(note[2])
        elif re.search(r"DR[0-9]", str(cage.get("value"))):
            draft.refuse("digital-root cage")  # a rule to the solver that setters use
    constraints = _Constraints(data)
    unread = Counter(
        kind
        for kind in DRAWINGS
        for drawing in listed(data.get(kind) or [], kind)
        if not (isinstance(drawing, Mapping) and constraints.shown_by(kind, drawing))
    )
    draft.unread += [f"drawn {kind} ×{count}" for kind, count in unread.items()]
    shades: dict[str, set[str]] = {}
    for cell, written in grid.items():
        for shade in (written.get(key) for key in SHADING):
            if not is_blank(shade) and str(shade).upper() != "#FFFFFF":
                shades.setdefault(str(shade), set()).add(str(cell).upper())
    if shaded := [cells for cells in shades.values() if cells not in constraints.areas]:
        draft.unread.append(f"shaded cell ×{len(set().union(*shaded))}")
    filled = sum(bool(written.get("value")) for written in grid.values())
    if not draft.givens and 0 < filled < len(grid):  # a full grid is someone's solution
        draft.unread.append("its digits, none of which is marked as given")
    for text in texts:
        note_rule_text(draft, text)


class _Constraints:
    """Where the constraints lie, so that a drawing that only depicts one can be told."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        parts = {key: _parts(data, key) for key in data if key not in DRAWINGS}
        self._cells = {key: _cells(*each) for key, each in parts.items()}
        self._lines = {line for each in parts.values() for part in each for line in _lines(part)}
        self._cages = {
            (frozenset(_cells(part)), value)
            for part in parts.get("killercage", []) + parts.get("extraregion", [])
            for value in ("", str(part.get("value") or ""))
        }
        self.areas = [self._cells.get(key) for key in _SHADED]
        self.areas += [_cells(part) for key in _SHADED for part in parts.get(key, [])]

    def shown_by(self, kind: str, drawing: Mapping[str, Any]) -> bool:
        if origin := drawing.get("fromConstraint"):
            key = str(origin).lower().replace(" ", "")
            keys = [key, "whispers"] if key.endswith("whispers") else [key]
            return any(_cells(drawing) <= self._cells.get(each, set()) for each in keys)
        if kind == "line":
            return all(line in self._lines or line[::-1] in self._lines for line in _lines(drawing))
        if kind == "cage":
            cage = frozenset(_cells(drawing)), str(drawing.get("value") or "")
            return bool(is_note(drawing)) or cage in self._cages
        return kind == "text" and is_blank(drawing.get("value"))


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _parts(data: Mapping[str, Any], key: str) -> list[Mapping[str, Any]]:
    return [part for part in _items(data.get(key)) if isinstance(part, Mapping)]


def _lines(part: Mapping[str, Any]) -> Iterator[tuple[str, ...]]:
    for line in _items(part.get("lines")):
        yield tuple(str(cell).upper() for cell in _items(line))


def _cells(*parts: Mapping[str, Any]) -> set[str]:
    cells: list[object] = []
    for part in parts:
        cells += [part.get("cell"), *_items(part.get("cells")), *_items(part.get("cloneCells"))]
        cells += [cell for line in _lines(part) for cell in line]
    return {str(cell).upper() for cell in cells if cell is not None}
