"""The figures that rules are drawn with. Each is None where it would not say what the rule does."""

from __future__ import annotations

from collections.abc import Container, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from ....core.marks import (
    SIDES,
    Label,
    Lines,
    Mark,
    Point,
    arrowhead,
    boxes,
    centre,
    middle,
    outline,
    toward,
)
from ..shape import is_connected

Place = tuple[int, int]
"""A row and a column."""

_DIAGONALS = (1, 1), (1, -1), (-1, 1), (-1, -1)
_CAGE_INSET = 9


@dataclass(frozen=True)
class Drawing:
    """How one rule appears on the grid."""

    marks: Sequence[Mark] = ()
    spots: Mapping[Hashable, Hashable] = field(default_factory=dict)
    """The spots that it covers, each with what is drawn there. Equal things can share a spot."""
    if_crowded: Literal["first is drawn", "none is drawn", "all are drawn"] = "first is drawn"
    """What happens when rules share a spot. Those that are then unclear are spelled out."""
    is_clear: bool = True
    path: Sequence[Point] = ()
    """The line that carries the rule's tag."""
    notes: Sequence[tuple[Place, str]] = ()
    """Tags for the corners of cells."""


def steps(cells: Iterable[Place]) -> set[Place]:
    return {(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(cells)}


def is_path(cells: Sequence[Place]) -> bool:
    return len(cells) > 1 and steps(cells) <= {*SIDES, *_DIAGONALS}


def middles(thing: Hashable, cells: Sequence[Place], forks: bool) -> dict[Hashable, Hashable]:
    """The spots of a line. Those that may fork, such as arrows, share the start that they have."""
    return {
        ("middle", cell): (thing, *cells[: n + 1]) if forks else thing
        for n, cell in enumerate(cells)
    }


def line(
    thing: Hashable,
    kind: str,
    cells: Sequence[Place],
    *more: Mark,
    forks: bool = False,
    closed: bool = False,
) -> Drawing | None:
    if not is_path(path := [*cells, *cells[: int(closed)]]) or (closed and len(cells) < 3):
        return None
    points = list(map(middle, path))
    return Drawing(
        [Lines(f"line {kind}", [points]), *more],
        middles(kind if forks else thing, cells, forks),
        "all are drawn",
        is_clear=len(set(cells)) == len(cells),  # a line that meets itself shows no order
        path=points,
    )


def cage(thing: Hashable, cells: Sequence[Place], clue: str) -> Drawing | None:
    if len(set(cells)) < len(cells) or not is_connected(cells):
        return None
    marks: list[Mark] = [outline("cage", set(cells), _CAGE_INSET)]
    if clue:
        (x, y), size = middle(min(cells)), min(26, 140 / len(clue))
        wide = 16.5 * size / 26 * len(clue) + 3
        marks.append(boxes("backing", [(x - 46 + wide / 2, y - 33)], wide, 26))
        marks.append(Label("clue total", (x - 45 + wide / 2, y - 33), clue, size))
    return Drawing(marks, {("cage", cell): thing for cell in cells})


def shaded(*areas: tuple[Iterable[Place], str]) -> Drawing:
    """Shaded areas, each with a tag in all its cells."""
    listed = [(sorted(set(cells)), tag) for cells, tag in areas]
    return Drawing(
        [boxes("shade", map(middle, cells)) for cells, _ in listed],
        notes=[(cell, tag) for cells, tag in listed for cell in cells],
    )


def on_edge(thing: Hashable, cells: Sequence[Place], *marks: Mark) -> Drawing | None:
    """Marks between two cells that share a side."""
    is_edge = steps(cells) <= set(SIDES)
    return Drawing(marks, {centre(map(middle, cells)): thing}) if is_edge else None


def outside(
    thing: Hashable, cells: Sequence[Place], grid: Container[Place], clue: str, slants: bool = False
) -> Drawing | None:
    """A clue before a whole row, column or diagonal."""
    if len(found := steps(cells)) != 1 or not found <= set(_DIAGONALS if slants else SIDES):
        return None
    [(down, across)] = found
    before = cells[0][0] - down, cells[0][1] - across
    if before in grid or (cells[-1][0] + down, cells[-1][1] + across) in grid:
        return None
    start = middle(cells[0])
    at = toward(start, middle(cells[1]), -128 if slants else -86)
    marks: list[Mark] = [Label("clue", at, clue, min(36, 92 / len(clue)))]
    if slants:
        tip = toward(start, at, 78)
        marks += Lines("sign", [[toward(start, at, 102), tip]]), arrowhead("sign", at, tip, 13)
    return Drawing(marks, {("outside", before): thing})
