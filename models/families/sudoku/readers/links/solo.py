"""Parses a game ID of Solo, from Simon Tatham's collection: plain, X, jigsaw or killer."""

from __future__ import annotations

import re
from itertools import compress, pairwise

from ..... import rules
from .....pencil.grid import Grid
from ...classic import LARGEST
from ...shape import Cell, Cells
from .detect import SOLO
from .draft import Draft

_LONGEST_RUN = 25
"""In a list of walls, `z` is this many open edges with no wall after them."""


def read_solo(text: str) -> Draft:
    found = SOLO.fullmatch(text)
    assert found, text
    high, wide, flags = int(found["rows"]), int(found["columns"] or found["rows"]), found["flags"]
    is_jigsaw, is_killer = "j" in flags, "k" in flags
    size = high if is_jigsaw and not found["columns"] else high * wide
    if not 2 <= size <= LARGEST:
        raise ValueError(f"the game ID's grid is {size}×{size}; the sizes are 2 to {LARGEST}")
    draft, parts = Draft(size, size), found["parts"].split(",")
    if len(parts) != (needed := 1 + is_jigsaw + 2 * is_killer):
        raise ValueError(f"this game ID of Solo needs {needed} parts between commas")
    draft.givens = _numbers(draft, parts[0], "givens")
    if too_high := [digit for digit in draft.givens.values() if digit > size]:
        raise ValueError(f"the game ID has the given {too_high[0]} in a {size}×{size} grid")
    if is_jigsaw:
        regions = _regions(draft, parts[1])
        if any(len(region) != size for region in regions):
            raise ValueError(f"the game ID's regions do not have {size} cells each")
        draft.add("jigsaw", [rules.Jigsaw(tuple(regions))])
    else:
        draft.box = high, wide
    if "x" in flags:
        draft.add("diagonal", [rules.Diagonal("falling"), rules.Diagonal("rising")])
    if is_killer:
        totals = _numbers(draft, parts[-1], "sums")
        for cage in _regions(draft, parts[-2]):
            if len(stated := [totals[cell] for cell in cage if cell in totals]) != 1:
                raise ValueError(f"the game ID's cage at {cage[0]} has {len(stated)} sums, not 1")
            draft.add("cage", [rules.Cage(cage, stated[0])])
    return draft


def _numbers(draft: Draft, text: str, what: str) -> dict[Cell, int]:
    """Numbers in reading order. A letter is a run of 1 to 26 blanks, and `_` only separates."""
    if not re.fullmatch("(?:[a-z_]|[1-9][0-9]{0,3}+(?![0-9]))*+", text):
        raise ValueError(f"the game ID's {what} are not letters and numbers from 1 up")
    values: list[int] = []
    for word in re.findall("[a-z]|[0-9]+", text):
        values += [int(word)] if word.isdigit() else [0] * (ord(word) - ord("a") + 1)
    if len(values) != len(cells := draft.cells()):
        raise ValueError(f"the game ID's {what} fill {len(values)} cells, not {len(cells)}")
    return {cell: value for cell, value in zip(cells, values, strict=True) if value}


def _regions(draft: Draft, text: str) -> list[Cells]:
    """Each mark counts the open edges before a wall: along the rows, then down the columns."""
    size, cells = draft.rows, draft.cells()
    grid = Grid(size, size)
    edges = [edge for line in grid.lines.values() for edge in pairwise(line)]
    is_open: list[bool] = []
    for mark in text:
        run = 0 if mark == "_" else ord(mark) - ord("a") + 1
        is_open += [True] * min(run, _LONGEST_RUN) + [False] * (mark != "z")
    if not re.fullmatch("[a-z_]+", text) or is_open[len(edges) :] != [False]:
        raise ValueError(f"the game ID's walls do not fit a {size}×{size} grid")
    gaps = set(compress(edges, is_open))
    areas = grid.divided_by(edge not in gaps for edge in grid.edges)
    return [tuple(cells[n] for n in area) for area in areas]
