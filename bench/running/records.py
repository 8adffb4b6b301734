"""From the attempts on one puzzle to its records."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import replace

from ...models import Entry, Puzzle
from ...solvers import Attempt, Find, Judgement, Outcome, Ruling, Solver, judge
from ...solvers.runner.attempt import attempt_by
from ...solvers.runner.task_queue import Attempts
from ..storage.run import Record

_STORED_SOLUTIONS = 10
_NO_SOLUTION = (-(2**31),)


def judged(
    entry: Entry,
    puzzle: Puzzle,
    puzzle_id: str,
    query: Find,
    attempts: Attempts,
    host: str,
    earlier: Sequence[tuple[Solver, Record]],
) -> tuple[list[Record], list[Record]]:
    """The `earlier` records, from before a run was resumed, judged again; and the new records."""
    rulings = judge(
        puzzle,
        query,
        [*(_recalled(puzzle, *each) for each in earlier), *attempts.values()],
        known_solutions=entry.known_solutions,
        known_count=entry.known_count,
        known_cost=entry.known_cost,
    )
    old = [_revised(record, ruling) for (_, record), ruling in zip(earlier, rulings, strict=False)]
    new = [
        _record(puzzle, puzzle_id, repeat, attempt, ruling, host)
        for ((_, repeat), attempt), ruling in zip(
            attempts.items(), rulings[len(old) :], strict=True
        )
    ]
    return old, new


def _record(
    puzzle: Puzzle, puzzle_id: str, repeat: int, attempt: Attempt, ruling: Ruling, host: str
) -> Record:
    outcome = attempt.outcome
    return Record(
        puzzle=puzzle_id,
        solver=sys.intern(attempt.solver),
        repeat=repeat,
        stop=outcome.stop,
        verdict=outcome.verdict,
        judgement=ruling.judgement,
        disputed=ruling.disputed,
        message=sys.intern(ruling.reason or outcome.message),
        count=outcome.count,
        solutions=list(map(puzzle.format, outcome.solutions[:_STORED_SOLUTIONS])),
        cost=outcome.cost,
        bound=outcome.bound,
        build_s=round(attempt.build_s, 9),
        solve_s=round(attempt.solve_s, 9),
        cpu_s=round(attempt.cpu_s, 9),
        peak_mb=attempt.peak_mb and round(attempt.peak_mb, 1),
        stats={sys.intern(key): value for key, value in outcome.stats.items()},
        host=host,
        pace_s=attempt.pace_s and round(attempt.pace_s, 9),
    )


def _recalled(puzzle: Puzzle, solver: Solver, record: Record) -> Attempt:
    try:
        solutions = list(map(puzzle.parse, record.solutions))
    except ValueError:  # a family that cannot read its own format
        solutions = []
    if record.judgement is Judgement.WRONG:
        # Its fault may lie in a solution that was not stored. It must stay no witness.
        solutions.append(_NO_SOLUTION if puzzle.check(()) else ())
    count = max(record.count, len(solutions))
    outcome = Outcome(record.stop, solutions, count=count, cost=record.cost, bound=record.bound)
    return attempt_by(solver, outcome)


def _revised(record: Record, ruling: Ruling) -> Record:
    """Only the first solutions were stored, so a lack of evidence now changes nothing."""
    informed = ruling.disputed or ruling.judgement in (Judgement.WRONG, Judgement.CORRECT)
    if record.judgement is Judgement.WRONG or not (informed or record.disputed):
        return record
    return replace(
        record, judgement=ruling.judgement, disputed=ruling.disputed, message=ruling.reason
    )
