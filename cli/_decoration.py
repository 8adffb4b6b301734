"""A variant's borders and rules for the page: in words, and as SVG with 100 units to a cell."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from ..models import Cell, Rule, Shape, UnknownRule, Variant

_Point = tuple[float, float]
_Mark = tuple[str, dict[str, Any], str]
"""An SVG tag, its attributes and its text."""

_LINES = (
    *("thermometer", "slow-thermometer", "renban", "whisper", "palindrome", "between-line"),
    *("region-sum-line", "entropic-line", "zipper-line"),
)
_OUTSIDE = {"sandwich": "", "x-sum": "x", "skyscraper": "s", "little-killer": ""}
_TINTED = "extra-region", "clone", "minimum", "maximum"
_CAGE_INSET = 7


def rule_lines(grid: Variant) -> list[str]:
    """Each rule with all that it says, as "cage: r1c1 r1c2; total 3"."""

    def words(value: object) -> str:
        if not isinstance(value, list):
            return str(value)
        grouped = any(isinstance(each, list) or " " in str(each) for each in value)
        return (", " if grouped else " ").join(map(words, value))

    def line(rule: Rule) -> str:
        if isinstance(rule, UnknownRule):
            return f"{rule.name} (not known)"
        fields = [(key, words(value)) for key, value in rule.to_dict().items() if key != "rule"]
        parts = [text if key in ("cell", "cells") else f"{key} {text}" for key, text in fields]
        return f"{rule.kind}: {'; '.join(parts)}" if parts else rule.kind

    return list(map(line, grid.rules))


def borders(shape: Shape) -> str:
    """The path around the grid, and around each box or region."""
    return "".join(_outline(set(cells), 0) for cells in (shape.cells(), *shape.regions))


def decoration(shape: Shape) -> dict[str, Any]:
    """The marks, and the room that they need outside the grid and within a cell."""
    kinds = {rule.kind for rule in shape.rules}
    return {
        "marks": [mark for rule in shape.rules for mark in _marks(rule, shape)],
        "outside": 0 if kinds.isdisjoint(_OUTSIDE) else 56,
        "padding": 28 if "cage" in kinds else 8,
    }


def _marks(rule: Rule, shape: Shape) -> Iterator[_Mark]:
    """Nothing for a rule that has no usual drawing: the list of rules has them all."""
    kind, cells, fields = rule.kind, rule._cells(), vars(rule)
    points = list(map(_middle, cells))
    if kind == "diagonal":
        ends = [0, 100 * shape.rows][:: 1 if fields["direction"] == "falling" else -1]
        yield _path([(0, ends[0]), (100 * shape.columns, ends[1])], "shaft")
    elif not cells:
        return
    elif kind in _LINES:
        yield _path(points, f"line {kind}")
        if kind.endswith("thermometer"):
            yield _circle(points[0], 36, "tint")
        elif kind == "between-line":
            yield from (_circle(point, 42, "shaft") for point in (points[0], points[-1]))
    elif kind == "cage":
        yield "path", {"class": "cage", "d": _outline(set(cells), _CAGE_INSET)}, ""
        if fields["total"] is not None:
            x, y = _middle(min(cells))
            yield _text((x - 36, y - 39), fields["total"], 18)
    elif kind == "arrow":
        yield from _arrow(points[: len(fields["bulb"])], points[len(fields["bulb"]) :])
    elif kind in ("odd", "even"):
        x, y = points[0]
        square = {"class": "tint", "x": x - 38, "y": y - 38, "width": 76, "height": 76}
        yield ("rect", square, "") if kind == "even" else _circle(points[0], 40, "tint")
    elif kind in _TINTED:
        squares = "".join(f"M{x - 50} {y - 50}h100v100h-100z" for x, y in points)
        yield "path", {"class": "tint", "d": squares}, ""
    elif kind == "quadruple":
        yield _circle(_centre(points), 26, "white")
        yield _text(_centre(points), "".join(map(str, fields["digits"])), 18)
    elif kind in _OUTSIDE and len(cells) > 1:
        yield from _outside(rule, cells, shape)
    elif len(cells) == 2 and math.dist(*points) == 100:
        yield from _between(rule, points)


def _between(rule: Rule, points: Sequence[_Point]) -> Iterator[_Mark]:
    at, fields = _centre(points), vars(rule)
    if rule.kind in ("difference", "ratio"):
        yield _circle(at, 10, "black" if rule.kind == "ratio" else "white")
        if fields["value"] != (2 if rule.kind == "ratio" else 1):
            yield _text(at, fields["value"], 18)
    elif rule.kind == "xv":
        yield _text(at, {5: "V", 10: "X"}.get(fields["total"], fields["total"]), 28)
    elif rule.kind == "greater-than":
        yield _head(points[0], _toward(at, points[1], 7), "shaft")


def _outside(rule: Rule, cells: Sequence[Cell], shape: Shape) -> Iterator[_Mark]:
    first, second = cells[:2]
    before = Cell(2 * first.row - second.row, 2 * first.column - second.column)
    if before in shape or math.dist(first, second) > 1.5:
        return
    start, diagonal = _middle(first), rule.kind == "little-killer"
    clue = vars(rule).get("total", vars(rule).get("count"))
    at = _toward(start, _middle(before), 118 if diagonal else 78)
    yield _text(at, f"{_OUTSIDE[rule.kind]}{clue}", 28)
    if diagonal:
        tip = _toward(start, at, 76)
        yield _path([_toward(start, at, 96), tip], "shaft")
        yield _head(at, tip, "shaft")


def _arrow(bulb: Sequence[_Point], shaft: Sequence[_Point]) -> Iterator[_Mark]:
    if not bulb:
        return
    (left, top), (right, bottom) = min(bulb), max(bulb)
    size = {"width": right - left + 84, "height": abs(bottom - top) + 84}
    place = {"x": left - 42, "y": min(top, bottom) - 42}
    yield "rect", {"class": "shaft", "rx": 42, **place, **size}, ""
    if shaft:
        start = min(bulb, key=lambda point: math.dist(point, shaft[0]))
        points = [_toward(start, shaft[0], 42), *shaft]
        yield _path(points, "shaft")
        yield _head(points[-2], points[-1], "shaft")


def _outline(cells: Collection[tuple[int, int]], inset: int) -> str:
    path = ""
    for row, column in sorted(cells):
        x, y = _middle((row, column))
        for down, across in (-1, 0), (1, 0), (0, -1), (0, 1):
            if (row + down, column + across) in cells:
                continue
            for command, sign in ("M", 1), ("L", -1):
                # At a corner the side stops short, or runs on to meet the next one.
                beside = row + sign * across, column + sign * down
                turns_in = (beside[0] + down, beside[1] + across) in cells
                reach = sign * (50 + (-inset if beside not in cells else inset * turns_in))
                out = 50 - inset
                path += f"{command}{x + across * out + down * reach} "
                path += f"{y + down * out + across * reach}"
    return path


def _middle(cell: tuple[int, int]) -> _Point:
    return 100 * cell[1] - 50, 100 * cell[0] - 50


def _centre(points: Sequence[_Point]) -> _Point:
    xs, ys = zip(*points, strict=True)
    return (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2


def _toward(start: _Point, end: _Point, by: float, turn: float = 0) -> _Point:
    angle = math.atan2(end[1] - start[1], end[0] - start[0]) + turn
    return round(start[0] + by * math.cos(angle)), round(start[1] + by * math.sin(angle))


def _head(start: _Point, tip: _Point, look: str) -> _Mark:
    return _path([_toward(tip, start, 16, 0.6), tip, _toward(tip, start, 16, -0.6)], look)


def _path(points: Sequence[_Point], look: str) -> _Mark:
    return "path", {"class": look, "d": "M" + "L".join(f"{x} {y}" for x, y in points)}, ""


def _circle(at: _Point, radius: int, look: str) -> _Mark:
    return "circle", {"class": look, "cx": at[0], "cy": at[1], "r": radius}, ""


def _text(at: _Point, text: object, height: int) -> _Mark:
    return "text", {"class": "clue", "x": at[0], "y": at[1], "font-size": height}, str(text)
