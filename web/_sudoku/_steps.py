"""A deduction as JSON. The page holds no rules, so each step lists all that it changes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from ...models import Literal
from ...models._variant_json import as_variant
from ...solvers import Position, Step
from ...workshop import explain
from ._texts import entry_in, for_the_page, puzzle_in


def solve(text: str, guess: bool, seconds: float) -> dict[str, Any]:
    [told] = explain(entry_in(text), guess=guess, time_limit=seconds)
    positions, cells = told.positions(), range(len(as_variant(puzzle_in(text)).givens))
    return {
        "start": position_json(positions[0], cells) if positions else None,
        "steps": [step_json(*pair, cells) for pair in zip(told.steps, positions, strict=False)],
        "pass_ends": _pass_ends(told.steps, positions),
        "solved": told.solved,
        "stop": told.stop.value,
        "message": for_the_page(told.message),
    }


def position_json(position: Position, cells: range) -> dict[str, Any]:
    return {
        "values": list(map(position.value, cells)),
        "candidates": list(map(position.candidates, cells)),
    }


def step_json(step: Step, before: Position, cells: range) -> dict[str, Any]:
    """A variant's auxiliary variables are not on the grid, and are left out."""

    def pairs(literals: Iterable[Literal]) -> list[tuple[int, int]]:
        return [(cell, digit) for cell, digit, _ in literals if cell in cells]

    seen = [Literal(peer, n) for cell, n, _ in step.placements for peer in before.peers(cell)]
    taken = [each for each in seen if each.value in before.candidates(each.variable)]
    house = next((each.scope for each in before.houses if each.label == step.where), ())
    return {
        "technique": step.technique,
        "text": step.text,
        "placed": pairs(step.placements),
        "eliminated": pairs(step.eliminations),
        "struck": pairs([*step.eliminations, *taken]),
        "pattern": list(map(pairs, step.pattern)),
        "links": [link for link in step.links if len(pairs(link)) == 2],
        "house": [cell for cell in house if cell in cells],
    }


def _pass_ends(steps: Sequence[Step], positions: Sequence[Position]) -> list[int]:
    """How many steps are done after each pass, as `explain --step` has them."""
    starts = [0]
    for index, step in enumerate(steps):
        first = starts[-1]
        goes_on = step.technique == steps[first].technique != "guess"
        if index and not (goes_on and _shows_in(positions[first], step)):
            starts.append(index)
    return [*starts[1:], len(steps)]


def _shows_in(position: Position, step: Step) -> bool:
    """False for a single that only later steps open."""
    if not step.placements or step.technique not in ("naked single", "hidden single"):
        return True
    cell, digit, _ = step.placements[0]
    if step.technique == "naked single":
        return len(position.candidates(cell)) == 1
    rivals = {peer for peer in position.peers(cell) if digit in position.candidates(peer)}
    return any(rivals.isdisjoint(each.scope) for each in position.houses if cell in each.scope)
