"""What a comparison yields."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...solvers import Judgement, Stop, Verdict


@dataclass(frozen=True, kw_only=True)
class Record:
    """One judged attempt: a line of `records.jsonl`."""

    puzzle: str
    solver: str
    repeat: int
    stop: Stop
    verdict: Verdict
    judgement: Judgement
    disputed: bool = False
    message: str = ""
    count: int
    solutions: Sequence[str]
    cost: int | None = None
    bound: int | None = None
    build_s: float
    solve_s: float
    cpu_s: float
    peak_mb: float | None
    stats: Mapping[str, int | float | str]
    host: str = ""
    pace_s: float | None = None

    def to_dict(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in self.__dataclass_fields__}


@dataclass(frozen=True, kw_only=True)
class Run:
    """A comparison, as its folder holds it."""

    info: dict[str, Any]
    """`run.json`: the format, the options, the machine, and the rows that could not be read."""
    puzzles: list[dict[str, Any]]
    """The lines of `puzzles.jsonl`."""
    records: list[Record] = field(default_factory=list)
    ratings: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The lines of `ratings.jsonl`, by the id of their puzzle."""
    folder: Path | None = None

    @property
    def ok(self) -> bool:
        """Whether there is no invalid row, no wrong answer and no disagreement."""
        return not self.info["invalid"] and not any(
            record.judgement is Judgement.WRONG or record.disputed for record in self.records
        )


def is_solved(record: Record) -> bool:
    """Whether it answered the question, and nothing speaks against the answer."""
    answered = record.judgement in (Judgement.CORRECT, Judgement.UNCONFIRMED)
    return answered and not record.disputed


def result_of(record: Record) -> str:
    """The judgement; or, where there was no answer, why not."""
    if record.disputed:
        return "disputed"
    gave_up = record.judgement is Judgement.NO_ANSWER and record.stop in (Stop.LIMIT, Stop.STUCK)
    if gave_up and record.cost is not None:
        return "unproved"
    return str(record.stop if record.judgement is Judgement.NO_ANSWER else record.judgement)


def stat(record: Record, key: str) -> float:
    """A counter that should be a number from 0 up; 0 if it is not."""
    value = record.stats.get(key, 0)
    return value if isinstance(value, int | float) and 0 < value < math.inf else 0


def planned_records(run: Run) -> int:
    """How many records the run has once it is finished."""
    options = run.info["options"]
    return len(run.puzzles) * len(options["solvers"]) * options["runs"]
