"""An explanation as text and as JSON."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ..models import Literal
from ..solvers import Step
from ._grid import draw
from ._output import highlight, place, readable, wrap
from ._scene import cell_texts
from ._story import Story, branches, pattern_cells


def as_json(story: Story) -> dict[str, Any]:
    told, puzzle = story.explanation, story.explanation.entry.puzzle

    def name(cell: int) -> str:
        assert puzzle
        return puzzle.variable_name(cell)

    def facts(literals: Iterable[Literal]) -> list[str]:
        return [f"{name(cell)}={digit}" for cell, digit, _ in literals]

    steps = [
        {
            "technique": step.technique,
            "placements": facts(step.placements),
            "eliminations": facts(step.eliminations),
            "cells": list(map(name, pattern_cells(step))),
            "text": step.text,
        }
        for step in told.steps
    ]
    return {
        "solved": told.solved,
        "steps": steps,
        "verdict": told.verdict,
        "stop": told.stop,
        "solution": puzzle.format(told.solution) if puzzle and told.solution else None,
        "contradiction": told.contradiction or None,
        "position": str(story.last_marks) if puzzle and not told.solved else None,
        "message": told.message,
    }


class Teller:
    """Tells one story after another, and explains each notation once."""

    def __init__(self, view: str | None) -> None:
        self._view = view
        self._explained: set[str] = set()

    def tell(self, story: Story) -> list[str]:
        entry = story.explanation.entry
        if not entry.puzzle:
            return [invalid_row(story)]
        # A step out of its solve can be followed only with the candidates in sight.
        alone = story.extent != "solve" and any(step.eliminations for step in story.steps)
        candidates = self._view == "candidates" if self._view else story.has_marks or alone
        start = draw(story.sudoku, cell_texts(story, 0, candidates))
        digits = len(str(len(story.steps)))
        steps = [
            line for n, step in enumerate(story.steps, 1) for line in step_lines(step, n, digits)
        ]
        end = end_lines(story) if story.fell_short or story.extent == "solve" else []
        parts = [
            [readable(place(entry)), *(start if steps or start != end else [])],
            self.notes(story),
            steps,
            end,
            wrap(ending(story)) if ending(story) else [],
        ]
        return [line for part in parts if part for line in ("", *part)][1:]

    def notes(self, story: Story) -> list[str]:
        notes = [note for note in story.notation() if note not in self._explained]
        self._explained.update(notes)
        return wrap(f"Notation: {' '.join(notes)}", rest="  ") if notes else []


def invalid_row(story: Story) -> str:
    told = story.explanation
    return f"{readable(place(told.entry))}: {highlight('invalid')}: {readable(told.message)}"


def step_lines(step: Step, number: int, digits: int = 1) -> list[str]:
    guess = step.technique == "guess"
    label, indent = f"{number:>{digits}}. ", " " * (digits + 2)
    first, *others = branches(step)
    lines = wrap(f">>> {first}" if guess else first, label, indent)
    lines += [line for branch in others for line in wrap(branch, indent + "  ", indent + "    ")]
    return list(map(highlight, lines)) if guess else lines


def end_lines(story: Story) -> list[str]:
    """The solution, or else the last position in a form that can be read back."""
    solved, size = story.explanation.solved, story.sudoku.size
    lines = draw(story.sudoku, cell_texts(story, len(story.positions) - 1, not solved))
    if solved or (4 <= size <= 9 and all(story.last_marks.candidates)):
        return lines
    return [*lines, "As a candidate string, which can be read back:", str(story.last_marks)]


def ending(story: Story) -> str:
    message, count = story.explanation.message, len(story.steps)
    if story.is_stuck and story.extent != "all":
        return f"{message} With --guess it goes on by search."
    if story.extent == "all" and not story.fell_short and count:
        return f"{count} {'step is' if count == 1 else 'steps are'} available. {message}".strip()
    return message
