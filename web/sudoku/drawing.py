"""A puzzle as the page draws it. The marks of its rules are those of the printed grid."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from ...models import BaseSudoku, InputError, Literal, Rule, Variant
from ...models.core.marks import Disc, Label, Mark, style_of
from ...models.core.picture import lay_out
from ...models.families.sudoku.drawing.markings import preamble
from ...models.formats.svg import element
from .texts import puzzle_in, text_of

Pairs = Sequence[tuple[int, int]]
"""Pairs of a cell, counted from 0 row by row, and a digit."""


def draw(text: str, givens: Pairs | None) -> dict[str, Any]:
    """The puzzle's Picture as JSON. `givens`, if any, replace its own."""
    puzzle = puzzle_in(text)
    if givens is not None:
        puzzle = _with_givens(puzzle, givens)
        text = text_of(puzzle)
    grid = puzzle.as_variant()
    shape = grid.shape
    # The page draws pencil marks itself, since a digit must be able to cover them.
    allowed: dict[int, list[int]] = {}
    rules: list[Rule] = []
    for rule in grid.rules:
        if rule.kind != "candidates" or vars(rule)["cell"] not in shape:
            rules.append(rule)
        else:
            cell, digits = shape.index(vars(rule)["cell"]), vars(rule)["digits"]
            allowed[cell] = [n for n in allowed.get(cell, shape.digits) if n in digits]
    plain = Variant(grid.givens, rules, box=shape.box, digits=shape.digits, columns=shape.columns)
    figure = lay_out(picture := plain.to_picture())
    dots = [mark for mark in figure.marks if isinstance(mark, Disc) and mark.style == "white"]
    houses = f"row, column and {'box' if shape.box else 'region'}"
    usual = [] if preamble(shape) else [f"Each {houses} holds 1 to {shape.rows}."]
    marked = ["Candidates: a cell with small digits holds one of them."] * bool(allowed)
    return {
        "text": text,
        "rows": shape.rows,
        "columns": shape.columns,
        "digits": list(shape.digits),
        "givens": grid.givens,
        "allowed": [allowed.get(cell) for cell in range(len(grid.givens))],
        "marks": [_mark_json(mark, dots) for mark in figure.marks if mark.style != "given"],
        "margin": figure.margin,
        "crowded": any(rule.kind in ("cage", "sum", "quadruple") for rule in rules),
        "rules": [*usual, *picture.legend, *marked],
        "unknown_rules": grid.unknown_rules,
    }


def digits_by_cell(puzzle: BaseSudoku, pairs: Pairs) -> dict[int, int]:
    grid = puzzle.as_variant()
    cells, digits = range(len(grid.givens)), grid.shape.digits
    if not all(cell in cells and digit in digits for cell, digit in pairs):
        raise InputError("a cell or a digit is not of this grid")
    return dict(pairs)


def _with_givens(puzzle: BaseSudoku, givens: Pairs) -> BaseSudoku:
    """The puzzle with other givens, and with the pencil marks that do not contradict them."""
    wanted, old = digits_by_cell(puzzle, givens), puzzle.given_digits()
    facts = [Literal(cell, digit) for cell, digit in wanted.items()]
    facts += [fact for fact in puzzle._cell_facts() if fact.variable not in old]
    return puzzle._with_cell_facts(f for f in facts if wanted.get(f.variable, f.value) == f.value)


def _mark_json(mark: Mark, white_dots: Sequence[Disc]) -> dict[str, Any]:
    """A mark's SVG element, which the style sheet colours by its class."""
    at = isinstance(mark, Label) and mark.style == "clue" and mark.at
    on_white = any(at and math.dist(at, dot.at) < dot.radius for dot in white_dots)
    tag, attributes, text = element(mark, mark.style + " on-white" * on_white)
    layer = style_of(mark).layer
    return {"tag": tag, "attributes": attributes, "text": text or None, "layer": layer}
