"""A report's sentences. They claim no more than the statistics show."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from ...models.core.wording import plural
from ...solvers import Judgement, Stop
from ..stats.ratios import Ratio
from ..stats.summary import NOT_RUN, FamilySummaries, Standing, Summary, Totals
from .formatting import duration, figure, interval, label, limit_text, listing
from .tables.timing import start_up_s

_MOST_LISTED = 10
_TASKS = {
    "solve": "find a solution",
    "unique": "check uniqueness",
    "count": "count solutions",
    "optimise": "find a best solution, and prove it so",
}


class Lead(NamedTuple):
    best: Standing
    kind: Literal["alone", "more", "faster", "in all", "tied"]
    """`in all`: it takes the least time in all, but is clearly slower on a typical puzzle."""
    rivals: list[Standing]
    speed: Ratio | None = None
    """Against the first rival, if that solved as many."""


def lead(summary: Summary) -> Lead | None:
    """The first solver's lead, in puzzles solved or else in speed; None if there is no winner."""
    ranked = summary.standings[: len(summary.ranked)]
    if not ranked or ranked[0].results["disputed"]:
        return None
    best, *rest = ranked
    level = {each.solver: each for each in rest if each.solved == best.solved}
    if not level:
        return Lead(best, "more" if rest else "alone", rest[:1])
    speeds = {
        p.second: p.speed for p in summary.pairs if p.first == best.solver and p.second in level
    }
    rival = min(speeds, key=lambda name: speeds[name].value)
    if speeds[rival].high < 1:
        return Lead(best, "in all", [level[rival]], speeds[rival])
    if tied := [name for name, speed in speeds.items() if speed.low <= 1]:
        return Lead(best, "tied", [level[name] for name in tied], speeds[tied[0]])
    return Lead(best, "faster", [level[rival]], speeds[rival])


def headline(summary: Summary) -> str:
    """The sentence that names one family's winner."""
    if not (puzzles := len(summary.times.puzzles)):
        return "No puzzle was tried by every solver, so none is ranked."
    if not (found := lead(summary)):
        if summary.total["disputed"]:
            return "No winner is named, as answers are in dispute; another backend may settle that."
        if summary.total["wrong"]:
            return "No solver is ranked: each was wrong or solved nothing."
        if set(summary.total) == {"unsupported"}:
            return "No solver applies."
        return "No solver solved any puzzle."
    best, kind, rivals, speed = found
    noun = "permuted puzzle" if summary.run.info["options"].get("permute") else "puzzle"
    solved = f"{best.solved} of {plural(puzzles, noun)}"
    doubt = best.results["unconfirmed"]
    end = f", if {plural(doubt, 'unconfirmed answer')} can be trusted." if doubt else "."
    if not rivals:
        alone = "" if len(summary.standings) == 1 else ", the only solver that is ranked,"
        return f"{best.solver}{alone} solved {solved}{end}"
    rival = rivals[0].solver
    if not speed:
        return f"{best.solver} wins: it solved {solved}, and {rival} {rivals[0].solved}{end}"
    if kind == "in all":
        return (
            f"{best.solver} takes the least time in all, but {rival} is "
            f"{figure(1 / speed.value)}× as fast on a typical puzzle; both solved {solved}{end}"
        )
    if kind == "tied":
        return (
            f"{best.solver} ranks first, but with no clear difference from "
            f"{listing([each.solver for each in rivals])}; each solved {solved}{end}"
        )
    return (
        f"{best.solver} is fastest: it solved {solved}, {figure(speed.value)}× as fast as {rival} "
        f"(95% interval {interval(speed.low, speed.high)}){end}"
    )


def finding(families: FamilySummaries) -> str:
    """The sentence that names the winners of the whole run."""
    if not families.several:
        return headline(families.parts[0])
    wins: dict[tuple[str, str], list[str]] = defaultdict(list)
    undecided: list[str] = []
    for part in families.parts:
        if found := lead(part):
            doubt = " (with no clear lead)" if found.kind in ("tied", "in all") else ""
            wins[found.best.solver, doubt].append(part.title)
        else:
            undecided.append(part.title)
    firsts = [
        f"{name} {'on' if place else 'ranks first on'} {listing(titles, 10)}{doubt}"
        for place, ((name, doubt), titles) in enumerate(wins.items())
    ]
    nobody = [f"{'no' if wins else 'No'} winner is named for {listing(undecided, 10)}"]
    return "; ".join(firsts + nobody * bool(undecided)) + "."


def by_family(families: FamilySummaries) -> list[str]:
    """Each family's headline, if there are several."""
    parts = families.parts if families.several else ()
    return [f"{part.heading}: {headline(part)}" for part in parts]


def correctness(families: FamilySummaries) -> str:
    """The sentence that says whether any answer was wrong or disputed."""
    summary, made = families.whole, sum(len(part.run.records) for part in families.parts)
    total, attempts = summary.total, plural(made, "attempt")
    text = "" if total["disputed"] else f"No wrong answer in {attempts}."
    if wrong := [name for name, results in summary.results.items() if results["wrong"]]:
        verb = "is" if len(wrong) == 1 else "are"
        text = f"{plural(total['wrong'], 'wrong answer')} in {attempts}: "
        where = [part.title for part in families.parts if part.total["wrong"]]
        scope = f" on {where[0]}" if len(where) == 1 else " where wrong"
        text += f"{listing(wrong)} {verb} not ranked{scope * families.several}."
    if disputing := [name for name, results in summary.results.items() if results["disputed"]]:
        has_costs = any("optimum" in puzzle for puzzle in summary.run.puzzles)
        claim = "count or a best cost" if has_costs else "count of solutions"
        text += (
            f" {plural(total['disputed'], 'answer')} in dispute, by {listing(disputing)}: a "
            f"{claim} is wrong, but no solution shows whose. They count as unsolved."
        )
    return text.lstrip()


def cautions(summary: Totals) -> Iterator[str]:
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
    times = summary.times
    cpu_s, wall_s = times.of(lambda r: r.cpu_s).sum(axis=(0, 2)), times.spent.sum(axis=(0, 2))
    for name, cpu, wall in zip(times.solvers, cpu_s, wall_s, strict=True):
        if cpu > 1.3 * wall + 0.05:
            yield f"{name} used more than one core: {figure(cpu / wall)} on average."


def problems(families: FamilySummaries) -> dict[str, list[str]]:
    """The first few problems of each kind. To refuse a whole family is not a problem."""
    run = families.run
    place = {puzzle["id"]: puzzle for puzzle in run.puzzles}
    kinds = ["Wrong answers", "Disagreements", "Failures", "Not run", "Invalid rows, left out"]
    found: dict[str, dict[str, dict[str, None]]] = {kind: defaultdict(dict) for kind in kinds}
    records = [record for part in families.parts for record in part.run.records]
    has_run = {record.solver for record in records if record.stop not in NOT_RUN}
    for record in records:
        if record.stop in NOT_RUN:
            who = record.solver + ", on some puzzles" * (record.solver in has_run)
            found["Not run"][record.solver][f"{who}: {record.message}"] = None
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


def question(summary: Totals) -> str:
    run, options = summary.run, summary.run.info["options"]
    text = f"Task: {_TASKS.get(options['task'], options['task'])}, on "
    if copies := options.get("permute"):
        text += f"{copies} isomorphic {'copy' if copies == 1 else 'copies'} of each of "
    text += f"{plural(len(run.puzzles) // (copies or 1), 'puzzle')}. "
    text += f"Time limit: {limit_text(options['time_limit'])}."
    return text + (f" Each attempt is made {options['runs']} times." if options["runs"] > 1 else "")


def start_ups(summary: Totals) -> str:
    seconds = {
        name: start_up_s(summary, column) for column, name in enumerate(summary.times.solvers)
    }
    parts = [f"{name} {duration(each)}" for name, each in seconds.items() if each]
    return f"Start-up, which is in none of these times: {', '.join(parts)}." if parts else ""


def set_up(summary: Totals) -> Iterator[tuple[str, str]]:
    """What is needed to repeat the run."""
    info, options = summary.run.info, summary.run.info["options"]
    yield "Started", str(info.get("started", ""))
    if resumed := info.get("resumed"):
        yield "Resumed", ", ".join(str(each.get("started")) for each in resumed)
    sessions = [info, *info.get("resumed", [])]
    machines = [m for each in sessions for m in each.get("cluster") or [each.get("machine", {})]]
    for text in dict.fromkeys(map(_machine, machines)):
        yield "Machine", text
    if len(hosts := sorted({record.host for record in summary.run.records} - {""})) > 1:
        yield "Hosts", f"{', '.join(hosts)}. Ratios hold across them; times may not"
    yield "Versions", ", ".join(f"{name} {version}" for name, version in info["versions"].items())
    keys = ["limit"] * (options["task"] == "count")
    keys += ["runs", "warmup", "permute", "jobs", "seed", "mem_limit"]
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
