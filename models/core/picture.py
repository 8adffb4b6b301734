"""What a drawing is made of. A cell is 100 units wide, and y grows downward."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Sequence
from typing import Literal, NamedTuple

Point = tuple[float, float]
SIDES = (-1, 0), (1, 0), (0, -1), (0, 1)


class Look(NamedTuple):
    """Greys run from 0, black, to 255. A higher layer covers a lower one."""

    layer: int
    fill: int | None = None
    stroke: int | None = None
    width: float = 0
    dash: tuple[float, float] | None = None
    bold: bool = False


LOOKS = {
    "shade": Look(0, fill=228),
    "notice": Look(1, fill=190),
    "line": Look(2, stroke=190, width=22),
    "blob": Look(2, fill=190),
    "diagonal": Look(2, stroke=140, width=3),
    "shaft": Look(3, stroke=115, width=4),
    "ring": Look(3, fill=255, stroke=115, width=4),
    "thin": Look(4, stroke=70, width=1.6),
    "thick": Look(5, stroke=0, width=6),
    "cage": Look(6, stroke=0, width=2, dash=(7, 7)),
    "backing": Look(7, fill=255),
    "sign": Look(8, stroke=0, width=4),
    "white": Look(8, fill=255, stroke=0, width=2.5),
    "black": Look(8, fill=0),
    "badge": Look(8, fill=255, stroke=120, width=1.5),
    "clue": Look(9, fill=0),
    "reversed": Look(9, fill=255, bold=True),
    "tag": Look(9, fill=0),
    "given": Look(9, fill=0),
    "bold": Look(9, fill=0, bold=True),
    "entered": Look(9, fill=60),
    "quiet": Look(9, fill=80),
}


class Lines(NamedTuple):
    look: str
    paths: Sequence[Sequence[Point]]
    closed: bool = False


class Disc(NamedTuple):
    look: str
    at: Point
    radius: float


class Label(NamedTuple):
    """`at` is half way up a digit."""

    look: str
    at: Point
    text: str
    size: float
    anchor: Literal["start", "middle", "end"] = "middle"

    @property
    def baseline(self) -> float:
        return self.at[1] + 0.365 * self.size


Mark = Lines | Disc | Label


def middle(cell: tuple[int, int]) -> Point:
    return 100 * cell[1] - 50, 100 * cell[0] - 50


def centre(points: Iterable[Point]) -> Point:
    xs, ys = zip(*points, strict=True)
    return (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2


def toward(start: Point, end: Point, by: float, turn: float = 0) -> Point:
    angle = math.atan2(end[1] - start[1], end[0] - start[0]) + turn
    return round(start[0] + by * math.cos(angle), 1), round(start[1] + by * math.sin(angle), 1)


def head(look: str, start: Point, tip: Point, size: float = 20, spread: float = 0.6) -> Lines:
    return Lines(look, [[toward(tip, start, size, spread), tip, toward(tip, start, size, -spread)]])


def boxes(look: str, middles: Iterable[Point], wide: float = 100, high: float = 100) -> Lines:
    corners = (-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)
    return Lines(
        look, [[(x + a * wide, y + b * high) for a, b in corners] for x, y in middles], True
    )


def pill(look: str, one: Point, other: Point, radius: float) -> Lines:
    turns = [math.pi * (0.5 + n / 16) for n in range(17)]
    ends = (one, other), (other, one)
    return Lines(look, [[toward(a, b, radius, turn) for a, b in ends for turn in turns]], True)


def outline(look: str, cells: Collection[tuple[int, int]], inset: int = 0) -> Lines:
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
    return Lines(look, sides)


def is_connected(cells: Collection[tuple[int, int]]) -> bool:
    found, left = list(cells)[:1], set(list(cells)[1:])
    for row, column in found:
        near = left.intersection((row + down, column + across) for down, across in SIDES)
        found += near
        left -= near
    return bool(found) and not left
