"""Explanations as one page that needs no network."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ...models import Literal, Picture
from ...models.core.marks import Label, Mark
from ...models.core.picture import lay_out
from ...models.families.sudoku.rule import rule_line
from ...models.formats.html import render_page
from ...models.formats.svg import Element, element
from ...solvers import Step
from ...solvers.backends.deduction.catalogue import CATALOGUE
from ...workshop.explaining.steps import Walkthrough, branches
from ..output import place, rule_names
from .text import ending

_FAMILIES = {finder.name: finder.family for finder in CATALOGUE}
_IN_A_CHAIN = "true in the chain", "false in the chain"
# What the parts of `Step.pattern` are, by technique or else by family.
_ROLES = {
    "XY-wing": ("pivot", "pincers"),
    "XYZ-wing": ("pivot", "pincers"),
    "fish": ("fish", "fins"),
    "uniqueness": ("deadly pattern", "ways out"),
    "ALS": ("A", "B", "C"),
    "Sue de Coq": (),
    "chains": _IN_A_CHAIN,
    "forcing": _IN_A_CHAIN,
}
_TITLES = {"solve": "Step by step", "hint": "A hint", "all": "Every available step"}
_CLASSES = {"shade": "tint", "blob": "tint", "reversed": "clue"}
_CLASSES |= dict.fromkeys(["diagonal", "ring", "sign"], "shaft")
# The page tells lines apart by colour, lists the rules, and needs the cells for its candidates.
_ONLY_ON_PAPER = "backing", "badge", "tag"


def render(walkthroughs: Sequence[Walkthrough], view: str | None) -> str:
    return render_page(
        Path(__file__).with_name("templates"),
        title=_TITLES[walkthroughs[0].extent],
        puzzles=list(map(_section, walkthroughs)),
        notation=list(
            dict.fromkeys(note for walkthrough in walkthroughs for note in walkthrough.notation())
        ),
        candidates=view != "values",
        branches=branches,
    )


def _section(walkthrough: Walkthrough) -> dict[str, Any]:
    explanation = walkthrough.explanation
    section = {
        "place": place(explanation.entry),
        "steps": walkthrough.steps,
        "grid": None,
        "mood": "unsound",
    }
    section |= {"warning": explanation.entry.warning, "rules": rule_names(explanation.entry)}
    if not explanation.entry.puzzle:
        return section | {"ending": f"Invalid: {explanation.message}"}
    section |= {
        "rule_lines": list(map(rule_line, walkthrough.grid.rules)),
        "ending": ending(walkthrough),
    }
    if not walkthrough.has_grid:
        return section
    if not (walkthrough.failed or explanation.contradiction):
        section["mood"] = "caution" if walkthrough.fell_short else "sound"
    picture = walkthrough.grid.to_picture()
    return section | {
        "grid": picture,
        "large": max(walkthrough.shape.columns, len(walkthrough.shape.digits)) > 9,
        "start": walkthrough.positions[0],
        "starts_with_candidates": walkthrough.has_marks or walkthrough.extent != "solve",
        "end": walkthrough.positions[-1]
        if walkthrough.fell_short or walkthrough.extent == "solve"
        else None,
        "unfinished": walkthrough.fell_short,
        "position": str(walkthrough.last_marks or "") if walkthrough.fell_short else "",
        "data": json.dumps(_data(walkthrough, picture), separators=(",", ":")),
    }


def _data(walkthrough: Walkthrough, picture: Picture) -> dict[str, Any]:
    """All that the script draws. It holds no rules, so each step lists all its changes."""
    shape, start, cells = walkthrough.shape, walkthrough.positions[0], walkthrough.cells
    borders = next(mark for mark in lay_out(picture).marks if mark.style == "thick")
    values = list(map(start.value, cells))
    houses = {each.label: [c for c in each.scope if c in cells] for each in start.houses}

    def pairs(literals: Iterable[Literal]) -> list[tuple[int, int]]:
        return [(cell, digit) for cell, digit, _ in walkthrough.on_grid(literals)]

    return {
        "rows": shape.rows,
        "columns": shape.columns,
        "digits": [shape.digits[0], shape.digits[-1]],
        "borders": element(borders).attributes["d"],
        "marks": [_element(mark) for mark in picture.marks if mark.style not in _ONLY_ON_PAPER],
        "outside": picture.margin,
        "padding": 28 if any(mark.style == "cage" for mark in picture.marks) else 8,
        "givens": walkthrough.grid.givens,
        "values": values,
        "candidates": [start.candidates(c) if values[c] is None else [] for c in cells],
        "houses": houses,
        "extent": walkthrough.extent,
        "unfinished": walkthrough.fell_short,
        "passEnds": walkthrough.pass_ends,
        "steps": [
            {
                "placed": pairs(step.placements),
                "eliminates": bool(step.eliminations),
                "struck": pairs(walkthrough.struck(index)),
                "pattern": list(map(pairs, step.pattern)),
                "roles": _roles(step),
                "links": [link for link in step.links if len(walkthrough.on_grid(link)) == 2],
                "where": step.where if step.where in houses else None,
            }
            for index, step in enumerate(walkthrough.steps)
        ],
    }


def _element(mark: Mark) -> Element:
    if isinstance(mark, Label) and mark.style == "clue total":  # smaller, to clear the candidates
        mark = mark._replace(at=(mark.at[0] - 2.5 * len(mark.text), mark.at[1] - 6), size=18)
    return element(mark, _CLASSES.get(mark.style, mark.style))


def _roles(step: Step) -> list[str]:
    known = _ROLES.get(step.technique, _ROLES.get(_FAMILIES.get(step.technique, ""), ()))
    count = len(step.pattern)
    others = [f"pattern, part {n + 1}" if count > 1 else "pattern" for n in range(count)]
    return [*known[:count], *others[len(known) :]]
