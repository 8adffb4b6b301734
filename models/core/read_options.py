"""The options by which an input is read."""

from __future__ import annotations

from typing import TypedDict, get_args

from ..families.sudoku.classic import BoxChoice
from ..families.sudoku.readers.symbols import FamilyName, Goal, Reading, parse_symbols
from .entry import InputError


class ReadOptions(TypedDict, total=False):
    box: BoxChoice
    symbols: str | None
    family: FamilyName | None
    goal: Goal | None
    colours: int | None
    reconstruct: bool


def reading_of(
    box: BoxChoice = "auto",
    symbols: str | None = None,
    family: FamilyName | None = None,
    goal: Goal | None = None,
    colours: int | None = None,
    reconstruct: bool = False,
) -> Reading:
    if not (box in ("auto", None) or (isinstance(box, tuple) and len(box) == 2)):
        raise InputError(f'box must be (rows, columns), None or "auto", not {box!r}')
    if not isinstance(symbols, str | None):
        raise InputError(f'symbols must be a text such as "0-F", not {symbols!r}')
    for name, value, choices in ("family", family, FamilyName), ("goal", goal, Goal):
        if value not in (None, *get_args(choices)):
            offered = ", ".join(get_args(choices))
            raise InputError(f"the {name} cannot be {value!r}; choose from {offered}")
    if colours is not None and not (isinstance(colours, int) and colours >= 1):
        raise InputError(f"colours must be a whole number from 1 up, not {colours!r}")
    marks = None if symbols is None else parse_symbols(symbols)
    return Reading(box, marks, family, goal, colours, reconstruct)
