"""Whether a rule's usual drawing would say exactly what the rule does, and where it would lie."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from ....core.marks import SIDES, centre, middle
from ..built_in import is_built_in
from ..rule import Cell, Rule

if TYPE_CHECKING:
    from ..variant import Variant

LINES = (
    *("thermometer", "slow-thermometer", "renban", "whisper", "palindrome", "between-line"),
    *("region-sum-line", "entropic-line", "zipper-line"),
)
PAIRS = "difference", "ratio", "xv", "greater-than"
OUTSIDE = "sandwich", "x-sum", "skyscraper", "little-killer"
_ANYWHERE = (
    *("diagonal", "windoku", "disjoint-groups", "anti-knight", "anti-king", "non-consecutive"),
    *("negative-kropki", "negative-xv", "extra-region", "indexer", "minimum", "maximum"),
)
_STRAIGHT = set(SIDES)
_DIAGONAL = {(1, 1), (1, -1), (-1, 1), (-1, -1)}

Footprint = dict[Hashable, Hashable]
"""Spots on the grid, each with what is drawn there. Equal things can share a spot."""


def footprint(rule: Rule, grid: Variant) -> Footprint | None:
    """The spots that a rule's marks cover, or None if only words can state the rule."""
    kind, cells, fields, shape = rule.kind, rule._cells(), vars(rule), grid.shape
    if not is_built_in(rule):
        return None
    if kind in _ANYWHERE:
        return {}
    if not cells:
        return None
    if kind in LINES or kind == "arrow":
        return _line(rule, cells)
    if kind in ("odd", "even"):
        return {("middle", cells[0]): kind}
    if kind in ("cage", "sum"):
        plain = len(set(cells)) == len(cells) and _is_connected(cells)
        return {("cage", cell): rule for cell in cells} if plain else None
    if kind in PAIRS:
        return {centre(map(middle, cells)): rule} if _step(*cells) in _STRAIGHT else None
    if kind == "quadruple":
        top, left = min(cells)
        square = [(top + down, left + across) for down in (0, 1) for across in (0, 1)]
        plain = sorted(cells) == square and 0 < len(fields["digits"]) <= 4
        return {centre(map(middle, cells)): rule} if plain else None
    if kind == "candidates":
        plain = fields["digits"] and all(digit in shape.digits for digit in fields["digits"])
        blank = grid.givens[shape.index(cells[0])] is None
        return {("candidates", cells[0]): rule} if plain and blank else None
    if kind == "clone":
        moves = set(map(_step, fields["cells"], fields["copies"]))
        return {} if len(moves) == 1 else None
    if kind == "jigsaw":
        whole = not shape.box and sorted(cells) == shape.cells()
        plain = whole and len(fields["regions"]) == len(shape.regions)
        return {} if plain and all(map(_is_connected, shape.regions)) else None
    if kind in OUTSIDE and len(steps := {_step(*pair) for pair in pairwise(cells)}) == 1:
        [(down, across)] = steps
        before = cells[0].row - down, cells[0].column - across
        after = cells[-1].row + down, cells[-1].column + across
        slant = (down, across) in (_DIAGONAL if kind == "little-killer" else _STRAIGHT)
        if slant and before not in shape and after not in shape:
            return {("outside", before): rule}
    return None


def _is_connected(cells: Collection[tuple[int, int]]) -> bool:
    found, left = list(cells)[:1], set(list(cells)[1:])
    for row, column in found:
        near = left.intersection((row + down, column + across) for down, across in SIDES)
        found += near
        left -= near
    return bool(found) and not left


def _step(one: Cell, other: Cell) -> tuple[int, int]:
    return other.row - one.row, other.column - one.column


def arrow_path(bulb: Sequence[Cell], shaft: Sequence[Cell]) -> list[Cell]:
    start = min(bulb, key=lambda cell: sum(n * n for n in _step(cell, shaft[0])))
    return [start, *shaft]


def _line(rule: Rule, cells: Sequence[Cell]) -> Footprint | None:
    path, bulb = cells, vars(rule).get("bulb", ())
    if rule.kind == "arrow":
        # A pill reads from the left or the top.
        steps = {_step(*pair) for pair in pairwise(bulb)}
        if not (bulb and len(cells) > len(bulb) and (steps <= {(0, 1)} or steps == {(1, 0)})):
            return None
        path = arrow_path(bulb, cells[len(bulb) :])
    if len(path) < 2 or any(_step(*pair) not in _STRAIGHT | _DIAGONAL for pair in pairwise(path)):
        return None
    forks = rule.kind in ("arrow", "thermometer", "slow-thermometer")
    spots: Footprint = {}
    for number, cell in enumerate(cells):
        # Thermometers and arrows that start alike and then part are read without trouble.
        spots["middle", cell] = (rule.kind, *cells[: number + 1]) if forks else rule
    return spots


def retraces(rule: Rule) -> bool:
    """Whether a line meets itself, so that its drawing does not show its order."""
    cells = rule._cells()
    return len(set(cells)) < len(cells)
