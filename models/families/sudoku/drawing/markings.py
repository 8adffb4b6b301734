"""A variant's rules as marks on the grid, and as the sentences that go under it."""

from __future__ import annotations

import inspect
from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from ....core.marks import Label, Mark, Point, boxes, centre, middle, toward
from ....core.wording import capital
from ..built_in import is_built_in
from ..rule import Rule, UnknownRule, rule_line
from ..shape import Shape
from .figures import Drawing, Place

if TYPE_CHECKING:
    from ..variant import Variant


class Markings:
    """The `marks` and `legend` of a variant. A rule whose marks are unclear is spelled out."""

    def __init__(self, grid: Variant) -> None:
        self._shape = shape = grid.shape
        self.marks: list[Mark] = []
        self._tags: defaultdict[str, dict[Hashable, int]] = defaultdict(dict)
        self._notes: defaultdict[Place, list[str]] = defaultdict(list)
        self._taken: defaultdict[Hashable, list[Hashable]] = defaultdict(list)
        for cell, given in zip(shape.cells(), grid.givens, strict=True):
            if given is not None:
                self._taken["digit", cell].append(given)
        drawings = list(map(self._drawing, grid.rules))
        for drawing in filter(None, drawings):
            for spot, thing in drawing.spots.items():
                self._taken[spot] += [thing] * (thing not in self._taken[spot])
        sentences, spelled = preamble(shape), list[str]()
        for rule, drawing in zip(grid.rules, drawings, strict=True):
            sentences += map(self._sentence, rule._all_rules())
            if not (drawing and self._place(drawing, self._tag(rule))):
                spelled.append(f"{self._spelled_out(rule)}.")
        for cell, notes in self._notes.items():
            x, y = middle(cell)
            text = " ".join(notes)
            self.marks.append(Label("tag", (x + 39, y + 32), text, min(21, 120 / len(text)), "end"))
        if spelled:
            sentences += ["Not clear from the grid (r1c2 is row 1, column 2):", *spelled]
        self.legend = list(dict.fromkeys(filter(None, sentences)))
        self.margin = 70 * any(isinstance(s, tuple) and s[0] == "outside" for s in self._taken)
        """The room that clues need around the grid."""

    def _drawing(self, rule: Rule) -> Drawing | None:
        is_on_grid = all(cell in self._shape for cell in rule._cells())
        return (
            rule._draw(self._shape, self._tag(rule)) if is_built_in(rule) and is_on_grid else None
        )

    def _sentence(self, rule: Rule) -> str:
        if is_built_in(rule):
            return rule._explain(self._shape, self._tag(rule))
        doc = inspect.cleandoc(vars(type(rule)).get("__doc__") or "").partition("\n\n")[0]
        # A dataclass with no docstring is given its signature for one.
        is_prose = doc and not doc.startswith(f"{type(rule).__name__}(")
        is_stated = is_prose and not isinstance(rule, UnknownRule)
        return f"{capital(rule.kind)}: {' '.join(doc.split())}" if is_stated else ""

    def _spelled_out(self, rule: Rule) -> str:
        if isinstance(rule, UnknownRule):
            return f"A further rule, which is not known: {rule.name}"
        return rule._spell_out(self._tag) if is_built_in(rule) else capital(rule_line(rule))

    def _tag(self, rule: Rule) -> str:
        """The letters that tell one kind of line or shading from another, in black and white."""
        if not (is_built_in(rule) and (letters := rule._letters)):
            return ""
        known = self._tags[letters]
        meaning = rule if rule._is_numbered else rule._explain(self._shape, "")
        number = known.setdefault(meaning, len(known) + 1)
        return f"{letters}{number if number > 1 or rule._is_numbered else ''}"

    def _place(self, drawing: Drawing, tag: str) -> bool:
        """Add its marks if there is room, and return whether they state the rule."""
        spots, taken = drawing.spots, self._taken
        if drawing.if_crowded == "first is drawn":
            has_room = all(taken[spot][0] == spots[spot] for spot in spots)
        else:
            has_room = all(len(taken[spot]) == 1 for spot in spots)
        if has_room or drawing.if_crowded == "all are drawn":
            self.marks += drawing.marks
            for cell, note in drawing.notes:
                self._notes[cell].append(note)
            if tag and drawing.path:
                self._badge(drawing.path, tag)
        return has_room and drawing.is_clear

    def _badge(self, path: Sequence[Point], tag: str) -> None:
        # Between two cells, where no digit will be written; and clear of dots and other tags.
        joints = [centre(pair) for pair in pairwise(path)]
        at = next((joint for joint in joints if joint not in self._taken), None)
        at = at or toward(joints[0], path[0], 27)
        self._taken[at].append(tag)
        self.marks += boxes("badge", [at], 13 + 17 * len(tag), 28), Label("tag", at, tag, 24)


def preamble(shape: Shape) -> list[str]:
    """A sentence on the digits and boxes, if they are not the usual ones."""
    low, high = shape.digits[0], shape.digits[-1]
    usual = shape.rows == shape.columns == high and low == 1
    houses = "row, column or box" if shape.box else "row or column"
    if not shape.is_latin:
        return [f"Use the digits {low} to {high}.{' None repeats in a box.' * bool(shape.box)}"]
    if usual and shape.regions:
        return []
    boxless = "" if shape.regions else " There are no boxes."
    return [f"Use the digits {low} to {high}. None repeats in a {houses}.{boxless}"]
