"""An explanation as text and as JSON."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from ...models import Literal
from ...models.formats.terminal import render_text
from ...solvers import Step
from ...workshop.explaining.steps import Walkthrough, branches
from ..output import highlight, place, readable, small_print, styled, wrap


def as_json(walkthrough: Walkthrough) -> dict[str, Any]:
    explanation, puzzle = walkthrough.explanation, walkthrough.explanation.entry.puzzle

    def name(cell: int) -> str:
        assert puzzle
        return puzzle.variable_name(cell)

    def facts(literals: Iterable[Literal]) -> list[str]:
        return [f"{name(cell)}={digit}" for cell, digit, _ in walkthrough.on_grid(literals)]

    def off_grid(step: Step) -> list[str]:
        changes = ("=", step.placements), ("≠", step.eliminations)
        return [
            f"{name(variable)}{sign}{value}"
            for sign, literals in changes
            for variable, value, _ in literals
            if variable not in walkthrough.cells
        ]

    steps = [
        {
            "technique": step.technique,
            "placements": facts(step.placements),
            "eliminations": facts(step.eliminations),
            "auxiliary": off_grid(step),
            "cells": list(map(name, walkthrough.pattern_cells(step))),
            "text": step.text,
        }
        for step in explanation.steps
    ]
    marks = None if explanation.solved else walkthrough.last_marks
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

    def lines(self, walkthrough: Walkthrough) -> list[str]:
        entry = walkthrough.explanation.entry
        if not walkthrough.has_grid:
            return refusal(walkthrough)
        # A step out of its solve can be followed only with the candidates in sight.
        alone = walkthrough.extent != "solve" and any(
            step.eliminations for step in walkthrough.steps
        )
        candidates = self._view == "candidates" if self._view else walkthrough.has_marks or alone
        start = render_text(
            walkthrough.grid.to_picture(), position_cells(walkthrough, 0, candidates)
        )
        digits = len(str(len(walkthrough.steps)))
        steps = [
            line
            for n, step in enumerate(walkthrough.steps, 1)
            for line in step_lines(step, n, digits)
        ]
        end = (
            end_lines(walkthrough)
            if walkthrough.fell_short or walkthrough.extent == "solve"
            else []
        )
        rules = [line for note in small_print(entry) for line in wrap(note, rest="  ")]
        parts = [
            [readable(place(entry)), *rules, *(start if steps or start != end else [])],
            self.notes(walkthrough),
            steps,
            end,
            wrap(ending(walkthrough)) if ending(walkthrough) else [],
        ]
        return [line for part in parts if part for line in ("", *part)][1:]

    def notes(self, walkthrough: Walkthrough) -> list[str]:
        notes = [note for note in walkthrough.notation() if note not in self._explained]
        self._explained.update(notes)
        return wrap(f"Notation: {' '.join(notes)}", rest="  ") if notes else []


def refusal(walkthrough: Walkthrough) -> list[str]:
    """The lines for an invalid row, or a puzzle with an unknown rule."""
    explanation = walkthrough.explanation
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


def end_lines(walkthrough: Walkthrough) -> list[str]:
    """The solution, or else the last position, if possible in a form that can be read back."""
    solved = walkthrough.explanation.solved
    lines = render_text(
        walkthrough.grid.to_picture(),
        position_cells(walkthrough, len(walkthrough.positions) - 1, not solved),
    )
    if solved:
        return lines
    if not (marks := walkthrough.last_marks):
        return [*lines, *wrap("This grid does not hold the rules, so it cannot be read back.")]
    if 4 <= walkthrough.shape.rows <= 9 and all(marks.candidates):
        return lines
    return [*lines, "As a candidate string, which can be read back:", str(marks)]


def position_cells(
    walkthrough: Walkthrough, done: int, candidates: bool, since: int | None = None
) -> list[str]:
    """The cells after `done` steps. From step `since`: `[5]` placed, `-5` removed, `*` pattern."""
    position, width = walkthrough.positions[done], len(str(walkthrough.shape.digits[-1]))
    placed: set[int] = set()
    pattern: set[int] = set()
    struck: defaultdict[int, set[int]] = defaultdict(set)
    for index in range(done if since is None else since, done):
        placed.update(literal.variable for literal in walkthrough.steps[index].placements)
        pattern.update(walkthrough.pattern_cells(walkthrough.steps[index]))
        for cell, digit, _ in walkthrough.struck(index) if candidates else ():
            struck[cell].add(digit)

    def text(cell: int) -> str:
        if (value := position.value(cell)) is not None:
            digit = str(value) if candidates else str(value).rjust(width)
            if cell in placed:
                return highlight(f"[{value}]")
            given = walkthrough.grid.givens[cell] is not None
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

    return list(map(text, walkthrough.cells))


def ending(walkthrough: Walkthrough) -> str:
    message, count = walkthrough.explanation.message, len(walkthrough.steps)
    if walkthrough.is_stuck and walkthrough.extent != "all":
        return f"{message} With --guess it goes on by search."
    if walkthrough.extent == "all" and not walkthrough.fell_short and count:
        return f"{count} {'step is' if count == 1 else 'steps are'} available. {message}".strip()
    return message
