"""A deduction as JSON. The page holds no rules, so each step lists all that it changes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ...models import Literal
from ...workshop import explain
from ...workshop.explaining.steps import Walkthrough
from ..wording import for_the_page
from .texts import entry_in


def solve(text: str, guess: bool, seconds: float) -> dict[str, Any]:
    [explanation] = explain(entry_in(text), guess=guess, time_limit=seconds)
    walkthrough = Walkthrough(explanation, "solve")
    return {
        "start": position_json(walkthrough, 0) if walkthrough.positions else None,
        "steps": [step_json(walkthrough, index) for index in range(len(walkthrough.steps))],
        "pass_ends": walkthrough.pass_ends if walkthrough.positions else [0],
        "solved": explanation.solved,
        "stop": explanation.stop.value,
        "message": for_the_page(explanation.message),
    }


def position_json(walkthrough: Walkthrough, index: int) -> dict[str, Any]:
    position = walkthrough.before(index)
    return {
        "values": list(map(position.value, walkthrough.cells)),
        "candidates": list(map(position.candidates, walkthrough.cells)),
    }


def step_json(walkthrough: Walkthrough, index: int) -> dict[str, Any]:
    def pairs(literals: Iterable[Literal]) -> list[tuple[int, int]]:
        return [(cell, digit) for cell, digit, _ in walkthrough.on_grid(literals)]

    step, houses = walkthrough.steps[index], walkthrough.before(index).houses
    house = next((each.scope for each in houses if each.label == step.where), ())
    return {
        "technique": step.technique,
        "text": step.text,
        "placed": pairs(step.placements),
        "eliminated": pairs(step.eliminations),
        "struck": pairs(walkthrough.struck(index)),
        "pattern": list(map(pairs, step.pattern)),
        "links": [link for link in step.links if len(pairs(link)) == 2],
        "house": [cell for cell in house if cell in walkthrough.cells],
    }
