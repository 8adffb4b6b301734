"""The report for programs: one JSON object, with times in seconds."""

from __future__ import annotations

import json

from ....solvers import Judgement
from ...stats.summary import FamilySummaries
from ...storage.run import is_finished
from ..cautions import cautions, notes
from ..contents import names_in, single
from ..findings import correctness, finding, headline
from ..names import short_names

_FORMAT = 1


def render(families: FamilySummaries, table: str | None) -> str:
    if table:
        return json.dumps(single(families, table).values, indent=2) + "\n"
    run, summary = families.run, families.whole
    findings = {part.family: headline(part) for part in families.parts}
    wrong = [r for r in run.records if r.judgement is Judgement.WRONG or r.disputed]
    ids = {record.puzzle for record in wrong}
    puzzles = {puzzle["id"]: puzzle for puzzle in run.puzzles if puzzle["id"] in ids}
    report = {
        "format": _FORMAT,
        "finding": finding(families),
        **({"findings": findings} if families.several else {}),
        "correctness": correctness(families),
        "cautions": list(cautions(summary)),
        "notes": notes(families),
        "labels": short_names(summary.times.solvers),
        "ok": run.ok,
        "finished": is_finished(run),
        "puzzles": len(summary.times.puzzles),
        **{name: single(families, name).values for name in names_in(families)},
        "wrong": [
            {key: puzzles[record.puzzle][key] for key in ("source", "name")} | record.to_dict()
            for record in wrong
        ],
        "run": run.info,
    }
    return json.dumps(report, indent=2) + "\n"
