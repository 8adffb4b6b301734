"""Shows the members of a sweep by the settings that tell them apart."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ..storage.run import Run
from ..storage.spill import list_like, with_solver


def _shared(solvers: Sequence[str]) -> dict[str, list[str]]:
    """For each engine that has several members, the settings that all of them have."""
    members: dict[str, list[list[str]]] = defaultdict(list)
    for engine, *settings in (name.split(":") for name in solvers):
        if settings and all("=" in each for each in settings):
            members[engine].append(settings)
    shared = {
        engine: [each for each in first if all(each in other for other in others)]
        for engine, (first, *others) in members.items()
        if others
    }
    # Each member must keep a setting, or it would pass for the engine with its defaults.
    return {e: own for e, own in shared.items() if 0 < len(own) < min(map(len, members[e]))}


def short_names(solvers: Sequence[str]) -> dict[str, str]:
    """The name to show for each solver."""
    shared, names = _shared(solvers), dict[str, str]()
    for name in solvers:
        engine, *settings = name.split(":")
        names[name] = ":".join([engine, *(s for s in settings if s not in shared.get(engine, ()))])
    return names if len(set(names.values())) == len(names) else {name: name for name in solvers}


def with_short_names(run: Run) -> Run:
    """The run as people read it. `abbreviated` in its info says what the names leave out."""
    options = run.info["options"]
    names = short_names(options["solvers"])
    if list(names.values()) == options["solvers"]:
        return run
    defined = run.info.get("definitions", {})
    info = run.info | {
        "options": options | {"solvers": list(names.values())},
        "definitions": {new: defined.get(old, {"solver": old}) for old, new in names.items()},
        "short_names": names,
        "abbreviated": [
            f"Each {engine}:… also has {':'.join(settings)}."
            for engine, settings in _shared(options["solvers"]).items()
        ],
    }
    records = (with_solver(record, names[record.solver]) for record in run.records)
    return replace(run, info=info, records=list_like(run.records, records))
