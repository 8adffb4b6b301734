"""The picture, verdict, solutions and count of a puzzle of any family, as JSON."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ...models import Game, Picture
from ...models.core.registry import title_of
from ...models.formats.svg import render_svg
from ...solvers import Stop
from ...workshop import Answer, count, puzzle_svg, solve, verify
from ..wording import for_the_page
from .texts import only_entry


def drawing(text: str, family: str | None) -> dict[str, Any]:
    """`svg` is null if the family has no Picture."""
    _, puzzle = only_entry(text, family)
    picture = puzzle.to_picture()
    return {
        "text": text,
        "kind": " · ".join(filter(None, [title_of(puzzle.family), puzzle.describe_size()])),
        "svg": _svg(picture),
        "rules": picture.legend if picture else [],
        "unknown_rules": puzzle.unknown_rules,
    }


def sheet(text: str, family: str | None, name: str) -> dict[str, Any]:
    """The puzzle with its name and rules, for printing."""
    return {"svg": puzzle_svg(only_entry(text, family)[1], title=name)}


def verdict(text: str, family: str | None, seconds: float) -> dict[str, Any]:
    """The best solution if there are costs; else up to two, marked where they differ."""
    entry, puzzle = only_entry(text, family)
    [answer] = (solve if puzzle.has_cost else verify)(entry, time_limit=seconds)
    solutions = answer.solutions[:2]
    pictures = [puzzle.to_picture(each) for each in solutions]
    match pictures:
        case [Picture() as one, Picture() as other] if one.sides == other.sides:
            pictures = [one._marked_against(other), other._marked_against(one)]
        case _:
            pass
    shown = zip(solutions, pictures, strict=True)
    return answer_json(answer) | {
        "cost": answer.cost,
        "measure": "score with perfect play" if isinstance(puzzle, Game) else "best cost",
        "solutions": [{"text": puzzle.format(each), "svg": _svg(drawn)} for each, drawn in shown],
    }


def answer_json(answer: Answer) -> dict[str, Any]:
    return {
        "verdict": answer.verdict.value,
        "stop": answer.stop.value,
        "answer_key": answer.answer_key,
        "message": for_the_page(answer.message),
    }


def solution_count(text: str, family: str | None, seconds: float) -> dict[str, Any]:
    entry, puzzle = only_entry(text, family)
    [answer] = count(entry, time_limit=seconds)
    return count_json(answer, seconds, puzzle.counted)


def count_json(answer: Answer, seconds: float, counted: str = "") -> dict[str, Any]:
    found = f"{answer.count:,} solution{'s' * (answer.count != 1)}"
    found += f" (this counts {counted})" * bool(counted)
    is_late = answer.stop is Stop.TIMEOUT
    cause = f"the count was cut off after {seconds:g} s" if is_late else answer.message
    if answer.complete:
        message = f"exactly {found}" if answer.count else "no solution"
    else:
        message = f"at least {found}; {cause}" if answer.count else f"unknown: {cause}"
    return {"count": answer.count, "complete": answer.complete, "message": for_the_page(message)}


def _svg(picture: Picture | None) -> str | None:
    return picture and render_svg(replace(picture, legend=()))
