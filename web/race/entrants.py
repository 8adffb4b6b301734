"""The puzzles of a race, and the backends that can take them. This runs in a worker."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...models import Entry, Game, InputError, Puzzle
from ...models.formats.inputs import read_bytes, read_suite
from ...solvers import Find, get_solver
from ...solvers.defaults import rivals
from ...solvers.outcome import query_on
from ...solvers.runner.attempt import refusal_of
from .request import BACKENDS, Selection

_MOST_PUZZLES = 100
_PASTED = "pasted"


def entries_for(selection: Selection) -> list[Entry]:
    """Each has a puzzle."""
    if selection.suite:
        return read_suite(selection.suite, {})
    entries = read_bytes(selection.text.encode(errors="replace"), _PASTED, {})
    if len(entries) > _MOST_PUZZLES:
        raise InputError(
            f"a race takes {_MOST_PUZZLES} puzzles at most; `puzzlebench compare` takes more"
        )
    if invalid := next((entry for entry in entries if entry.puzzle is None), None):
        raise InputError(f"{invalid.source}: {invalid.error}")
    label = selection.label if len(entries) == 1 else ""
    return [replace(entry, suite=_PASTED, name=entry.name or label) for entry in entries]


def entrants(selection: Selection) -> dict[str, Any]:
    """A task that does not suit the puzzles gives way to the first that does."""
    from ...bench.running.plan import query_for

    entries = entries_for(selection)
    puzzles = [entry.puzzle for entry in entries if entry.puzzle]
    tasks = tasks_for(puzzles)
    task = selection.task if selection.task and selection.task in tasks else tasks[0]
    query, usual = query_for(task, None), rivals(puzzles)
    backends = [
        {"name": name, "description": description, "usual": name in usual}
        | {"refusal": _refusal(name, puzzles, query)}
        for name, description in BACKENDS.items()
    ]
    return {"puzzles": len(puzzles), "tasks": tasks, "task": task, "backends": backends}


def tasks_for(puzzles: Sequence[Puzzle]) -> list[str]:
    if any(isinstance(puzzle, Game) for puzzle in puzzles):
        return ["optimise"]
    if any(puzzle.has_cost for puzzle in puzzles):
        return ["optimise", "solve", "count"]
    return ["solve", "unique", "count"]


def _refusal(name: str, puzzles: Sequence[Puzzle], query: Find) -> str | None:
    """None if it takes any of the puzzles."""
    solver, reason = get_solver(name), None
    for puzzle in puzzles:
        if not (reason := refusal_of(solver, puzzle, query_on(puzzle, query))):
            return solver.unavailable()
    return reason
