"""Finds the boards in a table or a JSON object, with the shape, goal and length beside them."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import replace

from ...formats.sheet import delimiter_of, rows_of
from .scanner import GOAL_LABELS, Draft, is_nearly_board, one_line

_HEADINGS = {
    "tiles": "tiles board state start startstate initial initialstate position puzzle from",
    "goal": GOAL_LABELS,
    "cost": "optimallength optimalmoves optimalcost optimal shortest minmoves distance length cost",
    "name": "id name title instance no number",
    "height": "rows nrows numrows height h",
    "width": "columns cols ncols numcols ncolumns width w",
    "size": "shape size dimensions dims grid",
}
_RULE = re.compile("metric|variant|rules?|wrap(?:around)?|toroidal|torus|blank|weights?|walls?")
_ANSWER = re.compile(r".*(?:moves|steps|depth|length|solution|answer|path|solvable)")
"""Not surely the shortest solution's length: `moves` may count a shuffle, or someone's attempt."""
_SAMPLE = 30


def table_in(text: str) -> list[Draft] | None:
    """The boards of a table with a whole board in one field; None for any other text."""
    if re.match(r"(?:\s*+#.*+)*+\s*+\{", text):
        return None
    rows = [
        row
        for row in rows_of(text, delimiter_of(text.lstrip("\n")[:8192]))
        if any(row.cells) and not (row.at(0).startswith("#") and row.at(0) != "#")
    ]
    for index, row in enumerate(rows[:_SAMPLE]):
        columns = _columns(headings := row.cells)
        below = rows[index + 1 : index + _SAMPLE] if "tiles" in columns and row.cells[1:] else []
        if any(len(each.at(columns["tiles"])) > 3 for each in below):
            break
        boards = [n for n, cell in enumerate(row.cells) if _is_board(cell)]
        if boards and len(row.cells) > 1 and not any("#" in cell for cell in row.cells):
            # With no headings, a number could be anything, so none is taken for the length.
            columns = {"tiles": boards[0]} | ({"name": 0} if boards[0] else {})
            columns |= {"goal": boards[1]} if boards[1:] else {}
            headings = []
            break
    else:
        return None
    # Above it stand titles, but perhaps damaged boards too.
    above = [row for row in rows[:index] if len(re.findall("[0-9]+", " ".join(row.cells))) > 5]
    return [
        _draft(row.number, row.cells, headings, columns)
        for row in above + rows[index:]
        if row.cells != headings
    ]


def objects_in(text: str) -> list[Draft]:
    """The boards of a text that is one JSON object or a list of them, numbered from 1."""
    try:
        value = json.loads(text) if re.match(r"\s*(?:\[\s*\{|\{\s*[\r\n])", text) else []
    except (ValueError, RecursionError) as error:
        return [Draft(1, text[:8000], [], error=f"it is not valid JSON: {error}")]
    return [
        object_draft(number, each if isinstance(each, dict) else {"tiles": each})
        for number, each in enumerate(value if isinstance(value, list) else [value], 1)
    ]


def object_draft(number: int, data: Mapping[str, object]) -> Draft:
    """A JSON object is a table of one row."""
    cells = ["" if value is None else str(value) for value in data.values()]
    return _draft(number, cells, [*data], _columns([*data]))


def _draft(number: int, cells: list[str], headings: list[str], columns: dict[str, int]) -> Draft:
    found = {role: cells[n] for role, n in columns.items() if n < len(cells) and cells[n]}
    board = one_line(number, found.pop("tiles", "").replace("\n", "/"))
    notes: list[str] = []
    for n, cell in enumerate(cells):
        if cell and n not in columns.values():
            label = repr(headings[n][:30]) if n < len(headings) else f"field {n + 1}"
            if "goal" not in found and (_is_board(cell) or one_line(0, cell).goal):
                found["error"] = f"{label} may hold its goal; if so, name the column goal"
            elif n < len(headings) and _RULE.fullmatch(_word(headings[n])):
                notes.append(f"{label} may state a rule, and is not used")
            elif n < len(headings) and "cost" not in columns and _ANSWER.match(_word(headings[n])):
                notes.append(f"{label} is not checked; a shortest length goes under optimal_length")
            elif not headings and re.fullmatch("[0-9]+ ?[x×] ?[0-9]+", cell):
                found["size"] = cell
    return replace(board, text=",".join(cells), is_in_table=True, warning="; ".join(notes), **found)


def _is_board(cell: str) -> bool:
    return is_nearly_board(one_line(0, cell).cells)


def _word(heading: str) -> str:
    return re.sub(r"\(.*\)|[^a-z0-9]", "", heading.lower())


def _columns(headings: list[str]) -> dict[str, int]:
    words = list(map(_word, headings))
    columns: dict[str, int] = {}
    for role, names in _HEADINGS.items():
        # The earlier name wins: beside `tiles`, a column `puzzle` is a number.
        if found := [name for name in names.split() if name in words]:
            columns[role] = words.index(found[0])
    return columns
