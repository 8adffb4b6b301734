"""The canonical form of a Variant under rotation, reflection and the order of its rules."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from dataclasses import fields
from itertools import product
from typing import Any

from ...models import Cell, Rule, Shape, Variant, rules
from ...models.families.sudoku.rule import json_value

_Move = Callable[[Cell], Cell]

# Kinds are named one by one, so that a new rule is never moved until someone has thought about it.
_UNORDERED = {
    *("cage", "difference", "extra-region", "jigsaw", "maximum", "minimum", "quadruple"),
    *("negative-kropki", "negative-xv", "ratio", "renban", "xv", "candidates", "little-killer"),
    "sum",
}
_REVERSIBLE = {
    *("between-line", "entropic-line", "palindrome", "region-sum-line", "sandwich", "whisper"),
    "zipper-line",
}
_MOVABLE = {
    *("anti-king", "anti-knight", "arrow", "clone", "diagonal", "disjoint-groups", "even"),
    *("greater-than", "non-consecutive", "odd", "skyscraper", "slow-thermometer"),
    *("thermometer", "windoku", "x-sum", *_UNORDERED, *_REVERSIBLE),
}
_RELABELLABLE = {
    *("anti-king", "anti-knight", "clone", "diagonal", "disjoint-groups", "extra-region"),
    *("jigsaw", "palindrome", "windoku"),
}


def variant_form(puzzle: Variant) -> tuple[str, str]:
    """Its form, as JSON, and what was sought, in words. Its rules must be built in."""
    shape = puzzle.shape
    turns = all(_can_move(rule, shape) for rule in puzzle.rules)
    relabels = all(map(_can_relabel, puzzle.rules))
    moves = list(_moves(shape))
    form = min(_moved(puzzle, move, relabels) for move in (moves if turns else moves[:1]))
    kinds = ["exact", *["turned", "mirrored"] * turns, *["relabelled"] * relabels]
    listed = f"{', '.join(kinds[:-1])} and {kinds[-1]}" if kinds[1:] else kinds[0]
    return form, f"only {listed} copies were sought"


def _can_relabel(rule: Rule) -> bool:
    return rule.kind in _RELABELLABLE or (isinstance(rule, rules.Cage) and rule.total is None)


def _can_move(rule: Rule, shape: Shape) -> bool:
    if rule.kind == "windoku" and shape.box:
        # The windows are laid from the top left, and may leave a wider margin at the far side.
        sides = zip((shape.rows, shape.columns), shape.box, strict=True)
        return all(side % (window + 1) == 1 for side, window in sides)
    return rule.kind in _MOVABLE


def _moves(shape: Shape) -> Iterator[_Move]:
    """The rotations and reflections that keep the grid and its boxes, the identity first."""
    square = shape.rows == shape.columns and (not shape.box or shape.box[0] == shape.box[1])
    for swap, down, across in product(range(1 + square), range(2), range(2)):

        def move(cell: Cell, swap: int = swap, down: int = down, across: int = across) -> Cell:
            row = shape.rows + 1 - cell.row if down else cell.row
            column = shape.columns + 1 - cell.column if across else cell.column
            return Cell(column, row) if swap else Cell(row, column)

        yield move


def _moved(puzzle: Variant, move: _Move, relabels: bool) -> str:
    shape = puzzle.shape
    placed = dict(zip(map(move, shape.cells()), puzzle.givens, strict=True))
    givens: list[Any] = [placed[cell] for cell in shape.cells()]
    if relabels:
        seen = dict.fromkeys(given for given in givens if given is not None)
        names = dict(zip(seen, shape.digits, strict=False))
        givens = [None if given is None else names[given] for given in givens]
    written = {json.dumps(_moved_rule(rule, move)) for rule in puzzle.rules}
    return json.dumps(
        {
            "puzzle": puzzle.format(givens),
            "size": [shape.rows, shape.columns],
            "digits": [shape.digits[0], shape.digits[-1]],
            "box": shape.box,
            "rules": list(map(json.loads, sorted(written))),
        }
    )


def _moved_rule(rule: Any, move: _Move) -> dict[str, Any]:
    def moved(value: Any) -> Any:
        if isinstance(value, Cell):
            return move(value)
        if isinstance(value, tuple):
            return tuple((sorted if rule.kind in _UNORDERED else list)(map(moved, value)))
        return value

    values = {field.name: moved(getattr(rule, field.name)) for field in fields(rule)}
    if rule.kind in _REVERSIBLE:
        values["cells"] = min(values["cells"], values["cells"][::-1])
    if rule.kind == "arrow":
        values["shaft"] = tuple(sorted(values["shaft"]))
    if rule.kind == "clone" and rule.cells:
        pairs = sorted(map(sorted, zip(values["cells"], values["copies"], strict=True)))
        values["cells"], values["copies"] = zip(*pairs, strict=True)
    if rule.kind == "diagonal" and (corner := move(Cell(1, 1))).row != corner.column:
        values["direction"] = "rising" if rule.direction == "falling" else "falling"
    return {"rule": rule.kind} | {name: json_value(value) for name, value in values.items()}
