"""The lines, discs and labels of a drawing. A cell is 100 units wide, and y grows downward."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Sequence
from typing import Literal, NamedTuple

Point = tuple[float, float]
SIDES = (-1, 0), (1, 0), (0, -1), (0, 1)


class Style(NamedTuple):
    """How a mark is painted. A colour is "#rrggbb", or a grey from 0 (black) to 255."""

    layer: int
    fill: int | str | None = None
    stroke: int | str | None = None
    width: float = 0
    dash: tuple[float, float] | None = None
    bold: bool = False


STYLES = {
    "shade": Style(0, fill=228),
    "solid": Style(0, fill=25),
    "notice": Style(1, fill=190),
    "fault-tint": Style(1, fill="#fbd9bf"),
    "line": Style(2, stroke=190, width=22),
    "blob": Style(2, fill=190),
    "diagonal": Style(2, stroke=140, width=3),
    "shaft": Style(3, stroke=115, width=4),
    "ring": Style(3, fill=255, stroke=115, width=4),
    "thin": Style(4, stroke=70, width=1.6),
    "thick": Style(5, stroke=0, width=6),
    "path": Style(6, stroke=0, width=9),
    "cage": Style(6, stroke=0, width=2, dash=(7, 7)),
    "fault": Style(6, stroke="#a33a00", width=5),
    "backing": Style(7, fill=255),
    "sign": Style(8, stroke=0, width=4),
    "white": Style(8, fill=255, stroke=0, width=2.5),
    "black": Style(8, fill=0),
    "badge": Style(8, fill=255, stroke=120, width=1.5),
    "clue": Style(9, fill=0),
    "reversed": Style(9, fill=255, bold=True),
    "tag": Style(9, fill=0),
    "given": Style(9, fill=0),
    "bold": Style(9, fill=0, bold=True),
    "entered": Style(9, fill=60),
    "quiet": Style(9, fill=80),
}


class Lines(NamedTuple):
    style: str
    paths: Sequence[Sequence[Point]]
    closed: bool = False


class Disc(NamedTuple):
    style: str
    at: Point
    radius: float


class Label(NamedTuple):
    """Text, with `at` half way up a digit."""

    style: str
    at: Point
    text: str
    size: float
    anchor: Literal["start", "middle", "end"] = "middle"

    @property
    def baseline(self) -> float:
        return self.at[1] + 0.365 * self.size


Mark = Lines | Disc | Label
"""Its `style` is a key of STYLES. Any words after that are only CSS classes, for pages."""


def style_of(mark: Mark) -> Style:
    return STYLES[mark.style.partition(" ")[0]]


def middle(cell: tuple[int, int]) -> Point:
    return 100 * cell[1] - 50, 100 * cell[0] - 50


def centre(points: Iterable[Point]) -> Point:
    xs, ys = zip(*points, strict=True)
    return (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2


def toward(start: Point, end: Point, by: float, turn: float = 0) -> Point:
    angle = math.atan2(end[1] - start[1], end[0] - start[0]) + turn
    return round(start[0] + by * math.cos(angle), 1), round(start[1] + by * math.sin(angle), 1)


def arrowhead(style: str, start: Point, tip: Point, size: float = 20, spread: float = 0.6) -> Lines:
    return Lines(
        style, [[toward(tip, start, size, spread), tip, toward(tip, start, size, -spread)]]
    )


def boxes(style: str, middles: Iterable[Point], wide: float = 100, high: float = 100) -> Lines:
    corners = (-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)
    return Lines(
        style, [[(x + a * wide, y + b * high) for a, b in corners] for x, y in middles], True
    )


def pill(style: str, one: Point, other: Point, radius: float) -> Lines:
    turns = [math.pi * (0.5 + n / 16) for n in range(17)]
    ends = (one, other), (other, one)
    return Lines(style, [[toward(a, b, radius, turn) for a, b in ends for turn in turns]], True)


def outline(style: str, cells: Collection[tuple[int, int]], inset: int = 0) -> Lines:
    """The boundary of some cells, drawn `inset` units inside them."""
    sides: list[list[Point]] = []
    for row, column in sorted(cells):
        x, y = middle((row, column))
        for down, across in SIDES:
            if (row + down, column + across) in cells:
                continue
            sides.append([])
            for sign in 1, -1:
                # At a corner the side stops short, or runs on to meet the next one.
                beside = row + sign * across, column + sign * down
                turns_in = (beside[0] + down, beside[1] + across) in cells
                reach = sign * (50 + (-inset if beside not in cells else inset * turns_in))
                out = 50 - inset
                sides[-1].append((x + across * out + down * reach, y + down * out + across * reach))
    return Lines(style, sides)
