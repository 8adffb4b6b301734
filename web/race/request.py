"""What a visitor may ask of a race: its puzzles, task and backends."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...bench.running.plan import query_for
from ...models import Entry, Game, InputError, Puzzle, suites
from ...models.formats.inputs import read_suite
from ...solvers import Find, Solver, get_solver
from ...solvers.defaults import rivals
from ...solvers.outcome import query_on
from ...solvers.runner.attempt import refusal_of
from ..puzzles.texts import entries_in
from ..requests import field
from ..wording import for_the_page

# Not the registry, which also has plug-ins, options, and backends that start other programs.
BACKENDS = (
    *("deduction", "deduction:guess=true", "backtrack", "fast", "cp", "dlx", "sat", "cpsat", "mip"),
    *("colouring", "colouring:greedy=DSATUR", "bfs", "astar", "idastar", "minimax", "alphabeta"),
)
TASKS = ("solve", "unique", "count", "optimise")
_MOST_LIMIT_S = 60
_MOST_TEXT = 200_000
_MOST_LABEL = 200
_MOST_PUZZLES = 100
_PASTED = "pasted"


@dataclass(frozen=True, kw_only=True)
class Selection:
    """A task on a bundled suite, or else on the puzzles that are written in `text`."""

    suite: str | None
    text: str
    family: str | None
    """That of the text, if it cannot be detected."""
    label: str
    task: str | None


@dataclass(frozen=True)
class RaceRequest:
    selection: Selection
    solvers: list[str]
    time_limit: float


def parse_selection(values: Mapping[str, Any]) -> Selection:
    suite, text, task = (values.get(key) for key in ("suite", "text", "task"))
    if (suite is None) == (text is None):
        raise InputError("give either a suite or a text")
    if suite not in (None, *suites()):
        raise InputError(f"suite must be one of {', '.join(suites())}")
    if task not in (None, *TASKS):
        raise InputError(f"task must be one of {', '.join(TASKS)}")
    if len(text := field(values, "text", str, "")) > _MOST_TEXT:
        raise InputError(f"that is over {_MOST_TEXT:,} characters; use `puzzlebench compare`")
    label = field(values, "label", str, "")[:_MOST_LABEL].encode(errors="replace").decode()
    family = field(values, "family", str, "") or None
    return Selection(suite=suite, text=text, family=family, label=label, task=task)


def parse_race(values: Mapping[str, Any]) -> RaceRequest:
    solvers: list[Any] = field(values, "solvers", list)
    if not solvers or not all(isinstance(name, str) and name in BACKENDS for name in solvers):
        raise InputError(f"solvers must be some of {', '.join(BACKENDS)}")
    if not 0 < (time_limit := field(values, "time_limit", float)) <= _MOST_LIMIT_S:
        raise InputError(f"time_limit must be above 0, and at most {_MOST_LIMIT_S} seconds")
    return RaceRequest(parse_selection(values), list(dict.fromkeys(solvers)), float(time_limit))


def entries_for(selection: Selection) -> list[Entry]:
    """The selected entries. Some may be invalid, but if all are, it raises InputError."""
    if selection.suite:
        return read_suite(selection.suite, {})
    entries = entries_in(selection.text, _PASTED, {"family": selection.family})
    if len(entries) > _MOST_PUZZLES:
        raise InputError(
            f"a race takes {_MOST_PUZZLES} puzzles at most; `puzzlebench compare` takes more"
        )
    if not any(entry.puzzle for entry in entries):
        raise InputError("\n".join(invalid_rows(entries)))
    label = selection.label if len(entries) == 1 else ""
    return [replace(entry, suite=_PASTED, name=entry.name or label) for entry in entries]


def invalid_rows(entries: Sequence[Entry]) -> list[str]:
    return [f"{each.source}: {for_the_page(each.error)}" for each in entries if not each.puzzle]


def describe_entrants(selection: Selection) -> dict[str, Any]:
    """The tasks and backends on offer. An unsuitable task is replaced by the default."""
    entries = entries_for(selection)
    puzzles = [entry.puzzle for entry in entries if entry.puzzle]
    tasks = tasks_for(puzzles)
    task = selection.task if selection.task and selection.task in tasks else tasks[0]
    query, usual = query_for(task, None), rivals(puzzles)
    backends = [
        {"name": name, "description": (type(solver).__doc__ or "").partition("\n")[0]}
        | {"usual": name in usual, "refusal": _refusal(solver, puzzles, query)}
        for name, solver in zip(BACKENDS, map(get_solver, BACKENDS), strict=True)
    ]
    rows = {"puzzles": len(puzzles), "invalid": invalid_rows(entries)}
    return rows | {"tasks": tasks, "task": task, "backends": backends}


def tasks_for(puzzles: Sequence[Puzzle]) -> list[str]:
    if any(isinstance(puzzle, Game) for puzzle in puzzles):
        return ["optimise"]
    if any(puzzle.has_cost for puzzle in puzzles):
        return ["optimise", "solve", "count"]
    return ["solve", "unique", "count"]


def _refusal(solver: Solver, puzzles: Sequence[Puzzle], query: Find) -> str | None:
    """Why the backend cannot race, or None if it takes any of the puzzles."""
    reason = None
    for puzzle in puzzles:
        if not (reason := refusal_of(solver, puzzle, query_on(puzzle, query))):
            return solver.unavailable()
    return reason
