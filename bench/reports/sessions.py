"""Cautions about a run whose attempts were not all made together: one joined or extended."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from ...models.core.registry import ranking_group
from ...models.core.wording import plural
from ..stats.sessions import SETTINGS, Session, groups_of, solvers_of
from ..storage.run import Run
from .formatting import figure, limit_text, listing

_NOTABLE_PACE = 1.2


def session_cautions(run: Run) -> Iterator[str]:
    info = run.info
    if joined := info.get("joined"):
        yield from _of_gaps(run, joined)
        yield from _of_joined(run, joined)
    first = {"jobs": info["options"].get("jobs", 1)} | info
    later = [each for each in info.get("resumed", []) if "added" in each]
    for session in [] if joined else later:
        unlike = [what for what, read in SETTINGS.items() if read(session) != read(first)]
        if unlike and (added := solvers_of(run, session)):
            yield (
                f"Timed later, with different {listing(unlike)}, so perhaps not comparable with "
                f"the rest: {listing(added)}."
            )
    yield from _of_pace(run)


def _of_gaps(run: Run, parts: Sequence[Session]) -> Iterator[str]:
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


def _of_joined(run: Run, parts: Sequence[Session]) -> Iterator[str]:
    options = run.info["options"]

    def option(key: str, default: object = None) -> Callable[[Session], object]:
        return lambda part: part["options"].get(key) or default

    def version(name: str) -> Callable[[Session], object]:
        return lambda part: part["versions"].get(name, run.info["versions"][name])

    def differing(what: str, read: Callable[[Session], object], effect: str) -> Iterator[str]:
        first = {read(part): part["folder"] for part in parts[::-1]}
        if len(first) > 1:
            each = [f"{value} in {folder}" for value, folder in reversed(first.items())]
            yield f"The runs have different {what}: {listing(each)}. {effect}"

    unfair = "Their times may not be comparable."
    for what, read in SETTINGS.items():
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
    found = {group.pace_s: group.solvers for group in groups_of(run) if group.pace_s}
    if not found or max(found) <= _NOTABLE_PACE * min(found):
        return
    ends = found[max(found)], found[min(found)]
    slow, quick = ([name for name in a if name not in b] for a, b in (ends, ends[::-1]))
    tried = {record.puzzle for record in run.records if record.solver in slow}
    if any(record.puzzle in tried and record.solver in quick for record in run.records):
        yield (
            f"The machine was {figure(max(found) / min(found))}× as slow for {listing(slow)} as "
            f"for {listing(quick)}, which ran at another time. To compare them, time them in one "
            "run."
        )
