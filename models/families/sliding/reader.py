"""Recognises and reads sliding puzzles: a board on a line, in rows, or in a field of a table."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from math import isqrt
from typing import get_args

from ...core.entry import Entry, InputError
from ...core.wording import plural
from ...formats.sheet import delimiter_of, rows_of
from ...formats.text import LINE_END
from .board import Goal, Sliding
from .scanner import Draft, drafts_in, is_board, is_nearly_board, one_line, value_of

_UNSOLVABLE = "none", "unsolvable"
_HEADINGS = {
    "tiles": "tiles board state start startstate initial initialstate position puzzle",
    "goal": "goal goalstate target",
    "cost": "optimallength optimalmoves optimalcost optimal shortest minmoves distance length cost",
    "name": "id name title instance no number",
}
_SAMPLE = 30
_LINES = 130
_GLANCE = 2048
# A long run of cells, or four blanks close together.
_DIGIT_GRID = (
    r"[0-9.]{16}|[0-9A-Za-z.]{80}|(?:(?<![\w.])[0._](?:[ \t,;|]+[1-9][0-9]?){0,2}[ \t,;|]+){4}"
)


def read(text: str, origin: str, goal: Goal | None) -> list[Entry]:
    drafts = _table_in(text) or [each for each in drafts_in(text) if isinstance(each, Draft)]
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
            cells = plural(len(row), "cell")
            raise ValueError(f"{place} has {cells}, but the board's other rows have {width}")
    return Sliding(tiles, columns=width if draft.shaped else None)


def _goal(text: str, board: Sliding) -> Goal:
    """Parse a goal, from its name or its tiles."""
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


def _table_in(text: str) -> list[Draft] | None:
    """The boards of a table with a whole board in one field; None for any other text."""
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


def recognises(head: str) -> bool:
    glance = re.sub(r"#[^\r\n]*", "", head[:_GLANCE]).lstrip()
    if glance.startswith(("{", "<")):
        return '"family": "sliding"' in glance.partition("\n")[0]
    if re.search(_DIGIT_GRID, glance):
        return False
    text = "\n".join(LINE_END.split(head, _LINES)[:_LINES])
    found = _table_in(text) or list(drafts_in(text))
    drafts = [each for each in found if isinstance(each, Draft)]
    is_few = len(drafts) <= 2
    likely = [draft for draft in drafts if _is_likely(draft, is_few)]
    if 2 * len(likely) <= len(drafts) or len(found) > 4 * len(likely) + 8:
        return False
    if is_few or all(draft.shaped for draft in likely):
        return True
    return any(map(_is_valid, likely)) and not _are_sudoku_rows(drafts, len(likely[0].cells))


def _is_valid(draft: Draft) -> bool:
    count = len(draft.cells)
    return is_board(draft.cells) and (draft.shaped or isqrt(count) ** 2 == count)


def _is_likely(draft: Draft, is_few: bool) -> bool:
    cells = draft.cells
    if _is_valid(draft):
        return draft.shaped or is_few or len(cells) > 4
    if not draft.shaped:
        # A row of a Sudoku may have no blank, or its highest digit.
        has_blank = 0 in map(value_of, cells)
        return len(cells) >= 6 and is_nearly_board(cells, spare=is_few and has_blank)
    side = max(len(draft.rows), *map(len, draft.rows))
    return is_nearly_board(cells, spare=side) and len(set(cells)) > side + 1


def _are_sudoku_rows(drafts: list[Draft], side: int) -> bool:
    """Whether the boards are really the rows of a Sudoku: its columns hardly repeat a digit."""
    drafts = [draft for draft in drafts if len(draft.cells) == side]
    if len(drafts) < side:
        return False
    columns = zip(*(map(value_of, draft.cells) for draft in drafts[:side]), strict=False)
    digits = [list(filter(None, column)) for column in columns]
    return sum(len(column) - len(set(column)) for column in digits) <= side // 2
