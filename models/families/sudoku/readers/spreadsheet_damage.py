"""Detects puzzles that a spreadsheet turned into numbers. Lost digits are never guessed."""

from __future__ import annotations

import re

REMEDY = "format the column as Text and enter the puzzles again, or write blanks as dots"
EXPONENT = re.compile(r"(?<![\w.])[1-9](?:[.,][0-9]{1,99})?[Ee]\+(?:0?[1-9][0-9]|[1-9][0-9]{2})\b")
# A spreadsheet keeps 15 to 17 digits. In text, one row of givens is more likely to be meant.
_ROUNDED_IN_TEXT = re.compile("[1-9][0-9]{8,15}[1-9]0{40,}")
_ROUNDED_IN_A_CELL = re.compile("[1-9][0-9]{0,15}[1-9]0{40,}")


def lost_digits(text: str, what: str = "the puzzle") -> str:
    shown = text if len(text) <= 24 else f"{text[:21]}..."
    return f"a spreadsheet has turned {what} into the number {shown}, and digits are lost; {REMEDY}"


def is_rounded(text: str) -> bool:
    return bool(_ROUNDED_IN_TEXT.fullmatch(text))


def is_lossy_number(cell: str) -> bool:
    """Whether a table's cell shows a number that was too long to keep."""
    if EXPONENT.fullmatch(cell) or _ROUNDED_IN_A_CELL.fullmatch(cell):
        return True
    # Some programs print every digit of the nearest float.
    return 36 <= len(cell) <= 300 and _is_number(cell) and f"{float(cell):.0f}" == cell


def lost_zeros(text: str, wanted: int) -> str:
    """What to add to the error about a puzzle that is too short."""
    if not (_is_number(text) and len(text) < wanted):
        return ""
    return f"; if a spreadsheet took it for a number and dropped its leading zeros, {REMEDY}"


def _is_number(text: str) -> bool:
    return text.isascii() and text.isdigit() and text[0] != "0"
