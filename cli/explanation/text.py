"""An explanation as text and as JSON."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from ...models import Literal
from ...models.formats.terminal import render_text
from ...solvers import Step
from ...workshop.explaining.steps import Story, branches
from ..output import highlight, place, readable, small_print, styled, wrap


def as_json(story: Story) -> dict[str, Any]:
    explanation, puzzle = story.explanation, story.explanation.entry.puzzle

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
        for step in explanation.steps
    ]
    marks = None if explanation.solved else story.last_marks
    return {
        "solved": explanation.solved,
        "steps": steps,
        "verdict": explanation.verdict,
        "stop": explanation.stop,
        "solution": puzzle.format(explanation.solution)
        if puzzle and explanation.solution
        else None,
        "contradiction": explanation.contradiction or None,
        "position": marks and str(marks),
        "message": explanation.message,
    }


class TextWriter:
    """Writes one explanation after another, and explains each notation once."""

    def __init__(self, view: str | None) -> None:
        self._view = view
        self._explained: set[str] = set()

    def lines(self, story: Story) -> list[str]:
        entry = story.explanation.entry
        if not story.has_grid:
            return refusal(story)
        # A step out of its solve can be followed only with the candidates in sight.
        alone = story.extent != "solve" and any(step.eliminations for step in story.steps)
        candidates = self._view == "candidates" if self._view else story.has_marks or alone
        start = render_text(story.grid.to_picture(), position_cells(story, 0, candidates))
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
    """The lines for an invalid row, or a puzzle with an unknown rule."""
    explanation = story.explanation
    finding = f"{highlight(explanation.verdict)}: {readable(explanation.message)}"
    head = f"{readable(place(explanation.entry))}: {finding}"
    return [head, *(f"  {line}" for line in small_print(explanation.entry))]


def step_lines(step: Step, number: int, digits: int = 1) -> list[str]:
    guess = step.technique == "guess"
    label, indent = f"{number:>{digits}}. ", " " * (digits + 2)
    first, *others = branches(step)
    lines = wrap(f">>> {first}" if guess else first, label, indent)
    lines += [line for branch in others for line in wrap(branch, indent + "  ", indent + "    ")]
    return list(map(highlight, lines)) if guess else lines


def end_lines(story: Story) -> list[str]:
    """The solution, or else the last position, if possible in a form that can be read back."""
    solved = story.explanation.solved
    lines = render_text(
        story.grid.to_picture(), position_cells(story, len(story.positions) - 1, not solved)
    )
    if solved:
        return lines
    if not (marks := story.last_marks):
        return [*lines, *wrap("This grid does not hold the rules, so it cannot be read back.")]
    if 4 <= story.shape.rows <= 9 and all(marks.candidates):
        return lines
    return [*lines, "As a candidate string, which can be read back:", str(marks)]


def position_cells(
    story: Story, done: int, candidates: bool, since: int | None = None
) -> list[str]:
    """The cells after `done` steps. From step `since`: `[5]` placed, `-5` removed, `*` pattern."""
    position, width = story.positions[done], len(str(story.shape.digits[-1]))
    placed: set[int] = set()
    pattern: set[int] = set()
    struck: defaultdict[int, set[int]] = defaultdict(set)
    for index in range(done if since is None else since, done):
        placed.update(literal.variable for literal in story.steps[index].placements)
        pattern.update(story.pattern_cells(story.steps[index]))
        for cell, digit, _ in story.struck(index) if candidates else ():
            struck[cell].add(digit)

    def text(cell: int) -> str:
        if (value := position.value(cell)) is not None:
            digit = str(value) if candidates else str(value).rjust(width)
            if cell in placed:
                return highlight(f"[{value}]")
            given = story.grid.givens[cell] is not None
            body = styled(digit, "1") if candidates or given else digit
        elif marks := position.candidates(cell):
            joined = ("," if width > 1 else "").join(map(str, marks))
            body = joined if candidates else ".".rjust(width)
        else:
            body = highlight("!")
        if lost := struck.get(cell):
            body += highlight("".join(f"-{digit}" for digit in sorted(lost)))
        if cell in pattern:
            return styled("*", "1;36") + body
        # Room for a bracket keeps the digits in their columns from step to step.
        return body if candidates or since is None else f" {body}"

    return list(map(text, story.cells))


def ending(story: Story) -> str:
    message, count = story.explanation.message, len(story.steps)
    if story.is_stuck and story.extent != "all":
        return f"{message} With --guess it goes on by search."
    if story.extent == "all" and not story.fell_short and count:
        return f"{count} {'step is' if count == 1 else 'steps are'} available. {message}".strip()
    return message
