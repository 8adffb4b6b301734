"""An explanation as text and as JSON."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ...models import Literal
from ...solvers import Step
from ...workshop.explaining.steps import Story, branches
from ..grid import draw
from ..output import highlight, place, readable, small_print, wrap
from ..stepper.cells import cell_texts


def as_json(story: Story) -> dict[str, Any]:
    told, puzzle = story.explanation, story.explanation.entry.puzzle

    def name(cell: int) -> str:
        assert puzzle
        return puzzle.variable_name(cell)

    def facts(literals: Iterable[Literal]) -> list[str]:
        return [f"{name(cell)}={digit}" for cell, digit, _ in story.on_grid(literals)]

    def off_grid(step: Step) -> list[str]:
        changes = ("=", step.placements), ("≠", step.eliminations)
        return [
            f"{name(variable)}{sign}{value}"
            for sign, literals in changes
            for variable, value, _ in literals
            if variable not in story.cells
        ]

    steps = [
        {
            "technique": step.technique,
            "placements": facts(step.placements),
            "eliminations": facts(step.eliminations),
            "auxiliary": off_grid(step),
            "cells": list(map(name, story.pattern_cells(step))),
            "text": step.text,
        }
        for step in told.steps
    ]
    marks = None if told.solved else story.last_marks
    return {
        "solved": told.solved,
        "steps": steps,
        "verdict": told.verdict,
        "stop": told.stop,
        "solution": puzzle.format(told.solution) if puzzle and told.solution else None,
        "contradiction": told.contradiction or None,
        "position": marks and str(marks),
        "message": told.message,
    }


class Teller:
    """Tells one story after another, and explains each notation once."""

    def __init__(self, view: str | None) -> None:
        self._view = view
        self._explained: set[str] = set()

    def tell(self, story: Story) -> list[str]:
        entry = story.explanation.entry
        if not story.has_grid:
            return refusal(story)
        # A step out of its solve can be followed only with the candidates in sight.
        alone = story.extent != "solve" and any(step.eliminations for step in story.steps)
        candidates = self._view == "candidates" if self._view else story.has_marks or alone
        start = draw(story.shape, cell_texts(story, 0, candidates))
        digits = len(str(len(story.steps)))
        steps = [
            line for n, step in enumerate(story.steps, 1) for line in step_lines(step, n, digits)
        ]
        end = end_lines(story) if story.fell_short or story.extent == "solve" else []
        rules = [line for note in small_print(entry) for line in wrap(note, rest="  ")]
        parts = [
            [readable(place(entry)), *rules, *(start if steps or start != end else [])],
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


def refusal(story: Story) -> list[str]:
    """For an invalid row, or a puzzle with an unknown rule."""
    told = story.explanation
    head = f"{readable(place(told.entry))}: {highlight(told.verdict)}: {readable(told.message)}"
    return [head, *(f"  {line}" for line in small_print(told.entry))]


def step_lines(step: Step, number: int, digits: int = 1) -> list[str]:
    guess = step.technique == "guess"
    label, indent = f"{number:>{digits}}. ", " " * (digits + 2)
    first, *others = branches(step)
    lines = wrap(f">>> {first}" if guess else first, label, indent)
    lines += [line for branch in others for line in wrap(branch, indent + "  ", indent + "    ")]
    return list(map(highlight, lines)) if guess else lines


def end_lines(story: Story) -> list[str]:
    """The solution, or else the last position: unless a variant's, so that it can be read back."""
    solved = story.explanation.solved
    lines = draw(story.shape, cell_texts(story, len(story.positions) - 1, not solved))
    if solved:
        return lines
    if not (marks := story.last_marks):
        return [*lines, *wrap("This grid does not hold the rules, so it cannot be read back.")]
    if 4 <= story.shape.rows <= 9 and all(marks.candidates):
        return lines
    return [*lines, "As a candidate string, which can be read back:", str(marks)]


def ending(story: Story) -> str:
    message, count = story.explanation.message, len(story.steps)
    if story.is_stuck and story.extent != "all":
        return f"{message} With --guess it goes on by search."
    if story.extent == "all" and not story.fell_short and count:
        return f"{count} {'step is' if count == 1 else 'steps are'} available. {message}".strip()
    return message
