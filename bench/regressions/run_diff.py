"""`diff` compares two runs: what each covers, their answers, and their speed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...models import InputError
from ...models.core.wording import plural
from ...solvers import Judgement, Stop
from ..reports.formatting import duration, label, limit_text, listing
from ..stats.optima import best_cost, is_game
from ..storage.run import (
    Record,
    Run,
    have_other_states,
    is_solved,
    on_clock,
    planned_records,
    result_of,
)

DEFAULT_TOLERANCE = 0.3


@dataclass(frozen=True, kw_only=True)
class Change:
    """One difference between two runs."""

    kind: str
    """The regressions answer, lost, worse, slower and missing; or fixed, better, faster or note."""
    solver: str = ""
    source: str = ""
    """The puzzle or suite, if it is about one."""
    message: str
    ratio: float | None = None
    """The new time over the old."""

    @property
    def regression(self) -> bool:
        return self.kind in ("answer", "lost", "worse", "slower", "missing")


@dataclass(frozen=True, kw_only=True)
class Diff:
    """The differences between two runs. It is `ok` if none is a regression."""

    changes: Sequence[Change]
    compared: int
    """The pairs of a puzzle and a solver that both runs have."""

    @property
    def ok(self) -> bool:
        return not any(change.regression for change in self.changes)


def diff(
    old: Run, new: Run, *, tolerance: float = DEFAULT_TOLERANCE, require_solvers: bool = False
) -> Diff:
    """Changed answers, and changes of speed that are clear and more than `tolerance` (0.3 is 30%).

    Puzzles are matched by id and solvers by name. With `require_solvers`, it is a regression if a
    solver of the old run is not in the new one.
    """
    from .speed_diff import speed_changes  # numpy is slow to import

    if not tolerance >= 0:
        raise InputError(f"the tolerance must be from 0 up, not {tolerance}")
    lines = {p["id"]: p for p in new.puzzles}
    kept = {p["id"]: p for p in old.puzzles if not have_other_states(p, lines.get(p["id"], p))}
    old = replace(
        old, puzzles=[*kept.values()], records=[r for r in old.records if r.puzzle in kept]
    )
    before, after = (run.info["options"] for run in (old, new))
    costed = {p["id"] for p in old.puzzles if "optimum" in p} & {p["id"] for p in new.puzzles}
    # Without costs, to optimise is to solve.
    one_optimises = (before["task"] == "optimise") != (after["task"] == "optimise")
    if before.get("limit") != after.get("limit") or (costed and one_optimises):
        tasks = [f"{o['task']} (up to {o.get('limit') or 'all'})" for o in (before, after)]
        raise InputError(f"the runs ask different questions: {' and '.join(tasks)}")
    was, now = _by_pair(old), _by_pair(new)
    if not (shared := [pair for pair in now if pair in was]):
        if set(before["solvers"]).isdisjoint(after["solvers"]):
            raise InputError("the runs have no solver in common; solvers are matched by name")
        why = "; copies match only with the same --permute and --seed"
        permuted = before.get("permute") or after.get("permute")
        raise InputError(f"the runs have no result in common{why if permuted else ''}")
    where = {puzzle["id"]: label(puzzle) for puzzle in new.puzzles}
    changes = list(_coverage(old, new))
    for name in before["solvers"] if require_solvers else ():
        if name not in after["solvers"]:
            changes.append(Change(kind="missing", solver=name, message="the new run lacks it"))
    for (puzzle, solver), records in now.items():
        earlier = was.get((puzzle, solver), [])
        found = _changed_answer(earlier, records, after.get("limit"), after["time_limit"])
        if found := found or _changed_quality(lines[puzzle], earlier, records):
            kind, message = found
            changes.append(Change(kind=kind, solver=solver, source=where[puzzle], message=message))
    if before.get("clock", "wall") != after.get("clock", "wall"):
        old, new = on_clock(old, "cpu"), on_clock(new, "cpu")
    changes += (Change(**fields) for fields in speed_changes(old, new, tolerance))
    changes.sort(key=lambda change: not change.regression)
    return Diff(changes=changes, compared=len(shared))


def _by_pair(run: Run) -> dict[tuple[str, str], list[Record]]:
    found: dict[tuple[str, str], list[Record]] = {}
    for record in run.records:
        found.setdefault((record.puzzle, record.solver), []).append(record)
    return found


def _coverage(old: Run, new: Run) -> Iterator[Change]:
    if len(new.records) < (planned := planned_records(new)):
        message = f"the new run is unfinished: it has {len(new.records)} of {planned} records"
        yield Change(kind="missing", message=message)
    if (rows := len(new.info["invalid"]) - len(old.info["invalid"])) > 0:
        yield Change(kind="missing", message=f"{plural(rows, 'more row')} could not be read")
    for name, one, other in ("old", old, new), ("new", new, old):
        ids, solvers = {puzzle["id"] for puzzle in other.puzzles}, other.info["options"]["solvers"]
        alone = [each for each in one.info["options"]["solvers"] if each not in solvers]
        if count := sum(puzzle["id"] not in ids for puzzle in one.puzzles):
            alone.append(plural(count, "puzzle"))
        if alone:
            yield Change(kind="note", message=f"only the {name} run has {listing(alone, 10)}")
    facts = [
        {
            "time limit": limit_text(run.info["options"]["time_limit"]),
            "the clock": run.info["options"].get("clock", "wall"),
            "jobs": run.info["options"].get("jobs"),
            "processor": run.info["machine"].get("processor"),
            **run.info["versions"],
        }
        for run in (old, new)
    ]
    for key, value in facts[1].items():
        if facts[0].get(key, value) != value:
            yield Change(kind="note", message=f"{key} was {facts[0][key]} and is now {value}")


def _changed_answer(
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
        # What finished just inside the limit may miss it by chance.
        if all(r.stop is Stop.TIMEOUT for r in lost) and slowest > (time_limit or 0) / 1.8:
            return "note", f"{message}, but it was close to the limit"
        return "lost", message + (f": {lost[0].message}" if lost[0].message else "")
    return None


def _changed_quality(
    puzzle: dict[str, Any], old: Sequence[Record], new: Sequence[Record]
) -> tuple[str, str] | None:
    """The kind of change in a cost that is not proved the best, and a message."""
    if not old or is_game(puzzle) or any(map(is_solved, [*old, *new])):
        return None
    was, now = (best_cost(puzzle, (r.cost for r in records)) for records in (old, new))
    if was == now:
        return None
    before, after = ("no solution" if c is None else f"a cost of {c}" for c in (was, now))
    message = f"found {before}, now {after}"
    # How far a search gets before the limit is a matter of chance.
    cut_off = [r.stop is Stop.TIMEOUT for r in [*old, *new]]
    if all(cut_off) or (any(cut_off) and now is not None):
        return "note", f"{message}, by the time limit"
    return "better" if best_cost(puzzle, [was, now]) == now else "worse", message


def _claim(record: Record, limit: int | None) -> str:
    """An answer in words. Which of several solutions it shows is left out."""
    if record.cost is not None:
        return f"{'a best' if record.stop is Stop.COMPLETE else 'a'} cost of {record.cost}"
    if limit == 1 and record.count:
        return "a solution"
    if limit and record.count >= limit:
        return f"{record.verdict} (at least {limit})"
    count = f"{'exactly' if record.stop is Stop.COMPLETE else 'at least'} {record.count}"
    is_whole = record.stop is Stop.COMPLETE and record.count == len(record.solutions) == 1
    return f"{record.verdict} ({record.solutions[0] if is_whole else count})"
