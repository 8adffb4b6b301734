"""Explanations as one page that needs no network."""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Iterable, Sequence
from importlib.resources import files
from typing import Any

import jinja2
from markupsafe import Markup

from ...models import Literal
from ...models.core.wording import printable
from ...models.families.sudoku.outline import region_numbers, rule_names
from ...solvers import Step
from ...solvers.backends.deduction.catalogue import CATALOGUE
from ...workshop.explaining.steps import Story, branches
from ..output import place
from .decoration import borders, decoration, rule_lines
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


def render(stories: Sequence[Story], view: str | None) -> str:
    def source(name: str) -> str:
        return (
            files(__name__.rpartition(".")[0])
            .joinpath("templates", name)
            .read_text(encoding="utf-8")
        )

    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.finalize = lambda value: printable(value) if type(value) is str else value
    script = source("page.js")
    return environment.from_string(source("page.html")).render(
        style=Markup(source("page.css")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        title=_TITLES[stories[0].extent],
        puzzles=list(map(_section, stories)),
        notation=list(dict.fromkeys(note for story in stories for note in story.notation())),
        candidates=view != "values",
        branches=branches,
    )


def _section(story: Story) -> dict[str, Any]:
    told = story.explanation
    section = {"place": place(told.entry), "steps": story.steps, "grid": None, "mood": "unsound"}
    section |= {"warning": told.entry.warning, "rules": rule_names(told.entry.puzzle)}
    if not told.entry.puzzle:
        return section | {"ending": f"Invalid: {told.message}"}
    section |= {"rule_lines": rule_lines(story.grid), "ending": ending(story)}
    if not story.has_grid:
        return section
    if not (story.failed or told.contradiction):
        section["mood"] = "caution" if story.fell_short else "sound"
    return section | {
        "grid": story.grid,
        "large": max(story.shape.columns, len(story.shape.digits)) > 9,
        "regions": region_numbers(story.shape),
        "start": story.positions[0],
        "starts_with_candidates": story.has_marks or story.extent != "solve",
        "end": story.positions[-1] if story.fell_short or story.extent == "solve" else None,
        "unfinished": story.fell_short,
        "position": str(story.last_marks or "") if story.fell_short else "",
        "data": json.dumps(_data(story), separators=(",", ":")),
    }


def _data(story: Story) -> dict[str, Any]:
    """All that the script draws. It holds no rules, so each step lists all its changes."""
    shape, start, cells = story.shape, story.positions[0], story.cells
    values = list(map(start.value, cells))
    houses = {each.label: [c for c in each.scope if c in cells] for each in start.houses}

    def pairs(literals: Iterable[Literal]) -> list[tuple[int, int]]:
        return [(cell, digit) for cell, digit, _ in story.on_grid(literals)]

    return {
        "rows": shape.rows,
        "columns": shape.columns,
        "digits": [shape.digits[0], shape.digits[-1]],
        "borders": borders(shape),
        **decoration(shape),
        "givens": story.grid.givens,
        "values": values,
        "candidates": [start.candidates(c) if values[c] is None else [] for c in cells],
        "houses": houses,
        "extent": story.extent,
        "unfinished": story.fell_short,
        "passEnds": story.pass_ends,
        "steps": [
            {
                "placed": pairs(step.placements),
                "eliminates": bool(step.eliminations),
                "struck": pairs(story.struck(index)),
                "pattern": list(map(pairs, step.pattern)),
                "roles": _roles(step),
                "links": [link for link in step.links if len(story.on_grid(link)) == 2],
                "where": step.where if step.where in houses else None,
            }
            for index, step in enumerate(story.steps)
        ],
    }


def _roles(step: Step) -> list[str]:
    known = _ROLES.get(step.technique, _ROLES.get(_FAMILIES.get(step.technique, ""), ()))
    count = len(step.pattern)
    others = [f"pattern, part {n + 1}" if count > 1 else "pattern" for n in range(count)]
    return [*known[:count], *others[len(known) :]]
