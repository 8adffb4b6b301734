"""A report's sentences. They claim no more than the statistics show."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from ...models.core.wording import plural
from ...solvers import Judgement
from ..stats.known_answers import false_keys, is_against_input, refuted
from ..stats.ratios import FEW_PUZZLES, Ratio
from ..stats.summary import FamilySummaries, Pair, Standing, Summary, Totals
from ..storage.run import Record, has_no_solution
from .formatting import duration, figure, interval, limit_text, listing
from .tables.timing import start_up_s

_WITHHELD = {
    "unlike": "one is timed by the call and the other in batches, and the cost of a call could "
    "explain the gap. A Solver with run_batch is timed as a program is",
    "short": "the gap is within the error of timing so little work, or could come from a cache. "
    "Give more or harder puzzles",
    "memory": "one is far faster on a puzzle that it has seen, and the order depends on which "
    "time counts. Use --permute in place of repeats",
    "apart": "they were not timed together, and the machine or its speed could explain the gap. "
    "Time them in one run",
    "busy": "one waited more than the other, as on a busy machine, and that could explain the gap. "
    "Use --clock cpu",
}
_FAILURES = "error", "unavailable"
_TASKS = {
    "solve": "find a solution",
    "unique": "check uniqueness",
    "count": "count solutions",
    "optimise": "find a best solution, and prove it so",
}


class Lead(NamedTuple):
    best: Standing
    kind: Literal["alone", "more", "faster", "in all", "tied", "withheld"]
    """`in all`: it takes the least time in all, but is clearly slower on a typical puzzle."""
    rivals: list[Standing]
    speed: Ratio | None = None
    """Against the first rival, if that solved as many."""
    reason: str = ""
    """Why the verdict is withheld."""


def lead(summary: Summary) -> Lead | None:
    """The first solver's lead, in puzzles solved or else in speed; None if there is no winner."""
    ranked = summary.standings[: len(summary.ranked)]
    if not ranked or ranked[0].results["disputed"]:
        return None
    best, *rest = ranked
    level = {each.solver: each for each in rest if each.solved == best.solved}
    if not level:
        return Lead(best, "more" if rest else "alone", rest[:1])
    pairs = [p for p in summary.pairs if p.first == best.solver and p.second in level]
    if pair := next((each for each in pairs if each.withheld), None):
        return Lead(best, "withheld", [level[pair.second]], pair.speed, why_withheld(pair))
    speeds = {pair.second: pair.speed for pair in pairs}
    rival = min(speeds, key=lambda name: speeds[name].value)
    if speeds[rival].high < 1:
        return Lead(best, "in all", [level[rival]], speeds[rival])
    if tied := [name for name, speed in speeds.items() if speed.low <= 1]:
        return Lead(best, "tied", [level[name] for name in tied], speeds[tied[0]])
    return Lead(best, "faster", [level[rival]], speeds[rival])


def why_withheld(pair: Pair) -> str:
    return _WITHHELD[pair.withheld]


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
    best, kind, rivals, speed, reason = found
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
    if kind == "withheld":
        return (
            f"No winner is named: the times of {best.solver} and {rival} cannot be compared, as "
            f"{reason}. Each solved {solved}{end}"
        )
    if kind == "in all":
        return (
            f"{best.solver} takes the least time in all, but {rival} is "
            f"{figure(1 / speed.value)}× as fast on a typical puzzle; both solved {solved}{end}"
        )
    if kind == "tied":
        return (
            f"{best.solver} ranks first, but with no clear difference from "
            f"{listing([each.solver for each in rivals])}; each solved {solved}{end}"
        ) + " Try --runs 5." * (puzzles <= FEW_PUZZLES and summary.times.spent.shape[2] < 5)
    scope = ", for these puzzles only" * (summary.of_repeats and puzzles > 1)
    return (
        f"{best.solver} is fastest: it solved {solved}, {figure(speed.value)}× as fast as {rival} "
        f"(95% interval {interval(speed.low, speed.high)}{scope}){end}"
    )


def finding(families: FamilySummaries) -> str:
    """The sentence that names the winners of the whole run."""
    if not families.several:
        return headline(families.parts[0])
    wins: dict[tuple[str, str], list[str]] = defaultdict(list)
    undecided: list[str] = []
    for part in families.parts:
        if (found := lead(part)) and found.kind != "withheld":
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
    """The sentences that say who was wrong, disputed, failed or went unchecked."""
    summary, made = families.whole, sum(len(part.run.records) for part in families.parts)
    total, attempts = summary.total, plural(made, "attempt")
    gaps = list(_unchecked(families))
    text = "" if total["disputed"] else f"No wrong answer in {attempts}."
    if not any(map(_is_checked, summary.run.records)):
        text = f"No answer was checked in {attempts}."
    elif text and any(is_failure for is_failure, _ in gaps):
        checked = sum(map(_is_checked, summary.run.records))
        text = f"Of the {plural(checked, 'answer')} given in {attempts}, none was wrong."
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
    failed, idle = ([line for is_failure, line in gaps if is_failure is n] for n in (True, False))
    return " ".join(filter(None, [*failed, text.lstrip(), *idle, *_input_faults(families)]))


def standing_of(families: FamilySummaries) -> Literal["sound", "caution", "unsound"]:
    """Whether `correctness` is an all-clear, a warning or a failure."""
    total, gaps = families.whole.total, [is_failure for is_failure, _ in _unchecked(families)]
    if total["wrong"] or total["disputed"] or any(gaps):
        return "unsound"
    is_checked = any(map(_is_checked, families.run.records))
    return "sound" if is_checked and not gaps and not any(_input_faults(families)) else "caution"


def _is_checked(record: Record) -> bool:
    return record.judgement is not Judgement.NO_ANSWER or bool(record.solutions)


def _unchecked(families: FamilySummaries) -> Iterator[tuple[bool, str]]:
    """Sentences on the solvers that failed (True) or only gave no answer (False)."""
    checked = {record.solver for record in families.whole.run.records if _is_checked(record)}
    names: dict[tuple[bool, str], list[str]] = defaultdict(list)
    for name, results in families.whole.results.items():
        made = results.total() - results["unsupported"]
        failures = sum(results[each] for each in _FAILURES)
        if not made:
            key = False, "never ran" + " (unsupported)" * bool(results)
        elif results["unavailable"] == made:
            key = True, "never ran (unavailable)"
        elif failures:
            unseen = " and went unchecked" * (name not in checked)
            key = True, f"failed in {failures} of {plural(made, 'attempt')}{unseen}"
        elif name not in checked:
            cause = max(sorted(results.keys() - {"unsupported"}), key=results.__getitem__)
            key = False, f"gave no answer to check ({cause})"
        else:
            continue
        names[key].append(name)
    return ((key[0], f"{listing(own)} {key[1]}.") for key, own in names.items())


def _input_faults(families: FamilySummaries) -> Iterator[str]:
    run = families.run
    if odd := list(filter(is_against_input, run.records)):
        yield (
            "The input's known answer is the odd one out on "
            f"{plural(len({record.puzzle for record in odd}), 'puzzle')}: "
            f"{listing([*dict.fromkeys(record.solver for record in odd)])} agree against it."
        )
    if count := sum(1 for _ in refuted(run)):
        yield f"A checked solution refutes the input's known answer on {plural(count, 'puzzle')}."
    if count := sum(1 for _ in false_keys(run)):
        yield f"The input's own solution is no solution on {plural(count, 'puzzle')}."


def question(summary: Totals) -> str:
    run, options = summary.run, summary.run.info["options"]
    text = f"Task: {_TASKS.get(options['task'], options['task'])}, on "
    if copies := options.get("permute"):
        text += f"{copies} isomorphic {'copy' if copies == 1 else 'copies'} of each of "
    text += f"{plural(len(run.puzzles) // (copies or 1), 'puzzle')}. "
    if none := len({r.puzzle for r in run.records if has_no_solution(r)}):
        text = f"{text[:-2]}, of which {none} {'has' if none == 1 else 'have'} no solution. "
    text += f"Time limit: {limit_text(options['time_limit'])}."
    text += " Times are CPU time." * (summary.times.clock == "cpu")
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
    if joined := info.get("joined", []):
        yield "Joined", ", ".join(f"{each['folder']} ({each.get('started')})" for each in joined)
    sessions = [*(joined or [info]), *info.get("resumed", [])]
    machines = [m for each in sessions for m in each.get("cluster") or [each.get("machine", {})]]
    for text in dict.fromkeys(map(_machine, machines)):
        yield "Machine", text
    if len(hosts := sorted({record.host for record in summary.run.records} - {""})) > 1:
        yield "Hosts", f"{', '.join(hosts)}. Ratios hold across them; times may not"
    yield "Versions", ", ".join(f"{name} {version}" for name, version in info["versions"].items())
    keys = ["limit"] * (options["task"] == "count")
    keys += ["runs", "warmup", "permute", "jobs", "seed", "mem_limit", "clock"]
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
