"""Telling boards from Sudoku. A board's numbers all differ, and a Sudoku's repeat."""

from __future__ import annotations

import re
from math import isqrt

from ...formats.text import LINE_END
from .scanner import Draft, drafts_in, is_board, is_nearly_board, value_of
from .table import table_in

_LINES = 130
_GLANCE = 2048
# A long run of cells, or four blanks close together.
_DIGIT_GRID = (
    r"[0-9.]{16}|[0-9A-Za-z.]{80}|(?:(?<![\w.])[0._](?:[ \t,;|]+[1-9][0-9]?){0,2}[ \t,;|]+){4}"
)


def recognises(head: str) -> bool:
    glance = re.sub(r"#[^\r\n]*", "", head[:_GLANCE]).lstrip()
    if glance.startswith(("{", "<")):
        return '"family": "sliding"' in glance.partition("\n")[0]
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
    return any(map(_is_sound, likely)) and not _are_sudoku_rows(drafts, len(likely[0].cells))


def _is_sound(draft: Draft) -> bool:
    count = len(draft.cells)
    return is_board(draft.cells) and (draft.shaped or isqrt(count) ** 2 == count)


def _is_likely(draft: Draft, is_few: bool) -> bool:
    cells = draft.cells
    if _is_sound(draft):
        return draft.shaped or is_few or len(cells) > 4
    if not draft.shaped:
        # A row of a Sudoku may have no blank, or its highest digit.
        has_blank = 0 in map(value_of, cells)
        return len(cells) >= 6 and is_nearly_board(cells, spare=is_few and has_blank)
    side = max(len(draft.rows), *map(len, draft.rows))
    return is_nearly_board(cells, spare=side) and len(set(cells)) > side + 1


def _are_sudoku_rows(drafts: list[Draft], side: int) -> bool:
    """One that lacks its highest digit has a board in each row, but its columns hardly repeat."""
    drafts = [draft for draft in drafts if len(draft.cells) == side]
    if len(drafts) < side:
        return False
    columns = zip(*(map(value_of, draft.cells) for draft in drafts[:side]), strict=False)
    digits = [list(filter(None, column)) for column in columns]
    return sum(len(column) - len(set(column)) for column in digits) <= side // 2
