"""What a run comes to, in sentences. They claim no more than the statistics show."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ...solvers import Judgement, Stop
from .._statistics import NOT_RUN, Summary
from .._words import duration, figure, interval, listing, plural
from ._tables import start_up_s

_MOST_LISTED = 10
_TASKS = {"solve": "find a solution", "unique": "check uniqueness", "count": "count solutions"}


def headline(summary: Summary) -> str:
    """Who won."""
    puzzles, ranked = len(summary.times.puzzles), summary.standings[: len(summary.ranked)]
    if not puzzles:
        return "No puzzle was tried by every solver, so none is ranked."
    if summary.total["disputed"] and (not ranked or ranked[0].results["disputed"]):
        return "No winner is named, as answers are in dispute; another backend may settle that."
    if not ranked:
        if not summary.total["wrong"]:
            return "No solver solved any puzzle."
        return "No solver is ranked: each was wrong or solved nothing."
    best, *rest = ranked
    noun = "permuted puzzle" if summary.run.info["options"].get("permute") else "puzzle"
    solved = f"{best.solved} of {plural(puzzles, noun)}"
    doubt = best.results["unconfirmed"]
    end = f", if {plural(doubt, 'unconfirmed answer')} can be trusted." if doubt else "."
    if not rest:
        alone = "" if len(summary.standings) == 1 else ", the only solver that is ranked,"
        return f"{best.solver}{alone} solved {solved}{end}"
    level = {each.solver for each in rest if each.solved == best.solved}
    if not level:
        return f"{best.solver} wins: it solved {solved}, and {rest[0].solver} {rest[0].solved}{end}"
    speeds = {
        p.second: p.speed for p in summary.pairs if p.first == best.solver and p.second in level
    }
    rival = min(speeds, key=lambda name: speeds[name].value)
    if speeds[rival].high < 1:
        return (
            f"{best.solver} takes the least time in all, but {rival} is "
            f"{figure(1 / speeds[rival].value)}× as fast on a typical puzzle; "
            f"both solved {solved}{end}"
        )
    if tied := [name for name, speed in speeds.items() if speed.low <= 1]:
        return (
            f"{best.solver} ranks first, but with no clear difference from {listing(tied)}; "
            f"each solved {solved}{end}"
        )
    speed = speeds[rival]
    return (
        f"{best.solver} is fastest: it solved {solved}, {figure(speed.value)}× as fast as {rival} "
        f"(95% interval {interval(speed.low, speed.high)}){end}"
    )


def correctness(summary: Summary) -> str:
    """Whether anyone was wrong."""
    total, attempts = summary.total, plural(len(summary.run.records), "attempt")
    text = "" if total["disputed"] else f"No wrong answer in {attempts}."
    if wrong := [name for name, results in summary.results.items() if results["wrong"]]:
        verb = "is" if len(wrong) == 1 else "are"
        text = f"{plural(total['wrong'], 'wrong answer')} in {attempts}: "
        text += f"{listing(wrong)} {verb} not ranked."
    if disputing := [name for name, results in summary.results.items() if results["disputed"]]:
        text += (
            f" {plural(total['disputed'], 'answer')} in dispute, by {listing(disputing)}: a count "
            "of solutions is wrong, but no solution shows whose. They count as unsolved."
        )
    return text.lstrip()


def cautions(summary: Summary) -> Iterator[str]:
    """What a reader should know before quoting the figures."""
    run, info = summary.run, summary.run.info
    if len(run.records) < summary.planned:
        yield (
            f"The run is unfinished: {len(run.records)} of {summary.planned} attempts were made. "
            f"The ranking covers the {plural(len(summary.times.puzzles), 'puzzle')} that all tried."
        )
    if info["invalid"]:
        yield f"{plural(len(info['invalid']), 'row')} of the input could not be read."
    originals = [each for each in run.puzzles if each.get("copy", 1) == 1]
    if warned := [each for each in originals if each.get("warning")]:
        yield (
            f"{plural(len(warned), 'puzzle')} came with a warning, such as {label(warned[0])}: "
            f"{warned[0]['warning'].rstrip('.')}."
        )
    if count := sum("unmoved" in each for each in originals):
        yield (
            f"{plural(count, 'variant')} could not be permuted, as the rules fix the cells and "
            "digits: each copy is the puzzle itself."
        )
    if count := summary.total["unconfirmed"]:
        yield (
            f"Unconfirmed: {plural(count, 'claim')} that there are no more solutions, or that more "
            "exist than were shown. Each needs a known answer or another backend to agree; other "
            "options of the same one, or another external program, do not count. Add one with "
            "--solver."
        )
    for sitting in {"jobs": info["options"].get("jobs", 1)} | info, *info.get("resumed", []):
        jobs, cores = sitting.get("jobs", 1), sitting.get("machine", {}).get("cores")
        if cores and jobs > cores and "cluster" not in sitting:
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
    times = summary.times
    cpu_s, wall_s = times.of(lambda r: r.cpu_s).sum(axis=(0, 2)), times.spent.sum(axis=(0, 2))
    for name, cpu, wall in zip(times.solvers, cpu_s, wall_s, strict=True):
        if cpu > 1.3 * wall + 0.05:
            yield f"{name} used more than one core: {figure(cpu / wall)} on average."


def problems(summary: Summary) -> dict[str, list[str]]:
    """The first few of each kind."""
    run = summary.run
    place = {puzzle["id"]: puzzle for puzzle in run.puzzles}
    kinds = ["Wrong answers", "Disagreements", "Failures", "Not run", "Invalid rows, left out"]
    found: dict[str, dict[str, dict[str, None]]] = {kind: defaultdict(dict) for kind in kinds}
    for record in run.records:
        if record.stop in NOT_RUN:
            found["Not run"][record.solver][f"{record.solver}: {record.message}"] = None
            continue
        failed = record.stop is Stop.ERROR or (record.stop is Stop.TIMEOUT and record.message != "")
        flags = record.judgement is Judgement.WRONG, record.disputed, failed
        if any(flags):
            where = f"{record.solver} on {label(place[record.puzzle])}: {record.message}"
            found[kinds[flags.index(True)]][record.solver][where] = None
    for row in run.info["invalid"]:
        found[kinds[-1]][""][f"{row['source']}: {row['message']}"] = None
    shown: dict[str, list[str]] = {}
    for kind, groups in found.items():
        for solver, lines in groups.items():
            most = 3 if solver else _MOST_LISTED
            more = f"and {len(lines) - most} more{f' by {solver}' if solver else ''}"
            shown.setdefault(kind, []).extend([*list(lines)[:most], *[more] * (len(lines) > most)])
    return shown


def label(puzzle: dict[str, Any]) -> str:
    copy = f", copy {puzzle['copy']}" if "copy" in puzzle else ""
    return f"{puzzle['source']}{copy}" + (f" ({puzzle['name']})" if puzzle["name"] else "")


def question(summary: Summary) -> str:
    run, options = summary.run, summary.run.info["options"]
    text = f"Task: {_TASKS.get(options['task'], options['task'])}, on "
    if copies := options.get("permute"):
        text += f"{copies} isomorphic {'copy' if copies == 1 else 'copies'} of each of "
    text += f"{plural(len(run.puzzles) // (copies or 1), 'puzzle')}. "
    text += f"Time limit: {limit_text(options['time_limit'])}."
    return text + (f" Each attempt is made {options['runs']} times." if options["runs"] > 1 else "")


def limit_text(seconds: float | None) -> str:
    return f"{seconds:g} s" if seconds else "none"


def start_ups(summary: Summary) -> str:
    seconds = {
        name: start_up_s(summary, column) for column, name in enumerate(summary.times.solvers)
    }
    parts = [f"{name} {duration(each)}" for name, each in seconds.items() if each]
    return f"Start-up, which is in none of these times: {', '.join(parts)}." if parts else ""


def set_up(summary: Summary) -> Iterator[tuple[str, str]]:
    """What is needed to repeat the run."""
    info, options = summary.run.info, summary.run.info["options"]
    yield "Started", str(info.get("started", ""))
    if resumed := info.get("resumed"):
        yield "Resumed", ", ".join(str(each.get("started")) for each in resumed)
    sittings = [info, *info.get("resumed", [])]
    machines = [m for each in sittings for m in each.get("cluster") or [each.get("machine", {})]]
    for text in dict.fromkeys(map(_machine, machines)):
        yield "Machine", text
    if len(hosts := sorted({record.host for record in summary.run.records} - {""})) > 1:
        yield "Hosts", f"{', '.join(hosts)}. Ratios hold across them; times may not"
    yield "Versions", ", ".join(f"{name} {version}" for name, version in info["versions"].items())
    keys = (
        "limit" * (options["task"] == "count"),
        "runs",
        "warmup",
        "permute",
        "jobs",
        "seed",
        "mem_limit",
    )
    yield "Options", ", ".join(f"{k} {options[k]}" for k in keys if options.get(k) is not None)
    if ratings := summary.run.ratings.values():
        limits = dict.fromkeys(limit_text(each["time_limit"]) for each in ratings)
        yield "Ratings", f"rate {info['ratings']['rate']}, time limit {' or '.join(limits)}"
    for name, definition in info.get("definitions", {}).items():
        if (text := next(iter(definition.values()))) != name:
            yield "Solver", f"{name}: {text}"
    inputs = info.get("inputs", [])
    for each in inputs[:20]:
        yield "Input", f"{each['name']}, SHA-256 {each['sha256'][:16]}…"
    if len(inputs) > 20:
        yield "Input", f"and {len(inputs) - 20} more, in run.json"


def _machine(machine: dict[str, Any]) -> str:
    units = {"host": "", "processor": "", "cores": " cores", "memory_mb": " MB", "system": ""}
    return ", ".join(f"{machine[key]}{unit}" for key, unit in units.items() if machine.get(key))
