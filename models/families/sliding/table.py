"""CSV and its kin, with a whole board in one field."""

from __future__ import annotations

import re
from dataclasses import replace

from .scanner import Draft, is_nearly_board, one_line

_HEADINGS = {
    "tiles": "tiles board state start startstate initial initialstate position puzzle",
    "goal": "goal goalstate target",
    "cost": "optimallength optimalmoves optimalcost optimal shortest minmoves distance length cost",
    "name": "id name title instance no number",
}
_SAMPLE = 30


def table_in(text: str) -> list[Draft] | None:
    """None if it is no such table."""
    from ...formats.delimited import delimiter_of, rows_of  # that package imports this one

    if text.lstrip().startswith("{"):
        return None
    rows = [
        row
        for row in rows_of(text, delimiter_of(text[:8192]))
        if any(row.cells) and not (row.at(0).startswith("#") and row.at(0) != "#")
    ]
    for index, row in enumerate(rows[:_SAMPLE]):
        columns = _columns(row.cells)
        below = rows[index + 1 : index + _SAMPLE] if "tiles" in columns and row.cells[1:] else []
        if any(len(each.at(columns["tiles"])) > 3 for each in below):
            rows = [each for each in rows[index + 1 :] if each.cells != row.cells]
            break
        boards = [n for n, cell in enumerate(row.cells) if is_nearly_board(one_line(0, cell).cells)]
        if boards and len(row.cells) > 1 and not any("#" in cell for cell in row.cells):
            # With no headings, a number could be anything, so none is taken for the length.
            columns = {"tiles": boards[0]} | ({"name": 0} if boards[0] else {})
            columns |= {"goal": boards[1]} if boards[1:] else {}
            rows = rows[index:]
            break
    else:
        return None
    drafts: list[Draft] = []
    for row in rows:
        found = {role: row.at(column) for role, column in columns.items() if row.at(column)}
        board = one_line(row.number, found.pop("tiles", "").replace("\n", "/"))
        drafts.append(replace(board, text=",".join(row.cells), **found))
    return drafts


def _columns(headings: list[str]) -> dict[str, int]:
    words = [re.sub(r"\(.*\)|[^a-z0-9]", "", heading.lower()) for heading in headings]
    columns: dict[str, int] = {}
    for role, names in _HEADINGS.items():
        # The earlier name wins: beside `tiles`, a column `puzzle` is a number.
        if found := [name for name in names.split() if name in words]:
            columns[role] = words.index(found[0])
    return columns
