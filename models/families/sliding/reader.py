"""Boards from text. docs/sliding.md gives the forms."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import get_args

from ...core.entry import Entry, InputError
from .board import Goal, Sliding
from .scanner import Draft, drafts_in, one_line, value_of
from .table import table_in

_UNSOLVABLE = "none", "unsolvable"


def read(text: str, origin: str, goal: Goal | None) -> list[Entry]:
    drafts = table_in(text) or [each for each in drafts_in(text) if isinstance(each, Draft)]
    if not drafts:
        raise InputError(
            f"{origin}: holds no sliding puzzle; write the tiles in rows, or a square board on "
            "one line, with 0 for the blank"
        )
    return [_entry(draft, origin, goal) for draft in drafts]


def _entry(draft: Draft, origin: str, asked: Goal | None) -> Entry:
    entry = Entry(source=f"{origin}:{draft.number}", name=draft.name)
    try:
        board = _board(draft)
        goal = _goal(draft.goal, board) if draft.goal else asked or board.goal
    except ValueError as error:
        return replace(entry, error=str(error), text=draft.text)
    cost, is_unsolvable = value_of(draft.cost), draft.cost.lower() in _UNSOLVABLE
    warnings = [f"its own goal, {goal}, is used in place of {asked}"] * (asked not in (None, goal))
    if draft.cost and cost is None and not is_unsolvable:
        warnings.append(f"its length, {draft.cost[:20]!r}, is not a number, so it is not checked")
    return replace(
        entry,
        puzzle=Sliding(board.tiles, columns=board.columns, goal=goal),
        known_cost=cost if draft.cost[:1].isdigit() else None,
        known_count=0 if is_unsolvable else None,
        warning="; ".join(warnings),
    )


def _board(draft: Draft) -> Sliding:
    rows = draft.rows
    if not draft.cells:
        raise ValueError("the row has no board")
    if all(len(row) == 1 for row in rows) and min(map(len, draft.cells)) > 1:
        rows = [list(row[0]) for row in rows]  # single digits need no spaces
    places = [f"line {n}" for n in draft.lines] or [f"row {n + 1}" for n in range(len(rows))]
    [(width, _)] = Counter(sorted(map(len, rows), reverse=True)).most_common(1)
    tiles: list[int] = []
    for place, row in zip(places, rows, strict=True):
        for number, cell in enumerate(row, 1):
            if (tile := value_of(cell)) is None:
                where = f"cell {number} of {place}" if draft.shaped else f"cell {number}"
                raise ValueError(f"{where} is {cell[:20]!r}, which is neither a tile nor the blank")
            tiles.append(tile)
        if len(row) != width:
            cells = f"{len(row)} cell{'s' * (len(row) != 1)}"
            raise ValueError(f"{place} has {cells}, but the board's other rows have {width}")
    return Sliding(tiles, columns=width if draft.shaped else None)


def _goal(text: str, board: Sliding) -> Goal:
    """From its name, or from its tiles."""
    line = one_line(0, text)
    cells = list(text) if len(line.cells) == 1 else line.cells
    for goal in get_args(Goal):
        tiles = Sliding.solved(board.rows, board.columns, goal=goal).tiles
        if line.goal == goal or tuple(map(value_of, cells)) == tiles:
            return goal
    raise ValueError(
        f"the goal is {text[:60]!r}, but it must have the tiles of a {board.describe_size()} "
        "board in order, with the blank first or last"
    )
