"""A variant's borders and rules for the page: the printed drawing, in the page's own styles."""

from __future__ import annotations

from typing import Any

from ...models import Shape, Variant
from ...models.core.picture import Disc, Lines, Mark
from ...models.families.sudoku.drawing import figure
from ...models.families.sudoku.drawing.legend import rule_line
from ...models.families.sudoku.drawing.markings import Markings
from ...workshop.printing.svg import path_data

_CLASSES = {
    **dict.fromkeys(["shade", "blob"], "tint"),
    **dict.fromkeys(["diagonal", "ring", "sign"], "shaft"),
    "reversed": "clue",
}
# The page tells lines apart by colour, lists the rules, and needs the cells for its candidates.
_ONLY_ON_PAPER = "backing", "badge", "tag"


def rule_lines(grid: Variant) -> list[str]:
    """Each rule with all that it says, as "cage: r1c1 r1c2; total 3"."""
    return list(map(rule_line, grid.rules))


def borders(shape: Shape) -> str:
    """The path around the grid, and around each box or region."""
    return path_data(figure.borders(shape))


def decoration(shape: Shape) -> dict[str, Any]:
    """The marks, and the room that they need outside the grid and within a cell."""
    blanks = [None] * (shape.rows * shape.columns)
    grid = Variant(blanks, shape.rules, box=shape.box, digits=shape.digits, columns=shape.columns)
    markings = Markings(grid)
    return {
        "marks": [_element(mark) for mark in markings.marks if mark.look not in _ONLY_ON_PAPER],
        "outside": markings.outside,
        "padding": 28 if any(mark.look == "cage" for mark in markings.marks) else 8,
    }


def _element(mark: Mark) -> tuple[str, dict[str, Any], str]:
    """An SVG tag, its attributes and its text."""
    look = {"class": _CLASSES.get(mark.look, mark.look)}
    if isinstance(mark, Lines):
        return "path", look | {"d": path_data(mark)}, ""
    x, y = mark.at
    if isinstance(mark, Disc):
        return "circle", look | {"cx": x, "cy": y, "r": mark.radius}, ""
    if mark.look == "clue total":  # smaller than on paper, to clear the candidates
        x, y, mark = x - 2.5 * len(mark.text), y - 6, mark._replace(size=18)
    return "text", look | {"x": x, "y": y, "font-size": mark.size}, mark.text
