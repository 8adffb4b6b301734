"""The JSON protocol: an object a line in each direction, for any family and any task."""

from __future__ import annotations

import json
import operator
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from ....models import Model, Puzzle, Solution
from ....models.core.puzzle import ModelPuzzle
from ....models.core.registry import owner_of
from ...outcome import Find, Optimise, Outcome, Stop, query_on
from ...runner.attempt import costed

_KEEP = 10


@dataclass
class _Answer:
    """What a program prints. A key that it leaves out makes no claim."""

    solutions: list[str | list[int]] = field(default_factory=list)
    solution: str | list[int] | None = None
    count: int | None = None
    complete: bool = False
    cost: int | None = None
    bound: int | None = None
    unsupported: bool = False
    message: str = ""
    stats: dict[str, int | float | str] = field(default_factory=dict)


def line_for(puzzle: Puzzle, query: Find) -> str:
    """`Puzzle.to_dict()` with the question, and with the Model where that is its statement."""
    query = query_on(puzzle, query)
    task = {1: "solve", 2: "unique"}.get(query.limit or 0, "count")
    task = "optimise" if isinstance(query, Optimise) else task
    request = puzzle.to_dict() | {"task": task, "limit": query.limit, "keep": _KEEP}
    if isinstance(puzzle, ModelPuzzle) or ("model" in puzzle.views and not owner_of(puzzle.family)):
        request["model"] = _model(puzzle.model())
    return json.dumps(request, default=operator.index)  # a Model may hold numpy's integers


def _model(model: Model) -> dict[str, Any]:
    return {
        "domains": list(map(_intervals, model.domains)),
        "decisions": model.decisions,
        "objective": model.objective and _fields(model.objective),
        "constraints": [
            {"kind": type(each).__name__} | _fields(each) for each in model.constraints
        ],
    }


def _fields(constraint: Any) -> dict[str, Any]:
    return {name: getattr(constraint, name) for name in constraint.__dataclass_fields__}


def _intervals(domain: Sequence[int]) -> list[tuple[int, int]]:
    if domain and domain[-1] - domain[0] + 1 == len(domain):
        return [(domain[0], domain[-1])]
    runs = [list(run) for _, run in groupby(enumerate(domain), lambda pair: pair[1] - pair[0])]
    return [(run[0][1], run[-1][1]) for run in runs]


def read_answer(puzzle: Puzzle, query: Find, line: str) -> Outcome:
    """What a line claims. The judge checks it like any other Outcome."""
    import msgspec

    query = query_on(puzzle, query)
    try:
        answer = msgspec.json.decode(line, type=_Answer)
        shown = [*([] if answer.solution is None else [answer.solution]), *answer.solutions]
        if answer.solution in answer.solutions:
            del shown[0]
        solutions = [_solution(puzzle, each) for each in shown]
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        return Outcome(Stop.ERROR, message=f"it printed {line[:100]!r}, not an answer: {error}")
    if answer.unsupported:
        return Outcome(Stop.UNSUPPORTED, message=answer.message or "it does not take this puzzle")
    count = len(solutions) if answer.count is None else answer.count
    if count < len(solutions) or (count and not solutions and query.limit == 1):
        message = f"it printed a count of {count}, and {len(solutions)} solutions"
        return Outcome(Stop.ERROR, solutions, message=message)
    # Past the limit it need not have searched, so only a best solution can be claimed there.
    is_proved = answer.complete and (isinstance(query, Optimise) or not query.is_met(count))
    stop = Stop.COMPLETE if is_proved else Stop.LIMIT if query.is_met(count) else Stop.STUCK
    outcome = Outcome(
        stop,
        solutions,
        count=max(min(count, query.limit or count), len(solutions)),
        cost=answer.cost,
        bound=answer.bound,
        stats=answer.stats,
        message=answer.message or 'it did not say "complete": true' * (stop is Stop.STUCK),
    )
    return costed(puzzle, query, outcome)


def _solution(puzzle: Puzzle, written: str | list[int]) -> Solution:
    return puzzle.parse(written) if isinstance(written, str) else tuple(written)
