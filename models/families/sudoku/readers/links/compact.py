"""One-line killers and jigsaws, as forums write them and ISS reads them."""

from __future__ import annotations

from ..... import rules
from ...shape import Cell
from .detect import jigsaw_regions
from .draft import Draft, number

_ARROWS = {"^": (-1, 0), "v": (1, 0), "<": (0, -1), ">": (0, 1)}
_ARROWS |= {"`": (-1, -1), "'": (-1, 1), ",": (1, -1), ".": (1, 1)}


def read_arrow_killer(text: str) -> Draft:
    """A cell has its cage's total in base 46, or an arrow towards that. The total 0 is none."""
    draft, cages = Draft(9, 9, box=(3, 3)), dict[Cell, list[Cell]]()
    symbols = dict(zip(draft.cells(), text, strict=True))
    for cell in symbols:
        path = [cell]
        while way := _ARROWS.get(symbols[path[-1]]):
            after = Cell(path[-1].row + way[0], path[-1].column + way[1])
            if after not in draft or after in path:
                raise ValueError(f"the arrows from {cell} lead to no cage's total")
            path.append(after)
        cages.setdefault(path[-1], []).append(cell)
    for head, cells in cages.items():
        total = int(symbols[head], 36) + 26 * symbols[head].islower()
        draft.add("cage", [rules.Cage(tuple(cells), total or None)] if total or cells[1:] else [])
    return draft


def read_coded_killer(text: str) -> Draft:
    """SudoCue's `3x3::k:`, then for each cell 256 times its cage's total, plus its number."""
    _, diagonals, _, *codes = text.removesuffix(":").split(":")
    draft, cages = Draft(9, 9, box=(3, 3)), dict[int, list[Cell]]()
    if len(codes) != 81:
        raise ValueError(f"the killer has {len(codes)} cells, not 81")
    for cell, code in zip(draft.cells(), map(number, codes), strict=True):
        if code >= 256:
            cages.setdefault(code, []).append(cell)
    if len({code % 256 for code in cages}) < len(cages):
        raise ValueError("one of its cages has two totals")
    if diagonals:
        draft.add("diagonal", [rules.Diagonal("rising"), rules.Diagonal("falling")])
    draft.add("cage", [rules.Cage(tuple(cells), code // 256) for code, cells in cages.items()])
    return draft


def read_jigsaw(text: str) -> Draft:
    """The givens, if any, and then a symbol for the region of each cell."""
    regions = jigsaw_regions(text)
    draft = Draft(len(regions), len(regions))
    for cell, symbol in zip(draft.cells(), text[: -(len(regions) ** 2)], strict=False):
        if symbol not in ".0":
            draft.givens[cell] = int(symbol)
    draft.add("regions", [rules.Jigsaw(tuple(regions))])
    return draft
