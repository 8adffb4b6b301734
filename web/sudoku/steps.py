"""A deduction as JSON. The page holds no rules, so each step lists all that it changes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ...models import Literal
from ...workshop import explain
from ...workshop.explaining.steps import Story
from .texts import entry_in, for_the_page


def solve(text: str, guess: bool, seconds: float) -> dict[str, Any]:
    [explanation] = explain(entry_in(text), guess=guess, time_limit=seconds)
    story = Story(explanation, "solve")
    return {
        "start": position_json(story, 0) if story.positions else None,
        "steps": [step_json(story, index) for index in range(len(story.steps))],
        "pass_ends": story.pass_ends if story.positions else [0],
        "solved": explanation.solved,
        "stop": explanation.stop.value,
        "message": for_the_page(explanation.message),
    }


def position_json(story: Story, index: int) -> dict[str, Any]:
    position = story.before(index)
    return {
        "values": list(map(position.value, story.cells)),
        "candidates": list(map(position.candidates, story.cells)),
    }


def step_json(story: Story, index: int) -> dict[str, Any]:
    def pairs(literals: Iterable[Literal]) -> list[tuple[int, int]]:
        return [(cell, digit) for cell, digit, _ in story.on_grid(literals)]

    step, houses = story.steps[index], story.before(index).houses
    house = next((each.scope for each in houses if each.label == step.where), ())
    return {
        "technique": step.technique,
        "text": step.text,
        "placed": pairs(step.placements),
        "eliminated": pairs(step.eliminations),
        "struck": pairs(story.struck(index)),
        "pattern": list(map(pairs, step.pattern)),
        "links": [link for link in step.links if len(pairs(link)) == 2],
        "house": [cell for cell in house if cell in story.cells],
    }
