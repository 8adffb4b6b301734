"""Parses an f-puzzles object: its grid, its regions, and drawings or text that may state rules."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from math import isqrt
from typing import Any

from ..... import rules
from ...classic import LARGEST
from ...shape import Cell, grouped
from .draft import Draft, Unsupported, as_list, is_blank, note_rule_text, number, title
from .fpuzzles_rules import READERS, is_note, read_constraints

_DRAWINGS = "line", "cage", "text", "circle", "rectangle"
_SHADING = "c", "cArray", "highlight"
_SWITCHES = {
    "diagonal+": rules.Diagonal("rising"),
    "diagonal-": rules.Diagonal("falling"),
    "antiknight": rules.AntiKnight(),
    "antiking": rules.AntiKing(),
    "disjointgroups": rules.DisjointGroups(),
}
_FOG = {"fogofwar", "foglight"}
_KNOWN = {
    *("size", "grid", "title", "author", "ruleset", "solution", "negative", "nonconsecutive"),
    *("name", "id", "url", "highlightConflicts", "disabledlogic", "truecandidatesoptions"),
    *_FOG,
    *_SWITCHES,
    *READERS,
    *_DRAWINGS,
}
_KNOWN_IN_CELL = {
    *("value", "given", "region", "givenPencilMarks", "parity"),
    *("centerPencilMarks", "cornerPencilMarks", "candidates", "pencilMarks", "notes"),
    *("row", "col", "column", "i", "j", "x", "y", "index", "id", "selected", "error", "conflict"),
    *_SHADING,
}
_SHADED = "extraregion", "clone", "minimum", "maximum", "rowindexer", "columnindexer", "boxindexer"


def read_fpuzzles(data: Mapping[str, Any]) -> Draft:
    rows = as_list(data["grid"], "grid")
    size = len(rows)
    if size > LARGEST:
        raise ValueError(f"grid has {size} rows, and the most is {LARGEST}")
    if data.get("size", size) not in (size, str(size)):
        raise ValueError(f"size is {data['size']!r:.20}, but grid has {size} rows")
    draft, grid = Draft(size, size), dict[Cell, Mapping[str, Any]]()
    for r, row in enumerate(rows, 1):
        if len(cells := as_list(row, f"row {r} of grid")) != size:
            raise ValueError(f"row {r} of grid has {len(cells)} cells, not {size}")
        for c, cell in enumerate(cells, 1):
            if not isinstance(cell, Mapping):
                raise ValueError(f"r{r}c{c} of grid must be an object, not {cell!r:.20}")
            grid[Cell(r, c)] = cell
    for cell, written in grid.items():
        with draft.part("cell", f"{cell} of grid"):
            _read_cell(draft, cell, written)
    with draft.part("region"):
        _read_regions(draft, grid)
    for key, rule in _SWITCHES.items():
        if _is_on(data, key):
            draft.add(key, [rule])
    read_constraints(draft, data)
    _read_negatives(draft, data)
    draft.refuse_others(data, _KNOWN)
    draft.name = title(data.get("title"))
    _read_solution(draft, data.get("solution"))
    _read_notes(draft, data, grid)
    return draft


def _is_on(data: Mapping[str, Any], key: str) -> bool:
    if data.get(key) not in (True, False, None):
        raise ValueError(f"{key} must be true or false, not {data[key]!r:.20}")
    return bool(data.get(key))


def _read_cell(draft: Draft, cell: Cell, written: Mapping[str, Any]) -> None:
    stated = {"region": _usual_box(draft.rows, cell), **written}
    for key, value in written.items():
        # Some programs keep a private copy of a key beside the real one.
        is_copy = key.startswith("_") and value == stated.get(key[1:])
        if key not in _KNOWN_IN_CELL and not is_blank(value) and not is_copy:
            draft.refuse(key, "in a cell")
    if not is_blank(parity := written.get("parity")):  # older than the keys odd and even
        if parity not in ("Odd", "Even"):
            raise Unsupported(f"with the parity {parity!r:.20}")
        draft.add("parity", [rules.Odd(cell) if parity == "Odd" else rules.Even(cell)])
    if _is_on(written, "given") and not is_blank(written.get("value")):
        if (digit := number(written["value"])) == 0:
            raise Unsupported("with a given 0")
        draft.givens[cell] = _digit(draft, digit)
    elif not is_blank(marks := written.get("givenPencilMarks")):
        digits = {_digit(draft, mark) for mark in as_list(marks, "givenPencilMarks")}
        draft.add("givenPencilMarks", [rules.Candidates(cell, tuple(sorted(digits)))])


def _box_height(size: int) -> int:
    return max(rows for rows in range(1, isqrt(size) + 1) if size % rows == 0)


def _usual_box(size: int, cell: Cell) -> int:
    high = _box_height(size)
    return (cell.row - 1) // high * high + (cell.column - 1) // (size // high)


def _digit(draft: Draft, value: object) -> int:
    if (digit := number(value)) not in draft.digits:
        raise ValueError(f"it has {digit}, but the digits run from 1 to {draft.rows}")
    return digit


def _read_regions(draft: Draft, grid: Mapping[Cell, Mapping[str, Any]]) -> None:
    """A cell names its region only where that is not its usual box; null is none at all."""
    size = draft.rows
    high = _box_height(size)
    boxes = {cell: _usual_box(size, cell) for cell in grid}
    regions = draft.regions([grid[cell].get("region", boxes[cell]) for cell in grid])
    if set(regions) == set(grouped(boxes, boxes.values()).values()):
        draft.box = (high, size // high) if high > 1 else None  # a prime size has its rows
    elif any(len(cells) != size for cells in regions):
        # Setters frame a smaller grid in this way, and then its rows are not ours either.
        draft.checkable = False
        raise Unsupported(f"of other than {size} cells")
    elif regions:
        draft.add("region", [rules.Jigsaw(tuple(regions))])


def _read_negatives(draft: Draft, data: Mapping[str, Any]) -> None:
    negative = as_list(data.get("negative") or [], "negative")
    for name in negative:
        if name not in ("ratio", "xv", *_FOG):
            draft.refuse(f"negative {name}")
    if "xv" in negative:
        unclear = any(is_blank(mark.get("value")) for mark in data.get("xv") or [])
        if unclear or any(name.startswith("xv ") for name in draft.unknown):
            draft.refuse("negative xv", "with a mark that is neither X nor V")
        else:
            draft.add("negative xv", [rules.NegativeXV()])
    # A dot of either colour frees its pair from both bans.
    differences = (1,) if _is_on(data, "nonconsecutive") else ()
    if not differences and "ratio" not in negative:
        return
    if any(name.startswith(("ratio ", "difference ")) for name in draft.unknown):
        draft.refuse("nonconsecutive" if differences else "negative ratio", "with such a dot")
    elif "ratio" in negative:
        shown = {dot.get("value") for dot in data.get("ratio") or []}
        ratios = sorted({2 if is_blank(value) else number(value) for value in shown} or {2})
        draft.add("negative ratio", [rules.NegativeKropki(differences, tuple(ratios))])
    elif data.get("ratio") or data.get("difference"):
        draft.add("nonconsecutive", [rules.NegativeKropki(differences, ())])
    else:
        draft.add("nonconsecutive", [rules.NonConsecutive()])


def _read_solution(draft: Draft, written: object) -> None:
    from_zero = sorted(str(digit) for digit in range(draft.rows) for _ in range(draft.rows))
    if isinstance(written, list | str) and sorted(map(str, written)) == from_zero:
        draft.refuse("digits from 0", "(as its solution has them)")
    draft.add_solution(written)


def _read_notes(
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
        for kind in _DRAWINGS
        for drawing in as_list(data.get(kind) or [], kind)
        if not (isinstance(drawing, Mapping) and constraints.shown_by(kind, drawing))
    )
    draft.unread += [f"drawn {kind} ×{count}" for kind, count in unread.items()]
    shades: dict[str, set[str]] = {}
    for cell, written in grid.items():
        for shade in (written.get(key) for key in _SHADING):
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
        parts = {key: _parts(data, key) for key in data if key not in _DRAWINGS}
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
