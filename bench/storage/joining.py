"""Joins runs into one, and selects solvers and suites. No folder is changed."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

from ...models import InputError
from ...solvers import Find, Judgement, Optimise, Stop, Verdict, get_solver, judge
from ...solvers.registry import BUILT_IN
from .rejudging import as_attempt, known_answers, rejudged, restored_entry
from .run import Record, Run, have_other_states, is_solved, planned_records
from .spill import list_like, with_solver

_Line = dict[str, Any]
_SET_UP = "started", "options", "machine", "cluster", "versions"


def join(runs: Sequence[Run]) -> Run:
    """The runs as one, with each puzzle's answers judged together.

    A name that stands for two solvers, or was given one puzzle in two runs, becomes `NAME@FOLDER`.
    All are held to the shortest time limit and the fewest repeats. `info["joined"]` has the set-up
    of each.
    """
    puzzles = _puzzles(runs)
    names = _names(runs)
    info = _info(runs, names)
    options = info["options"]
    backends = {name: _backend(definition) for name, definition in info["definitions"].items()}
    by_puzzle: dict[str, list[list[Record]]] = defaultdict(list)
    for run, renamed in zip(runs, names, strict=True):
        own: dict[str, list[Record]] = defaultdict(list)
        for record in run.records:
            own[record.puzzle].append(with_solver(record, renamed[record.solver]))
        for key, records in own.items():
            by_puzzle[key].append(records)
    query = Optimise() if options["task"] == "optimise" else Find(options.get("limit"))
    joined: list[Record] = list_like(runs[0].records)
    for line in puzzles:
        parts = by_puzzle.pop(line["id"], [])
        records = [record for part in parts for record in part]
        if len(parts) > 1:
            records = _judged_together(line, query, records, backends)
        records = [_within(record, options) for record in records]
        joined.extend(_first_repeats(records, options["runs"]))
    ratings = {key: rating for run in runs for key, rating in run.ratings.items()}
    return Run(info=info, puzzles=puzzles, records=joined, ratings=ratings)


def select(run: Run, solvers: Collection[str] | None, suites: Collection[str] | None) -> Run:
    """The run with only these solvers and suites; None keeps all. The judgements stand."""
    options = run.info["options"]
    names = _chosen("solver", options["solvers"], solvers)
    kept = set(_chosen("suite", [puzzle["suite"] for puzzle in run.puzzles], suites))
    puzzles = list_like(run.puzzles, (each for each in run.puzzles if each["suite"] in kept))
    ids = {puzzle["id"] for puzzle in puzzles}
    info = run.info | {"options": options | {"solvers": names}}
    if "definitions" in info:
        info["definitions"] = {k: v for k, v in info["definitions"].items() if k in names}
    records = (each for each in run.records if each.puzzle in ids and each.solver in names)
    return Run(
        info=info,
        puzzles=puzzles,
        records=list_like(run.records, records),
        ratings={key: rating for key, rating in run.ratings.items() if key in ids},
    )


def _chosen(noun: str, present: Sequence[str], asked: Collection[str] | None) -> list[str]:
    """Those asked for, with commas between them. `sat` also stands for `sat@FOLDER`."""
    present = list(dict.fromkeys(present))
    wanted: set[str] = set()
    for text in present if asked is None else [asked] if isinstance(asked, str) else asked:
        for name in [text] if text in present else map(str.strip, text.split(",")):
            found = {each for each in present if each == name or each.startswith(f"{name}@")}
            if not found:
                raise InputError(f"the run has no {noun} {name!r}; it has {', '.join(present)}")
            wanted |= found
    return [each for each in present if each in wanted]


def _puzzles(runs: Sequence[Run]) -> list[_Line]:
    lines: dict[str, _Line] = {}
    for run in runs:
        for line in run.puzzles:
            if have_other_states(first := lines.setdefault(line["id"], line), line):
                raise InputError(
                    f"{run.folder}: {line['source']} has the text of {first['source']} but other "
                    "attributes, so the runs cannot be joined"
                )
    return list(lines.values())


def _definition(run: Run, name: str) -> dict[str, str]:
    return run.info.get("definitions", {}).get(name, {"solver": name})


def _names(runs: Sequence[Run]) -> list[dict[str, str]]:
    """For each run, what its solvers are called in the joined one."""
    places = [run.folder.resolve() for run in runs if run.folder]
    if len(set(places)) < len(places):
        raise InputError(f"{Counter(places).most_common(1)[0][0]}: the run is named twice")
    tags = [place.name for place in places]
    tags = tags if len(set(tags)) == len(runs) else [str(run.folder) for run in runs]
    clashing: set[str] = set()
    for one, other in combinations(runs, 2):
        overlap = not {p["id"] for p in one.puzzles}.isdisjoint(p["id"] for p in other.puzzles)
        for name in set(one.info["options"]["solvers"]) & set(other.info["options"]["solvers"]):
            if overlap or _definition(one, name) != _definition(other, name):
                clashing.add(name)
    return [
        {name: name + f"@{tag}" * (name in clashing) for name in run.info["options"]["solvers"]}
        for run, tag in zip(runs, tags, strict=True)
    ]


def _question(run: Run) -> dict[str, Any]:
    options = run.info["options"]
    # Where there are no costs, to optimise is to solve.
    is_plain = options["task"] == "solve" and not any("optimum" in p for p in run.puzzles)
    task = "optimise" if is_plain else options["task"]
    defaults = {"limit": None, "permute": 0, "clock": "wall"}
    return {"task": task} | {key: options.get(key, value) for key, value in defaults.items()}


def _info(runs: Sequence[Run], names: Sequence[dict[str, str]]) -> dict[str, Any]:
    first, infos = runs[0], [run.info for run in runs]
    options = [info["options"] for info in infos]
    tasks = {each["task"] for each in options}
    asked = _question(first)
    for run in runs:
        for key, value in (own := _question(run)).items():
            if value != asked[key] and (key != "task" or len(tasks) > 1):
                was, now = (asked | options[0])[key], (own | run.info["options"])[key]
                raise InputError(
                    f"the runs answer different questions: {key} is {was} in "
                    f"{first.folder} and {now} in {run.folder}"
                )
    definitions = {
        new: _definition(run, old)
        for run, renamed in zip(runs, names, strict=True)
        for old, new in renamed.items()
    }
    shared = {
        "solvers": list(definitions),
        "task": "optimise" if "optimise" in tasks else options[0]["task"],
        "runs": min(each["runs"] for each in options),
        "time_limit": min(filter(None, (each["time_limit"] for each in options)), default=None),
    }
    merged = {key: value for info in infos[::-1] for key, value in info.items()}
    merged.pop("puzzles_sha256", None)
    return merged | {
        "options": options[0] | shared,
        "definitions": definitions,
        "versions": {key: value for info in infos[::-1] for key, value in info["versions"].items()},
        **{key: each_once([info.get(key, []) for info in infos]) for key in ("invalid", "inputs")},
        "resumed": [session for info in infos for session in info.get("resumed", [])],
        "joined": [
            {"folder": str(run.folder), "solvers": list(renamed.values())}
            | {"missing": planned_records(run) - len(run.records)}
            | {key: run.info[key] for key in _SET_UP if key in run.info}
            for run, renamed in zip(runs, names, strict=True)
        ],
    }


def each_once(lists: Sequence[Sequence[_Line]]) -> list[_Line]:
    return list({tuple(item.items()): item for items in lists for item in items}.values())


def _backend(definition: dict[str, str]) -> str:
    """A report runs no code of the user's, so their solvers are no check on each other."""
    spec = definition.get("solver", "")
    try:
        is_ours = spec.partition(":")[0] in BUILT_IN
        return get_solver(spec)._backend() if is_ours else "external"
    except InputError:  # an option of another version
        return get_solver(spec.partition(":")[0])._backend()


def _judged_together(
    line: _Line, query: Find, records: list[Record], backends: dict[str, str]
) -> list[Record]:
    if (entry := restored_entry(line)) and entry.puzzle:
        attempts = [as_attempt(entry.puzzle, each, backends[each.solver]) for each in records]
        rulings = judge(entry.puzzle, query, attempts, **known_answers(entry))
        return list(map(rejudged, records, rulings))
    # Without the puzzle no solution can be checked, but claims can still contradict each other.
    claims = {(min(r.count, query.limit or r.count), r.cost) for r in records if is_solved(r)}
    doubt = {"judgement": Judgement.UNCONFIRMED, "disputed": True, "message": "the runs disagree"}
    return [replace(r, **doubt) if len(claims) > 1 and is_solved(r) else r for r in records]


def _within(record: Record, options: dict[str, Any]) -> Record:
    """The record as a time-out, if it answered after the time limit."""
    spent = record.cpu_s if options.get("clock") == "cpu" else record.build_s + record.solve_s
    if not is_solved(record) or spent <= (options["time_limit"] or math.inf):
        return record
    late = {"stop": Stop.TIMEOUT, "judgement": Judgement.NO_ANSWER, "verdict": Verdict.UNKNOWN}
    return replace(record, **late, message="", cost=None, bound=None)


def _first_repeats(records: Sequence[Record], runs: int) -> Iterator[Record]:
    """Each solver's first repeats. A later one that is wrong or disputed takes the last place."""
    faulty = {
        record.solver: record
        for record in sorted(records, key=lambda each: each.judgement is Judgement.WRONG)
        if record.judgement is Judgement.WRONG or record.disputed
    }
    for record in records:
        worst = faulty.get(record.solver)
        if worst and worst.repeat >= runs and record.repeat == runs - 1:
            yield replace(worst, repeat=record.repeat)
        elif record.repeat < runs:
            yield record
