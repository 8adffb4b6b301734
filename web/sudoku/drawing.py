"""A puzzle as the page draws it. The marks of its rules are those of the printed grid."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from ...models import InputError, Literal, PencilMarks, Variant
from ...models.core.picture import Disc, Lines, Mark
from ...models.families.sudoku.drawing.figure import figure_of, look_of
from ...models.families.sudoku.drawing.legend import preamble
from ...workshop.diagnosis.clues import Mendable, facts_of, with_facts
from ...workshop.printing.svg import path_data
from .texts import puzzle_in, text_of

Pairs = Sequence[tuple[int, int]]
"""Of a cell, counted from 0 row by row, and a digit."""


def draw(text: str, givens: Pairs | None) -> dict[str, Any]:
    """With `givens`, they take the place of the puzzle's own."""
    puzzle = puzzle_in(text)
    if givens is not None:
        puzzle = _with_givens(puzzle, givens)
        text = text_of(puzzle)
    grid = puzzle.as_variant()
    shape = grid.shape
    # The page draws pencil marks itself, since a digit must be able to cover them.
    allowed: dict[int, list[int]] = {}
    for rule in grid.rules:
        if rule.kind == "candidates":
            cell, digits = shape.index(vars(rule)["cell"]), vars(rule)["digits"]
            allowed[cell] = [n for n in allowed.get(cell, shape.digits) if n in digits]
    rules = [rule for rule in grid.rules if rule.kind != "candidates"]
    figure = figure_of(
        Variant(grid.givens, rules, box=shape.box, digits=shape.digits, columns=shape.columns)
    )
    dots = [mark for mark in figure.marks if isinstance(mark, Disc) and mark.look == "white"]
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
        "marks": [_element(mark, dots) for mark in figure.marks if mark.look != "given"],
        "margin": figure.margin,
        "crowded": any(rule.kind in ("cage", "sum", "quadruple") for rule in rules),
        "rules": [*usual, *figure.legend, *marked],
        "unknown_rules": grid.unknown_rules,
    }


def digits_by_cell(puzzle: Mendable, pairs: Pairs) -> dict[int, int]:
    grid = puzzle.as_variant()
    cells, digits = range(len(grid.givens)), grid.shape.digits
    if not all(cell in cells and digit in digits for cell, digit in pairs):
        raise InputError("a cell or a digit is not of this grid")
    return dict(pairs)


def _with_givens(puzzle: Mendable, givens: Pairs) -> Mendable:
    wanted, old = digits_by_cell(puzzle, givens), puzzle.as_variant().givens
    facts = [Literal(cell, digit) for cell, digit in wanted.items()]
    if isinstance(puzzle, PencilMarks):
        facts += [fact for fact in facts_of(puzzle) if old[fact.variable] is None]
        facts = [fact for fact in facts if wanted.get(fact.variable, fact.value) == fact.value]
    return with_facts(puzzle, facts)


def _element(mark: Mark, white_dots: Sequence[Disc]) -> dict[str, Any]:
    """The style sheet gives it its colours, by its look."""
    text, look = None, mark.look
    if isinstance(mark, Lines):
        tag, place = "path", {"d": path_data(mark)}
    elif isinstance(mark, Disc):
        tag, place = "circle", {"cx": mark.at[0], "cy": mark.at[1], "r": mark.radius}
    else:
        tag, text = "text", mark.text
        place = {"x": mark.at[0], "y": mark.at[1], "font-size": mark.size}
        place |= {"text-anchor": mark.anchor}
        if look == "clue" and any(math.dist(mark.at, dot.at) < dot.radius for dot in white_dots):
            look += " on-white"
    attributes = {"class": look, **place}
    return {"tag": tag, "attributes": attributes, "text": text, "layer": look_of(mark).layer}
