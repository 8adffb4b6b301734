"""Judges stored records again, together with answers that came later or from another run."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ...models import Entry, Model, Puzzle, Solution
from ...models.core.registry import restore
from ...models.python.stored_model import model_of
from ...solvers import Attempt, Judgement, Outcome, Ruling
from .run import Record

_NO_SOLUTION = (-(2**31),)
_ENTRY_KEYS = "source", "suite", "name", "known_count", "known_cost", "warning", "parameters"


def restored_entry(line: dict[str, Any]) -> Entry | None:
    """The entry of a stored puzzle, or None if the puzzle cannot be rebuilt exactly."""
    puzzle = model_of(line["puzzle"]) if line["family"] == Model.family else restore(line)
    if puzzle is None or any(line.get(key) != value for key, value in puzzle.to_dict().items()):
        return None
    return Entry(
        puzzle=puzzle,
        known_solutions=tuple(_parsed(puzzle, line.get("known_solutions", []))),
        **{key: line[key] for key in _ENTRY_KEYS if key in line},
    )


def known_answers(entry: Entry) -> dict[str, Any]:
    """What the input knew, as keywords for `judge`."""
    return {key: getattr(entry, key) for key in ("known_solutions", "known_count", "known_cost")}


def as_attempt(puzzle: Puzzle, record: Record, backend: str) -> Attempt:
    solutions = _parsed(puzzle, record.solutions)
    if record.judgement is Judgement.WRONG:
        # Its fault may lie in a solution that was not stored. It must still confirm nothing.
        solutions.append(_NO_SOLUTION if puzzle.check(()) else ())
    count = max(record.count, len(solutions))
    outcome = Outcome(record.stop, solutions, count=count, cost=record.cost, bound=record.bound)
    return Attempt(solver=record.solver, backend=backend, outcome=outcome, auto=record.auto)


def rejudged(record: Record, ruling: Ruling) -> Record:
    """The record under a new ruling. Not all solutions are stored, so it needs new evidence."""
    informed = ruling.disputed or ruling.judgement in (Judgement.WRONG, Judgement.CORRECT)
    if record.judgement is Judgement.WRONG or not (informed or record.disputed):
        return record
    new = {"judgement": ruling.judgement, "disputed": ruling.disputed, "message": ruling.reason}
    return record if all(getattr(record, k) == new[k] for k in new) else replace(record, **new)


def _parsed(puzzle: Puzzle, texts: Iterable[str]) -> list[Solution]:
    try:
        return list(map(puzzle.parse, texts))
    except ValueError:  # a family that cannot read its own format
        return []
