"""The canonical form of a Variant under rotation, reflection and the order of its rules."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import fields
from itertools import product
from typing import Any

from ...models import Cell, Shape, Variant
from ...models.core.wording import listed
from ...models.families.sudoku.rule import json_value
from ...models.families.sudoku.shape import Move


def variant_form(puzzle: Variant) -> tuple[str, str]:
    """Its form, as JSON, and what was sought, in words. Its rules must be built in."""
    shape = puzzle.shape
    turns = all(rule._can_move(shape) for rule in puzzle.rules)
    relabels = all(rule._can_relabel() for rule in puzzle.rules)
    moves = list(_moves(shape))
    form = min(_moved(puzzle, move, relabels) for move in (moves if turns else moves[:1]))
    kinds = ["exact", *["turned", "mirrored"] * turns, *["relabelled"] * relabels]
    return form, f"only {listed(kinds)} copies were sought"


def _moves(shape: Shape) -> Iterator[Move]:
    """The rotations and reflections that keep the grid and its boxes, the identity first."""
    square = shape.rows == shape.columns and (not shape.box or shape.box[0] == shape.box[1])
    for swap, down, across in product(range(1 + square), range(2), range(2)):

        def move(cell: Cell, swap: int = swap, down: int = down, across: int = across) -> Cell:
            if cell.is_extra:
                return cell
            row = shape.rows + 1 - cell.row if down else cell.row
            column = shape.columns + 1 - cell.column if across else cell.column
            return Cell(column, row) if swap else Cell(row, column)

        yield move


def _moved(puzzle: Variant, move: Move, relabels: bool) -> str:
    shape = puzzle.shape
    placed = dict(zip(map(move, shape.cells()), puzzle.givens, strict=True))
    givens: list[Any] = [placed[cell] for cell in shape.cells()]
    if relabels:
        seen = dict.fromkeys(given for given in givens if given is not None)
        names = dict(zip(seen, shape.digits, strict=False))
        givens = [None if given is None else names[given] for given in givens]
    written = {json.dumps(_all_fields(rule._moved(move))) for rule in puzzle.rules}
    return json.dumps(
        {
            "puzzle": puzzle.format(givens),
            "size": [shape.rows, shape.columns],
            "digits": [shape.digits[0], shape.digits[-1]],
            "box": shape.box,
            "rules": list(map(json.loads, sorted(written))),
        }
    )


def _all_fields(rule: Any) -> dict[str, Any]:
    values = {field.name: json_value(getattr(rule, field.name)) for field in fields(rule)}
    return {"rule": rule.kind} | values
