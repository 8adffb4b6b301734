"""What the judged attempts on one puzzle come to, in words."""

from __future__ import annotations

from collections.abc import Sequence

from ...bench import Record
from ...bench.stats.times import is_solved
from ...models import Game, Puzzle
from ...solvers import Judgement


def verdict_of(puzzle: Puzzle, task: str, records: Sequence[Record]) -> dict[str, str]:
    """The `verdict`, and its `standing`: confirmed, unconfirmed, disputed or unknown."""
    if any(record.disputed for record in records):
        return {"verdict": "disputed", "standing": "disputed"}
    answers = list(filter(is_solved, records))
    if confirmed := [each for each in answers if each.judgement is Judgement.CORRECT]:
        return {"verdict": _answer(puzzle, task, confirmed[0]), "standing": "confirmed"}
    if answers:
        claim = _answer(puzzle, task, answers[0])
        return {"verdict": f"{claim} (unconfirmed)", "standing": "unconfirmed"}
    return {"verdict": "unknown", "standing": "unknown"}


def _answer(puzzle: Puzzle, task: str, record: Record) -> str:
    """Only what the task asked for was judged, whatever else the solver claims."""
    if not record.count:
        return "no solution"
    if task == "optimise" and record.cost is not None:
        return f"{'score' if isinstance(puzzle, Game) else 'best cost'} {record.cost}"
    if task == "unique":
        return str(record.verdict)
    if task == "count":
        return f"{puzzle.counted or 'solutions'}: {record.count:,}"
    return "solved"
