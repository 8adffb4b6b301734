"""Telling what changed between two runs from what is noise."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..models import InputError
from ..solvers import Judgement, Stop
from ._changes import Change, Diff
from ._ratios import MOST_DRIFT, Bootstrap, Ratio, drifts, errors
from ._reports._findings import label, limit_text
from ._run import Record, Run
from ._times import Array, Times, is_solved, result_of
from ._words import duration, figure, interval, listing, plural

# One puzzle's time is too noisy to count unless it grows by this factor and by this many seconds.
_OUTLIER, _OUTLIER_S = 4, 0.25
_SMALLEST_SUITE = 10


def compare_runs(old: Run, new: Run, tolerance: float) -> Diff:
    before, after = (run.info["options"] for run in (old, new))
    if before.get("limit") != after.get("limit"):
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
    for (puzzle, solver), records in now.items():
        if found := _answer(
            was.get((puzzle, solver), []), records, after.get("limit"), after["time_limit"]
        ):
            changes.append(
                Change(kind=found[0], solver=solver, source=where[puzzle], message=found[1])
            )
    changes += _speeds(old, new, tolerance)
    return Diff(
        changes=sorted(changes, key=lambda change: not change.regression), compared=len(shared)
    )


def _by_pair(run: Run) -> dict[tuple[str, str], list[Record]]:
    found: dict[tuple[str, str], list[Record]] = {}
    for record in run.records:
        found.setdefault((record.puzzle, record.solver), []).append(record)
    return found


def _coverage(old: Run, new: Run) -> Iterator[Change]:
    after = new.info["options"]
    planned = len(new.puzzles) * len(after["solvers"]) * after["runs"]
    if len(new.records) < planned:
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
            "jobs": run.info["options"].get("jobs"),
            "processor": run.info["machine"].get("processor"),
            **run.info["versions"],
        }
        for run in (old, new)
    ]
    for key, value in facts[1].items():
        if facts[0].get(key, value) != value:
            yield Change(kind="note", message=f"{key} was {facts[0][key]} and is now {value}")


def _answer(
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


def _claim(record: Record, limit: int | None) -> str:
    """Where there are several solutions, which are shown is no part of the answer."""
    if limit == 1 and record.count:
        return "a solution"
    if limit and record.count >= limit:
        return f"{record.verdict} (at least {limit})"
    count = f"{'exactly' if record.stop is Stop.COMPLETE else 'at least'} {record.count}"
    is_whole = record.stop is Stop.COMPLETE and record.count == len(record.solutions) == 1
    return f"{record.verdict} ({record.solutions[0] if is_whole else count})"


def _speeds(old: Run, new: Run, tolerance: float) -> Iterator[Change]:
    sides = Times(old), Times(new)
    row = {puzzle["id"]: index for index, puzzle in enumerate(sides[0].puzzles)}
    pairs = [(row[p["id"]], index) for index, p in enumerate(sides[1].puzzles) if p["id"] in row]
    rows = np.array(pairs, dtype=int).reshape(-1, 2)
    # Another Python would run the fixed loop at another speed.
    same_loop = old.info["versions"].get("python") == new.info["versions"].get("python")
    measures = [_measures(times) for times in sides]
    spells = [drifts(times) for times in sides] if len(rows) else []
    for solver in (name for name in sides[1].solvers if name in sides[0].solvers):
        columns = [times.solvers.index(solver) for times in sides]
        both = np.stack([measures[n][:, rows[:, n], columns[n]] for n in (0, 1)], axis=2)
        # A puzzle that is no longer solved is reported by itself; a time-out still counts here.
        kept = np.flatnonzero(np.isfinite(both[0]).all(axis=1))
        if not len(kept):
            continue
        seconds, cpu_s, pace_s, error_s = both[:, kept]
        adjusted = _at_one_pace(seconds, cpu_s, pace_s) if same_loop else seconds
        drift = np.array([spells[n][columns[n]] for n in (0, 1)])
        puzzles = [sides[1].puzzles[index] for index in rows[kept, 1]]
        groups = sides[1].groups[rows[kept, 1]]
        suites: dict[str, list[int]] = defaultdict(list)
        for index, puzzle in enumerate(puzzles):
            suites[puzzle["suite"]].append(index)
        parts = [("", list(range(len(kept))))]
        parts += [(s, own) for s, own in suites.items() if _SMALLEST_SUITE <= len(own) < len(kept)]
        found: list[Change] = []
        for suite, own in parts:
            # A part of the run has only a part of its batches.
            own_drift = np.minimum(drift * len(kept) / len(own), np.maximum(drift, MOST_DRIFT))
            one_repeat = adjusted[own, :, None], error_s[own, :, None]
            ratio = Bootstrap(*one_repeat, own_drift, groups[own]).ratio(1, 0)
            plain = float(np.exp(np.diff(np.log(seconds[own])).mean()))
            if (change := _judged(ratio, plain, tolerance)) and change.kind not in (
                each.kind for each in found if not each.source
            ):
                found.append(replace(change, solver=solver, source=suite))
        yield from found
        if all(change.kind != "slower" or change.source for change in found):
            least = np.maximum(_OUTLIER * seconds[:, 0], seconds[:, 0] + _OUTLIER_S) * (
                1 + tolerance
            )
            for index in np.flatnonzero(seconds[:, 1] > least + error_s[:, 1]):
                was, now = seconds[index]
                message = f"took {duration(was)}, now {duration(now)}"
                source = label(puzzles[index])
                yield Change(
                    kind="slower", solver=solver, source=source, message=message, ratio=now / was
                )


def _measures(times: Times) -> Array:
    """By puzzle and solver, medians of: time, processor time, pace, and error."""
    timed = times.solved | times.of(lambda record: record.stop is Stop.TIMEOUT).astype(bool)
    cpu_s, pace_s = times.of(lambda r: r.cpu_s), times.of(lambda r: r.pace_s or 0)
    return np.median([np.where(timed, times.spent, np.inf), cpu_s, pace_s, errors(times)], axis=3)


def _at_one_pace(seconds: Array, cpu_s: Array, pace_s: Array) -> Array:
    """The new times as if the machine had been as quick as it was. Waiting does not scale."""
    known = (pace_s > 0).all(axis=1)
    factor = np.where(known, pace_s[:, 0] / np.where(known, pace_s[:, 1], 1), 1)
    working = np.minimum(cpu_s[:, 1], seconds[:, 1])
    return np.column_stack([seconds[:, 0], seconds[:, 1] + working * (factor - 1)])


def _judged(ratio: Ratio, plain: float, tolerance: float) -> Change | None:
    """A change must be clear, beyond the tolerance, and show on the clock as it ran too."""
    value, low, high = ratio
    slower = low > 1 and value > 1 + tolerance and plain > 1 + tolerance * 2 / 3
    faster = high < 1 and 1 / value > 1 + tolerance and 1 / plain > 1 + tolerance * 2 / 3
    if not (slower or faster):
        return None
    message = f"takes {figure(value)}× the time (95% interval {interval(low, high)})"
    if not 0.9 < plain / value < 1.1:
        message += f", allowing for the machine's own speed; {figure(plain)}× by the clock"
    return Change(kind="slower" if slower else "faster", message=message, ratio=value)
