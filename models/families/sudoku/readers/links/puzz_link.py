"""Sudoku in the links of puzz.link."""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any

from .....pencil.formats.codecs import fill
from .....pencil.formats.links import GIVENS, Link
from .....pencil.grid import Grid
from .....pencil.layers import Layer, number
from ...classic import Sudoku
from .draft import Draft

BOXES = {4: (2, 2), 6: (2, 3), 9: (3, 3), 16: (4, 4), 25: (5, 5)}
"""The sizes that the editor has, and their boxes."""
_GIVENS = Layer[int](number(1))
_GIVENS.name = "givens"
LINK = Link(["sudoku"], [fill(GIVENS, _GIVENS)])


def read_puzz_link(text: str) -> Draft:
    link, *remark = text.split(maxsplit=1)
    reading = LINK.read(link, [_GIVENS], _check_size)
    size, givens = reading.grid.width, reading.values["givens"]
    draft = Draft(size, size)
    draft.box, draft.name = BOXES[size], "".join(remark).lstrip("# ")
    for cell, given in zip(draft.cells(), givens.values(), strict=True):
        if given is not None:
            if not 1 <= given <= size:
                raise ValueError(f"{given} at {cell} is not a digit from 1 to {size}")
            draft.givens[cell] = given
    for rule in reading.unknown_rules:
        draft.refuse(rule)
    return draft


def write_puzz_link(sudoku: Sudoku) -> str:
    givens = {cell: given for cell, given in enumerate(sudoku.givens) if given}
    board: Any = SimpleNamespace(grid=Grid(sudoku.size, sudoku.size), values={"givens": givens})
    return LINK.write(board)


def _check_size(grid: Grid) -> None:
    if grid.height != grid.width or grid.width not in BOXES:
        raise ValueError(f"a Sudoku of puzz.link has a side of 4, 6, 9, 16 or 25, not {grid}")
