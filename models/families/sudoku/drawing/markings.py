"""A variant's rules as marks on the grid, and as the sentences that go under it."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise, product
from typing import TYPE_CHECKING

from ....core.marks import (
    SIDES,
    Disc,
    Label,
    Lines,
    Mark,
    Point,
    arrowhead,
    boxes,
    centre,
    middle,
    outline,
    pill,
    toward,
)
from ..built_in import is_built_in
from ..rule import Cell, Rule
from .legend import line_letter, preamble, sentence, spelled_out
from .placement import LINES, OUTSIDE, PAIRS, arrow_path, footprint, retraces

if TYPE_CHECKING:
    from ..variant import Variant

_PREFIXES = {"x-sum": "x", "skyscraper": "s"}
_CAGE_INSET = 9


class Markings:
    """The `marks` and `legend` of a variant. A rule whose marks are unclear is spelled out."""

    def __init__(self, grid: Variant) -> None:
        self._shape = grid.shape
        self.marks: list[Mark] = []
        self._tags: defaultdict[str, list[Hashable]] = defaultdict(list)
        self._notes: defaultdict[Cell, list[str]] = defaultdict(list)
        self._taken: defaultdict[Hashable, list[Hashable]] = defaultdict(list)
        footprints = [footprint(rule, grid) for rule in grid.rules]
        for each in filter(None, footprints):
            for spot, thing in each.items():
                self._taken[spot] += [thing] * (thing not in self._taken[spot])
        sentences, spelled = preamble(grid.shape), []
        for rule, spots in zip(grid.rules, footprints, strict=True):
            drawn = clear = spots is not None
            if spots and (rule.kind in LINES or rule.kind == "arrow"):
                clear = all(len(self._taken[spot]) == 1 for spot in spots) and not retraces(rule)
            elif spots and rule.kind in ("odd", "even"):
                drawn = clear = all(len(self._taken[spot]) == 1 for spot in spots)
            elif spots:
                drawn = clear = all(self._taken[spot][0] == spots[spot] for spot in spots)
            tag = self._tag(rule) if is_built_in(rule) else ""
            self.marks += self._draw(rule, tag) if drawn else ()
            sentences.append(sentence(rule, grid.shape, tag))
            spelled += [] if clear else [spelled_out(rule, tag)]
        for cell, notes in self._notes.items():
            x, y = middle(cell)
            text = " ".join(notes)
            self.marks.append(Label("tag", (x + 39, y + 32), text, min(21, 120 / len(text)), "end"))
        if spelled:
            sentences += ["Not clear from the grid (r1c2 is row 1, column 2):", *spelled]
        self.legend = list(dict.fromkeys(filter(None, sentences)))
        self.margin = 70 * any(isinstance(s, tuple) and s[0] == "outside" for s in self._taken)
        """The room that clues need around the grid."""

    def _tag(self, rule: Rule) -> str:
        """The letter that tells one kind of line or shading from another, in black and white."""
        fields = vars(rule)
        if rule.kind == "indexer":
            return f"i{fields['by'][0]}"
        if rule.kind in ("extra-region", "clone"):
            letter, meaning = "C" if rule.kind == "clone" else "A", rule
        else:
            letter, meaning = line_letter(rule), (fields.get("difference"), fields.get("groups"))
        known = self._tags[letter]
        known += [meaning] * (meaning not in known)
        number = known.index(meaning) + 1
        return letter and f"{letter}{number if number > 1 or meaning is rule else ''}"

    def _draw(self, rule: Rule, tag: str) -> Iterator[Mark]:
        kind, cells, fields, shape = rule.kind, rule._cells(), vars(rule), self._shape
        points = list(map(middle, cells))
        if kind == "diagonal":
            ends = [0, 100 * shape.rows][:: 1 if fields["direction"] == "falling" else -1]
            yield Lines("diagonal", [[(0, ends[0]), (100 * shape.columns, ends[1])]])
        elif kind == "windoku" and shape.box:
            high, wide = shape.box
            tops = range(2, shape.rows - high + 1, high + 1)
            lefts = range(2, shape.columns - wide + 1, wide + 1)
            places = product(tops, lefts, range(high), range(wide))
            yield boxes("shade", [middle((top + r, left + c)) for top, left, r, c in places])
        elif kind in LINES:
            yield from self._line(kind, points, tag)
        elif kind in ("cage", "sum"):
            yield from _cage(cells, fields["total"], "Σ" * (kind == "sum"))
        elif kind == "arrow":
            yield from _arrow(fields["bulb"], fields["shaft"])
        elif kind in ("odd", "even"):
            yield boxes("blob", points, 72, 72) if kind == "even" else Disc("blob", points[0], 38)
        elif kind == "clone":
            yield self._shaded(fields["cells"], tag)
            yield self._shaded(fields["copies"], f"{tag}\N{PRIME}")
        elif kind in ("extra-region", "indexer"):
            yield self._shaded(cells, tag)
        elif kind in ("minimum", "maximum"):
            yield from self._extreme(cells, inward=kind == "minimum")
        elif kind == "candidates":
            yield from self._candidates(points[0], fields["digits"])
        elif kind == "quadruple":
            yield from _quadruple(centre(points), fields["digits"])
        elif kind in OUTSIDE:
            yield from _outside(rule, points)
        elif kind in PAIRS:
            yield from _between(rule, points)

    def _shaded(self, cells: Iterable[Cell], tag: str) -> Mark:
        for cell in set(cells):
            self._notes[cell].append(tag)
        return boxes("shade", map(middle, sorted(set(cells))))

    def _line(self, kind: str, points: Sequence[Point], tag: str) -> Iterator[Mark]:
        yield Lines(f"line {kind}", [points])
        if kind.endswith("thermometer"):
            yield Disc("blob", points[0], 36)
        elif kind == "between-line":
            yield from (Disc("ring", point, 40) for point in (points[0], points[-1]))
        if tag:
            # Between two cells, where no digit will be written; and clear of dots and other tags.
            joints = [centre(pair) for pair in pairwise(points)]
            at = next((joint for joint in joints if joint not in self._taken), None)
            at = at or toward(joints[0], points[0], 27)
            self._taken[at].append(tag)
            yield boxes("badge", [at], 13 + 17 * len(tag), 28)
            yield Label("tag", at, tag, 24)

    def _extreme(self, cells: Sequence[Cell], inward: bool) -> Iterator[Mark]:
        yield boxes("shade", map(middle, cells))
        for (row, column), (down, across) in product(cells, SIDES):
            if (beside := (row + down, column + across)) in self._shape and beside not in cells:
                here, there = middle((row, column)), middle(beside)
                tip = toward(here, there, 33 if inward else 43)
                yield arrowhead("sign", there if inward else here, tip, 14, 0.9)

    def _candidates(self, at: Point, digits: Sequence[int]) -> Iterator[Mark]:
        every = self._shape.digits
        across = max(math.ceil(math.sqrt(len(every))), 3)
        pitch = 78 / across
        for digit in sorted(set(digits)):
            row, column = (n - (across - 1) / 2 for n in divmod(digit - every[0], across))
            place = at[0] + column * pitch, at[1] + row * pitch
            yield Label("tag", place, str(digit), pitch * (0.95 if every[-1] < 10 else 0.7))


def _cage(cells: Sequence[Cell], total: int | None, prefix: str) -> Iterator[Mark]:
    yield outline("cage", set(cells), _CAGE_INSET)
    if total is not None:
        (x, y), text = middle(min(cells)), f"{prefix}{total}"
        wide = 16.5 * len(text) + 3
        yield boxes("backing", [(x - 46 + wide / 2, y - 33)], wide, 26)
        yield Label("clue total", (x - 45 + wide / 2, y - 33), text, 26)


def _arrow(bulb: Sequence[Cell], shaft: Sequence[Cell]) -> Iterator[Mark]:
    start, *points = map(middle, arrow_path(bulb, shaft))
    points.insert(0, toward(start, points[0], 40))
    yield Lines("shaft", [points])
    yield arrowhead("shaft", points[-2], points[-1])
    one, other = middle(bulb[0]), middle(bulb[-1])
    yield Disc("ring", one, 40) if one == other else pill("ring", one, other, 40)


def _quadruple(at: Point, digits: Sequence[int]) -> Iterator[Mark]:
    yield Disc("white", at, 29)
    rows = [" ".join(map(str, digits[n : n + 2])) for n in range(0, len(digits), 2)]
    for number, row in enumerate(rows):
        place = at[0], at[1] + 21 * number - 10.5 * (len(rows) - 1)
        yield Label("clue", place, row, 22 if max(digits) < 10 else 16)


def _between(rule: Rule, points: Sequence[Point]) -> Iterator[Mark]:
    at, fields = centre(points), vars(rule)
    if rule.kind == "greater-than":
        yield boxes("backing", [at], 34, 34)
        yield arrowhead("sign", points[0], toward(at, points[1], 9), 22)
    elif rule.kind == "xv":
        text = {5: "V", 10: "X"}.get(fields["total"], str(fields["total"]))
        yield boxes("backing", [at], 6 + 20 * len(text), 32)
        yield Label("clue", at, text, 32)
    else:
        black, value = rule.kind == "ratio", fields["value"]
        usual = value == (2 if black else 1)
        yield Disc("black" if black else "white", at, 11 if usual else 16)
        if not usual:
            yield Label("reversed" if black else "clue", at, str(value), 23 if value < 10 else 18)


def _outside(rule: Rule, points: Sequence[Point]) -> Iterator[Mark]:
    start, fields, diagonal = points[0], vars(rule), rule.kind == "little-killer"
    at = toward(start, points[1], -128 if diagonal else -86)
    clue = f"{_PREFIXES.get(rule.kind, '')}{fields.get('total', fields.get('count'))}"
    yield Label("clue", at, clue, min(36, 92 / len(clue)))
    if diagonal:
        tip = toward(start, at, 78)
        yield Lines("sign", [[toward(start, at, 102), tip]])
        yield arrowhead("sign", at, tip, 13)
