"""Recognises and reads sliding puzzles: a board on a line, in rows, or in a field of a table."""

from __future__ import annotations

import json
import re
from collections import Counter
from dataclasses import replace
from math import isqrt

from ...core.entry import Entry, InputError, warned
from ...core.wording import plural
from ...formats.comments import with_variant_warnings
from ...formats.mixed import claimant
from ...formats.text import LINE_END
from .board import Sliding
from .goals import Goal, named
from .scanner import (
    GOAL_NAME,
    Draft,
    Words,
    drafts_in,
    is_board,
    is_goal_label,
    is_nearly_board,
    name_of,
    one_line,
    value_of,
)
from .tables import object_draft, objects_in, table_in

_UNSOLVABLE = "none", "unsolvable"
_CELLS = re.compile(r"[0-9.XO]{16}|[XO][-XO]{11}|(?<![0-9])(?:[0-9]++[ ,;/|\t]++){5}")
_LABELLED = re.compile(r"#?\s*([A-Za-z _]+?)\s*[:=]\s*(\S.*)")
_SHAPE = re.compile(r"\b([0-9]{1,3}) ?[x×] ?([0-9]{1,3})\b")
_LINES = 130
_GLANCE = 2048
# A long run of cells, or four blanks close together.
_DIGIT_GRID = (
    r"[0-9.]{16}|[0-9A-Za-z.]{80}|(?:(?<![\w.])[0._](?:[ \t,;|]+[1-9][0-9]?){0,2}[ \t,;|]+){4}"
)


def read(text: str, origin: str, goal: Goal | None) -> list[Entry]:
    lines = enumerate(map(str.strip, LINE_END.split(text)), 1)
    comments = [Words(number, line) for number, line in lines if line.startswith("#")]
    boards = objects_in(text) or table_in(text) or drafts_in(text)
    found = sorted([*boards, *comments], key=lambda each: each.number)
    drafts = _with_goals([_understood(each) if isinstance(each, Words) else each for each in found])
    if not drafts:
        raise InputError(
            f"{origin}: holds no sliding puzzle; write the tiles in rows, or a square board on "
            "one line, with 0 for the blank"
        )
    return with_variant_warnings(text, origin, [_entry(draft, origin, goal) for draft in drafts])


def _understood(line: Words) -> Draft | Words:
    """A Draft, if the line is a JSON object, states a goal, or is too like a puzzle for a title."""
    number, text = line
    if text.startswith("{"):
        try:
            return object_draft(number, json.loads(text))
        except (ValueError, RecursionError):
            return Draft(number, text, [], error="the line is not valid JSON")
    pair = _LABELLED.fullmatch(text)
    goal = one_line(number, pair[2] if pair and is_goal_label(pair[1]) else "")
    if goal.goal or is_nearly_board(goal.cells):
        return replace(goal, name="goal")
    if text[0] != "#" and (claimant(text) or _CELLS.search(text)):
        return Draft(number, text, [], error="the line is not a sliding puzzle, nor a title")
    return line


def _with_goals(found: list[Draft | Words]) -> list[Draft]:
    """The boards. A goal that stands first is of those that follow it; else, of those before it."""
    boards: list[Draft] = []
    goal = hint = remark = ""
    done, goals_lead = 0, None
    has_start = any(isinstance(each, Draft) and not each.is_goal() for each in found)
    for each in found:
        if isinstance(each, Words):
            hint = name_of(name) if (name := GOAL_NAME.search(each.text)) else hint
            remark = each.text if _SHAPE.search(each.text) else remark
        elif each.is_goal() and has_start:
            goals_lead = not boards if goals_lead is None else goals_lead
            goal = " ".join(each.cells) or each.goal
            if not goals_lead and done == len(boards):
                boards.append(replace(each, error="it is a goal, but of no board"))
            elif not goals_lead:
                boards[done:] = [replace(b, goal=b.goal or goal) for b in boards[done:]]
            done = len(boards)
        else:
            own = GOAL_NAME.search(each.name)
            each = replace(each, hint=name_of(own) if own else hint, remark=remark)
            boards.append(replace(each, goal=each.goal or goal) if goals_lead else each)
    return [replace(each, hint=each.hint or hint) for each in boards]


def _entry(draft: Draft, origin: str, asked: Goal | None) -> Entry:
    entry = Entry(source=f"{origin}:{draft.number}", name=draft.name, warning=draft.warning)
    try:
        board = _board(draft)
        shape = board.rows, board.columns
        goal = named(_goal(draft.goal) if draft.goal else asked or board.goal, *shape)
    except ValueError as error:
        return replace(entry, error=str(error), text=draft.text)
    if draft.goal and asked and not _is_same(asked, goal, shape):
        entry = warned(entry, f"its own goal, {goal}, is used in place of {asked}")
    if draft.hint and not _is_same(draft.hint, goal, shape):
        entry = warned(
            entry, f"the text speaks of {draft.hint}, but the goal that is used is {goal}"
        )
    said = [sorted(map(int, sides)) for sides in _SHAPE.findall(f"{draft.name} {draft.remark}")]
    said = [sides for sides in said if sides[0] * sides[1] == len(board.tiles)]
    if said and sorted(shape) not in said:
        note = "the text speaks of {}×{}, but it is read as {}×{}; write it in rows"
        entry = warned(entry, note.format(*said[0], *shape))
    cost, is_unsolvable = value_of(draft.cost), draft.cost.lower() in _UNSOLVABLE
    if draft.cost and cost is None and not is_unsolvable:
        entry = warned(
            entry, f"its length, {draft.cost[:20]!r}, is not a number, so it is not checked"
        )
    return replace(
        entry,
        puzzle=Sliding(board.tiles, columns=board.columns, goal=goal),
        known_cost=cost if draft.cost[:1].isdigit() else None,
        known_count=0 if is_unsolvable else None,
    )


def _board(draft: Draft) -> Sliding:
    rows = draft.rows
    if draft.error or not draft.cells:
        raise ValueError(draft.error or "the row has no board")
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
    return Sliding(tiles, columns=_width(draft, len(tiles), width if draft.shaped else None))


def _width(draft: Draft, cells: int, drawn: int | None) -> int | None:
    """The number of columns on which the table's fields and the board's own rows agree."""
    stated = [draft.height, draft.width]
    if len(sides := re.findall("[0-9]+", draft.size.removesuffix(".0"))) == 2:
        stated = [own or side for own, side in zip(stated, sides, strict=True)]
    elif sides and not any(stated) and value_of(sides[0]) not in (cells, cells - 1, drawn):
        stated = [sides[0], sides[0]]
    if not any(stated):
        return drawn
    high, wide = (value_of(side) if side else None for side in stated)
    width = wide or (high and cells // high) or 0
    fits = width and cells == (high or cells // width) * width and drawn in (None, width)
    if not fits or any(side and not value_of(side) for side in stated):
        shape = "×".join(side[:9] or "?" for side in stated)
        found = f"is {cells // drawn}×{drawn}" if drawn else f"has {cells} cells"
        raise ValueError(f"its shape is given as {shape}, but the board {found}")
    return width


def _goal(text: str) -> Goal:
    """A goal's name or its tiles, in any way that a board may be written."""
    line = one_line(0, text)
    tiles = list(map(value_of, line.cells))
    return line.goal or (" ".join(map(str, tiles)) if tiles[1:] and None not in tiles else text)


def _is_same(one: Goal, other: Goal, shape: tuple[int, int]) -> bool:
    try:
        return named(one, *shape) == other
    except ValueError:  # it is for another size
        return False


def claims(line: str) -> bool:
    """Whether the line is a board with its rows or its goal. Bare tiles may be a Sudoku's row."""
    if not re.match(r"[0-9 ]{3,}+(?:/|->|spiral|blank)", line):
        return False
    return is_board(one_line(0, line).cells)


def recognises(head: str) -> bool:
    glance = re.sub(r"#[^\r\n]*", "", head[:_GLANCE]).lstrip()
    if re.match(r"<|(?:\[\s*)?\{", glance):
        # In JSON Lines only the first object counts; in one document, all must be boards.
        first = re.split(r"\}\s*[\r\n]", glance, maxsplit=1)[0]
        is_own = re.search(r'"(?:family" ?: ?"sliding"|tiles" ?:)', first)
        is_one_line = re.match(r"\{.*\}", glance)
        has_others = '"puzzle"' in head or re.search(_DIGIT_GRID, " ".join(glance.split()))
        return bool(is_own and (is_one_line or not has_others))
    if re.search(_DIGIT_GRID, glance):
        return False
    text = "\n".join(LINE_END.split(head, _LINES)[:_LINES])
    found = table_in(text) or list(drafts_in(text))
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
    has_shape = bool(draft.shaped or draft.height or draft.width or draft.size)
    return is_board(draft.cells) and (has_shape or isqrt(count) ** 2 == count)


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
