"""What a visitor may ask of a race."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...models import InputError, suites
from ..requests import field

# Not the registry, which also has plug-ins, options, and backends that start other programs.
BACKENDS = {
    "deduction": "Steps that a person would take",
    "deduction:guess=true": "Basic steps, and guesses",
    "backtrack": "Plain backtracking",
    "fast": "Compiled, for the classic 9×9",
    "dlx": "Exact cover by dancing links",
    "sat": "A SAT solver",
    "cpsat": "OR-Tools' CP-SAT",
    "mip": "Integer programming",
    "colouring": "Exact graph colouring",
    "colouring:greedy=DSATUR": "Greedy colouring, with no proof",
    "bfs": "Breadth-first search",
    "astar": "Best-first search",
    "idastar": "Iterative deepening, compiled",
    "minimax": "The whole game tree",
    "alphabeta": "The game tree, pruned",
}
TASKS = ("solve", "unique", "count", "optimise")
_MOST_LIMIT_S = 60
_MOST_TEXT = 200_000
_MOST_LABEL = 200


@dataclass(frozen=True, kw_only=True)
class Selection:
    """A task on a bundled suite, or else on the puzzles that are written in `text`."""

    suite: str | None
    text: str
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
    return Selection(suite=suite, text=text, label=label, task=task)


def parse_race(values: Mapping[str, Any]) -> RaceRequest:
    solvers: list[Any] = field(values, "solvers", list)
    if not solvers or not all(isinstance(name, str) and name in BACKENDS for name in solvers):
        raise InputError(f"solvers must be some of {', '.join(BACKENDS)}")
    if not 0 < (time_limit := field(values, "time_limit", float)) <= _MOST_LIMIT_S:
        raise InputError(f"time_limit must be above 0, and at most {_MOST_LIMIT_S} seconds")
    return RaceRequest(parse_selection(values), list(dict.fromkeys(solvers)), float(time_limit))
