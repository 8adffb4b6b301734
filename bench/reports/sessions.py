"""Cautions about a run whose attempts were not all made together: one joined or extended."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from statistics import median
from typing import Any

from ...models.core.registry import ranking_group
from ...models.core.wording import plural
from ..storage.run import Run
from .formatting import figure, limit_text, listing

_NOTABLE_PACE = 1.2
_Session = dict[str, Any]


def session_cautions(run: Run) -> Iterator[str]:
    info = run.info
    if joined := info.get("joined"):
        yield from _of_gaps(run, joined)
        yield from _of_joined(run, joined)
    first = {"jobs": info["options"].get("jobs", 1)} | info
    later = [each for each in info.get("resumed", []) if "added" in each]
    for session in [] if joined else later:
        unlike = [what for what, read in _SETTING.items() if read(session) != read(first)]
        if unlike and (added := _solvers(run, session)):
            yield (
                f"Timed later, with different {listing(unlike)}, so not comparable with the "
                f"rest: {listing(added)}."
            )
    if joined or later:
        yield from _of_pace(run)


def _solvers(run: Run, session: _Session) -> list[str]:
    """Those that the session brought in and the report shows, by the names that it shows."""
    short = run.info.get("short_names", {})
    names = [short.get(name, name) for name in session.get("solvers") or session.get("added", [])]
    return [name for name in names if name in run.info["options"]["solvers"]]


def _machines(session: _Session) -> str:
    machines = session.get("cluster") or [session.get("machine", {})]
    names = {f"{m.get('host')} ({m.get('processor')}, {m.get('cores')} cores)" for m in machines}
    return ", ".join(sorted(names))


_SETTING: dict[str, Callable[[_Session], object]] = {
    "machines": _machines,
    "numbers of jobs": lambda session: session.get("options", session).get("jobs", 1),
}


def _of_gaps(run: Run, parts: Sequence[_Session]) -> Iterator[str]:
    for part in parts:
        if part["missing"]:
            yield f"{part['folder']} is unfinished, by {plural(part['missing'], 'attempt')}."
    family = {puzzle["id"]: ranking_group(puzzle) for puzzle in run.puzzles}
    made, entered = Counter[str](), defaultdict[str, set[str]](set)
    for record in run.records:
        made[record.puzzle] += 1
        entered[family[record.puzzle]].add(record.solver)
    runs = run.info["options"]["runs"]
    if gaps := sum(made[key] < runs * len(entered[kind]) for key, kind in family.items()):
        yield (
            f"Not every solver tried {gaps} of the {plural(len(family), 'puzzle')}, so those are "
            "not ranked. Choose with --solver or --suite, or fill the gaps with compare --extend."
        )


def _of_joined(run: Run, parts: Sequence[_Session]) -> Iterator[str]:
    options = run.info["options"]

    def option(key: str, default: object = None) -> Callable[[_Session], object]:
        return lambda part: part["options"].get(key) or default

    def version(name: str) -> Callable[[_Session], object]:
        return lambda part: part["versions"].get(name, run.info["versions"][name])

    def differing(what: str, read: Callable[[_Session], object], effect: str) -> Iterator[str]:
        first = {read(part): part["folder"] for part in parts[::-1]}
        if len(first) > 1:
            each = [f"{value} in {folder}" for value, folder in reversed(first.items())]
            yield f"The runs have different {what}: {listing(each)}. {effect}"

    unfair = "Their times may not be comparable."
    for what, read in _SETTING.items():
        yield from differing(what, read, unfair)
    late = f"An answer after {limit_text(options['time_limit'])} counts as a time-out."
    yield from differing("time limits", lambda p: limit_text(p["options"]["time_limit"]), late)
    yield from differing("memory limits in MB", option("mem_limit", "none"), unfair)
    yield from differing("numbers of warm-ups", option("warmup", 0), unfair)
    kept = f"Each solver keeps {plural(options['runs'], 'repeat')}."
    yield from differing("numbers of repeats", option("runs"), kept)
    for name in run.info["versions"]:
        yield from differing(f"versions of {name}", version(name), unfair)


def _of_pace(run: Run) -> Iterator[str]:
    """Solvers that took no turns with each other may have met the machine at different speeds."""
    paces: dict[str, list[float]] = defaultdict(list)
    for record in run.records:
        if record.pace_s:
            paces[record.solver].append(record.pace_s)
    sessions = run.info.get("joined") or run.info["resumed"]
    groups = [_solvers(run, each) for each in sessions]
    groups.append([name for name in paces if not any(name in group for group in groups)])
    found = {
        median(pooled): [name for name in group if name in paces]
        for group in groups
        if (pooled := [pace for name in group for pace in paces.get(name, ())])
    }
    if found and max(found) > _NOTABLE_PACE * min(found):
        yield (
            f"The machine was {figure(max(found) / min(found))}× as slow for "
            f"{listing(found[max(found)])} as for {listing(found[min(found)])}, which ran at "
            "another time. To compare them, time them in one run."
        )
