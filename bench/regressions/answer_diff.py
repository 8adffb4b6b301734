"""What changed in one solver's answer to one puzzle."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ...solvers import Judgement, Stop
from ..reports.formatting import duration
from ..stats.times import is_solved, result_of
from ..storage.run import Record


def changed_answer(
    old: Sequence[Record], new: Sequence[Record], limit: int | None, time_limit: float | None
) -> tuple[str, str] | None:
    """The kind of change in one solver's answer to one puzzle, and a message."""

    def faults(records: Sequence[Record]) -> list[Record]:
        return [r for r in records if r.judgement is Judgement.WRONG or r.disputed]

    def claims(records: Sequence[Record]) -> set[str]:
        return {_claim(record, limit) for record in records}

    if faulty := faults(new):
        if claims(faulty) <= claims(faults(old)):
            return "note", f"still {result_of(faulty[0])}"
        then = f"was {result_of(old[0])}, " if old else ""
        return "answer", f"{then}is now {result_of(faulty[0])}: {faulty[0].message}"
    solved_then, solved_now = list(filter(is_solved, old)), list(filter(is_solved, new))
    if solved_then and solved_now:
        before, after = claims(solved_then), claims(solved_now)
        if after - before:
            return "answer", f"was {min(before)}, is now {min(after - before)}"
    if not old:
        return None
    if solved_now and (faults(old) or not solved_then):
        return "fixed", f"was {result_of((faults(old) or old)[0])}, is now solved"
    lost = [record for record in new if not is_solved(record)]
    # One that failed now and then may do so again, but not most of the time.
    mostly_lost = 2 * len(solved_then) > len(old) and 2 * len(lost) >= len(new)
    if mostly_lost or (lost and len(solved_then) == len(old)):
        slowest = max(record.build_s + record.solve_s for record in solved_then)
        message = f"was solved in {duration(slowest)}, is now {result_of(lost[0])}"
        # What only just made the limit may miss it by chance.
        if all(r.stop is Stop.TIMEOUT for r in lost) and slowest > (time_limit or 0) / 1.8:
            return "note", f"{message}, but the limit left it little room"
        return "lost", message + (f": {lost[0].message}" if lost[0].message else "")
    return None


def changed_quality(old: Sequence[Record], new: Sequence[Record]) -> tuple[str, str] | None:
    """The same for a cost that is not proved the best, where less is better."""
    if not old or any(map(is_solved, [*old, *new])):
        return None
    was, now = (
        min((r.cost for r in records if r.cost is not None), default=math.inf)
        for records in (old, new)
    )
    if was == now:
        return None
    before, after = ("no solution" if c == math.inf else f"a cost of {c}" for c in (was, now))
    message = f"found {before}, now {after}"
    # How far a search gets before the limit is a matter of chance.
    cut_off = [r.stop is Stop.TIMEOUT for r in [*old, *new]]
    if all(cut_off) or (any(cut_off) and now < math.inf):
        return "note", f"{message}, by the time limit"
    return "better" if now < was else "worse", message


def _claim(record: Record, limit: int | None) -> str:
    """Where there are several solutions, which are shown is no part of the answer."""
    if record.cost is not None:
        return f"{'a best' if record.stop is Stop.COMPLETE else 'a'} cost of {record.cost}"
    if limit == 1 and record.count:
        return "a solution"
    if limit and record.count >= limit:
        return f"{record.verdict} (at least {limit})"
    count = f"{'exactly' if record.stop is Stop.COMPLETE else 'at least'} {record.count}"
    is_whole = record.stop is Stop.COMPLETE and record.count == len(record.solutions) == 1
    return f"{record.verdict} ({record.solutions[0] if is_whole else count})"
