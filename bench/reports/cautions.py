"""What a reader should know before quoting a run's figures, and the problems that it met."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ...models.core.registry import features_of
from ...models.core.wording import plural
from ...solvers import Judgement, Stop
from ..stats.known_answers import false_keys, is_against_input, refuted
from ..stats.summary import NOT_RUN, FamilySummaries, Summary, Totals
from ..storage.run import is_solved
from ..storage.spill import list_like
from .formatting import figure, label, listing
from .sessions import session_cautions

_MOST_LISTED = 10


def cautions(summary: Totals) -> Iterator[str]:
    """What a reader should know before quoting the figures."""
    run, info = summary.run, summary.run.info
    if len(run.records) < summary.planned and "joined" not in info:
        yield (
            f"The run is unfinished: {len(run.records)} of {summary.planned} attempts were made. "
            f"The ranking covers the {plural(len(summary.times.puzzles), 'puzzle')} that all tried."
        )
    yield from session_cautions(run)
    if info["invalid"]:
        yield f"{plural(len(info['invalid']), 'row')} of the input could not be read."
    originals = list_like(run.puzzles, (each for each in run.puzzles if each.get("copy", 1) == 1))
    if warned := [each for each in originals if each.get("warning")]:
        yield (
            f"{plural(len(warned), 'puzzle')} came with a warning, such as {label(warned[0])}: "
            f"{warned[0]['warning'].rstrip('.')}."
        )
    if unmoved := [each for each in originals if "unmoved" in each]:
        yield (
            f"{plural(len(unmoved), 'puzzle')} could not be permuted, as no symmetry of the rules "
            "is known: each copy is the puzzle itself."
        )
    if count := summary.total["unconfirmed"]:
        claim = "there are no more solutions, or that more exist than were shown"
        if info["options"]["task"] == "optimise":
            claim = "a solution is the best, or that there is none"
        yield (
            f"Unconfirmed: {plural(count, 'claim')} that {claim}. "
            "Each needs a known answer or another backend to agree; other "
            "options of the same one, or another external program, do not count. Add one with "
            "--solver."
        )
    for session in {"jobs": info["options"].get("jobs", 1)} | info, *info.get("resumed", []):
        jobs, cores = session.get("jobs", 1), session.get("machine", {}).get("cores")
        if cores and jobs > cores and "cluster" not in session:
            yield f"{jobs} jobs shared {plural(cores, 'core')}, so the times are too long."
            break
    unblamed: dict[str, list[object]] = defaultdict(list)
    for record in run.records:
        if "unblamed" in record.stats:
            unblamed[record.solver].append(record.stats["unblamed"])
    for name, failures in unblamed.items():
        yield (
            f"{name} failed {plural(len(failures), 'time')} on puzzles that it then answered in a "
            f"new process, so its state may be at fault ({failures[0]})."
        )
    for name in {r.solver: None for r in run.records if "decomposed_globals" in r.stats}:
        yield (
            f"{name} was given global constraints decomposed, which can slow it, since "
            "globals.mzn does not compile with its solver's library. Include each global's own "
            "file, or install a newer MiniZinc."
        )
    yield from _of_clocks(summary)


def problems(families: FamilySummaries) -> dict[str, list[str]]:
    """The first few problems of each kind and solver."""
    shown: dict[str, list[str]] = {}
    for kind, groups in all_problems(families).items():
        for solver, lines in groups.items():
            most = 3 if solver else _MOST_LISTED
            more = f"and {len(lines) - most} more{f' by {solver}' if solver else ''}"
            shown.setdefault(kind, []).extend([*list(lines)[:most], *[more] * (len(lines) > most)])
    return shown


def all_problems(families: FamilySummaries) -> dict[str, dict[str, dict[str, None]]]:
    """The lines by kind and solver, if any is at fault. To refuse a whole family is no problem."""
    run = families.run
    unusual = {r.puzzle for r in run.records if r.message or r.disputed or not is_solved(r)}
    place = {puzzle["id"]: puzzle for puzzle in run.puzzles if puzzle["id"] in unusual}
    kinds = ["Wrong answers", "Disagreements", "Failures", "Not run"]
    kinds += ["Faults in the input's known answers", "Invalid rows, left out"]
    found: dict[str, dict[str, dict[str, None]]] = {kind: defaultdict(dict) for kind in kinds}
    has_run = {record.solver for record in run.records if record.stop not in NOT_RUN}
    for record in (record for part in families.parts for record in part.run.records):
        if record.stop in NOT_RUN:
            who = record.solver + ", on some puzzles" * (record.solver in has_run)
            found["Not run"][record.solver][f"{who}: {record.message}"] = None
            continue
        failed = record.stop is Stop.ERROR or (record.stop is Stop.TIMEOUT and record.message != "")
        flags = record.judgement is Judgement.WRONG, record.disputed, failed
        if any(flags):
            where = f"{record.solver} on {label(place[record.puzzle])}: {record.message}"
            found[kinds[flags.index(True)]][record.solver][where] = None
    for record in {r.puzzle: r for r in run.records if is_against_input(r)}.values():
        how = record.message.partition("; ")[2]
        found[kinds[-2]][""][f"{label(place[record.puzzle])}: {how}"] = None
    for puzzle, how in [*refuted(run), *false_keys(run)]:
        found[kinds[-2]][""][f"{label(puzzle)}: {how}"] = None
    for row in run.info["invalid"]:
        found[kinds[-1]][""][f"{row['source']}: {row['message']}"] = None
    return {kind: groups for kind, groups in found.items() if groups}


def _of_clocks(summary: Totals) -> Iterator[str]:
    times = summary.times
    cpu_s, wall_s = times.cpu.sum(axis=(0, 2)), times.wall.sum(axis=(0, 2))
    for name, cpu, wall in zip(times.solvers, cpu_s, wall_s, strict=True):
        if cpu > 1.3 * wall + 0.05:
            yield f"{name} used more than one core: {figure(cpu / wall)} on average."
    if times.remembering:
        yield (
            f"{listing([times.solvers[s] for s in times.remembering])} ran far faster on a puzzle "
            "seen before, perhaps by a cache, so repeats are charged the first time. "
            "--permute gives new copies."
        )
    is_wall = times.clock == "wall"
    # By CPU time, only a solver that hardly works is in doubt.
    if waiting := {s: n for s, n in times.waiting.items() if is_wall or n > 10}:
        factors = " to ".join(dict.fromkeys(figure(f(waiting.values())) for f in (min, max)))
        is_all = len(waiting) == len(times.solvers) > 1
        who = "every solver" if is_all else listing([times.solvers[s] for s in waiting])
        fact = f"wall time was {factors} times CPU time for {who}"
        if not is_wall:
            yield f"CPU time leaves out waiting, and work done by a server: {fact}."
        else:
            cause = "The machine was busy" + ("" if is_all else ", or a solver waits")
            effect = "That can change the order" if times.solvers[1:] else "Times are too long"
            yield f"{cause}: {fact}. {effect}; --clock cpu ranks by CPU time."
    elif is_wall and (tasks := summary.run.info.get("other_work")):
        yield (
            f"The machine was busy with {plural(tasks, 'other task')} as the run began. That can "
            "change the times; --clock cpu ranks by CPU time."
        )
    limited = summary.run.info["options"].get("clock", "wall")
    if limited != times.clock and (count := summary.total["timeout"]):
        yield f"The limit was on {limited} time, and ended {plural(count, 'attempt')}."


def notes(families: FamilySummaries) -> list[str]:
    """How the times were made, where that is not the same for all."""
    found = [batches(families.whole)]
    for part in families.parts:
        lines = switches(part)
        found += [f"On {part.title}, {' '.join(lines)}"] if lines and families.parts[1:] else lines
    return list(filter(None, [*families.run.info.get("abbreviated", ()), *found]))


def batches(summary: Totals) -> str:
    """The sentence that says who was timed in batches."""
    times = summary.times
    names = [name for s, name in enumerate(times.solvers) if (times.batch[:, s] > 1).any()]
    if not names:
        return ""
    return f"Timed in batches, whose puzzles share their time: {listing(names)}."


def switches(summary: Summary) -> list[str]:
    """A sentence for each option that was left as "auto", and did not always choose the same."""
    chosen: dict[tuple[str, str], dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for record in summary.run.records:
        for setting in filter(None, record.auto.split(":")):
            option, _, value = setting.partition("=")
            chosen[record.solver, option][value].add(record.puzzle)
    puzzles = {puzzle["id"]: puzzle for puzzle in summary.run.puzzles} if chosen else {}
    return [
        f"{solver}: {option}=auto chose {_where(values, puzzles)}."
        for (solver, option), values in chosen.items()
        if len(values) > 1
    ]


def _where(values: dict[str, set[str]], puzzles: dict[str, dict[str, Any]]) -> str:
    """Each value with its grid sizes, if those tell them apart, or else its count of puzzles."""
    sizes = {
        value: sorted({features_of(puzzles[key]).get("size", 0) for key in keys})
        for value, keys in values.items()
    }
    every = [size for own in sizes.values() for size in own]
    if all(every) and len(set(every)) == len(every):
        return "; ".join(f"{v} at size {listing([*map(str, own)], 6)}" for v, own in sizes.items())
    return "; ".join(f"{value} on {plural(len(keys), 'puzzle')}" for value, keys in values.items())
