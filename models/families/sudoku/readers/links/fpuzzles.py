"""An f-puzzles object: its grid, its regions and its keys."""

from __future__ import annotations

from collections.abc import Mapping
from math import isqrt
from typing import Any

from ..... import rules
from ...classic import LARGEST
from ...rule import Cell, Cells
from .draft import Draft, Unmatched, is_blank, listed, number, title
from .fpuzzles_notes import DRAWINGS, SHADING, read_notes
from .fpuzzles_rules import READERS, read_constraints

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
    *DRAWINGS,
}
_KNOWN_IN_CELL = {
    *("value", "given", "region", "givenPencilMarks", "parity"),
    *("centerPencilMarks", "cornerPencilMarks", "candidates"),
    *SHADING,
}


def read_fpuzzles(data: Mapping[str, Any]) -> Draft:
    rows = listed(data["grid"], "grid")
    size = len(rows)
    if size > LARGEST:
        raise ValueError(f"grid has {size} rows, and the most is {LARGEST}")
    if data.get("size", size) not in (size, str(size)):
        raise ValueError(f"size is {data['size']!r:.20}, but grid has {size} rows")
    draft, grid = Draft(size, size), dict[Cell, Mapping[str, Any]]()
    for r, row in enumerate(rows, 1):
        if len(cells := listed(row, f"row {r} of grid")) != size:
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
    for key, value in data.items():
        if key not in _KNOWN and not is_blank(value):
            draft.refuse(key)
    draft.name = title(data.get("title"))
    _read_solution(draft, data.get("solution"))
    read_notes(draft, data, grid)
    return draft


def _is_on(data: Mapping[str, Any], key: str) -> bool:
    if data.get(key) not in (True, False, None):
        raise ValueError(f"{key} must be true or false, not {data[key]!r:.20}")
    return bool(data.get(key))


def _read_cell(draft: Draft, cell: Cell, written: Mapping[str, Any]) -> None:
    for key, value in written.items():
        if key not in _KNOWN_IN_CELL and not is_blank(value):
            draft.refuse(key, "in a cell")
    if not is_blank(parity := written.get("parity")):  # older than the keys odd and even
        if parity not in ("Odd", "Even"):
            raise Unmatched(f"with the parity {parity!r:.20}")
        draft.add("parity", [rules.Odd(cell) if parity == "Odd" else rules.Even(cell)])
    if _is_on(written, "given") and not is_blank(written.get("value")):
        if (digit := number(written["value"])) == 0:
            raise Unmatched("with a given 0")
        draft.givens[cell] = _digit(draft, digit)
    elif not is_blank(marks := written.get("givenPencilMarks")):
        digits = {_digit(draft, mark) for mark in listed(marks, "givenPencilMarks")}
        draft.add("givenPencilMarks", [rules.Candidates(cell, tuple(sorted(digits)))])


def _digit(draft: Draft, value: object) -> int:
    if (digit := number(value)) not in draft.digits:
        raise ValueError(f"it has {digit}, but the digits run from 1 to {draft.rows}")
    return digit


def _read_regions(draft: Draft, grid: Mapping[Cell, Mapping[str, Any]]) -> None:
    """A cell names its region only where that is not its usual box; null is none at all."""
    size = draft.rows
    high = max(rows for rows in range(1, isqrt(size) + 1) if size % rows == 0)
    usual: dict[int, Cells] = {}
    regions: dict[int, Cells] = {}
    for cell, written in grid.items():
        box = (cell.row - 1) // high * high + (cell.column - 1) // (size // high)
        usual[box] = (*usual.get(box, ()), cell)
        if (region := written.get("region", box)) is not None and number(region) >= 0:
            regions[number(region)] = (*regions.get(number(region), ()), cell)
    if set(regions.values()) == set(usual.values()):
        draft.box = (high, size // high) if high > 1 else None  # a prime size has its rows
    elif any(len(cells) != size for cells in regions.values()):
        # Setters frame a smaller grid in this way, and then its rows are not ours either.
        draft.checkable = False
        raise Unmatched(f"of other than {size} cells")
    elif regions:
        draft.add("region", [rules.Jigsaw(tuple(regions.values()))])


def _read_negatives(draft: Draft, data: Mapping[str, Any]) -> None:
    negative = listed(data.get("negative") or [], "negative")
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
